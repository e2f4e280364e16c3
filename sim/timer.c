#include "sim/timer.h"

void timer_init(struct timer *timer, struct sim *sim, event_fn *expire, void *owner)
{
    *timer = (struct timer){SIM_NEVER, SIM_NEVER, sim, expire, owner};
}

static void wake(void *owner)
{
    struct timer *timer = owner;
    if (timer->wake_ns != timer->sim->now_ns)
        return; /* an earlier deadline has queued an event of its own since */
    timer->wake_ns = SIM_NEVER;
    if (timer->deadline_ns > timer->sim->now_ns) {
        timer_set(timer, timer->deadline_ns);
        return;
    }
    timer->deadline_ns = SIM_NEVER;
    timer->expire(timer->owner);
}

/* Timeouts rarely fire, so postponing one leaves the queue alone: wake() rereads the deadline. */
void timer_set(struct timer *timer, int64_t deadline_ns)
{
    timer->deadline_ns = deadline_ns;
    if (deadline_ns < timer->wake_ns) {
        timer->wake_ns = deadline_ns;
        sim_at(timer->sim, deadline_ns, wake, timer);
    }
}
