/* The hold model: every event schedules one successor, an exponential time later. */
#pragma once

#include "sim/random.h"
#include "sim/units.h"

struct hold {
    const char *scheduler;
    int64_t pending;
    int64_t events_left;
    struct stream delays;
    struct sim *sim; /* of the wheel; ns-3 keeps its simulator in globals */
};

static inline int64_t hold_draw_delay_ns(struct hold *hold)
{
    return (int64_t)(stream_exponential(&hold->delays) * (double)NS_PER_S);
}

struct engine {
    void (*fill)(struct hold *hold);
    /* Fires `events_left` events and returns the clock. */
    int64_t (*run)(struct hold *hold);
    void (*clear)(struct hold *hold);
};

extern const struct engine wheel_engine;
extern const struct engine ns3_engine;
