/* An experiment's trials are simulated side by side and stored, in order, by the caller's thread.
 */
#pragma once

#include "analysis/store/store.h"

/* Runs what has been added since the last call. Nothing but the time taken depends on `jobs`.
 * `progress` is called on the caller's thread. */
bool experiment_run(struct experiment *experiment, struct store *store, int64_t jobs,
                    const struct progress *progress, GError **error);
