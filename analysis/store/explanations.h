/* The tables of `explain`. */
#pragma once

#include "analysis/advice/explanation.h"
#include "analysis/store/store.h"

extern const char explanation_tables[];

bool store_add_explanation(struct store *store, int64_t experiment_id,
                           const struct explanation *explanation, GError **error);
