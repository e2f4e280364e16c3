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

void produce_release_replicated(struct replica *replica, struct handler *handler)
{
    const struct produce_part *part = NULL;
    while ((part = fifo_first(&replica->parked_parts)) &&
           part->end_offset <= replica->ends[READER_CONSUMER].offset) {
        fifo_pop(&replica->parked_parts);
        struct channel *channel = part->waiter;
        if (is_last_awaited(channel->request)) {
            handler->broker->meter->counts[PARKED_PRODUCES]--;
            handler_owe_completion(handler, channel, unit_costs.complete_produce.fixed_ns);
        }
    }
}

/* Parked fetches are woken only now, and so they get the whole request's batches. */
static void finish_appends(struct handler *handler)
{
    struct channel *channel = handler->channel;
    struct request *request = channel->request;
    int64_t parts_bytes = (int64_t)request->part_count * PRODUCE_RESPONSE_PARTITION_BYTES;
    request->bytes = request->produce.acks == ACKS_NONE ? 0 : PRODUCE_RESPONSE_BYTES + parts_bytes;
    if (is_last_awaited(request))
        handler_owe_completion(handler, channel, 0);
    else
        handler->broker->meter->counts[PARKED_PRODUCES]++;
    for (int32_t i = 0; i < request->part_count; i++) {
        const struct replica *replica = replica_of(handler, &request->produce_parts[i]);
        fetch_wake(replica, READER_FOLLOWER, handler);
        if (replica->isr_size == 1)
            fetch_wake_consumers(replica, handler);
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

static void write_batch(void *owner)
{
    struct handler *handler = owner;
    struct request *request = handler->channel->request;
    struct produce_part *part = current_part(handler);
    struct replica *replica = replica_of(handler, part);
    int64_t blocked_ns = 0;
    if (admission_accepts(handler->broker, replica, part)) {
        blocked_ns = replica_append_as_leader(handler->broker, replica, &part->batch);
        part->end_offset = replica->ends[READER_FOLLOWER].offset;
    } else if (request->produce.acks == ACKS_NONE) {
        ledger_dropped(handler->broker->ledger, &part->batch);
    }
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
    double admission_ns = admission_cpu_ns(replica_of(handler, current_part(handler)), batch);
    thread_run(&handler->thread, cost_ns(&unit_costs.append, work) + admission_ns, write_batch);
}

static void append_next(struct handler *handler)
{
    if (handler->next_part == handler->channel->request->part_count) {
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
    for (int32_t i = 0; request->produce.acks == ACKS_NONE && i < request->part_count; i++)
        ledger_dropped(handler->broker->ledger, &request->produce_parts[i].batch);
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
        if (!stable_offset_knows(broker->replicas[batch->partition], batch))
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
        request->produce_parts[i].error = request->produce.verdict;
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
