/* When events are in force, and the spec as its `set` events leave it. */
#pragma once

#include "models/spec.h"
#include "sim/arena.h"

enum { NOT_YET = -1 };

/* The latest play that is strictly before a time, or NOT_YET. */
int64_t event_last_play_ns(const struct event_spec *event, int64_t before_ns);
/* Just before that time. */
bool event_is_in_force(const struct event_spec *event, int64_t time_ns);

/* It shares with `base` all that no event can amend. */
struct spec *spec_copy(struct arena *arena, const struct spec *base);
/* Makes the copy what the spec is just before a time. */
void spec_amend(struct spec *copy, const struct spec *base, int64_t time_ns);

static inline bool event_is_for_cluster(const struct event_spec *event)
{
    return event->target == TARGET_BROKER || event->target == TARGET_ZONE ||
           event->target == TARGET_CONTROLLER;
}

/* `place` is among all brokers. */
static inline bool event_covers_broker(const struct event_spec *event, int32_t place, int32_t zone)
{
    if (event->target == TARGET_ZONE)
        return zone == event->entry;
    return event->target == TARGET_BROKER && event->entry <= place &&
           place < event->entry + event->entry_count;
}
