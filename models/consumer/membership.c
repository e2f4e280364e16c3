/* A member's side of the classic, eager group protocol, with its heartbeat thread (G3-G13). */
#include "models/consumer/assignor.h"
#include "models/consumer/consumer_parts.h"

#define NO_GENERATION (-1)
/* Fixed in the consumer, and the default of its request.timeout.ms. */
#define MOST_IN_FLIGHT 100
#define UNSENT_TIMEOUT_NS (30 * NS_PER_S)
/* Kafka's timers count whole milliseconds, and a thread must then be woken. */
#define TIMER_LATENESS_NS (2 * NS_PER_MS)

struct request *membership_request(const struct consumer *consumer, enum api api)
{
    const struct group_spec *spec = consumer->spec;
    struct request *request = request_new(&consumer->transport->requests, api);
    request->group = (struct group_header){
        .group = consumer->group,
        .group_id = spec->group_id,
        .generation = consumer->membership.generation,
        .member_id = consumer->membership.member_id,
        .instance_id = spec->static_membership ? consumer->seat->name : NULL,
        .client_name = consumer->seat->name,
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
        connection_send_control(membership->coordinator, request);
    }
}

void membership_send(struct consumer *consumer, struct request *request)
{
    request->made_ns = consumer->sim->now_ns;
    fifo_push(&consumer->membership.unsent, &request->message.link);
    send_what_has_room(consumer);
}

void membership_note_answer(struct consumer *consumer)
{
    consumer->membership.unanswered--;
    send_what_has_room(consumer);
}

static void send_to_coordinator(struct consumer *consumer, enum api api)
{
    membership_send(consumer, membership_request(consumer, api));
}

/* A group that is not new was running before time 0, so its timers are at some phase of their own.
 * Otherwise, an event at a round time would always come just before a heartbeat. */
