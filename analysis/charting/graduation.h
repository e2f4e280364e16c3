/* The units, steps and labels of axes, for charts of any kind. */
#pragma once

#include "analysis/format.h"

struct display_unit {
    struct formatted name;
    double size; /* in the metric's own unit */
};

/* What suits a metric's values up to the greatest: "MB/s" for "bytes/s", or "%" for "ratio". */
struct display_unit display_unit_for(const char *unit, double greatest);

/* The least 1, 2 or 5 times a power of ten that is as large. */
double round_step(double at_least);
/* The same, in what is round on a clock. */
double time_step_s(double at_least_s);
/* A time in a run of that length: "90 s", or in a long one "1 h 30 min". */
struct formatted format_moment(double time_s, double duration_s);
