/* What one run measured. It owns all that it points to. Entities come in the order of the spec,
 * and internal topics are left out. */
#pragma once

#include <glib.h>

#include "models/observer/stages.h"
#include "sim/metric_table.h"

struct scope_results {
    GPtrArray *entities; /* names, in the order of the tables' rows */
    GPtrArray *columns;  /* const struct metric *: those of this scope, in the order of metrics[] */
    struct metric_table summary; /* at one time, the end */
    struct metric_table ticks;   /* cells of summary-only metrics are NAN */
    int64_t ticks_per_row;       /* above 1 where a very large table was thinned */
};

struct timeline_event {
    int64_t time_ns;
    const char *kind; /* static text, such as "rebalance" or "crash" */
    char *entity, *detail;
};

struct results {
    uint64_t seed;
    int64_t kernel_events;
    struct scope_results scopes[SCOPE_COUNT];
    GArray *timeline; /* struct timeline_event, in order of time */
    /* For each of the spec's, values indexed as metrics[] is. Those that its entity lacks are the
     * cluster's, or NAN. */
    GPtrArray *excerpts;
    GArray *breakdowns; /* struct breakdown, the cluster's first; empty unless the run was traced */
    GArray *percentiles; /* struct percentile */
};

GArray *timeline_new(void);
struct results *results_new(uint64_t seed);
void results_free(struct results *results);

/* NAN if there were no samples. The metric must exist at that scope. */
double results_summary(const struct results *results, enum scope scope, size_t entity,
                       const char *metric_name);
