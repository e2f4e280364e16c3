#include "sim/kernel.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct sim *sim_new(uint64_t seed)
{
    struct sim *sim = g_new0(struct sim, 1);
    sim->seed = seed;
    return sim;
}

void sim_free(struct sim *sim)
{
    arena_clear(&sim->arena);
    g_free(sim);
}

void sim_abort(const struct sim *sim, const char *condition, const char *file, int line)
{
    g_printerr("%s:%d: internal error: expected %s (seed %" PRIu64 ", at %.9f s)\n", file, line,
               condition, sim->seed, ns_to_s(sim->now_ns));
    abort();
}

__attribute__((noinline)) static void grow(struct sim *sim, struct wheel_slot *slot)
{
    slot->capacity = MAX(4, 2 * slot->capacity);
    slot->events = arena_resize(&sim->arena, slot->events, slot->capacity, sizeof *slot->events);
}

static inline void enqueue(struct sim *sim, struct event event)
{
    uint64_t time = (uint64_t)event.time_ns;
    unsigned highest_bit = 63 - (unsigned)__builtin_clzll((time ^ (uint64_t)sim->now_ns) | 1);
    unsigned level = highest_bit / WHEEL_LEVEL_BITS;
    unsigned index = (time >> (level * WHEEL_LEVEL_BITS)) % WHEEL_SLOTS;
    struct wheel_slot *slot = &sim->slots[level][index];
    if (G_UNLIKELY(slot->count == slot->capacity))
        grow(sim, slot);
    slot->events[slot->count++] = event;
    sim->slots_in_use[level] |= UINT64_C(1) << index;
    sim->levels_in_use |= UINT64_C(1) << level;
}

void sim_at(struct sim *sim, int64_t time_ns, event_fn *fire, void *owner)
{
    SIM_REQUIRE(sim, time_ns >= sim->now_ns);
    enqueue(sim, (struct event){time_ns, fire, owner});
}

static inline void vacate_first_slot(struct sim *sim, unsigned level, struct wheel_slot *slot)
{
    slot->count = 0;
    sim->slots_in_use[level] &= sim->slots_in_use[level] - 1;
    sim->levels_in_use &= ~((uint64_t)(sim->slots_in_use[level] == 0) << level);
}

/* A slot on level 0 holds a single instant, and firing its events may add to it. */
static void fire_ties(struct sim *sim, struct wheel_slot *slot)
{
    sim->now_ns = slot->events[0].time_ns;
    uint32_t fired = 0;
    while (fired < slot->count && !sim->stopped) {
        struct event event = slot->events[fired++];
        sim->events_fired++;
        event.fire(event.owner);
    }
    slot->count -= fired;
    if (slot->count)
        memmove(slot->events, slot->events + fired, slot->count * sizeof *slot->events);
    else
        vacate_first_slot(sim, 0, slot);
}

/* Moves the clock to the earliest of `events` and spreads the others over the lower levels. */
static inline struct event take_earliest(struct sim *sim, const struct event *events,
                                         uint32_t count)
{
    uint32_t earliest = 0;
    int64_t earliest_ns = events[0].time_ns;
    for (uint32_t i = 1; i < count; i++) {
        earliest = events[i].time_ns < earliest_ns ? i : earliest;
        earliest_ns = MIN(earliest_ns, events[i].time_ns);
    }
    sim->now_ns = earliest_ns;
    for (uint32_t i = 0; i + 1 < count; i++)
        enqueue(sim, events[i + (i >= earliest)]);
    return events[earliest];
}

void sim_run(struct sim *sim)
{
    sim->stopped = false;
    while (sim->levels_in_use && !sim->stopped) {
        unsigned level = (unsigned)__builtin_ctzll(sim->levels_in_use);
        struct wheel_slot *slot = &sim->slots[level][__builtin_ctzll(sim->slots_in_use[level])];
        uint32_t count = slot->count;
        if (count > 1 && level == 0) {
            fire_ties(sim, slot);
            continue;
        }
        vacate_first_slot(sim, level, slot);
        struct event event = take_earliest(sim, slot->events, count);
        sim->events_fired++;
        event.fire(event.owner);
    }
}

void sim_stop(void *sim)
{
    ((struct sim *)sim)->stopped = true;
}