static int64_t first_interval_ns(const struct consumer *consumer, int64_t interval_ns,
                                 const char *timer)
{
    if (consumer->spec->new_group || consumer->membership.generation > 1)
        return interval_ns;
    struct stream phase = stream_named(consumer->sim->seed, consumer->spec->name, timer);
    return (int64_t)(stream_uniform(&phase) * (double)interval_ns);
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

static void plan_heartbeat(struct consumer *consumer, int64_t interval_ns)
{
    struct membership *membership = &consumer->membership;
    membership->next_heartbeat_ns =
        consumer->sim->now_ns + interval_ns + lateness_ns(consumer, TIMER_LATENESS_NS);
    membership->heartbeat_is_overdue = false;
    plan_heartbeat_thread(membership);
}

static void lose_generation(struct membership *membership, bool keeps_id)
{
    membership->state = MEMBER_UNJOINED;
    membership->generation = NO_GENERATION;
    membership->must_rejoin = true;
    membership->heartbeats = false;
    if (!keeps_id)
        membership->member_id = NO_MEMBER_ID;
}

/* A static member keeps its place until its session expires. */
void membership_leave(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    if (membership->member_id != NO_MEMBER_ID && !consumer->spec->static_membership)
        send_to_coordinator(consumer, API_LEAVE_GROUP);
    lose_generation(membership, false);
}

void membership_run_heartbeat_thread(void *owner)
{
    struct consumer *consumer = owner;
    struct membership *membership = &consumer->membership;
    int64_t now_ns = consumer->sim->now_ns;
    if (consumer->paused || !membership->heartbeats)
        return;
    if (now_ns >= membership->poll_deadline_ns) { /* G11 */
        observer_event(consumer->ledger->observer, "poll_timeout", consumer->seat->name,
                       "gave up its partitions after %g s without a poll",
                       ns_to_s(consumer->spec->max_poll_interval_ns));
        membership_leave(consumer);
        return;
    }
    if (now_ns >= membership->next_heartbeat_ns && !membership->heartbeat_is_overdue) {
        /* Only poll prompts this thread; without it, it looks once every retry.backoff.ms. */
        int64_t look_ns = now_ns + lateness_ns(consumer, consumer->spec->retry_backoff_ns);
        membership->next_heartbeat_ns = least(look_ns, consumer->processing_until_ns);
        membership->heartbeat_is_overdue = true;
    }
    if (now_ns < membership->next_heartbeat_ns) {
        plan_heartbeat_thread(membership);
        return;
    }
    send_to_coordinator(consumer, API_HEARTBEAT);
    plan_heartbeat(consumer, consumer->spec->heartbeat_interval_ns);
}

void membership_note_poll_returned(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    membership->poll_deadline_ns = consumer->sim->now_ns + consumer->spec->max_poll_interval_ns;
    plan_heartbeat_thread(membership);
}

/* G6: commit, drop every partition, then join. */
static void rejoin(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    if (consumer->spec->commit == COMMIT_AUTO && !membership->committed_before_rejoin) {
        membership->committed_before_rejoin = true;
        if (offsets_commit(consumer, true))
            return;
    }
    fetcher_unassign(consumer);
    membership->state = MEMBER_JOINING;
    membership->must_rejoin = membership->committed_before_rejoin = membership->heartbeats = false;
    send_to_coordinator(consumer, API_JOIN_GROUP);
}

bool membership_poll(struct consumer *consumer)
{
    struct membership *membership = &consumer->membership;
    membership->poll_deadline_ns = SIM_NEVER;
    if (membership->state == MEMBER_FINDING_COORDINATOR || membership->state == MEMBER_JOINING)
        return false;
    if (!membership->must_rejoin)
        return true;
    rejoin(consumer);
    return false;
}

static void take_error(struct consumer *consumer, const struct request *response)
{
    struct membership *membership = &consumer->membership;
    bool is_stale = response->group.generation != membership->generation ||
                    response->group.member_id != membership->member_id;
    if (is_stale || membership->state == MEMBER_JOINING)
        return;
    if (response->error == ERROR_REBALANCE_IN_PROGRESS)
        membership->must_rejoin = true;
    else
        lose_generation(membership, response->error == ERROR_ILLEGAL_GENERATION);
}

static void take_join_response(struct consumer *consumer, struct request *response)
{
    struct membership *membership = &consumer->membership;
    membership->member_id = response->group.member_id;
    membership->generation = response->group.generation;
    membership->heartbeats = true;
    plan_heartbeat(consumer, first_interval_ns(consumer, consumer->spec->heartbeat_interval_ns,
                                               "heartbeat phase"));
    struct request *sync = membership_request(consumer, API_SYNC_GROUP);
    if (response->group.must_assign)
        assign_ranges(consumer->metadata, consumer->spec, response->group_parts,
                      response->part_count, &consumer->transport->requests, sync);
    membership_send(consumer, sync);
}

/* A member that is joining has no records to process, so it is inside poll and acts at once. */
static void take_sync_response(struct consumer *consumer, const struct request *response)
{
    consumer->membership.state = MEMBER_STABLE;
    consumer->next_auto_commit_ns =
        consumer->sim->now_ns +
        first_interval_ns(consumer, consumer->spec->auto_commit_interval_ns, "commit phase");
    fetcher_assign(consumer, response);
    offsets_look_up(consumer);
}

static void take_rebalance_response(struct consumer *consumer, struct request *response)
{
    struct membership *membership = &consumer->membership;
    if (response->error) {
        membership->member_id = response->group.member_id;
        lose_generation(membership, response->error != ERROR_UNKNOWN_MEMBER_ID);
    } else if (response->api == API_JOIN_GROUP) {
        take_join_response(consumer, response);
    } else {
        take_sync_response(consumer, response);
    }
}

void membership_take_response(struct consumer *consumer, struct request *response)
{
    struct membership *membership = &consumer->membership;
    if (response->error == ERROR_FENCED_INSTANCE_ID &&
        response->group.member_id == membership->member_id) {
        observer_event(consumer->ledger->observer, "fenced", consumer->seat->name,
                       "exited: another process has its group.instance.id");
        consumer_exit(consumer);
    } else if (response->api == API_METADATA) {
        consumer->metadata = response->metadata;
        connection_send_control(consumer->bootstrap,
                                membership_request(consumer, API_FIND_COORDINATOR));
    } else if (response->api == API_FIND_COORDINATOR) {
        connection_close(consumer->bootstrap);
        membership->coordinator = connection_open(consumer->transport, response->group.coordinator,
                                                  &consumer->socket, consumer);
        lose_generation(membership, false);
    } else if (response->api == API_JOIN_GROUP || response->api == API_SYNC_GROUP) {
        take_rebalance_response(consumer, response);
    } else if (response->error) {
        take_error(consumer, response);
    }
}

void membership_start(struct consumer *consumer)
{
    struct transport *transport = consumer->transport;
    consumer->membership.poll_deadline_ns = SIM_NEVER;
    timer_init(&consumer->membership.heartbeat_thread, consumer->sim,
               membership_run_heartbeat_thread, consumer);
    int32_t broker = stream_below(&consumer->seat->stream, transport->broker_count);
    consumer->bootstrap = connection_open(transport, broker, &consumer->socket, consumer);
    connection_send_control(consumer->bootstrap, request_new(&transport->requests, API_METADATA));
}
