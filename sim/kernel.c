#include "sim/kernel.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/prefetch.h"

struct sim *sim_new(uint64_t seed)
{
    struct sim *sim = g_new0(struct sim, 1);
    sim->seed = seed;
    for (uint32_t bit = 0; bit < G_N_ELEMENTS(sim->levels_by_bit); bit++) {
        uint32_t level = bit / WHEEL_LEVEL_BITS;
        sim->levels_by_bit[bit] =
            (struct wheel_level){level * WHEEL_LEVEL_BITS, level * WHEEL_LEVEL_SLOTS};
    }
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

/* Kept out of line and called last, so that the usual path saves no registers. */
__attribute__((noinline)) static void grow_and_add(struct sim *sim, struct wheel_slot *slot,
                                                   int64_t time_ns, event_fn *fire, void *owner)
{
    slot->capacity = MAX(2, 2 * slot->capacity);
    slot->events = arena_resize(&sim->arena, slot->events, slot->capacity, sizeof *slot->events);
    slot->events[slot->count++] = (struct event){time_ns, fire, owner};
}

static inline void enqueue(struct sim *sim, struct event event)
{
    uint64_t time = (uint64_t)event.time_ns;
    uint64_t highest_bit = 63 ^ (uint64_t)__builtin_clzll((time ^ (uint64_t)sim->now_ns) | 1);
    const struct wheel_level *level = &sim->levels_by_bit[highest_bit];
    uint64_t index = level->first_slot + (time >> level->shift) % WHEEL_LEVEL_SLOTS;
    sim->slots_in_use[index / 64] |= UINT64_C(1) << index % 64;
    sim->words_in_use |= UINT64_C(1) << index / 64;
    struct wheel_slot *slot = &sim->slots[index];
    if (G_UNLIKELY(slot->count == slot->capacity)) {
        grow_and_add(sim, slot, event.time_ns, event.fire, event.owner);
        return;
    }
    slot->events[slot->count++] = event;
    prefetch(slot->events + slot->count + 1, 1);
}

void sim_at(struct sim *sim, int64_t time_ns, event_fn *fire, void *owner)
{
    SIM_REQUIRE(sim, time_ns >= sim->now_ns);
    enqueue(sim, (struct event){time_ns, fire, owner});
}

static inline void vacate_first_slot(struct sim *sim, unsigned word, struct wheel_slot *slot)
{
    slot->count = 0;
    sim->slots_in_use[word] &= sim->slots_in_use[word] - 1;
    sim->words_in_use &= sim->words_in_use - (sim->slots_in_use[word] == 0);
}

static inline void fire_event(struct sim *sim, struct event event)
{
    sim->now_ns = event.time_ns;
    sim->events_fired++;
    event.fire(event.owner);
}

/* A slot on level 0 holds a single instant, and firing its events may add to it. */
static void fire_ties(struct sim *sim, unsigned word, struct wheel_slot *slot)
{
    uint32_t fired = 0;
    while (fired < slot->count && !sim->stopped)
        fire_event(sim, slot->events[fired++]);
    slot->count -= fired;
    if (slot->count)
        memmove(slot->events, slot->events + fired, slot->count * sizeof *slot->events);
    else
        vacate_first_slot(sim, word, slot);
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
    for (uint32_t i = 0; i + 1 < count; i++) {
        struct event later = events[i + (i >= earliest)];
        prefetch(later.owner, CACHE_LINE_BYTES / 2);
        enqueue(sim, later);
    }
    return events[earliest];
}

void sim_run(struct sim *sim)
{
    sim->stopped = false;
    while (sim->words_in_use && !sim->stopped) {
        unsigned word = (unsigned)__builtin_ctzll(sim->words_in_use);
        unsigned index = 64 * word + (unsigned)__builtin_ctzll(sim->slots_in_use[word]);
        struct wheel_slot *slot = &sim->slots[index];
        uint32_t count = slot->count;
        if (G_LIKELY(count == 1)) {
            vacate_first_slot(sim, word, slot);
            fire_event(sim, slot->events[0]);
        } else if (index < WHEEL_LEVEL_SLOTS) {
            fire_ties(sim, word, slot);
        } else {
            vacate_first_slot(sim, word, slot);
            fire_event(sim, take_earliest(sim, slot->events, count));
        }
    }
}

void sim_stop(void *sim)
{
    ((struct sim *)sim)->stopped = true;
}

void sim_do_nothing(G_GNUC_UNUSED void *owner)
{
}
