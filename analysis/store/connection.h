/* The inside of a store, for the files that read and write one. */
#pragma once

#include "analysis/store/sql.h"
#include "analysis/store/store.h"

struct store {
    struct sql sql;
    char *path;
    bool has_tables;
};

/* Returns whether every statement so far has worked. */
bool store_check(const struct store *store, GError **error);
/* The run that the trial's own experiment already has for it, or 0. */
int64_t store_run_of(struct store *store, const struct trial *trial);
