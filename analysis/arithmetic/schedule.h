/* What a scenario's rates, starts, stops and events amount to at some time, read from its spec. */
#pragma once

#include "models/spec.h"
#include "sim/arena.h"

/* A stretch of the run, over which things are averaged. One of no length asks how they stand at
 * that moment, with whatever repeats averaged over its period. */
struct span {
    int64_t from_ns, to_ns;
};

static inline struct span measured_span(const struct spec *spec)
{
    return (struct span){spec->warmup_ns, spec->duration_ns};
}

static inline struct span end_of_run(const struct spec *spec)
{
    return (struct span){spec->duration_ns, spec->duration_ns};
}

/* The last quarter of the measured time, from which the growth of backlogs is read. */
static inline struct span growth_span(const struct spec *spec)
{
    return (struct span){spec->duration_ns - (spec->duration_ns - spec->warmup_ns) / 4,
                         spec->duration_ns};
}

struct broker_place {
    const struct broker_spec *entry;
    int32_t id, zone;
    bool is_initial; /* no event adds it */
};

/* With those that events add. */
int32_t spec_broker_count(const struct spec *spec);
/* `index` counts through all entries, as results and events do. */
struct broker_place spec_broker_at(const struct spec *spec, int32_t index);
/* Whether an event without a `for` has taken it down, and none has started it since. */
bool is_down_for_good(const struct spec *spec, int32_t broker, int64_t time_ns);

/* The share of a producer entry's instances, and of the span, that is sending. */
double sending_share(const struct spec *spec, int32_t producer, struct span span);
/* Of a producer with a rate of its own, and with bursts spread evenly. */
double scheduled_records_per_s(const struct spec *spec, int32_t producer, struct span span);
/* The larger of a group's sizes at the span's two ends. Failures do not count, and an autoscaler
 * counts at its most. */
int64_t scheduled_members(const struct spec *spec, int32_t group, struct span span);
/* Of those, the ones that no event has stopped for good. */
int64_t running_members(const struct spec *spec, int32_t group, struct span span);
/* How many times as long a broker's work takes. `broker` is its place among all. */
double scheduled_slowdown(const struct spec *spec, int32_t broker, enum slow_resource resource,
                          struct span span);
/* A copy with the values of those `set` events that are in force all through the span. */
const struct spec *spec_throughout(struct arena *arena, const struct spec *spec, struct span span);
/* Whether nothing starts, stops, changes its rate or happens in the span, its ends included. */
bool is_steady(const struct spec *spec, struct span span);
