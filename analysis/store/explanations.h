/* The tables of `explain`. */
#pragma once

#include "analysis/advice/explanation.h"
#include "analysis/store/store.h"

extern const char explanation_tables[];

/* The last run that a user asked for: no rerun for advice, and no probe of a search. 0 for none. */
int64_t store_last_asked_run(struct store *store, GError **error);
bool store_add_explanation(struct store *store, int64_t experiment_id,
                           const struct explanation *explanation, GError **error);
