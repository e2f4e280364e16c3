/* What a scenario asks of its disks, networks and consumers, by arithmetic alone. These are lower
 * bounds: they count keys and values at their mean rate, compressed in full batches and spread
 * evenly over partitions, and no producer at "max". */
#pragma once

#include <glib.h>

#include "models/spec.h"

enum demand_unit { DEMAND_BYTES_PER_S, DEMAND_CONSUMERS };

struct demand {
    const char *entity; /* an entry of the spec; the figures are for its busiest machine */
    const char *resource;
    enum demand_unit unit;
    double needed, available;
};

/* An array of struct demand, which points into the spec. */
GArray *demands_estimate(const struct spec *spec);

/* The partitions of a group's topics. No more members than that can work. */
int64_t group_partition_count(const struct spec *spec, const struct group_spec *group);
