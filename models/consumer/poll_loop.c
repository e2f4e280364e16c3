/* The application's thread: poll, process, commit, and again (C1-C3, O1-O3). Each stage returns
 * whether the loop may go on; if not, it has left the thread at work or at rest. */
#include "models/consumer/consumer_parts.h"

/* Only metrics depend on it: an empty poll returns and is called again at once. */
#define POLL_TIMEOUT_NS (100 * NS_PER_MS)
#define MILLION 1000000

static bool is_busy(enum loop_state state)
{
    return state == LOOP_WORKING || state == LOOP_BLOCKED;
}

void loop_set_state(struct consumer *consumer, enum loop_state state)
{
    if (is_busy(consumer->state) != is_busy(state))
        (is_busy(state) ? usage_begin : usage_end)(&consumer->seat->poll_loop_usage,
                                                   consumer->sim->now_ns);
    consumer->state = state;
}

static bool rest(struct consumer *consumer, enum loop_state state)
{
    loop_set_state(consumer, state);
    thread_sleep(&consumer->thread);
    return false;
}

static bool work(struct consumer *consumer, int64_t busy_ns, event_fn *next)
{
    loop_set_state(consumer, LOOP_WORKING);
    consumer->processing_until_ns = consumer->sim->now_ns + busy_ns;
    thread_block(&consumer->thread, busy_ns, next);
    return false;
}

/* After poll */

static void finish_processing(void *owner)
{
    processing_finish(owner);
    loop_proceed(owner);
}

static bool commits_by_hand(const struct group_spec *spec)
{
    return spec->commit == COMMIT_SYNC || spec->commit == COMMIT_ASYNC;
}

static void commit_by_hand(struct consumer *consumer)
{
    if (!commits_by_hand(consumer->spec))
        return;
    offsets_commit(consumer, consumer->spec->commit == COMMIT_SYNC);
    fetcher_read_parts(consumer);
}

static bool deal_with_records(struct consumer *consumer)
{
    struct application *application = &consumer->application;
    if (consumer->awaited_commit)
        return rest(consumer, LOOP_BLOCKED);
    if (!fifo_is_empty(&application->fresh)) {
        int64_t overhead_ns = ns_from_double(consumer->fetcher.owed_cpu_ns);
        consumer->fetcher.owed_cpu_ns = 0;
        return work(consumer, processing_begin(consumer, overhead_ns), finish_processing);
    }
    if (consumer->seat->relay && !forwarding_settle(consumer, application->owes_commit))
        return rest(consumer, LOOP_BLOCKED);
    if (!application->owes_commit)
        return true;
    application->owes_commit = false;
    commit_by_hand(consumer);
    return !consumer->awaited_commit || rest(consumer, LOOP_BLOCKED);
}

/* Giving up partitions */

void loop_release(struct consumer *consumer)
{
    for (guint i = 0; i < consumer->cursors->len; i++)
        if (cursor_at(consumer->cursors, i)->is_outgoing)
            ledger_halted(consumer->ledger, cursor_at(consumer->cursors, i)->reading,
                          consumer->seat->meter);
    consumer->release_step = RELEASE_DRAINING;
    membership_note_poll_returned(consumer);
}

/* O2, A8, K4. */
static bool commits_on_release(const struct consumer *consumer)
{
    const struct group_spec *spec = consumer->spec;
    if (spec->commit == COMMIT_AUTO && (consumer->closing || spec->protocol != GROUP_COOPERATIVE))
        return true;
    return spec->commits_on_revoke && spec->commit != COMMIT_TRANSACTION;
}

static bool waits_for_workers(const struct consumer *consumer)
{
    return consumer->closing || consumer->spec->commits_on_revoke ||
           consumer->spec->commit == COMMIT_TRANSACTION;
}

static bool release_partitions(struct consumer *consumer)
{
    if (consumer->release_step == RELEASE_DRAINING) {
        if ((consumer->application.queued_records && waits_for_workers(consumer)) ||
            (consumer->seat->relay && !forwarding_settle(consumer, true)))
            return rest(consumer, LOOP_BLOCKED);
        consumer->release_step = RELEASE_COMMITTED;
        if (commits_on_release(consumer) && offsets_commit(consumer, true))
            return rest(consumer, LOOP_BLOCKED);
    }
    if (consumer->release_step == RELEASE_COMMITTED) {
        consumer->release_step = RELEASE_CALLED_BACK;
        double callback_ns =
            distribution_draw(&consumer->spec->application.revoke_ns, &consumer->seat->stream);
        if (callback_ns > 0)
            return work(consumer, ns_from_double(callback_ns), loop_proceed);
    }
    assignment_drop_outgoing(consumer);
    consumer->release_step = RELEASE_NONE;
    return true;
}

static bool close_cleanly(struct consumer *consumer)
{
    if (assignment_mark_outgoing(consumer, NULL)) {
        loop_release(consumer);
        return true;
    }
    membership_leave(consumer);
    consumer_exit(consumer);
    return false;
}

/* Inside poll */

static double idle_ratio(int64_t poll_ns, int64_t since_last_ns)
{
    return (double)poll_ns / (double)(poll_ns + since_last_ns + 1);
}

