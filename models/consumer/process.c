/* A consumer process from its start to its end, and the responses that reach it. */
#include "models/consumer/consumer_parts.h"
#include "models/producer/relay.h"

static void tell_relay(const struct consumer *consumer, enum event_action action)
{
    if (consumer->seat->relay && consumer->state != LOOP_STARTING)
        producer_act(consumer->seat->relay, action);
}

/* Returns whether the response is kept. */
static bool take_from_coordinator(struct consumer *consumer, struct request *response)
{
    if (is_about_coordinator(response->error)) {
        membership_lose_coordinator(consumer);
        return false;
    }
    membership_note_answer(consumer);
    if (response->api == API_OFFSET_COMMIT)
        offsets_note_commit_answer(consumer, response);
    if (response->api == API_JOIN_GROUP || response->api == API_SYNC_GROUP) {
        classic_take_reply(consumer, response);
        return true;
    }
    if (response->api == API_OFFSET_FETCH)
        offsets_take_response(consumer, response);
    else
        membership_take_response(consumer, response);
    return false;
}

/* One that was held through a pause may be from a connection that has since been given up. */
static void take_control_response(struct consumer *consumer, struct request *response)
{
    const struct connection *connection = response->connection;
    struct source *source = consumer->fetcher.by_broker[connection->broker];
    if (connection == consumer->membership.coordinator) {
        if (take_from_coordinator(consumer, response))
            return;
    } else if (connection == consumer->discovery.connection) {
        discovery_take_response(consumer, response);
    } else if (response->api == API_LIST_OFFSETS) {
        offsets_take_response(consumer, response);
    } else if (source && connection == source->connection) {
        source_lose_connection(source);
    }
    pool_give(&consumer->transport->requests, response);
    if (consumer->spec->is_librdkafka)
        fetcher_send_fetches(consumer);
}

static void take_response(void *owner, struct request *response)
{
    struct consumer *consumer = owner;
    if (consumer->paused)
        fifo_push(&consumer->held_responses, &response->message.link);
    else if (response->api == API_FETCH)
        fetcher_take_response(consumer, response);
    else
        take_control_response(consumer, response);
    loop_wake(consumer);
}

static void retry_lookup(void *owner)
{
    struct consumer *consumer = owner;
    if (consumer->paused && consumer->state != LOOP_EXITED)
        timer_set_after(&consumer->lookup_retry, consumer->spec->retry_backoff_ns);
    else if (consumer->state != LOOP_EXITED)
        offsets_retry_lookups(consumer);
}

static void finish_starting(void *owner)
{
    struct consumer *consumer = owner;
    if (consumer->closing) {
        consumer_exit(consumer);
        return;
    }
    loop_set_state(consumer, LOOP_WAITING);
    consumer->last_poll_start_ns = consumer->sim->now_ns;
    tell_relay(consumer, ACTION_START);
    if (consumer->seat->relay)
        relay_clear_failure(consumer->seat->relay);
    membership_start(consumer);
    loop_proceed(consumer);
}

struct consumer *consumer_start(struct seat *seat)
{
    struct consumer_fleet *fleet = seat->fleet;
    struct transport *transport = fleet->transport;
    struct sim *sim = transport->sim;
    const struct group_spec *spec = fleet->spec;
    struct consumer *consumer = SIM_NEW(sim, struct consumer, 1);
    *consumer = (struct consumer){
        .sim = sim,
        .transport = transport,
        .ledger = fleet->ledger,
        .seat = seat,
        .fleet = fleet,
        .spec = spec,
        .socket = {.host = &seat->host,
                   .send_buffer_bytes = spec->send_buffer_bytes,
                   .receive_buffer_bytes = spec->receive_buffer_bytes,
                   .request_timeout_ns = spec->request_timeout_ns,
                   .on_response = take_response,
                   .on_part = polls_its_sockets(spec) ? fetcher_note_part : NULL,
                   .traffic = TRAFFIC_CONSUMERS,
                   .quota = &spec->quota,
                   .client_id = transport->spec->producer_count + fleet->group},
        .was_running = !spec->new_group && sim->now_ns == spec->start_ns,
        .poll_start_ns = SIM_NEVER,
        .cursors = arena_array(&sim->arena, sizeof(struct cursor *)),
        .fetcher.by_broker = SIM_NEW(sim, struct source *, transport->broker_count + 1),
    };
    host_start_client(&seat->host);
    thread_init(&consumer->thread, &seat->host.cpu, consumer);
    timer_init(&consumer->commit_timer, sim, loop_note_commit_due, consumer);
    timer_init(&consumer->fetcher.look, sim, fetcher_look_at_sockets, consumer);
    timer_init(&consumer->lookup_retry, sim, retry_lookup, consumer);
    thread_block(&consumer->thread,
                 ns_from_double(distribution_draw(&spec->application.startup_ns, &seat->stream)),
                 finish_starting);
    return consumer;
}

void consumer_pause(struct consumer *consumer)
{
    if (consumer->paused)
        return;
    consumer->paused = true;
    thread_freeze(&consumer->thread);
    tell_relay(consumer, ACTION_PAUSE);
    if (consumer->membership.state == MEMBER_STABLE &&
        consumer->membership.poll_deadline_ns == SIM_NEVER)
        membership_note_poll_returned(consumer);
}

/* The loop stays out of it until all that was held has been read. */
void consumer_resume(struct consumer *consumer)
{
    if (!consumer->paused)
        return;
    consumer->paused = false;
    tell_relay(consumer, ACTION_START);
    membership_run_heartbeat_thread(consumer);
    processing_resume(consumer);
    struct request *response = NULL;
    while (consumer->state != LOOP_EXITED && (response = fifo_pop(&consumer->held_responses)))
        (response->api == API_FETCH ? fetcher_take_response : take_control_response)(consumer,
                                                                                     response);
    if (consumer->state == LOOP_EXITED)
        return;
    if (consumer->spec->is_librdkafka)
        fetcher_send_fetches(consumer);
    thread_thaw(&consumer->thread);
    loop_wake(consumer);
}

void consumer_stop(struct consumer *consumer)
{
    consumer->closing = true;
    consumer_resume(consumer);
    loop_wake(consumer);
}

void consumer_exit(struct consumer *consumer)
{
    tell_relay(consumer, ACTION_CRASH);
    loop_set_state(consumer, LOOP_EXITED);
    thread_freeze(&consumer->thread);
    consumer->membership.heartbeats = false;
    processing_abandon(consumer);
    assignment_mark_outgoing(consumer, NULL);
    assignment_drop_outgoing(consumer);
    connection_close(consumer->discovery.connection);
    connection_close(consumer->membership.coordinator);
    sources_close(consumer);
    seat_note_exit(consumer->seat);
}
