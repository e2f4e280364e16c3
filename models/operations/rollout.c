#include "models/operations/rollout.h"

#define LOOK_EVERY_NS (100 * NS_PER_MS)

static bool includes(const struct rollout *rollout, int32_t index)
{
    return rollout->subject.includes(rollout->subject.owner, rollout->event, index);
}

/* If not, `again` is called after a while. */
static bool is_settled(struct rollout *rollout, event_fn *again)
{
    if (!rollout->subject.is_settled || rollout->subject.is_settled(rollout->subject.owner))
        return true;
    sim_after(rollout->sim, LOOK_EVERY_NS, again, rollout);
    return false;
}

static void stop_batch(void *owner);

static void go_on(void *owner)
{
    struct rollout *rollout = owner;
    while (rollout->next < rollout->subject.count && !includes(rollout, rollout->next))
        rollout->next++;
    bool is_last = rollout->next == rollout->subject.count;
    if ((is_last || rollout->event->waits_for_isr) && !is_settled(rollout, go_on))
        return;
    if (!is_last) {
        sim_after(rollout->sim, rollout->event->gap_ns, stop_batch, rollout);
        return;
    }
    rollout->event = NULL;
    rollout->subject.finish(rollout->subject.owner);
}

static void start_batch(void *owner)
{
    struct rollout *rollout = owner;
    for (int32_t i = rollout->from; i < rollout->to; i++)
        if (includes(rollout, i))
            rollout->subject.act(rollout->subject.owner, i, ACTION_START);
    go_on(rollout);
}

static void await_one_less(struct rollout *rollout)
{
    if (--rollout->awaited_count == 0)
        sim_after(rollout->sim, rollout->event->down_ns, start_batch, rollout);
}

static void stop_batch(void *owner)
{
    struct rollout *rollout = owner;
    const struct rollout_subject *subject = &rollout->subject;
    if (rollout->event->waits_for_isr && !is_settled(rollout, stop_batch))
        return;
    rollout->from = rollout->next;
    rollout->awaited_count = 1; /* until all have been told */
    for (int64_t stopped = 0; stopped < rollout->event->batch && rollout->next < subject->count;
         rollout->next++) {
        int32_t i = rollout->next;
        if (!includes(rollout, i))
            continue;
        stopped++;
        rollout->is_awaited[i] = subject->has_process(subject->owner, i);
        rollout->awaited_count += rollout->is_awaited[i];
        subject->act(subject->owner, i, rollout->event->kills ? ACTION_CRASH : ACTION_STOP);
    }
    rollout->to = rollout->next;
    await_one_less(rollout);
}

void rollout_note_exit(struct rollout *rollout, int32_t index)
{
    if (!rollout->is_awaited[index])
        return;
    rollout->is_awaited[index] = false;
    await_one_less(rollout);
}

void rollout_start(struct rollout *rollout, const struct event_spec *event)
{
    bool is_under_way = rollout->event != NULL;
    rollout->event = event;
    rollout->next = 0;
    if (!is_under_way)
        stop_batch(rollout);
}

void rollout_init(struct rollout *rollout, struct sim *sim, struct rollout_subject subject)
{
    *rollout = (struct rollout){
        .sim = sim, .subject = subject, .is_awaited = SIM_NEW(sim, bool, subject.count)};
}
