/* The inside of a store, for the files that read and write one. */
#pragma once

#include "analysis/store/sql.h"
#include "analysis/store/store.h"

#define NOW "strftime('%Y-%m-%dT%H:%M:%SZ', 'now')"

struct store {
    struct sql sql;
    char *path;
    bool has_tables;
};

/* Returns whether every statement so far has worked. */
bool store_check(const struct store *store, GError **error);
/* A transaction that writes; always call both. It fails if a newer release has upgraded the file
 * meanwhile, or if the experiment has been deleted. That may be 0. */
void store_begin(struct store *store, int64_t experiment_id);
bool store_commit(struct store *store, GError **error);
/* The run that the trial's own experiment already has for it, or 0. */
int64_t store_run_of(struct store *store, const struct trial *trial);
/* Sets the trial's outcome from that run, unless it lacks one of the scenario's measures. */
bool store_read_outcome(struct store *store, struct trial *trial, int64_t run_id, GError **error);

void insert_breakdowns(struct sql *sql, int64_t run_id, const GArray *breakdowns);
void insert_percentiles(struct sql *sql, int64_t run_id, const GArray *percentiles);
