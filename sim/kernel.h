/* The clock and the event queue. Events fire by time, and ties in the order of scheduling. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sim/arena.h"
#include "sim/units.h"

typedef void event_fn(void *owner);

struct event {
    int64_t time_ns;
    event_fn *fire;
    void *owner;
};

/* Level 1 then has slots of 0.5 us and spans 0.26 ms, which suits the steps of a request. */
enum {
    WHEEL_LEVEL_BITS = 9,
    WHEEL_LEVEL_SLOTS = 1 << WHEEL_LEVEL_BITS,
    WHEEL_SLOTS = 7 * WHEEL_LEVEL_SLOTS
};

struct wheel_level {
    uint32_t shift, first_slot;
};

struct wheel_slot {
    struct event *events;
    uint32_t count, capacity;
};

/* The queue is a hierarchical timing wheel. An event sits on the level of the highest bit in
 * which its time differs from the clock, so the earliest is in the first slot in use. */
struct sim {
    int64_t now_ns;
    uint64_t seed;
    int64_t events_fired;
    bool stopped;
    struct arena arena;
    struct wheel_level levels_by_bit[63];
    uint64_t words_in_use; /* a bit for each word below */
    uint64_t slots_in_use[WHEEL_SLOTS / 64];
    struct wheel_slot slots[WHEEL_SLOTS]; /* level by level */
};

struct sim *sim_new(uint64_t seed);
/* Also frees everything in the arena. */
void sim_free(struct sim *sim);

void sim_at(struct sim *sim, int64_t time_ns, event_fn *fire, void *owner);

static inline void sim_after(struct sim *sim, int64_t delay_ns, event_fn *fire, void *owner)
{
    sim_at(sim, sim->now_ns + delay_ns, fire, owner);
}

/* Fires events until none is left or one calls sim_stop(). It may then be called again. */
void sim_run(struct sim *sim);
/* An event_fn, so that a run's end can be scheduled. */
void sim_stop(void *sim);

/* An event_fn for whoever is no longer there to be told. */
void sim_do_nothing(void *owner);

/* A broken invariant is a bug, never bad input. The seed and time let it be repeated. */
#define SIM_REQUIRE(sim, condition) \
    (__builtin_expect(!!(condition), 1) ? (void)0 : sim_abort(sim, #condition, __FILE__, __LINE__))

_Noreturn void sim_abort(const struct sim *sim, const char *condition, const char *file, int line);

#define SIM_NEW(sim, type, count) ARENA_NEW(&(sim)->arena, type, count)
