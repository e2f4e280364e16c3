/* What traffic asks of disks, networks, quotas and consumers, by arithmetic alone. Like the
 * traffic, these are lower bounds. They are set against baselines, since bursts end. */
#pragma once

#include <glib.h>

#include "analysis/arithmetic/traffic.h"

enum demand_kind {
    DEMAND_NONE, /* for resources that have no arithmetic */
    DEMAND_DISK_WRITES,
    DEMAND_DISK_WITH_CLEANING, /* none unless it holds a compacted topic; not a lower bound */
    DEMAND_DISK_SPACE,
    DEMAND_BROKER_IN,
    DEMAND_BROKER_OUT,
    DEMAND_PRODUCER_OUT,
    DEMAND_PRODUCER_QUOTA,
    DEMAND_GROUP_IN,
    DEMAND_GROUP_QUOTA,
    DEMAND_PROCESSING,
    DEMAND_KIND_COUNT
};

enum demand_unit { DEMAND_BYTES_PER_S, DEMAND_BYTES, DEMAND_CONSUMERS };

/* One limit on a rate, in bytes per second. */
struct rate_limit {
    double baseline, burst; /* 0 for no limit; 0 for no burst */
    double burst_s;         /* on the credit of time 0 */
};

/* Those of a disk and of its link, each in bytes and in operations. */
enum { MOST_RATE_LIMITS = 4 };

struct demand {
    const char *entity; /* an entry of the spec; the figures are for one machine */
    const char *resource;
    enum demand_unit unit;
    double needed;                              /* disk space may be INFINITY */
    double available;                           /* 0 if it is not stated */
    struct rate_limit limits[MOST_RATE_LIMITS]; /* the lowest baseline is what is available */
};

/* `index` is that of a broker among all, or of a producer or group entry, as the kind needs. */
struct demand demand_on(const struct traffic *traffic, enum demand_kind kind, int32_t index);
/* Needed over available; 0 where either is. */
double demand_load(struct demand demand);
/* Whether credit lets it pass what is available. */
bool demand_can_burst(const struct demand *demand);
/* How long the credit of time 0 covers such a load; 0 if it does not, or need not. */
double demand_burst_s(const struct demand *demand, double load);

/* An array of struct demand, which points into the spec: for each entry and resource, the highest
 * load that lasts, on its busiest machine. */
GArray *demands_estimate(const struct spec *spec);
