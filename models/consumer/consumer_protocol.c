/* A member's side of KIP-848: it takes up what each heartbeat's response gives it, and says so in
 * the next (K1, K4, K6, K9). */
#include "models/consumer/consumer_parts.h"

static void join(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    membership->state = MEMBER_JOINING;
    membership->member_id = stream_bits(&consumer->seat->stream) | 1; /* never NO_MEMBER_ID */
    membership->generation = EPOCH_JOINS;
    membership->assignment_number = membership->target_number = 0;
    membership->rejoin_reason = NULL;
    membership_send_heartbeat(consumer);
}

void epochs_poll(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    if (membership->state == MEMBER_UNJOINED) {
        if (assignment_mark_outgoing(consumer, NULL))
            loop_release(consumer);
        else
            join(consumer);
    } else if (membership->has_new_target && membership_reach_target(consumer)) {
        membership->assignment_number = membership->target_number;
        membership_send_heartbeat(consumer);
    }
}

/* The error is fatal, and whoever runs the process starts it again later. */
static void give_way(struct consumer *consumer)
{
    struct seat *seat = consumer->seat;
    bool is_wanted = !consumer->closing;
    observer_event(consumer->ledger->observer, "fenced", seat->name,
                   "exited: the last holder of its group.instance.id has not left");
    consumer_exit(consumer);
    if (is_wanted)
        timer_set_after(&seat->restart, consumer->spec->application.restart_backoff_ns);
}

void epochs_take_response(struct consumer *consumer, const struct request *response)
{
    struct membership *membership = &consumer->membership;
    if (response->group.member_id != membership->member_id)
        return;
    if (response->error) {
        if (response->error == ERROR_UNRELEASED_INSTANCE_ID)
            give_way(consumer);
        else
            membership_lose(consumer, false);
        return;
    }
    if (membership->state == MEMBER_JOINING) {
        membership->state = MEMBER_STABLE;
        membership->heartbeats = true;
        membership_plan_heartbeat(consumer, consumer->spec->heartbeat_interval_ns);
    }
    membership->generation = response->group.generation;
    if (response->group.assignment_number != membership->target_number) {
        membership->target_number = response->group.assignment_number;
        membership_take_target(consumer, response);
    }
}
