/* The producer's I/O threads: they drain ready brokers and settle their answers (P4, P11). */
#include "models/producer/producer_parts.h"
#include "models/protocol/compression.h"
#include "models/protocol/framing.h"
#include "sim/prefetch.h"

static void take_next_task(void *owner);

/* L2: librdkafka makes a request before there is room for it in flight. */
static bool can_send(struct destination *destination)
{
    const struct producer_spec *spec = destination->producer->spec;
    return !fifo_is_empty(&destination->lanes) && !destination->producer->paused &&
           !destination->producer->transactions.holds_sender &&
           destination->in_flight < spec->max_in_flight_requests + spec->unsent_requests &&
           destination_is_open(destination);
}

static int64_t send_time_ns(const struct destination *destination)
{
    return producer_is_hurried(destination->producer) ? destination->hurried_ns
                                                      : destination->ready_ns;
}

static double waking_ns(const struct producer *producer)
{
    return producer->spec->host.costs.notice_batch.fixed_ns + producer->scan_cpu_ns;
}

/* Each new batch wakes an idle sender, only to find that it lingers. That delays nothing. */
void sender_note_new_batch(const struct destination *destination)
{
    struct producer *producer = destination->producer;
    struct sender *sender = destination->sender;
    int64_t now_ns = producer->sim->now_ns;
    if (!producer->spec->linger_ns || thread_is_awake(&sender->thread) ||
        now_ns < sender->noticing_until_ns)
        return;
    sender->noticing_until_ns = now_ns + (int64_t)waking_ns(producer);
    usage_add(&sender->thread.usage, sender->noticing_until_ns - now_ns);
}

/* The thread's first step is only to wake, so the caller is never interrupted in mid-change. */
void sender_consider(struct destination *destination)
{
    struct producer *producer = destination->producer;
    if (destination->queued || !can_send(destination))
        return;
    if (send_time_ns(destination) > producer->sim->now_ns) {
        timer_set(&destination->wake, send_time_ns(destination));
        return;
    }
    timer_cancel(&destination->wake);
    destination->queued = true;
    PREFETCH(destination->connection);
    fifo_push(&destination->sender->ready, &destination->link);
    if (!thread_is_awake(&destination->sender->thread))
        thread_run(&destination->sender->thread, waking_ns(producer), take_next_task);
}

void sender_finish(struct flight *flight)
{
    struct sender *sender = flight->destination->sender;
    fifo_push(&sender->finished, &flight->link);
    if (!thread_is_awake(&sender->thread) && !sender->producer->paused)
        take_next_task(sender);
}

static void free_flight(struct producer *producer, struct flight *flight)
{
    flight->destination->in_flight--;
    producer->records_in_flight -= flight->work.records;
    if (flight->request)
        pool_give(&producer->transport->requests, flight->request);
    pool_give(producer->flights, flight);
}

static void settle(void *owner)
{
    struct sender *sender = owner;
    struct producer *producer = sender->producer;
    struct flight *flight = g_steal_pointer(&sender->flight);
    if (flight) {
        struct destination *destination = flight->destination;
        settle_flight(producer, flight);
        free_flight(producer, flight);
        if (!fifo_is_empty(&destination->held))
            destination_send(fifo_pop(&destination->held));
        sender_consider(destination);
        if (producer->application.held)
            transactions_wake(producer);
    }
    if (sender->settling_rest_ns > 0)
        thread_run(&sender->thread, sender->settling_rest_ns, take_next_task);
    else
        take_next_task(sender);
}

/* P20: each batch frees its memory as it is settled. So the first wakes a blocked application,
 * which races the rest of the work to fill batches before the next drain. */
static void begin_settling(struct sender *sender, double owed_ns)
{
    const struct producer *producer = sender->producer;
    const struct cost *cost = &producer->spec->host.costs.handle_acknowledgement;
    sender->flight = fifo_pop(&sender->settling);
    struct work work = sender->flight->work;
    double cpu_ns = cost_ns(cost, work);
    sender->settling_rest_ns = producer->application.state == SENDING_BLOCKED && work.batches > 1
                                   ? (cpu_ns - cost->fixed_ns) * (1 - 1 / (double)work.batches)
                                   : 0;
    thread_run(&sender->thread, owed_ns + cpu_ns - sender->settling_rest_ns, settle);
}

