/* What a member does by either protocol: it talks to its coordinator, heartbeats, and moves to the
 * partitions that it is given. */
#include "models/consumer/consumer_parts.h"

/* Fixed in the consumer, and the default of its request.timeout.ms. */
#define MOST_IN_FLIGHT 100
#define UNSENT_TIMEOUT_NS (30 * NS_PER_S)
/* Kafka's timers count whole milliseconds, and a thread must then be woken. */
#define TIMER_LATENESS_NS (2 * NS_PER_MS)
/* L8. */
#define POLL_CHECK_NS (500 * NS_PER_MS)

struct request *membership_request(const struct consumer *consumer, enum api api)
{
    const struct group_spec *spec = consumer->spec;
    struct request *request = request_new(&consumer->transport->requests, api);
    request->group = (struct group_header){
        .group = consumer->fleet->group,
        .group_id = spec->group_id,
        .generation = consumer->membership.generation,
        .member_id = consumer->membership.member_id,
        .instance_id = spec->static_membership ? consumer->seat->name : NULL,
        .client_name = consumer->seat->name,
        .zone = consumer_rack(consumer),
        .assignment_number = consumer->membership.assignment_number,
        .session_timeout_ns = spec->session_timeout_ns,
        .rebalance_timeout_ns = spec->max_poll_interval_ns,
    };
    return request;
}

/* Asynchronous commits can be made faster than the muted connection serves them. They pile up in
 * the client, with heartbeats among them, until they time out unsent. */
static void send_what_has_room(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    while (membership->unanswered < MOST_IN_FLIGHT && !fifo_is_empty(&membership->unsent)) {
        struct request *request = fifo_pop(&membership->unsent);
        if (request->api == API_OFFSET_COMMIT && request != consumer->awaited_commit &&
            consumer->sim->now_ns - request->made_ns > UNSENT_TIMEOUT_NS) {
            pool_give(&consumer->transport->requests, request);
            continue;
        }
        membership->unanswered++;
        bool is_join = request->api == API_JOIN_GROUP;
        connection_send_control(membership->coordinator, request);
        if (is_join)
            connection_allow(membership->coordinator, consumer->spec->max_poll_interval_ns);
    }
}

void membership_send(struct consumer *consumer, struct request *request)
{
    if (!consumer->membership.coordinator) { /* what still matters is sent when one is found */
        pool_give(&consumer->transport->requests, request);
        return;
    }
    request->made_ns = consumer->sim->now_ns;
    fifo_push(&consumer->membership.unsent, &request->message.link);
    send_what_has_room(consumer);
}

void membership_note_answer(struct consumer *consumer)
{
    consumer->membership.unanswered--;
    consumer->membership.answered_ns = consumer->sim->now_ns;
    send_what_has_room(consumer);
}

/* Timers */

int64_t membership_phase_ns(const struct consumer *consumer, int64_t interval_ns, const char *owner,
                            const char *timer)
{
    struct stream phase = stream_named(consumer->sim->seed, owner, timer);
    return (int64_t)(stream_uniform(&phase) * (double)interval_ns);
}

/* A group that is not new was running before time 0, so its timers are at some phase of their own.
 * Otherwise, an event at a round time would always come just before a heartbeat. */
int64_t membership_first_interval_ns(const struct consumer *consumer, int64_t interval_ns,
                                     const char *timer)
{
    if (consumer->spec->new_group || consumer->membership.generation > 1)
        return interval_ns;
    return membership_phase_ns(consumer, interval_ns, consumer->spec->name, timer);
}

static void plan_heartbeat_thread(struct membership *membership)
{
    int64_t wake_ns = least(membership->next_heartbeat_ns, membership->poll_deadline_ns);
    timer_set(&membership->heartbeat_thread, membership->heartbeats ? wake_ns : SIM_NEVER);
}

static int64_t lateness_ns(struct consumer *consumer, int64_t most_ns)
{
    return (int64_t)(stream_uniform(&consumer->seat->stream) * (double)most_ns);
}

void membership_plan_heartbeat(struct consumer *consumer, int64_t interval_ns)
{
    struct membership *membership = &consumer->membership;
    membership->next_heartbeat_ns =
        consumer->sim->now_ns + interval_ns + lateness_ns(consumer, TIMER_LATENESS_NS);
    membership->heartbeat_is_overdue = false;
    plan_heartbeat_thread(membership);
}

