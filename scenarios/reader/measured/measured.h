/* Results of real Kafka, each with a scenario that repeats it on the user's cluster. */
#pragma once

#include "scenarios/reader/scenario.h"
#include "sim/arena.h"

enum tool { TOOL_PRODUCER_PERF_TEST, TOOL_CONSUMER_PERF_TEST, TOOL_OPENMESSAGING, TOOL_DASHBOARD };

/* The part of a run, less its warm-up, that a figure is taken over. */
enum span { SPAN_WHOLE, SPAN_SECOND_HALF, SPAN_FETCHING };

struct figure {
    const struct metric *metric; /* of the cluster */
    enum span span;
    double value;       /* of an idle share, the rest: the load is what hardware scales */
    double resolution;  /* the least difference that its tool shows; 0 if it is exact */
    bool is_only_shown; /* it says little of the hardware */
};

enum { MAX_FIGURES = 32 };

struct measured_run {
    const char *source; /* "FILE:LINE" or "FILE" */
    const char *label;  /* its traffic and settings, in a few words. No secret is among them. */
    enum tool tool;
    bool is_held_out;
    bool is_throttled; /* so its throughput only echoes what was asked for */
    size_t figure_count;
    struct figure figures[MAX_FIGURES];
    struct scenario *scenario;
};

struct result_file {
    const char *path;
    char **sets; /* "KEY=VALUE", for what the file does not say; ends with NULL */
    bool is_held_out;
};

struct measured_runs {
    GArray *runs;     /* struct measured_run; at least one */
    GPtrArray *notes; /* text, with its place: what was assumed, or passed over */
    struct arena arena;
};

/* A file's kind is told from its text. Fails as scenario_read_file() does. */
struct measured_runs *measured_runs_read(const struct scenario *cluster,
                                         const struct result_file *files, size_t file_count,
                                         GError **error);
void measured_runs_free(struct measured_runs *measured);

static inline struct measured_run *measured_run_at(const struct measured_runs *measured,
                                                   size_t index)
{
    return &g_array_index(measured->runs, struct measured_run, index);
}

typedef struct measured_runs measured_runs_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(measured_runs_handle, measured_runs_free)
