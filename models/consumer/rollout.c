/* A rolling restart: a batch exits, stays down, starts, and after a gap the next one follows. */
#include "models/consumer/fleet.h"

static void stop_batch(void *owner)
{
    struct consumer_fleet *fleet = owner;
    struct rollout *rollout = &fleet->rollout;
    rollout->from = rollout->next;
    rollout->next = rollout->to = least(rollout->from + rollout->event->batch, fleet->size);
    rollout->awaited = 1; /* until all have been told */
    for (struct seat *seat = &fleet->seats[rollout->from]; seat < &fleet->seats[rollout->to];
         seat++) {
        seat->is_awaited = seat->process != NULL;
        rollout->awaited += seat->is_awaited;
        seat_act(seat, rollout->event->kills ? ACTION_CRASH : ACTION_STOP);
    }
    rollout_note_exit(fleet);
}

static void start_batch(void *owner)
{
    struct consumer_fleet *fleet = owner;
    struct rollout *rollout = &fleet->rollout;
    for (int64_t i = rollout->from; i < rollout->to; i++)
        if (consumer_fleet_wants(fleet, (int32_t)i))
            seat_act(&fleet->seats[i], ACTION_START);
    if (rollout->next < fleet->size) {
        sim_after(fleet->transport->sim, rollout->event->gap_ns, stop_batch, fleet);
        return;
    }
    rollout->event = NULL;
    observer_event(fleet->ledger->observer, "rolling_restart", fleet->spec->name,
                   "started its last member");
}

void rollout_note_exit(struct consumer_fleet *fleet)
{
    if (--fleet->rollout.awaited == 0)
        sim_after(fleet->transport->sim, fleet->rollout.event->down_ns, start_batch, fleet);
}

/* One that is under way finishes its batch, and then this one begins again from the first. */
void rollout_start(struct consumer_fleet *fleet, const struct event_spec *event)
{
    bool is_under_way = fleet->rollout.event != NULL;
    fleet->rollout.event = event;
    fleet->rollout.next = 0;
    if (!is_under_way)
        stop_batch(fleet);
}