/* A long wait was a row of empty polls, of which all but the first read a half. */
static void count_polls(struct consumer *consumer)
{
    int64_t waited_ns = consumer->sim->now_ns - consumer->poll_start_ns;
    int64_t interval_ns = consumer->poll_start_ns - consumer->last_poll_start_ns;
    int64_t polls = 1;
    double ratios = idle_ratio(least(waited_ns, POLL_TIMEOUT_NS), interval_ns);
    if (waited_ns > POLL_TIMEOUT_NS) {
        polls += waited_ns / POLL_TIMEOUT_NS;
        waited_ns %= POLL_TIMEOUT_NS;
        ratios += (double)(polls - 2) / 2 + idle_ratio(waited_ns, POLL_TIMEOUT_NS);
        interval_ns = greatest(interval_ns, POLL_TIMEOUT_NS);
    }
    consumer_count(consumer, POLL_IDLE_MILLIONTHS, (int64_t)(ratios * MILLION));
    consumer_count(consumer, POLL_MILLIONTHS, polls * MILLION);
    consumer_peak(consumer, PEAK_POLL_INTERVAL_NS, interval_ns);
    consumer->last_poll_start_ns = consumer->sim->now_ns - waited_ns;
    consumer->poll_start_ns = SIM_NEVER;
}

/* C12: each turn of the Java client's poll goes through all of its assigned partitions. */
static double assignment_scan_ns(const struct consumer *consumer)
{
    const struct group_spec *spec = consumer->spec;
    int64_t assigned = spec->is_librdkafka ? 0 : consumer->cursors->len;
    double cpu_ns = scan_ns(&spec->host.costs.scan_assignment, assigned, assigned);
    if (spec->kafka_version < KAFKA_VERSION(2, 7))
        cpu_ns += scan_ns(&spec->host.costs.check_leaders, assigned, assigned);
    return cpu_ns;
}

/* C2: the next fetches leave just before poll returns, and overlap the processing. */
static void return_from_poll(void *owner)
{
    struct consumer *consumer = owner;
    const struct group_spec *spec = consumer->spec;
    int64_t records = buffer_hand_over(consumer);
    if (records) {
        fetcher_send_fetches(consumer);
        fetcher_read_parts(consumer);
        count_polls(consumer);
        membership_note_poll_returned(consumer);
        consumer->fetcher.owed_cpu_ns +=
            spec->host.costs.hand_over.record_ns * (double)records +
            (double)spec->application.poll_ns * (double)(spec->is_librdkafka ? records : 1);
        if (spec->commit_point == COMMIT_AFTER_POLL)
            commit_by_hand(consumer);
    }
    loop_proceed(consumer);
}

/* A transaction is left open through a rebalance, which would refuse its offsets. */
static void commit_if_due(struct consumer *consumer)
{
    const struct group_spec *spec = consumer->spec;
    if (commits_by_hand(spec))
        return;
    if (consumer->sim->now_ns >= consumer->next_auto_commit_ns) {
        consumer->next_auto_commit_ns =
            consumer->sim->now_ns + greatest(spec->auto_commit_interval_ns, NS_PER_MS);
        if (spec->commit == COMMIT_AUTO)
            offsets_commit(consumer, false);
        else if (consumer->membership.state == MEMBER_STABLE)
            consumer->application.owes_commit = consumer->application.has_uncommitted;
    }
    timer_set(&consumer->commit_timer, consumer->next_auto_commit_ns);
}

/* L7: librdkafka does not wait for poll. */
void loop_note_commit_due(void *owner)
{
    struct consumer *consumer = owner;
    if (consumer->spec->is_librdkafka && consumer->spec->commit == COMMIT_AUTO &&
        !consumer->paused && consumer->state != LOOP_EXITED)
        commit_if_due(consumer);
    else
        loop_wake(consumer);
}

static bool has_records_to_return(const struct fetcher *fetcher)
{
    return !fifo_is_empty(&fetcher->buffer) && !fetcher->is_paused;
}

/* C10: while it has records to return, a classic poll leaves the responses to a commit or to the
 * heartbeat thread's next look. Returns whether it read anything. */
static bool read_sockets(struct consumer *consumer)
{
    const struct group_spec *spec = consumer->spec;
    int64_t arrived_by_ns = consumer->sim->now_ns;
    bool has_read = false;
    if (!has_records_to_return(&consumer->fetcher) || spec->is_librdkafka) {
        fetcher_send_fetches(consumer);
        has_read = fetcher_read_parts(consumer);
    } else if (polls_its_sockets(spec) && !commits_by_hand(spec)) {
        arrived_by_ns -= arrived_by_ns % spec->retry_backoff_ns;
    }
    return fetcher_read_responses(consumer, arrived_by_ns) || has_read;
}

static bool poll(struct consumer *consumer)
{
    struct fetcher *fetcher = &consumer->fetcher;
    consumer->poll_start_ns = least(consumer->poll_start_ns, consumer->sim->now_ns);
    membership_poll(consumer);
    if (consumer->release_step || consumer->awaited_commit)
        return true;
    commit_if_due(consumer);
    if (consumer->application.owes_commit)
        return true;
    if (consumer->must_rewind)
        offsets_rewind(consumer);
    if (consumer->spec->application.workers)
        processing_regulate(consumer);
    if (read_sockets(consumer) || has_records_to_return(fetcher))
        fetcher->owed_cpu_ns += assignment_scan_ns(consumer);
    else if (fetcher->owed_cpu_ns == 0)
        return rest(consumer, LOOP_WAITING);
    loop_set_state(consumer, LOOP_WORKING);
    thread_run(&consumer->thread, fetcher->owed_cpu_ns, return_from_poll);
    fetcher->owed_cpu_ns = 0;
    return false;
}

void loop_proceed(void *owner)
{
    struct consumer *consumer = owner;
    bool goes_on = true;
    while (goes_on && deal_with_records(consumer)) {
        if (consumer->release_step)
            goes_on = release_partitions(consumer);
        else
            goes_on = consumer->closing ? close_cleanly(consumer) : poll(consumer);
    }
}

void loop_wake(void *owner)
{
    struct consumer *consumer = owner;
    if ((consumer->state == LOOP_WAITING || consumer->state == LOOP_BLOCKED) && !consumer->paused)
        loop_proceed(consumer);
}