void membership_send_heartbeat(struct consumer *consumer)
{
    bool is_classic = consumer->spec->protocol != GROUP_CONSUMER;
    int64_t until_phase_ns = consumer->membership.phased_heartbeat_ns - consumer->sim->now_ns;
    membership_send(consumer,
                    membership_request(consumer, is_classic ? API_HEARTBEAT : API_GROUP_HEARTBEAT));
    membership_plan_heartbeat(consumer, until_phase_ns > 0 ? until_phase_ns
                                                           : consumer->spec->heartbeat_interval_ns);
}

/* G11, G13, L8. Returns whether it has. */
static bool gives_up(struct consumer *consumer)
{
    const struct group_spec *spec = consumer->spec;
    struct observer *observer = consumer->ledger->observer;
    if (consumer->sim->now_ns >= consumer->membership.poll_deadline_ns) {
        observer_event(observer, "poll_timeout", consumer->seat->name,
                       "gave up its partitions after %g s without a poll",
                       ns_to_s(spec->max_poll_interval_ns));
        membership_leave(consumer);
    } else if (spec->protocol != GROUP_CONSUMER &&
               consumer->sim->now_ns - consumer->membership.answered_ns >
                   spec->session_timeout_ns) {
        consumer->membership.answered_ns = consumer->sim->now_ns;
        membership_lose_coordinator(consumer);
        if (spec->is_librdkafka) {
            observer_event(observer, "session_timeout", consumer->seat->name,
                           "gave up its partitions after %g s without an answer",
                           ns_to_s(spec->session_timeout_ns));
            membership_lose(consumer, false);
        }
    }
    return !consumer->membership.heartbeats;
}

void membership_run_heartbeat_thread(void *owner)
{
    struct consumer *consumer = owner;
    const struct group_spec *spec = consumer->spec;
    struct membership *membership = &consumer->membership;
    int64_t now_ns = consumer->sim->now_ns;
    if (consumer->paused || !membership->heartbeats)
        return;
    if (gives_up(consumer)) {
        sim_after(consumer->sim, 0, loop_wake, consumer);
        return;
    }
    if (now_ns >= membership->next_heartbeat_ns && !membership->heartbeat_is_overdue &&
        spec->protocol != GROUP_CONSUMER && !spec->is_librdkafka) {
        /* C10: only poll prompts this thread; without it, it looks once every retry.backoff.ms. */
        int64_t look_ns = now_ns + lateness_ns(consumer, spec->retry_backoff_ns);
        membership->next_heartbeat_ns = least(look_ns, consumer->processing_until_ns);
        membership->heartbeat_is_overdue = true;
    }
    if (now_ns < membership->next_heartbeat_ns)
        plan_heartbeat_thread(membership);
    else
        membership_send_heartbeat(consumer);
}

void membership_note_poll_returned(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    membership->poll_deadline_ns = consumer->sim->now_ns + consumer->spec->max_poll_interval_ns;
    if (consumer->spec->is_librdkafka)
        membership->poll_deadline_ns +=
            POLL_CHECK_NS - membership->poll_deadline_ns % POLL_CHECK_NS;
    if (membership->poll_deadline_ns < membership->heartbeat_thread.deadline_ns)
        plan_heartbeat_thread(membership);
}

/* Partitions */

void membership_poll(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    membership->poll_deadline_ns = SIM_NEVER;
    if (membership->state == MEMBER_STABLE && !membership->has_new_target &&
        !membership->rejoin_reason)
        return;
    (consumer->spec->protocol == GROUP_CONSUMER ? epochs_poll : classic_poll)(consumer);
}

void membership_take_target(struct consumer *consumer, const struct request *response)
{
    struct membership *membership = &consumer->membership;
    g_array_set_size(membership->target, (guint)response->part_count);
    for (int32_t i = 0; i < response->part_count; i++)
        g_array_index(membership->target, int32_t, i) = response->group_parts[i].partition;
    membership->has_new_target = true;
    membership->rebalance_start_ns = least(membership->rebalance_start_ns, consumer->sim->now_ns);
}

