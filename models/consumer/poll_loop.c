/* The application's thread: poll, process, commit, and again (C1-C3, O1-O3). */
#include "models/consumer/consumer_parts.h"

static void poll(void *owner);

static void set_state(struct consumer *consumer, enum loop_state state)
{
    bool was_busy = consumer->state == LOOP_WORKING;
    if (was_busy != (state == LOOP_WORKING))
        (was_busy ? usage_end : usage_begin)(&consumer->seat->poll_loop_usage,
                                             consumer->sim->now_ns);
    consumer->state = state;
}

static void finish_processing(void *owner)
{
    struct consumer *consumer = owner;
    enum commit_mode mode = consumer->spec->commit;
    if (mode != COMMIT_AUTO)
        offsets_commit(consumer, mode == COMMIT_SYNC);
    if (consumer->awaited_commit)
        thread_sleep(&consumer->thread);
    else
        poll(consumer);
}

static void wait_in_poll(struct consumer *consumer)
{
    set_state(consumer, LOOP_WAITING);
    thread_sleep(&consumer->thread);
}

/* C2: the next fetches leave just before poll returns, and overlap the processing. */
static void return_from_poll(void *owner)
{
    struct consumer *consumer = owner;
    int64_t records = fetcher_hand_over(consumer);
    if (!records) {
        poll(consumer);
        return;
    }
    fetcher_send_fetches(consumer);
    membership_note_poll_returned(consumer);
    double busy_ns = distribution_draw_sum(&consumer->spec->processing_ns,
                                           &consumer->seat->processing, records) +
                     cost_ns(&unit_costs.hand_over, (struct work){.records = records}) +
                     consumer->fetcher.owed_cpu_ns;
    consumer->fetcher.owed_cpu_ns = 0;
    consumer->processing_until_ns = consumer->sim->now_ns + ns_from_double(busy_ns);
    thread_block(&consumer->thread, ns_from_double(busy_ns), finish_processing);
}

/* Returns whether it must wait for the commit. */
static bool commit_on_close(struct consumer *consumer)
{
    if (consumer->spec->commit != COMMIT_AUTO || consumer->committed_on_close)
        return false;
    consumer->committed_on_close = true;
    return offsets_commit(consumer, true);
}

static void close_cleanly(struct consumer *consumer)
{
    if (commit_on_close(consumer)) {
        wait_in_poll(consumer);
        return;
    }
    membership_leave(consumer);
    consumer_exit(consumer);
}

static void auto_commit_if_due(struct consumer *consumer)
{
    if (consumer->spec->commit != COMMIT_AUTO)
        return;
    int64_t now_ns = consumer->sim->now_ns;
    if (now_ns >= consumer->next_auto_commit_ns) {
        consumer->next_auto_commit_ns =
            now_ns + greatest(consumer->spec->auto_commit_interval_ns, NS_PER_MS);
        offsets_commit(consumer, false);
    }
    timer_set(&consumer->poll_wake, consumer->next_auto_commit_ns);
}

/* While it has records buffered, poll leaves the sockets to the heartbeat thread's next look. */
static void read_sockets(struct consumer *consumer)
{
    int64_t now_ns = consumer->sim->now_ns;
    if (fifo_is_empty(&consumer->fetcher.buffer)) {
        fetcher_send_fetches(consumer);
        fetcher_read_responses(consumer, now_ns);
    } else if (consumer->spec->commit == COMMIT_SYNC) {
        fetcher_read_responses(consumer, now_ns);
    } else if (!fifo_is_empty(&consumer->fetcher.responses)) {
        fetcher_read_responses(consumer,
                               now_ns - now_ns % greatest(consumer->spec->retry_backoff_ns, 1));
    }
}

static void poll(void *owner)
{
    struct consumer *consumer = owner;
    if (consumer->closing) {
        close_cleanly(consumer);
        return;
    }
    if (!membership_poll(consumer)) {
        wait_in_poll(consumer);
        return;
    }
    auto_commit_if_due(consumer);
    read_sockets(consumer);
    struct fetcher *fetcher = &consumer->fetcher;
    if (fifo_is_empty(&fetcher->buffer) && fetcher->owed_cpu_ns == 0) {
        wait_in_poll(consumer);
        return;
    }
    set_state(consumer, LOOP_WORKING);
    thread_run(&consumer->thread, fetcher->owed_cpu_ns, return_from_poll);
    fetcher->owed_cpu_ns = 0;
}

