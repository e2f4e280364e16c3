/* A transactional application: it sends for `commit_every`, commits, and begins again (T1-T3). */
#include "models/producer/producer_parts.h"
#include "models/producer/relay.h"

/* Kafka's wait to add a transaction's first partitions while the last one is still completing. */
#define FIRST_ADD_BACKOFF_NS (20 * NS_PER_MS)

void transactions_wake(struct producer *producer)
{
    if (producer->spec->transactional_id)
        timer_set_after(&producer->transactions.wake, 0);
}

void transactions_note_batch(struct producer *producer, struct lane *lane)
{
    struct transactions *own = &producer->transactions;
    if (lane->transaction_epoch == own->epoch)
        return;
    lane->transaction_epoch = own->epoch;
    g_array_append_val(own->partitions, lane->partition);
    if (own->leaders_add_partitions)
        return;
    own->holds_sender = true;
    transactions_wake(producer);
}

void transactions_note_failure(struct producer *producer)
{
    if (producer->transactions.must_abort)
        return;
    producer->transactions.must_abort = true;
    transactions_wake(producer);
}

static int64_t pause_ns(const struct producer *producer)
{
    return greatest(producer->spec->retry_backoff_ns, NS_PER_MS);
}

/* The metadata stands for FindCoordinator. */
static void look_for_coordinator(struct producer *producer)
{
    connection_close(g_steal_pointer(&producer->transactions.coordinator));
    producer->transactions.retry_ns = producer->sim->now_ns + pause_ns(producer);
    routing_want_metadata(producer);
}

static void ask(struct producer *producer, enum api api, guint from, guint to)
{
    struct transactions *own = &producer->transactions;
    struct pool *requests = &producer->transport->requests;
    int32_t coordinator = leader_of(producer->metadata, own->log_partition);
    if (!own->coordinator && coordinator == NO_BROKER) {
        look_for_coordinator(producer);
        return;
    }
    if (!own->coordinator)
        own->coordinator =
            connection_open(producer->transport, coordinator, &own->socket, producer);
    struct request *request = request_new(requests, api);
    request->transaction =
        (struct transaction_header){.timeout_ns = producer->spec->transaction_timeout_ns,
                                    .outcome = own->must_abort ? MARKER_ABORT : MARKER_COMMIT};
    for (guint i = from; i < MAX(to, from + 1); i++) {
        struct transaction_part *part = request_add_part(requests, request, sizeof *part);
        *part = (struct transaction_part){
            .producer_id = producer->id, .epoch = own->epoch, .log_partition = own->log_partition};
        if (i < to)
            part->partition = g_array_index(own->partitions, int32_t, i);
    }
    own->is_asking = true;
    const struct unit_costs *costs = &producer->spec->host.costs;
    usage_add(&producer->senders->thread.usage,
              (int64_t)(costs->send_request.fixed_ns + costs->handle_acknowledgement.fixed_ns));
    connection_send_control(own->coordinator, request);
}

static void begin(struct producer *producer, int32_t epoch)
{
    struct transactions *own = &producer->transactions;
    own->epoch = epoch;
    own->added = own->adding = 0;
    g_array_set_size(own->partitions, 0);
    if (own->must_abort)
        producer_start_epoch(producer);
    own->must_abort = own->adds_offsets = false;
    own->commit_ns =
        producer->relay ? SIM_NEVER : producer->sim->now_ns + producer->spec->commit_every_ns;
    producer->application.held = false;
    application_resume(producer);
}

static void read_answer(struct producer *producer, const struct request *answer)
{
    struct transactions *own = &producer->transactions;
    const struct transaction_part *part = answer->transaction_parts;
    int64_t now_ns = producer->sim->now_ns;
    own->is_asking = false;
    if (answer->error || is_about_coordinator(part->error)) {
        look_for_coordinator(producer);
    } else if (part->error == ERROR_CONCURRENT_TRANSACTIONS) {
        bool is_first =
            answer->api == API_ADD_PARTITIONS && (own->added == 0 || own->leaders_add_partitions);
        own->retry_ns = now_ns + (is_first ? FIRST_ADD_BACKOFF_NS : pause_ns(producer));
    } else if (part->error) {
        own->is_fenced = true;
    } else if (answer->api == API_ADD_PARTITIONS) {
        own->added = own->adding;
        own->adds_offsets &= own->added < own->partitions->len;
    } else {
        if (answer->api == API_END_TRANSACTION && !own->must_abort) {
            producer_count(producer, TRANSACTIONS, 1);
            producer_count(producer, TRANSACTION_COMMIT_NS, now_ns - own->commit_ns);
        }
        begin(producer, part->epoch);
    }
}

/* The application waits in commitTransaction, and nothing lingers. */
static void start_commit(struct producer *producer)
{
    struct transactions *own = &producer->transactions;
    application_catch_up(producer);
    if (own->partitions->len == 0) {
        own->commit_ns = producer->sim->now_ns + producer->spec->commit_every_ns;
        return;
    }
    own->commit_ns = producer->sim->now_ns;
    producer->application.held = true;
}

