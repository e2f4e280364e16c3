/* One metric over time in the terminal: a chart for each of a few curves, or a line for each of
 * many. It needs no colour, so it reads the same when it is piped. */
#pragma once

#include "analysis/store/series.h"
#include "cli/output/json.h"

struct curve {
    guint run; /* an index into the plot's */
    enum scope scope;
    const char *entity;
    struct series series;
};

struct plot {
    const struct metric *metric;
    const GArray *runs;   /* struct stored_run */
    GPtrArray *timelines; /* for each run */
    GArray *curves;
    GPtrArray *sets; /* that the curves point into */
    struct time_window window;
};

void print_plot(const struct plot *plot);
json_t *plot_json(const struct plot *plot);
