/* Which brokers hold and lead each topic at some time, by arithmetic on the spec's events. A
 * reassignment counts as done from its start, and an outage with a `for` does not count. */
#pragma once

#include "models/spec.h"

struct placement {
    const struct spec *spec;
    int32_t member_count,
        running_count; /* of brokers; members are neither drained nor yet to come */
    struct broker_standing *brokers;
    struct topic_spread *topics;
};

struct placement placement_at(const struct spec *spec, int64_t time_ns);
void placement_clear(struct placement *placement);

/* The share of a topic's partitions that a broker leads; that it keeps a replica of. Both are 0
 * for a broker that is not running. `broker` is its place among all. */
double share_led(const struct placement *placement, int32_t topic, int32_t broker);
double share_held(const struct placement *placement, int32_t topic, int32_t broker);
/* Of one partition, on average. */
double running_followers(const struct placement *placement, int32_t topic);