static void ask_what_is_next(struct producer *producer)
{
    struct transactions *own = &producer->transactions;
    if (own->epoch == 0) {
        ask(producer, API_INIT_PRODUCER, 0, 0);
    } else if (own->holds_sender) {
        if (own->adding == own->added) /* a retry lists the same partitions */
            own->adding = own->partitions->len;
        ask(producer, API_ADD_PARTITIONS, own->added, own->adding);
    } else if (producer->application.held && producer->buffered_records == 0) {
        ask(producer, API_END_TRANSACTION, 0, 0);
    }
}

/* The application calls abortTransaction, which drops what is unsent and waits for the rest. */
static void go_on_aborting(struct producer *producer)
{
    if (!producer->application.held) {
        application_catch_up(producer);
        producer->application.held = true;
    }
    producer_fail_unsent(producer);
    application_note_settled(producer);
}

/* Looks at all that may have changed, so it can be called at any time. */
static void advance(void *owner)
{
    struct producer *producer = owner;
    struct transactions *own = &producer->transactions;
    int64_t now_ns = producer->sim->now_ns;
    if (producer->paused || !own->has_begun)
        return;
    if (own->answer) {
        read_answer(producer, own->answer);
        pool_give(&producer->transport->requests, g_steal_pointer(&own->answer));
    }
    if (own->is_fenced) {
        observer_event(producer->ledger->observer, "transaction_failed", producer->name,
                       "restarts: its transaction timed out");
        producer_restart(producer);
        relay_note_failure(producer);
        return;
    }
    if (own->must_abort)
        go_on_aborting(producer);
    bool is_down = producer->application.state == SENDING_DOWN;
    if (!producer->application.held && (now_ns >= own->commit_ns || is_down))
        start_commit(producer);
    own->holds_sender =
        (!own->leaders_add_partitions || own->adds_offsets) && own->added < own->partitions->len;
    if (!own->is_asking && now_ns >= own->retry_ns)
        ask_what_is_next(producer);
    int64_t commit_ns = producer->application.held || is_down ? SIM_NEVER : own->commit_ns;
    timer_set(&own->wake, least(commit_ns, own->retry_ns > now_ns ? own->retry_ns : SIM_NEVER));
    destinations_visit(producer, sender_consider);
    relay_note_change(producer);
}

static void take_answer(void *owner, struct request *answer)
{
    struct producer *producer = owner;
    if (producer->transactions.answer) { /* a disconnection, which the next request will meet */
        producer->transactions.coordinator = NULL;
        pool_give(&producer->transport->requests, answer);
        return;
    }
    producer->transactions.answer = answer;
    transactions_wake(producer);
}

void transactions_note_metadata(struct producer *producer)
{
    struct transactions *own = &producer->transactions;
    if (!producer->spec->transactional_id)
        return;
    transactions_wake(producer);
    if (own->has_begun)
        return;
    own->has_begun = true;
    own->log_partition = transaction_log_partition(producer->metadata, own->id);

    producer->application.held = true;
}

void transactions_crash(struct producer *producer)
{
    struct transactions *own = &producer->transactions;
    connection_close(g_steal_pointer(&own->coordinator));
    if (own->answer)
        pool_give(&producer->transport->requests, g_steal_pointer(&own->answer));
    own->epoch = 0;
    own->added = own->adding = 0;
    own->retry_ns = 0;
    own->has_begun = own->is_asking = own->holds_sender = own->is_fenced = own->must_abort =
        own->adds_offsets = false;
    if (own->partitions)
        g_array_set_size(own->partitions, 0);
}

void transactions_init(struct producer *producer, int64_t instance)
{
    const struct producer_spec *spec = producer->spec;
    struct transactions *own = &producer->transactions;
    struct arena *arena = &producer->sim->arena;
    if (!spec->transactional_id)
        return;
    own->id = spec->count > 1
                  ? arena_printf(arena, "%s-%d", spec->transactional_id, (int)instance + 1)
                  : spec->transactional_id;
    own->leaders_add_partitions =
        !spec->is_librdkafka &&
        MIN(spec->kafka_version, producer->transport->spec->kafka_version) >= KAFKA_VERSION(4, 0);
    own->partitions = arena_array(arena, sizeof(int32_t));
    own->socket = producer->socket;
    own->socket.on_response = take_answer;
    own->socket.on_flushed = NULL;
    own->socket.on_lost = NULL;
    own->socket.request_timeout_ns = spec->request_timeout_ns;
    timer_init(&own->wake, producer->sim, advance, producer);
}

bool relay_transaction_is_ready(const struct producer *producer)
{
    const struct transactions *own = &producer->transactions;
    return own->epoch && !producer->application.held && !own->must_abort && !own->adds_offsets;
}

struct transaction_identity relay_transaction(const struct producer *producer)
{
    return (struct transaction_identity){producer->id, producer->transactions.epoch};
}

/* From 4.0 the group's coordinator does this in passing, which takes the same round. */
void relay_add_offsets(struct producer *producer, int32_t offsets_partition)
{
    struct transactions *own = &producer->transactions;
    if (own->leaders_add_partitions)
        own->added = own->adding = own->partitions->len;
    own->adds_offsets = true;
    g_array_append_val(own->partitions, offsets_partition);
    transactions_wake(producer);
}

void relay_end_transaction(struct producer *producer, bool commits)
{
    if (commits) {
        start_commit(producer);
        transactions_wake(producer);
    } else {
        transactions_note_failure(producer);
        relay_note_failure(producer);
    }
}