bool membership_reach_target(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    int64_t now_ns = consumer->sim->now_ns;
    if (assignment_mark_outgoing(consumer, membership->target)) {
        loop_release(consumer);
        return false;
    }
    assignment_extend(consumer, membership->target);
    consumer_count(consumer, MEMBER_REBALANCES, 1);
    consumer_count(consumer, MEMBER_REBALANCE_NS, now_ns - membership->rebalance_start_ns);
    membership->rebalance_start_ns = SIM_NEVER;
    membership->has_new_target = false;
    consumer->next_auto_commit_ns =
        now_ns + membership_first_interval_ns(consumer, consumer->spec->auto_commit_interval_ns,
                                              "commit phase");
    return true;
}

/* The eager sticky assignor alone remembers what it had. */
void membership_lose(struct consumer *consumer, bool keeps_id)
{
    struct membership *membership = &consumer->membership;
    membership->state = MEMBER_UNJOINED;
    membership->generation = NO_GENERATION;
    membership->rejoin_reason = "rejoined";
    membership->heartbeats = membership->has_new_target = false;
    if (!keeps_id)
        membership->member_id = NO_MEMBER_ID;
    if (consumer->spec->protocol != GROUP_EAGER)
        g_array_set_size(membership->target, 0);
}

/* S1, K9: a static member keeps its place until its session expires. */
void membership_leave(struct consumer *consumer)
{
    const struct group_spec *spec = consumer->spec;
    struct membership *membership = &consumer->membership;
    if (membership->member_id != NO_MEMBER_ID && spec->protocol == GROUP_CONSUMER) {
        membership->generation = spec->static_membership ? EPOCH_LEAVES_FOR_NOW : EPOCH_LEAVES;
        membership_send(consumer, membership_request(consumer, API_GROUP_HEARTBEAT));
    } else if (membership->member_id != NO_MEMBER_ID && !spec->static_membership) {
        membership_send(consumer, membership_request(consumer, API_LEAVE_GROUP));
    }
    membership_lose(consumer, false);
}

/* The coordinator */

/* G14. The member keeps its partitions, and its place in the group. */
void membership_lose_coordinator(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    if (!membership->coordinator)
        return;
    discovery_want(consumer, membership->coordinator->broker);
    connection_close(g_steal_pointer(&membership->coordinator));
    membership->unanswered = 0;
    while (!fifo_is_empty(&membership->unsent))
        pool_give(&consumer->transport->requests, fifo_pop(&membership->unsent));
    if (consumer->awaited_commit)
        offsets_hold_commit(consumer);
    if (membership->state == MEMBER_JOINING && consumer->spec->protocol != GROUP_CONSUMER) {
        membership->state = MEMBER_UNJOINED;
        membership->rejoin_reason = "rejoined";
    }
}

void membership_take_coordinator(struct consumer *consumer, int32_t broker)
{
    const struct group_spec *spec = consumer->spec;
    struct membership *membership = &consumer->membership;
    if (broker == NO_BROKER)
        return;
    membership->coordinator =
        connection_open(consumer->transport, broker, &consumer->socket, consumer);
    if (membership->state == MEMBER_FINDING_COORDINATOR) {
        membership_lose(consumer, false);
        if (consumer->was_running && spec->protocol == GROUP_CONSUMER)
            membership->phased_heartbeat_ns =
                consumer->sim->now_ns + membership_phase_ns(consumer, spec->heartbeat_interval_ns,
                                                            consumer->seat->name,
                                                            "heartbeat phase");
        return;
    }
    if (!spec->is_librdkafka)
        membership->answered_ns = consumer->sim->now_ns;
    if (membership->state != MEMBER_UNJOINED)
        membership_send_heartbeat(consumer);
    offsets_look_up(consumer);
}

void membership_take_response(struct consumer *consumer, struct request *response)
{
    if (response->api == API_GROUP_HEARTBEAT)
        epochs_take_response(consumer, response);
    else if (response->error && consumer->spec->protocol != GROUP_CONSUMER)
        classic_take_error(consumer, response);
}

void membership_start(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    membership->poll_deadline_ns = membership->rebalance_start_ns = SIM_NEVER;
    membership->target = arena_array(&consumer->sim->arena, sizeof(int32_t));
    timer_init(&membership->heartbeat_thread, consumer->sim, membership_run_heartbeat_thread,
               consumer);
    discovery_start(consumer);
}
