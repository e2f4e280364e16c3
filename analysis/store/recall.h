/* Reads what was asked for back into the form that it had when it was run, simulating nothing.
 * Until that is freed, other commands wait to change the database. */
#pragma once

#include "analysis/store/series.h"

struct recalled {
    struct store *store;
    /* Each variant has at least one outcome, and the settings that were stored. The id is 0 for
     * runs that were picked by their numbers. */
    struct experiment *experiment;
    const char *version, *created_at; /* of its first run */

    /* Of a search. Empty, or NULL, if it was cut short or the release did not store them. */
    GArray *goals;       /* struct goal */
    GArray *conclusions; /* struct conclusion */
    const char *base_text, *options;

    GStringChunk *texts;
};

/* With an id of 0, the last run, comparison or search that a user asked for. */
struct recalled *recall_experiment(struct store *store, int64_t experiment_id, GError **error);
/* One struct stored_run, or several as the sides of a comparison, over all the seeds that their
 * experiments share. Each variant's stored_run_id is the run that was picked. */
struct recalled *recall_runs(struct store *store, const GArray *picked, GError **error);
void recalled_free(struct recalled *recalled);

/* If the database fails, the next two give what is left, and recalled_check() says so. */

/* A run's results without their ticks. Breakdowns and percentiles are empty if it has none. */
struct results *recall_results(const struct recalled *recalled, int64_t run_id);
/* NULL if the run has no entity of that scope. */
struct series_set *recall_series(const struct recalled *recalled, int64_t run_id, enum scope scope,
                                 const char *metric_name);
bool recalled_check(const struct recalled *recalled, GError **error);

typedef struct recalled recalled_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(recalled_handle, recalled_free)
typedef struct results results_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(results_handle, results_free)
