/* The producer's I/O thread: it drains ready brokers and settles their answers (P4, P11, P14). */
#include "models/producer/producer_parts.h"
#include "models/protocol/framing.h"

static void take_next_task(void *owner);

static bool can_send(const struct destination *destination)
{
    return !fifo_is_empty(&destination->lanes) &&
           pipe_is_flushed(&destination->connection->requests) &&
           destination->in_flight < destination->producer->spec->max_in_flight_requests;
}

static bool is_ready(const struct destination *destination)
{
    const struct producer *producer = destination->producer;
    return destination->ready_ns <= producer->sim->now_ns ||
           producer->application.state == SENDING_BLOCKED;
}

/* It first wakes, so that the application's thread is never interrupted in mid-call. */
static void kick(struct producer *producer)
{
    if (!thread_is_awake(&producer->sender.thread))
        thread_run(&producer->sender.thread, unit_costs.notice_batch.fixed_ns, take_next_task);
}

/* Each new batch wakes an idle sender, only to find that it lingers. That delays nothing. */
void sender_note_new_batch(struct producer *producer)
{
    struct sender *sender = &producer->sender;
    int64_t now_ns = producer->sim->now_ns;
    if (!producer->spec->linger_ns || thread_is_awake(&sender->thread) ||
        now_ns < sender->noticing_until_ns)
        return;
    sender->noticing_until_ns = now_ns + (int64_t)unit_costs.notice_batch.fixed_ns;
    usage_add(&sender->thread.usage, sender->noticing_until_ns - now_ns);
}

void sender_consider(struct destination *destination)
{
    if (destination->queued || !can_send(destination))
        return;
    if (!is_ready(destination)) {
        timer_set(&destination->linger, destination->ready_ns);
        return;
    }
    timer_cancel(&destination->linger);
    destination->queued = true;
    fifo_push(&destination->producer->sender.ready, &destination->link);
    kick(destination->producer);
}

void sender_consider_all(struct producer *producer)
{
    for (int32_t broker = 0; broker < producer->transport->broker_count; broker++)
        if (producer->destinations[broker])
            sender_consider(producer->destinations[broker]);
}

static struct work work_of(const struct request *request)
{
    struct work work = {.batches = request->part_count};
    for (int32_t i = 0; i < request->part_count; i++) {
        work.records += request->produce_parts[i].batch.records;
        work.bytes += request->produce_parts[i].batch.bytes;
    }
    return work;
}

static void count_response(struct producer *producer, const struct request *response)
{
    struct observer *observer = producer->ledger->observer;
    int64_t latency_ns = producer->sim->now_ns - response->sent_ns;
    observer_count(observer, producer->meter, PRODUCE_RESPONSES, 1);
    observer_count(observer, producer->meter, PRODUCE_RESPONSE_NS, latency_ns);
    meter_peak(producer->meter, PEAK_PRODUCE_RESPONSE_NS, latency_ns);
    meter_peak(observer->cluster, PEAK_PRODUCE_RESPONSE_NS, latency_ns);
}

/* A batch that outlived delivery.timeout.ms in flight has failed, though it is in the log (P16). */
static void settle(void *owner)
{
    struct producer *producer = owner;
    struct request *response = producer->sender.request;
    struct destination *destination = response->connection->client;
    int64_t freed_bytes = 0;
    for (int32_t i = 0; i < response->part_count; i++) {
        const struct produce_part *part = &response->produce_parts[i];
        if (producer->sim->now_ns - part->created_ns > producer->spec->delivery_timeout_ns)
            ledger_batch_failed(producer->ledger, producer->meter, &part->batch);
        else
            ledger_batch_acked(producer->ledger, producer->meter, &part->batch, part->called,
                               part->end_offset);
        producer->sender.records_in_flight -= part->batch.records;
        freed_bytes += part->reserved_bytes;
    }
    producer->meter->counts[PRODUCE_REQUESTS]++;
    if (producer->spec->acks != ACKS_NONE)
        count_response(producer, response);
    pool_give(&producer->transport->requests, response);
    destination->in_flight--;
    application_release(producer, freed_bytes);
    sender_consider(destination);
    take_next_task(producer);
}

static void take_response(void *owner, struct request *response)
{
    struct producer *producer = ((struct destination *)owner)->producer;
    fifo_push(&producer->sender.responses, &response->message.link);
    if (!thread_is_awake(&producer->sender.thread))
        take_next_task(producer);
}

static void note_flushed(void *owner)
{
    struct destination *destination = owner;
    if (destination->unflushed)
        take_response(destination, g_steal_pointer(&destination->unflushed));
    sender_consider(destination);
}

