/* The sparklines of `run` and `compare`: a few of the cluster's metrics after the warm-up. */
#pragma once

#include "analysis/store/store.h"

struct trend {
    const char *label;
    const struct variant *variant;
    char *line, *peak;
};

struct trends {
    char *span;   /* "20 s to 3 min" */
    GArray *rows; /* struct trend: by metric, then by side */
};

/* Of the run that the screen shows: a row for each line of its table of throughput. */
struct trends *trends_of_run(struct store *store, const struct variant *variant,
                             size_t column_count, GError **error);
/* Of each side's first seed. The sides share their time, and each metric's scale. */
struct trends *trends_of_sides(struct store *store, const GPtrArray *variants, GError **error);
void trends_free(struct trends *trends);

typedef struct trends trends_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trends_handle, trends_free)
