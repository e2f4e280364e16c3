/* The steps that commands share between reading their options and printing their results. */
#pragma once

#include "analysis/store/store.h"
#include "cli/command.h"

/* Prints the error, and returns the status for its kind. */
enum exit_status fail(const GError *error);

struct scenario_overrides overrides_from(const struct options *options);
/* Refuses a pipe, whose second reading would wait for ever for a writer. */
bool can_read_again(const char *path, GError **error);

/* Checks that any --report can be written, opens the store, and says what the scenarios set in
 * vain. */
struct store *prepare(const struct experiment *experiment, const struct options *options,
                      GError **error);
/* experiment_run(), under a progress bar. */
bool run_with_progress(struct experiment *experiment, struct store *store,
                       const struct options *options, GError **error);
/* Prepares, then simulates and stores them. Returns the store, open. */
struct store *conduct(struct experiment *experiment, const struct options *options, GError **error);

/* The exit status that the requirements give. Says which were missed if no screen did. */
enum exit_status conclude(const struct experiment *experiment, const struct options *options);
/* Writes the report of a stored experiment if --report asks for one. Returns `status` unless that
 * fails. */
enum exit_status with_report(const struct experiment *experiment, const struct options *options,
                             enum exit_status status);
