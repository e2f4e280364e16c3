/* What stands below a chart in the terminal: its times, and marks for what happened. */
#pragma once

#include <glib.h>

#include "analysis/charting/thin.h"

/* Where a chart lies across the screen. */
struct frame {
    struct time_window window;
    size_t margin, column_count;
};

/* Dotted through the warm-up. `label` stands in the margin, as in the next. */
void print_time_axis(const struct frame *frame, const char *label, double warmup_s);
/* A line with an x at each fault and an r through each rebalance, if there are any. */
void print_marks(const struct frame *frame, const char *label, const GArray *timeline);
/* Names the first few faults. */
void print_faults(const struct frame *frame, const GArray *timeline);
