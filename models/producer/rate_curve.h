/* The number of records that an entry is expected to have wanted by each time, and its inverse.
 * Arrivals at a steady rate of one, sent through the inverse, follow any shape. */
#pragma once

#include "models/spec.h"
#include "sim/arena.h"

struct rate_curve {
    const struct producer_spec *spec;
    double *records_by_point; /* of the shape, from time 0 */
    double records_before_start;
};

struct rate_curve *rate_curve_new(struct arena *arena, const struct producer_spec *spec);
/* Both count from the entry's start. */
double rate_curve_records(const struct rate_curve *curve, int64_t time_ns);
int64_t rate_curve_time_ns(const struct rate_curve *curve, double records);
