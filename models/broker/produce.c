/* Produce requests: appends under partition locks, then the wait for replication (B4, B5, B9). */
#include "models/broker/broker_parts.h"
#include "models/protocol/framing.h"

static struct produce_part *current_part(const struct handler *handler)
{
    return &handler->channel->request->produce_parts[handler->next_part];
}

static struct replica *replica_of(const struct handler *handler, const struct produce_part *part)
{
    return handler->broker->replicas[part->batch.partition];
}

/* The request itself holds one count until all of its parts are appended. */
static bool is_last_awaited(struct request *request)
{
    return --request->produce.unreplicated_parts == 0;
}

static void fail_part(struct broker *broker, struct produce_part *part, enum kafka_error error)
{
    part->error = error;
    if (error == ERROR_NOT_LEADER_OR_FOLLOWER)
        part->hint = roles_hint(broker, part->batch.partition);
    broker_count_error(broker, error);
}

static void release(struct produce_part *part, enum kafka_error error, struct handler *handler)
{
    struct channel *channel = g_steal_pointer(&part->waiter);
    if (error)
        fail_part(handler->broker, part, error);
    if (!is_last_awaited(channel->request))
        return;
    timer_cancel(&channel->expiry);
    handler->broker->meter->counts[PARKED_PRODUCES]--;
    handler_owe_completion(handler, channel,
                           handler->broker->spec->host.costs.complete_produce.fixed_ns);
}

/* R8. */
void produce_release_replicated(struct replica *replica, struct handler *handler)
{
    enum kafka_error error = replica->isr_size < replica->min_isr_size
                                 ? ERROR_NOT_ENOUGH_REPLICAS_AFTER_APPEND
                                 : ERROR_NONE;
    const struct produce_part *part = NULL;
    while ((part = fifo_first(&replica->parked_parts)) &&
           part->end_offset <= replica->ends[READER_CONSUMER].offset)
        release(fifo_pop(&replica->parked_parts), error, handler);
}

void produce_fail_parked(struct replica *replica, enum kafka_error error, struct handler *handler)
{
    while (!fifo_is_empty(&replica->parked_parts))
        release(fifo_pop(&replica->parked_parts), error, handler);
}

void produce_expire(void *owner)
{
    struct channel *channel = owner;
    struct broker *broker = channel->broker;
    if (channel_is_stale(channel))
        return;
    for (int32_t i = 0; i < channel->request->part_count; i++) {
        struct produce_part *part = &channel->request->produce_parts[i];
        if (!part->waiter)
            continue;
        fifo_remove(&broker->replicas[part->batch.partition]->parked_parts, &part->link);
        release(part, ERROR_REQUEST_TIMED_OUT, &broker->timer_thread);
    }
    timer_thread_run(broker);
}

void produce_abandon(const struct channel *channel)
{
    const struct request *request = channel->request;
    for (int32_t i = 0; request->produce.acks == ACKS_NONE && i < request->part_count; i++)
        if (!request->produce_parts[i].log && !request->produce_parts[i].error)
            ledger_dropped(channel->broker->ledger, &request->produce_parts[i].batch);
}

/* Parked fetches are woken only now, and so they get the whole request's batches. */
static void finish_appends(struct handler *handler)
{
    struct channel *channel = handler->channel;
    struct request *request = channel->request;
    int64_t parts_bytes = (int64_t)request->part_count * PRODUCE_RESPONSE_PARTITION_BYTES;
    request->bytes = request->produce.acks == ACKS_NONE ? 0 : PRODUCE_RESPONSE_BYTES + parts_bytes;
    if (is_last_awaited(request)) {
        handler_owe_completion(handler, channel, 0);
    } else {
        handler->broker->meter->counts[PARKED_PRODUCES]++;
        timer_set_after(&channel->expiry, request->produce.timeout_ns);
    }
    for (int32_t i = 0; i < request->part_count; i++) {
        if (!request->produce_parts[i].log)
            continue;
        struct replica *replica = replica_of(handler, &request->produce_parts[i]);
        fetch_wake(replica, READER_FOLLOWER, handler);
        /* R4: an outsider that held the high watermark up may have lagged for too long by now. */
        if (G_UNLIKELY(replica->isr_size <= replica->follower_count) && replica->leads)
            replica_commit(replica, handler);
        if (replica->isr_size == 1) {
            produce_release_replicated(replica, handler);
            fetch_wake_consumers(replica, handler);
        }
    }
    handler_finish(handler);
}

static void append_next(struct handler *handler);
static void append_locked(struct handler *handler);

static void unlock(void *owner)
{
    struct handler *handler = owner;
    struct replica *replica = replica_of(handler, current_part(handler));
    struct handler *waiter = fifo_pop(&replica->lock_waiters);
    replica->locked = waiter != NULL;
    if (waiter)
        append_locked(waiter);
    handler->next_part++;
    append_next(handler);
}

/* P14: without an answer to carry the error, a producer learns of a new leader by being cut off. */
static void refuse(struct handler *handler, enum kafka_error error)
{
    struct produce_part *part = current_part(handler);
    fail_part(handler->broker, part, error);
    if (handler->channel->request->produce.acks != ACKS_NONE)
        return;
    ledger_dropped(handler->broker->ledger, &part->batch);
    struct connection *connection = handler->channel->connection;
    if (is_about_leader(error) && connection && connection->server)
        connection_reset(connection);
}

