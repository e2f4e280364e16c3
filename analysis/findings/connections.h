/* Arithmetic on a client's connections, or with the cluster as the subject on those of followers.
 * Traffic is taken to be spread evenly over them. */
#pragma once

#include "analysis/findings/subject.h"

/* Those that carry records. At least 1. */
double connection_count(const struct subject *subject);
/* That a producer writes to. */
double written_partitions(const struct subject *producer);
/* The share of the time for which a broker is serving one connection of a producer (B2). */
double connection_busy(const struct subject *producer);

/* Whether batch.size leaves its batches, and so its requests, little room to grow. */
bool fills_batches(const struct subject *producer);

/* A connection carries one window in each round trip (W3). */
struct window_limit {
    double window_bytes, rtt_s;
    double needed_bytes_per_s; /* on one connection */
    bool is_of_network;        /* the scenario states it, so no socket buffer matters */
};

/* On the route that carries least. */
struct window_limit narrowest_window(const struct subject *subject);

static inline double window_load(struct window_limit limit)
{
    return limit.needed_bytes_per_s * limit.rtt_s / limit.window_bytes;
}
