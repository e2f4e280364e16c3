/* A compacted log that has long had a steady inflow, and gets more in large lumps. */
#pragma once

#include "models/broker/broker_parts.h"

struct log_inflow {
    const struct replica *replica;
    int64_t disk;
    double records_per_s, bytes_per_s, batches_per_s;
};

struct feeder {
    struct broker *broker;
    struct replica replica;
    struct record_log log;
    struct log_inflow inflow;
    double cycle_s; /* about from one round to the next */
    int64_t lump_ns, lumps;
    struct log_point history_end;
};

/* With its history. The broker knows nothing of it until it starts. */
struct feeder *feeder_new(struct broker *broker, const struct log_inflow *inflow, struct file file);
/* After that share of a cycle. */
void feeder_start(struct feeder *feeder, double phase);

/* At least a nanosecond. */
static inline int64_t span_ns(double span_s)
{
    return greatest(ns_from_double(span_s * (double)NS_PER_S), 1);
}