static void write_request(void *owner)
{
    struct sender *sender = owner;
    struct flight *flight = g_steal_pointer(&sender->flight);
    if (flight) {
        struct destination *destination = flight->destination;
        destination->queued = false;
        if (destination->in_flight > sender->producer->spec->max_in_flight_requests) {
            fifo_push(&destination->held, &flight->link);
            sender_consider(destination);
        } else {
            destination_send(flight);
        }
    }
    take_next_task(sender);
}

static struct record_batch as_sent(const struct producer *producer, const struct batch *batch)
{
    struct lane *lane = batch->lane;
    return (struct record_batch){
        .partition = lane->partition,

        .producer_id = producer->spec->idempotent ? producer->id : NO_PRODUCER_ID,
        .producer_epoch = lane->epoch,
        .transaction_epoch = producer->transactions.epoch,
        .first_sequence = batch->sequence,
        .records = batch->records,
        .bytes = batch->sent_bytes,
        .plain_bytes = batch->plain_bytes,
        .payload_bytes = batch->payload_bytes,
        .compression = &producer->spec->compression,
        .recompression = lane->topic->recompression,
        .wanted = producer->relay ? batch->origin : batch->wanted,
        .witness = &lane->witness,
        .order = batch->order,
    };
}

static void count_sent(struct producer *producer, const struct batch *batch)
{
    const int64_t million = 1000000;
    int64_t millionths = million;
    if (batch->sent_bytes != batch->plain_bytes)
        millionths = million * (batch->sent_bytes - BATCH_HEADER_BYTES) /
                     (batch->plain_bytes - BATCH_HEADER_BYTES);
    producer_count(producer, SENT_BATCHES, 1);
    producer_count(producer, SENT_RECORDS, batch->records);
    producer_count(producer, SENT_BATCH_BYTES, batch->sent_bytes);
    producer_count(producer, BATCH_QUEUE_NS, producer->sim->now_ns - batch->created_ns);
    producer_count(producer, COMPRESSION_MILLIONTHS, millionths);
    producer_count(producer, WEIGHED_MILLIONTHS, million);
}

static struct request *make_request(struct producer *producer, const struct flight *flight)
{
    struct pool *requests = &producer->transport->requests;
    struct request *request = request_new(requests, API_PRODUCE);
    const struct transactions *transactions = &producer->transactions;
    request->produce = (struct produce_header){
        .acks = producer->spec->acks,
        .timeout_ns = producer->spec->request_timeout_ns,
        .log_partition = transactions->log_partition,
        .leader_adds = transactions->leaders_add_partitions,
    };
    request->bytes = PRODUCE_REQUEST_BYTES + flight->work.bytes +
                     flight->work.batches * PRODUCE_REQUEST_PARTITION_BYTES;
    const struct topic_state *last_topic = NULL;
    for (const struct batch *batch = fifo_first(&flight->batches); batch;
         batch = fifo_next(&batch->link)) {
        request_add_batch(requests, request, as_sent(producer, batch));
        if (batch->lane->topic != last_topic)
            request->bytes += PRODUCE_TOPIC_BYTES + batch->lane->topic->metadata->name_bytes;
        last_topic = batch->lane->topic;
        count_sent(producer, batch);
    }
    return request;
}

/* The Java client has compressed the records as they came, and librdkafka does so now (L2). */
static double compressing_ns(const struct producer *producer, const struct flight *flight)
{
    const struct compression_spec *compression = &producer->spec->compression;
    if (producer->spec->is_librdkafka)
        return compress_ns(compression,
                           ((const struct batch *)fifo_first(&flight->batches))->plain_bytes);
    return compression->compress_batch_ns * (double)flight->work.batches;
}

