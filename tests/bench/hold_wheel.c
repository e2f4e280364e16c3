#include "sim/kernel.h"
#include "tests/bench/hold.h"

static void fire(void *owner)
{
    struct hold *hold = owner;
    sim_after(hold->sim, hold_draw_delay_ns(hold), fire, hold);
    if (--hold->events_left == 0)
        sim_stop(hold->sim);
}

static void fill(struct hold *hold)
{
    hold->sim = sim_new(1);
    for (int64_t i = 0; i < hold->pending; i++)
        sim_after(hold->sim, hold_draw_delay_ns(hold), fire, hold);
}

static int64_t run(struct hold *hold)
{
    sim_run(hold->sim);
    return hold->sim->now_ns;
}

static void clear(struct hold *hold)
{
    sim_free(hold->sim);
}

const struct engine wheel_engine = {fill, run, clear};
