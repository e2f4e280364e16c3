/* A deadline that is cheap to move. Its owner must live as long as the run. */
#pragma once

#include "sim/kernel.h"

struct timer {
    int64_t deadline_ns; /* SIM_NEVER while idle */
    int64_t wake_ns;     /* of the queued event that will next look at the deadline */
    struct sim *sim;
    event_fn *expire;
    void *owner;
};

void timer_init(struct timer *timer, struct sim *sim, event_fn *expire, void *owner);
/* Replaces any earlier deadline. One at or past SIM_NEVER never expires. */
void timer_set(struct timer *timer, int64_t deadline_ns);

static inline void timer_set_after(struct timer *timer, int64_t delay_ns)
{
    timer_set(timer, timer->sim->now_ns + delay_ns);
}

static inline void timer_cancel(struct timer *timer)
{
    timer->deadline_ns = SIM_NEVER;
}

static inline bool timer_is_set(const struct timer *timer)
{
    return timer->deadline_ns < SIM_NEVER;
}