static void drain(struct producer *producer, struct destination *destination, double owed_ns)
{
    struct flight *flight = pool_take(producer->flights);
    *flight = (struct flight){.destination = destination};
    application_catch_up(producer);
    accumulator_drain(destination, flight);
    application_replan(producer);

    flight->request = make_request(producer, flight);
    destination->in_flight++;
    producer->records_in_flight += flight->work.records;
    destination->sender->flight = flight;
    double encrypt_ns = destination->connection->client_tls_byte_ns * (double)flight->work.bytes;
    thread_run(&destination->sender->thread,
               owed_ns + cost_ns(&producer->spec->host.costs.send_request, flight->work) +
                   compressing_ns(producer, flight) / producer->spec->host.cpu_speed + encrypt_ns,
               write_request);
}

static bool has_batch_to_drain(const struct destination *destination)
{
    const struct producer *producer = destination->producer;
    return (producer->spec->is_librdkafka ? send_time_ns(destination) : destination->hurried_ns) <=
           producer->sim->now_ns;
}

/* Kafka's loop sends to all that were ready, then handles all that has come back. */
static void take_next_task(void *owner)
{
    struct sender *sender = owner;
    struct producer *producer = sender->producer;
    double owed_ns = 0;
    if (fifo_is_empty(&sender->draining) && fifo_is_empty(&sender->settling)) {
        owed_ns = producer->scan_cpu_ns;
        fifo_append(&sender->draining, &sender->ready);
        fifo_append(&sender->settling, &sender->finished);
    }
    struct destination *destination = fifo_pop(&sender->draining);
    if (destination && has_batch_to_drain(destination) && can_send(destination)) {
        drain(producer, destination, owed_ns);
    } else if (destination) { /* a timeout came between */
        destination->queued = false;
        thread_run(&sender->thread, 0, take_next_task);
        sender_consider(destination);
    } else if (!fifo_is_empty(&sender->settling)) {
        begin_settling(sender, owed_ns);
    } else {
        thread_sleep(&sender->thread);
    }
}

void sender_pause(struct producer *producer)
{
    for (int32_t i = 0; i < producer->sender_count; i++)
        thread_freeze(&producer->senders[i].thread);
}

void sender_resume(struct producer *producer)
{
    for (int32_t i = 0; i < producer->sender_count; i++) {
        thread_thaw(&producer->senders[i].thread);
        if (!thread_is_awake(&producer->senders[i].thread))
            take_next_task(&producer->senders[i]);
    }
    destinations_visit(producer, sender_consider);
}

static void forget_connection(struct destination *destination)
{
    destination_disconnect(destination);
    destination->queued = false;
    destination->failed_connections = destination->usable_ns = 0;
}

static void fail_flights(struct sender *sender)
{
    struct producer *producer = sender->producer;
    sender->ready = sender->draining = (struct fifo){0};
    fifo_append(&sender->settling, &sender->finished);
    if (sender->flight)
        fifo_push(&sender->settling, &((struct flight *)g_steal_pointer(&sender->flight))->link);
    for (struct flight *flight = NULL; (flight = fifo_pop(&sender->settling));) {
        for (struct batch *batch = NULL; (batch = fifo_pop(&flight->batches));) {
            batch->lane->in_flight -= batch->records;
            settle_as_failed(producer, batch);
        }
        free_flight(producer, flight);
    }
}

/* The producer must be paused, so that none of this sets a thread going. */
void sender_crash(struct producer *producer)
{
    destinations_visit(producer, forget_connection);
    for (int32_t i = 0; i < producer->sender_count; i++)
        fail_flights(&producer->senders[i]);
}

void senders_init(struct producer *producer)
{
    producer->sender_count = producer->spec->is_librdkafka ? producer->transport->broker_count : 1;
    producer->senders = SIM_NEW(producer->sim, struct sender, producer->sender_count);
    for (int32_t i = 0; i < producer->sender_count; i++) {
        struct sender *sender = &producer->senders[i];
        sender->producer = producer;
        thread_init(&sender->thread, &producer->host.cpu, sender);
        observer_watch(producer->ledger->observer, producer->meter, RESOURCE_SENDER_THREAD,
                       &sender->thread.usage, 1);
    }
}