/* An empty poll returns and is called again, so a waiting loop is always inside one. */
static void poll_if_waiting(void *owner)
{
    struct consumer *consumer = owner;
    if (consumer->state == LOOP_WAITING && !consumer->paused && !consumer->awaited_commit)
        poll(consumer);
}

static void count_commit(const struct consumer *consumer, const struct request *response)
{
    struct observer *observer = consumer->ledger->observer;
    struct meter *group = observer_meter(observer, SCOPE_GROUP, consumer->group);
    observer_count(observer, group, COMMIT_RESPONSES, 1);
    observer_count(observer, group, COMMIT_RESPONSE_NS, consumer->sim->now_ns - response->made_ns);
}

static void take_control_response(struct consumer *consumer, struct request *response)
{
    bool ends_wait = response == consumer->awaited_commit;
    if (response->connection == consumer->membership.coordinator)
        membership_note_answer(consumer);
    if (response->api == API_OFFSET_COMMIT)
        count_commit(consumer, response);
    if (response->api == API_OFFSET_FETCH || response->api == API_LIST_OFFSETS)
        offsets_take_response(consumer, response);
    else
        membership_take_response(consumer, response);
    pool_give(&consumer->transport->requests, response);
    if (ends_wait && consumer->state != LOOP_EXITED) {
        consumer->awaited_commit = NULL;
        set_state(consumer, LOOP_WAITING);
    }
}

static void take_response(void *owner, struct request *response)
{
    struct consumer *consumer = owner;
    if (response->api == API_FETCH)
        fifo_push(&consumer->fetcher.responses, &response->message.link);
    else if (consumer->paused)
        fifo_push(&consumer->held_responses, &response->message.link);
    else
        take_control_response(consumer, response);
    poll_if_waiting(consumer);
}

struct consumer *consumer_start(struct seat *seat, struct transport *transport,
                                struct ledger *ledger, int32_t group)
{
    const struct group_spec *spec = &transport->spec->groups[group];
    struct consumer *consumer = SIM_NEW(transport->sim, struct consumer, 1);
    *consumer = (struct consumer){
        .sim = transport->sim,
        .transport = transport,
        .ledger = ledger,
        .seat = seat,
        .spec = spec,
        .group = group,
        .socket = {.host = &seat->host,
                   .send_buffer_bytes = spec->send_buffer_bytes,
                   .receive_buffer_bytes = spec->receive_buffer_bytes,
                   .on_response = take_response,
                   .quota = &spec->quota,
                   .client_id = transport->spec->producer_count + group},
    };
    thread_init(&consumer->thread, &seat->host.cpu, consumer);
    timer_init(&consumer->poll_wake, consumer->sim, poll_if_waiting, consumer);
    fetcher_init(consumer);
    membership_start(consumer);
    return consumer;
}

void consumer_pause(struct consumer *consumer)
{
    if (consumer->paused)
        return;
    consumer->paused = true;
    thread_freeze(&consumer->thread);
    if (consumer->membership.state == MEMBER_STABLE &&
        consumer->membership.poll_deadline_ns == SIM_NEVER)
        membership_note_poll_returned(consumer);
}

void consumer_resume(struct consumer *consumer)
{
    if (!consumer->paused)
        return;
    consumer->paused = false;
    membership_run_heartbeat_thread(consumer);
    while (consumer->state != LOOP_EXITED && !fifo_is_empty(&consumer->held_responses))
        take_control_response(consumer, fifo_pop(&consumer->held_responses));
    if (consumer->state != LOOP_EXITED)
        thread_thaw(&consumer->thread);
    poll_if_waiting(consumer);
}

void consumer_stop(struct consumer *consumer)
{
    consumer->closing = true;
    consumer_resume(consumer);
    poll_if_waiting(consumer);
}

void consumer_exit(struct consumer *consumer)
{
    set_state(consumer, LOOP_EXITED);
    thread_freeze(&consumer->thread);
    consumer->membership.heartbeats = false;
    connection_close(consumer->bootstrap);
    connection_close(consumer->membership.coordinator);
    fetcher_close(consumer);
    seat_note_exit(consumer->seat);
}