/* With acks=0 the request never comes back, so a copy stands in for its response (P14). */
static struct request *copy_for_settling(struct pool *requests, const struct request *request)
{
    struct request *copy = request_new(requests, API_PRODUCE);
    copy->connection = request->connection;
    for (int32_t i = 0; i < request->part_count; i++)
        *(struct produce_part *)request_add_part(requests, copy, sizeof(struct produce_part)) =
            request->produce_parts[i];
    return copy;
}

static void write_request(void *owner)
{
    struct producer *producer = owner;
    struct request *request = producer->sender.request;
    struct destination *destination = request->connection->client;
    if (producer->spec->acks == ACKS_NONE)
        destination->unflushed = copy_for_settling(&producer->transport->requests, request);
    connection_send(destination->connection, request, request->bytes);
    destination->queued = false;
    if (pipe_is_flushed(&destination->connection->requests))
        note_flushed(destination);
    take_next_task(producer);
}

static int64_t framing_bytes(const struct metadata *metadata, const struct request *request)
{
    int64_t bytes = PRODUCE_REQUEST_BYTES;
    for (int32_t i = 0, last_topic = -1; i < request->part_count; i++) {
        int32_t topic = metadata->partitions[request->produce_parts[i].batch.partition].topic;
        if (topic != last_topic)
            bytes += PRODUCE_TOPIC_BYTES + metadata->topics[topic].name_bytes;
        bytes += PRODUCE_REQUEST_PARTITION_BYTES;
        last_topic = topic;
    }
    return bytes;
}

static void count_batches(struct producer *producer, const struct request *request, int64_t bytes)
{
    struct observer *observer = producer->ledger->observer;
    int64_t queued_ns = 0;
    for (int32_t i = 0; i < request->part_count; i++)
        queued_ns += producer->sim->now_ns - request->produce_parts[i].created_ns;
    observer_count(observer, producer->meter, SENT_BATCHES, request->part_count);
    observer_count(observer, producer->meter, SENT_BATCH_BYTES, bytes);
    observer_count(observer, producer->meter, BATCH_QUEUE_NS, queued_ns);
}

static void drain(struct producer *producer, struct destination *destination)
{
    struct request *request = request_new(&producer->transport->requests, API_PRODUCE);
    request->connection = destination->connection;
    request->produce.acks = producer->spec->acks;
    application_catch_up(producer);
    accumulator_drain(destination, request);
    application_replan(producer);

    struct work work = work_of(request);
    request->bytes = work.bytes + framing_bytes(producer->metadata, request);
    count_batches(producer, request, work.bytes);
    destination->in_flight++;
    producer->sender.records_in_flight += work.records;
    producer->sender.request = request;
    thread_run(&producer->sender.thread, cost_ns(&unit_costs.send_request, work), write_request);
}

/* Kafka's loop sends to all that were ready, then handles all that has come back. */
static void take_next_task(void *owner)
{
    struct producer *producer = owner;
    struct sender *sender = &producer->sender;
    if (fifo_is_empty(&sender->draining) && fifo_is_empty(&sender->settling)) {
        fifo_append(&sender->draining, &sender->ready);
        fifo_append(&sender->settling, &sender->responses);
    }
    struct destination *destination = fifo_pop(&sender->draining);
    if (destination && can_send(destination)) {
        drain(producer, destination);
    } else if (destination) { /* its batches expired meanwhile */
        destination->queued = false;
        thread_run(&sender->thread, 0, take_next_task);
    } else if (!fifo_is_empty(&sender->settling)) {
        sender->request = fifo_pop(&sender->settling);
        double cpu_ns = cost_ns(&unit_costs.handle_acknowledgement, work_of(sender->request));
        thread_run(&sender->thread, cpu_ns, settle);
    } else {
        thread_sleep(&sender->thread);
    }
}

static void end_linger(void *destination)
{
    sender_consider(destination);
}

struct destination *sender_destination(struct producer *producer, int32_t broker)
{
    if (producer->destinations[broker])
        return producer->destinations[broker];
    struct destination *destination = SIM_NEW(producer->sim, struct destination, 1);
    *destination = (struct destination){
        .producer = producer,
        .connection = connection_open(producer->transport, broker, &producer->socket, destination),
        .ready_ns = SIM_NEVER,
    };
    timer_init(&destination->linger, producer->sim, end_linger, destination);
    producer->destinations[broker] = destination;
    return destination;
}

void sender_init(struct producer *producer)
{
    thread_init(&producer->sender.thread, &producer->host.cpu, producer);
    producer->socket = (struct client_socket){
        .host = &producer->host,
        .send_buffer_bytes = producer->spec->send_buffer_bytes,
        .receive_buffer_bytes = producer->spec->receive_buffer_bytes,
        .on_response = take_response,
        .on_flushed = note_flushed,
    };
}
