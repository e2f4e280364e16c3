/* What only reports need: the curves of latency, and how each search was asked for. */
#pragma once

#include "analysis/store/store.h"

extern const char report_tables[];

/* `goals` are struct goal. `options` repeat the search on its base scenario, as a shell would take
 * them. */
bool store_set_search(struct store *store, const struct experiment *experiment,
                      const char *base_text, const GArray *goals, const char *options,
                      GError **error);

/* As the table `goals` has them: "show", "minimize" and "maximize". */
extern const char *const aim_names[PREFER_HIGHER + 1];
