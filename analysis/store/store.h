/* The results database: a SQLite file that is changed only in whole transactions.
 * Several processes may have it open. After an error, a store can only be closed. */
#pragma once

#include "analysis/experiments/comparison.h"
#include "analysis/experiments/experiment.h"

#define STORE_ERROR g_quark_from_static_string("brokersim-store-error")

enum store_error { STORE_ERROR_UNUSABLE, STORE_ERROR_NO_SUCH_RUN };

struct store;

/* Creates the file, or brings it up to date. Either is a write, so success shows that it can be
 * written. Like the next, it leaves alone a file that is not ours or is too new. */
struct store *store_open_to_write(const char *path, GError **error);
/* The same, with other advice for a full disk. */
struct store *store_open_to_delete(const char *path, GError **error);
/* Creates and changes nothing. A file that does not exist reads as one with no runs. */
struct store *store_open_to_read(const char *path, GError **error);
void store_close(struct store *store);
bool store_has_tables(const struct store *store);

/* Sets the experiment's id. */
bool store_add_experiment(struct store *store, struct experiment *experiment, GError **error);
/* Sets the run id of the trial's outcome. */
bool store_add_run(struct store *store, const struct trial *trial, const struct results *results,
                   GError **error);
/* Records that an experiment uses a run that was already there. */
bool store_add_reused_run(struct store *store, const struct trial *trial, GError **error);
bool store_add_comparison(struct store *store, const struct comparison *comparison, GError **error);

/* They replace any that a sweep had when it was less complete. */
bool store_set_conclusions(struct store *store, const struct experiment *experiment,
                           const GArray *conclusions, GError **error);

struct merged {
    int64_t added_runs, known_runs;
};

/* Adds the runs of a results database that it does not have yet. That file is only read. */
bool store_merge(struct store *store, const char *path, struct merged *merged, GError **error);

struct stored_run {
    int64_t run_id, experiment_id, replication;
    uint64_t seed;
    char *name, *variant, *verdict, *version, *created_at;
    double duration_s, warmup_s;
    double produced_records_per_s, produce_latency_p99_ms;
};

/* An empty array of struct stored_run, and a way to add a range to it. That may have gaps, but
 * both its ends must exist. */
GArray *stored_runs_new(void);
bool store_append_runs(struct store *store, int64_t first_id, int64_t last_id, GArray *runs,
                       GError **error);
/* Such an array of the finished runs, oldest first. */
GArray *store_list_runs(struct store *store, GError **error);
/* The last run that a user asked for: no rerun for advice, and no probe of a search. 0 for none. */
int64_t store_last_asked_run(struct store *store, GError **error);
/* The text of a run's scenario, and the version that simulated it. The caller frees both. */
char *store_read_scenario(struct store *store, int64_t run_id, char **version, GError **error);
/* Sets the trial's outcome if this version has already run its scenario with its seed. */
bool store_find_outcome(struct store *store, struct trial *trial, GError **error);
/* The same, among the runs of the experiment that the trial's carries on. */
bool store_find_own_outcome(struct store *store, struct trial *trial, GError **error);

typedef struct store store_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(store_handle, store_close)
