/* An axis: its range, its unit and its ticks. */
#pragma once

#include "analysis/charting/graduation.h"
#include "analysis/report/html.h"

enum { MOST_TICKS = 13 };

struct tick {
    double value;
    const char *label;
};

struct scale {
    double low, high;
    bool is_log;
    const char *unit; /* that the labels are in */
    double unit_size; /* in the values' own unit */
    size_t tick_count;
    struct tick ticks[MOST_TICKS];
};

/* The values that an axis must show. Start with it zeroed. */
struct extent {
    double least_above_0, greatest;
};

void extent_include(struct extent *extent, double value);

/* From 0 to a round number; or by powers of ten, for latencies that span several. `unit` is a
 * metric's. */
struct scale scale_of_values(struct html *page, struct extent extent, const char *unit);
struct scale scale_of_time(struct html *page, double duration_s);
/* The nth name is at n, from 0. Only some are labelled if there are many. */
struct scale scale_of_names(struct html *page, const GPtrArray *names);

/* Where a value lies, from 0 to 1. */
double scale_share(const struct scale *scale, double value);
