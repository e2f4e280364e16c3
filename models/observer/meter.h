/* The measurements of one entity, over the current tick and over the run less its warm-up. */
#pragma once

#include <glib.h>

#include "models/observer/metrics.h"
#include "models/observer/trend.h"
#include "sim/histogram.h"
#include "sim/usage.h"

enum window { WINDOW_TICK, WINDOW_RUN, WINDOW_COUNT };

struct watch {
    const struct usage *usage;
    int64_t units;
    double burst_excess;       /* by how much a burst can take its load past 1 */
    const struct meter *owner; /* the watches of one owner form a pool */
    int64_t busy_at_start_ns[WINDOW_COUNT];
};

struct watches {
    struct watch *items;
    int32_t count, capacity;
};

/* Samples go into `fresh` alone, and on to both windows when either is read. */
struct latency_meter {
    struct histogram fresh;
    struct histogram windows[WINDOW_COUNT];
};

/* Each part exists only at the scopes that have a metric on it. */
struct meter {
    int64_t *counts, *counts_at_start[WINDOW_COUNT];
    int64_t *fresh_peaks, (*peaks)[WINDOW_COUNT]; /* as with latencies */
    struct latency_meter *latencies[LATENCY_COUNT];
    struct watches *watches; /* by enum resource */
    struct trend *trends;    /* by enum backlog */
    size_t counter_count;
    int64_t start_ns[WINDOW_COUNT];
    struct meter *sole_topic; /* of a client entry that has only one: it gets the same latencies */
    struct meter *twin;       /* a ring of those that see the same samples */
};

/* `columns` are the metrics of its scope. */
struct meter *meter_new(struct arena *arena, const GPtrArray *columns);
/* One that is told all that `meter` is from now on, and has windows of its own. */
struct meter *meter_new_twin(struct meter *meter, struct arena *arena, const GPtrArray *columns);
void meter_watch(struct meter *meter, struct arena *arena, enum resource resource,
                 struct watch watch);

static inline void meter_peak(struct meter *meter, enum peak peak, int64_t value)
{
    meter->fresh_peaks[peak] = MAX(meter->fresh_peaks[peak], value);
}

/* A lowest value is kept as a peak of this, so that 0 can still mean no sample. */
static inline int64_t as_trough(int64_t value)
{
    return SIM_NEVER - value;
}

/* Moves fresh latencies into the windows, and copies them to any sole topic and `total`. */
void meter_collect(struct meter *meter, struct meter *total);
void meter_restart(struct meter *meter, enum window window, int64_t now_ns);
double meter_read(const struct meter *meter, const struct metric *metric, enum window window,
                  int64_t now_ns);
