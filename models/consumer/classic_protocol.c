/* A member's side of JoinGroup and SyncGroup, eager or cooperative (G3-G9, A7, A8, M1). */
#include "models/consumer/consumer_parts.h"
#include "models/protocol/assignor.h"

static int32_t count_known_partitions(const struct consumer *consumer)
{
    return count_partitions(consumer->metadata, consumer->spec->topics,
                            consumer->spec->topic_count);
}

void classic_note_metadata(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    if (membership->assigned_count &&
        membership->assigned_count != count_known_partitions(consumer))
        membership->rejoin_reason = "saw new partitions";
}

static void send_as_step(struct consumer *consumer, struct request *request)
{
    request->client_tag = ++consumer->membership.join_number;
    membership_send(consumer, request);
}

static void send_join(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    struct request *join = membership_request(consumer, API_JOIN_GROUP);
    join->group.reason = g_steal_pointer(&membership->rejoin_reason);
    join->group.claim_generation = membership->target_generation;
    for (guint i = 0; consumer->spec->assignor == ASSIGNOR_STICKY && i < membership->target->len;
         i++)
        request_add_group_part(
            &consumer->transport->requests, join,
            (struct group_part){.partition = g_array_index(membership->target, int32_t, i)});
    membership->state = MEMBER_JOINING;
    membership->committed_before_rejoin = membership->heartbeats = false;
    membership->assigned_count = 0;
    membership->rebalance_start_ns = least(membership->rebalance_start_ns, consumer->sim->now_ns);
    send_as_step(consumer, join);
}

/* G6, A8: an eager member first gives up all its partitions, and a cooperative one only commits. */
static void rejoin(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    struct application *application = &consumer->application;
    if (consumer->spec->protocol == GROUP_EAGER || membership->generation == NO_GENERATION) {
        if (assignment_mark_outgoing(consumer, NULL))
            loop_release(consumer);
    } else if (membership->state == MEMBER_STABLE && !membership->committed_before_rejoin) {
        membership->committed_before_rejoin = true;
        if (consumer->spec->commit == COMMIT_AUTO)
            offsets_commit(consumer, true);
        else if (consumer->spec->commit == COMMIT_TRANSACTION)
            application->owes_commit = application->has_uncommitted;
    }
    if (!consumer->release_step && !consumer->awaited_commit && !application->owes_commit)
        send_join(consumer);
}

/* A7: a partition that must leave a member who is present goes to nobody in this round. */
static bool is_withheld(const struct division *division, const struct lot *lot)
{
    return division->group->protocol == GROUP_COOPERATIVE && lot->claimant != NOBODY &&
           lot->claimant != lot->owner &&
           division_member(division, lot->claimant)->claim_generation > 0;
}

static void assign_as_leader(struct consumer *consumer, const struct request *join,
                             struct request *sync)
{
    struct division division;
    division_init(&division, consumer->metadata, consumer->spec);
    for (const struct group_part *part = join->group_parts;
         part < join->group_parts + join->part_count; part++) {
        if (part->partition == NO_PARTITION)
            division_add_member(&division, (struct candidate){part->member_id, part->instance_id,
                                                              part->zone, part->claim_generation});
        else
            division_claim(&division, part->partition);
    }
    division_assign(&division);
    for (const struct lot *lot = division.lots; lot < division.lots + division.lot_count; lot++)
        if (!is_withheld(&division, lot))
            request_add_group_part(
                &consumer->transport->requests, sync,
                (struct group_part){.partition = lot->partition,
                                    .member_id =
                                        division_member(&division, lot->owner)->member_id});
    division_clear(&division);
}

static void take_join_reply(struct consumer *consumer, const struct request *join)
{
    struct membership *membership = &consumer->membership;
    membership->generation = join->group.generation;
    membership->heartbeats = true;
    membership->answered_ns = consumer->sim->now_ns;
    membership->assigned_count = join->group.leads ? count_known_partitions(consumer) : 0;
    membership_plan_heartbeat(
        consumer, membership_first_interval_ns(consumer, consumer->spec->heartbeat_interval_ns,
                                               "heartbeat phase"));
    struct request *sync = membership_request(consumer, API_SYNC_GROUP);
    if (join->group.must_assign)
        assign_as_leader(consumer, join, sync);
    send_as_step(consumer, sync);
}

static void count_step(const struct consumer *consumer, const struct request *reply)
{
    bool is_join = reply->api == API_JOIN_GROUP;
    int64_t taken_ns = consumer->sim->now_ns - reply->made_ns;
    consumer_count(consumer, is_join ? JOINS : SYNCS, 1);
    consumer_count(consumer, is_join ? JOIN_NS : SYNC_NS, taken_ns);
    consumer_peak(consumer, is_join ? PEAK_JOIN_NS : PEAK_SYNC_NS, taken_ns);
}

static void read_reply(struct consumer *consumer, const struct request *reply)
{
    struct membership *membership = &consumer->membership;
    if (membership->state != MEMBER_JOINING || reply->client_tag != membership->join_number)
        return;
    membership->member_id = reply->group.member_id;
    if (reply->error == ERROR_REBALANCE_IN_PROGRESS) {
        membership->state = MEMBER_UNJOINED;
        membership->rejoin_reason = "rejoined";
        return;
    }
    if (reply->error) {
        membership_lose(consumer, reply->error == ERROR_MEMBER_ID_REQUIRED ||
                                      reply->error == ERROR_ILLEGAL_GENERATION);
        return;
    }
    count_step(consumer, reply);
    if (reply->api == API_JOIN_GROUP) {
        take_join_reply(consumer, reply);
        return;
    }
    membership->state = MEMBER_STABLE;
    membership->target_generation = membership->generation;
    membership_take_target(consumer, reply);
}

void classic_take_reply(struct consumer *consumer, struct request *reply)
{
    if (consumer->membership.reply)
        pool_give(&consumer->transport->requests, consumer->membership.reply);
    consumer->membership.reply = reply;
}

void classic_poll(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    if (membership->reply) {
        read_reply(consumer, membership->reply);
        pool_give(&consumer->transport->requests, g_steal_pointer(&membership->reply));
    }
    if (membership->has_new_target && !membership_reach_target(consumer))
        membership->rejoin_reason = "gave up partitions";
    else if (membership->rejoin_reason && membership->state != MEMBER_JOINING &&
             membership->coordinator)
        rejoin(consumer);
}

/* Of a heartbeat or commit. */
void classic_take_error(struct consumer *consumer, const struct request *response)
{
    struct membership *membership = &consumer->membership;
    if (membership->state != MEMBER_STABLE ||
        response->group.generation != membership->generation ||
        response->group.member_id != membership->member_id ||
        response->error == ERROR_PRODUCER_FENCED)
        return;
    if (response->error != ERROR_REBALANCE_IN_PROGRESS)
        membership_lose(consumer, response->error == ERROR_ILLEGAL_GENERATION);
    else if (!membership->rejoin_reason)
        membership->rejoin_reason = "rejoined";
}
