/* What only reports need: the curves of latency, and how each search was asked for. */
#pragma once

#include "analysis/search/campaign.h"

extern const char report_tables[];

/* `options` repeat the search on its base scenario, as a shell would take them. */
bool store_set_search(struct store *store, const struct campaign *campaign, const char *options,
                      GError **error);

/* As the table `goals` has them: "show", "minimize" and "maximize". */
extern const char *const aim_names[PREFER_HIGHER + 1];