/* Returns how long the disk holds the thread up. */
static int64_t admit(struct handler *handler, struct replica *replica, struct produce_part *part)
{
    struct broker *broker = handler->broker;
    enum acks acks = handler->channel->request->produce.acks;
    if (!replica->leads) {
        refuse(handler, roles_refusal(broker, replica->partition, NO_EPOCH));
        return 0;
    }
    if (acks == ACKS_ALL && replica->isr_size < replica->min_isr_size) {
        refuse(handler, ERROR_NOT_ENOUGH_REPLICAS);
        return 0;
    }
    if (G_UNLIKELY(replica->log->leader_epoch != replica->leader_epoch))
        replica_claim_log(broker, replica);
    if (!admission_accepts(broker, replica, part)) {
        if (part->error)
            refuse(handler, part->error);
        return 0;
    }
    int64_t blocked_ns = replica_append_as_leader(broker, replica, &part->batch);
    part->end_offset = replica->ends[READER_FOLLOWER].offset;
    part->log = replica->log;
    if (G_UNLIKELY(broker->ledger->tracer))
        tracing_note_append(handler->channel, part);
    if (acks == ACKS_NONE || part->batch.marker) /* no answer will say where these are */
        ledger_placed(
            broker->ledger, replica->partition, part->log,
            (struct offset_range){part->end_offset - part->batch.records, part->end_offset});
    return blocked_ns;
}

static void write_batch(void *owner)
{
    struct handler *handler = owner;
    struct request *request = handler->channel->request;
    struct produce_part *part = current_part(handler);
    struct replica *replica = replica_of(handler, part);
    int64_t blocked_ns = admit(handler, replica, part);
    if (request->produce.acks == ACKS_ALL &&
        part->end_offset > replica->ends[READER_CONSUMER].offset) {
        request->produce.unreplicated_parts++;
        part->waiter = handler->channel;
        fifo_push(&replica->parked_parts, &part->link);
    }
    if (blocked_ns)
        thread_block(&handler->thread, blocked_ns, unlock);
    else
        unlock(handler);
}

static void append_locked(struct handler *handler)
{
    const struct record_batch *batch = &current_part(handler)->batch;
    struct work work = {.batches = 1, .records = batch->records, .bytes = batch->bytes};
    const struct host_spec *host = &handler->broker->spec->host;
    double admission_ns =
        admission_cpu_ns(replica_of(handler, current_part(handler)), batch) / host->cpu_speed;
    thread_run(&handler->thread, cost_ns(&host->costs.append, work) + admission_ns, write_batch);
    runtime_allocate(&handler->broker->runtime, batch->records * RECORD_GARBAGE_BYTES);
}

static void append_next(struct handler *handler)
{
    int32_t part_count = handler->channel->request->part_count;
    for (; handler->next_part < part_count && !replica_of(handler, current_part(handler));
         handler->next_part++)
        refuse(handler, ERROR_NOT_LEADER_OR_FOLLOWER);
    if (handler->next_part == part_count) {
        finish_appends(handler);
        return;
    }
    struct replica *replica = replica_of(handler, current_part(handler));
    if (replica->locked) {
        fifo_push(&replica->lock_waiters, &handler->link);
        return;
    }
    replica->locked = true;
    append_locked(handler);
}

/* W4: Kafka closes the connection. An error for the whole request stands for that. */
static void hang_up(struct handler *handler)
{
    struct request *request = handler->channel->request;
    produce_abandon(handler->channel);
    handler->channel->is_answered = true;
    request->error = ERROR_DISCONNECTED;
    request->bytes = request->produce.acks == ACKS_NONE ? 0 : PRODUCE_RESPONSE_BYTES;
    handler->channel->counted_as = 0;
    handler_owe_completion(handler, handler->channel, 0);
    handler_finish(handler);
}

/* T1: a transaction's first write to a partition waits for a word from its coordinator. */
static bool must_verify(const struct channel *channel)
{
    const struct broker *broker = channel->broker;
    const struct request *request = channel->request;
    if (channel->verifying_ns ||
        !(request->produce.leader_adds || broker->spec->verifies_transactions))
        return false;
    for (int32_t i = 0; i < request->part_count; i++) {
        const struct record_batch *batch = &request->produce_parts[i].batch;
        if (!roles_refusal(broker, batch->partition, NO_EPOCH) &&
            !stable_offset_knows(broker->replicas[batch->partition], batch))
            return true;
    }
    return false;
}

/* Returns whether to go on to the appends. */
static bool admit_transaction(struct handler *handler)
{
    struct request *request = handler->channel->request;
    if (must_verify(handler->channel)) {
        couriers_verify(handler->channel);
        handler_finish(handler);
        return false;
    }
    if (!request->produce.verdict)
        return true;
    for (int32_t i = 0; i < request->part_count; i++)
        fail_part(handler->broker, &request->produce_parts[i], request->produce.verdict);
    finish_appends(handler);
    return false;
}

void produce_handle(void *owner)
{
    struct handler *handler = owner;
    struct channel *channel = handler->channel;
    const struct record_batch *first = &channel->request->produce_parts->batch;
    if (channel->connection && !first->marker &&
        channel->request->bytes > handler->broker->spec->socket_request_max_bytes) {
        hang_up(handler);
        return;
    }
    channel->counted_as = first->marker ? 0 : PRODUCE_REQUESTS;
    channel->request->produce.unreplicated_parts = 1;
    handler->next_part = 0;
    if (!first->transaction_epoch || first->marker || admit_transaction(handler))
        append_next(handler);
}
