/* The producer's connection to one broker: responses, request timeouts and reconnecting (P15-P17).
 */
#include "models/producer/producer_parts.h"

#define LAST_CHANCE_NS (100 * NS_PER_MS)

/* A throttle or a pause can leave a request already overdue when it becomes the oldest. */
static void plan_timeout(struct destination *destination)
{
    const struct flight *oldest = fifo_first(&destination->unanswered);
    int64_t due_ns = least(oldest ? oldest->timeout_ns : SIM_NEVER, destination->metadata_due_ns);
    timer_set(&destination->timeout, greatest(due_ns, destination->producer->sim->now_ns));
}

static void finish_oldest(struct destination *destination, struct request *response)
{
    struct flight *flight = fifo_pop(&destination->unanswered);
    flight->request = response;
    timer_cancel(&destination->timeout);
    if (!destination->producer->paused)
        plan_timeout(destination);
    sender_finish(flight);
}

static void stop_asking(struct destination *destination)
{
    destination->metadata_due_ns = SIM_NEVER;
    if (destination->producer->asked == destination)
        destination->producer->asked = NULL;
}

static void fail_unwritten(struct flight *flight)
{
    pool_give(&flight->destination->producer->transport->requests,
              g_steal_pointer(&flight->request));
    flight->disconnected = true;
    sender_finish(flight);
}

void destination_disconnect(struct destination *destination)
{
    struct producer *producer = destination->producer;
    connection_close(g_steal_pointer(&destination->connection));
    destination->handshaking = false;
    destination->unsent = 0;
    stop_asking(destination);
    timer_cancel(&destination->timeout);
    for (struct flight *flight = NULL; (flight = fifo_pop(&destination->unanswered));) {
        flight->disconnected = true;
        sender_finish(flight);
    }
    while (!fifo_is_empty(&destination->held))
        fail_unwritten(fifo_pop(&destination->held));
    destination->usable_ns =
        producer->sim->now_ns + backoff_ns(&producer->jitter, producer->spec->reconnect_backoff_ns,
                                           producer->spec->reconnect_backoff_max_ns,
                                           ++destination->failed_connections);
}

/* Q2. From 3.8, the requests that wait behind a muted connection get that much longer. */
static bool throttles_extend_timeouts(const struct producer *producer)
{
    return producer->spec->kafka_version >= KAFKA_VERSION(3, 8) && !producer->spec->is_librdkafka;
}

static void obey_throttle(struct destination *destination, int64_t throttle_ns)
{
    struct producer *producer = destination->producer;
    if (!producer->spec->is_librdkafka) /* which only reports it */
        destination->usable_ns = producer->sim->now_ns + throttle_ns;
    producer->meter->counts[PRODUCE_THROTTLE_NS] += throttle_ns;
    if (!throttles_extend_timeouts(producer))
        return;
    destination->metadata_due_ns = least(destination->metadata_due_ns + throttle_ns, SIM_NEVER);
    for (struct flight *flight = fifo_first(&destination->unanswered); flight;
         flight = fifo_next(&flight->link))
        flight->timeout_ns += throttle_ns;
}

static void lose_connection(struct destination *destination)
{
    destination_disconnect(destination);
    routing_want_metadata(destination->producer);
    sender_consider(destination);
}

static void take_metadata(struct destination *destination, const struct metadata *metadata)
{
    if (destination->handshaking)
        destination->failed_connections = 0;
    destination->handshaking = false;
    stop_asking(destination);
    timer_cancel(&destination->timeout);
    if (!destination->producer->paused)
        plan_timeout(destination);
    routing_take_metadata(destination->producer, metadata);
    sender_consider(destination);
}

static void take_response(void *owner, struct request *response)
{
    struct destination *destination = owner;
    if (response->throttle_ns)
        obey_throttle(destination, response->throttle_ns);
    if (response->api == API_PRODUCE && !response->error) {
        finish_oldest(destination, response);
        return;
    }
    if (response->error) { /* the broker has gone, or has hung up (W4) */
        producer_count(destination->producer, COUNTER_OF(ERROR_DISCONNECTED), 1);
        lose_connection(destination);
    } else {
        take_metadata(destination, response->metadata);
    }
    pool_give(&destination->producer->transport->requests, response);
}

static void note_lost(void *owner, const struct request *request)
{
    const struct destination *destination = owner;
    for (int32_t i = 0; request->api == API_PRODUCE && request->produce.acks == ACKS_NONE &&
                        i < request->part_count;
         i++)
        ledger_dropped(destination->producer->ledger, &request->produce_parts[i].batch);
}

/* P14: with acks=0, that is all the answer there is. */
static void note_flushed(void *owner)
{
    struct destination *destination = owner;
    destination->unsent = 0;
    while (destination->producer->spec->acks == ACKS_NONE &&
           !fifo_is_empty(&destination->unanswered))
        finish_oldest(destination, NULL);
    sender_consider(destination);
}

/* librdkafka waits for an answer only as long as the request's records have left to live. */
static int64_t expiry_of(const struct flight *flight)
{
    const struct batch *batch = fifo_first(&flight->batches);
    int64_t expiry_ns =
        batch->created_ns + flight->destination->producer->spec->delivery_timeout_ns;
    return expiry_ns > flight->sent_ns ? expiry_ns : flight->sent_ns + LAST_CHANCE_NS;
}

/* P18: a round of the sender's loop fills the socket once, so a long scan slows large requests. */
static void pace_by_scan(const struct destination *destination)
{
    struct pipe *pipe = &destination->connection->requests;
    double ns_per_byte = destination->producer->scan_cpu_ns / (double)pipe->writer.buffer_bytes;
    if (ns_per_byte > pipe->writer.host->nic_out.ns_per_byte)
        pipe->flow_ns_per_byte = fmax(pipe->flow_ns_per_byte, ns_per_byte);
}

void destination_send(struct flight *flight)
{
    struct destination *destination = flight->destination;
    if (!destination->connection || destination->handshaking) {
        fail_unwritten(flight); /* it failed while this request was being made */
        return;
    }
    struct request *request = g_steal_pointer(&flight->request);
    flight->sent_ns = destination->producer->sim->now_ns;
    flight->timeout_ns = connection_deadline_ns(destination->connection,
                                                destination->producer->spec->request_timeout_ns);
    if (destination->producer->spec->is_librdkafka)
        flight->timeout_ns = least(flight->timeout_ns, expiry_of(flight));
    /* A throttle that came while this request was being made is read only after it is sent. */
    if (throttles_extend_timeouts(destination->producer))
        flight->timeout_ns += greatest(destination->usable_ns - flight->sent_ns, 0);
    if (G_UNLIKELY(destination->producer->ledger->tracer))
        tracing_note_sent(flight, request);
    fifo_push(&destination->unanswered, &flight->link);
    pace_by_scan(destination);
    connection_send(destination->connection, request, request->bytes);
    plan_timeout(destination);
    if (pipe_is_flushed(&destination->connection->requests))
        note_flushed(destination);
    else if (++destination->unsent < destination->producer->spec->unsent_requests)
        sender_consider(destination);
}

static void time_out(void *owner)
{
    struct destination *destination = owner;
    struct producer *producer = destination->producer;
    const struct flight *oldest = fifo_first(&destination->unanswered);
    int64_t timeout_ns = producer->spec->request_timeout_ns;
    producer_count(producer, REQUEST_TIMEOUTS, 1);
    observer_event(
        producer->ledger->observer, "request_timeout", producer->name,
        "closed its connection to %s after %g s without an answer",
        producer->transport->listeners[destination->broker].name,
        ns_to_s(oldest ? least(producer->sim->now_ns - oldest->sent_ns, timeout_ns) : timeout_ns));
    lose_connection(destination);
}

void destination_pause(struct destination *destination)
{
    timer_cancel(&destination->timeout);
}

void destination_resume(struct destination *destination)
{
    if (destination->metadata_due_ns < SIM_NEVER)
        destination->metadata_due_ns =
            destination->producer->sim->now_ns + destination->producer->spec->request_timeout_ns;
    plan_timeout(destination);
}

static void ask(struct destination *destination)
{
    struct producer *producer = destination->producer;
    destination->metadata_due_ns =
        connection_deadline_ns(destination->connection, producer->spec->request_timeout_ns);
    connection_send_control(destination->connection, routing_request(producer));
    plan_timeout(destination);
}

/* After a failure, the broker must answer something before it is sent records again. */
static void open_connection(struct destination *destination)
{
    struct producer *producer = destination->producer;
    destination->connection =
        connection_open(producer->transport, destination->broker, &producer->socket, destination);
    destination->handshaking =
        destination->failed_connections > 0 || !destination->connection->server;
    if (destination->handshaking)
        ask(destination);
}

void destination_ask_for_metadata(struct destination *destination)
{
    destination->producer->asked = destination;
    if (!destination->connection)
        open_connection(destination);
    if (destination->metadata_due_ns == SIM_NEVER)
        ask(destination);
}

bool destination_is_open(struct destination *destination)
{
    if (G_UNLIKELY(is_nowhere(destination))) {
        routing_want_metadata(destination->producer);
        return false;
    }
    if (destination->producer->sim->now_ns < destination->usable_ns) {
        timer_set(&destination->wake, destination->usable_ns);
        return false;
    }
    if (!destination->connection)
        open_connection(destination);
    return !destination->handshaking &&
           (pipe_is_flushed(&destination->connection->requests) ||
            destination->unsent < destination->producer->spec->unsent_requests); /* L2 */
}

static void wake(void *destination)
{
    sender_consider(destination);
}

struct destination *destination_for(struct producer *producer, int32_t broker)
{
    if (broker == NO_BROKER)
        broker = producer->transport->broker_count;
    if (producer->destinations[broker])
        return producer->destinations[broker];
    struct destination *destination = SIM_NEW(producer->sim, struct destination, 1);
    *destination =
        (struct destination){.producer = producer,
                             .sender = &producer->senders[broker % producer->sender_count],
                             .broker = broker,
                             .metadata_due_ns = SIM_NEVER,
                             .ready_ns = SIM_NEVER,
                             .hurried_ns = SIM_NEVER};
    timer_init(&destination->wake, producer->sim, wake, destination);
    timer_init(&destination->timeout, producer->sim, time_out, destination);
    producer->destinations[broker] = destination;
    return destination;
}

void destinations_visit(struct producer *producer, void (*visit)(struct destination *))
{
    for (int32_t broker = 0; broker <= producer->transport->broker_count; broker++)
        if (producer->destinations[broker])
            visit(producer->destinations[broker]);
}

void destinations_init(struct producer *producer)
{

    producer->destinations =
        SIM_NEW(producer->sim, struct destination *, producer->transport->broker_count + 1);
    producer->socket = (struct client_socket){
        .host = &producer->host,
        .send_buffer_bytes = producer->spec->send_buffer_bytes,
        .receive_buffer_bytes = producer->spec->receive_buffer_bytes,
        .on_response = take_response,
        .on_flushed = note_flushed,
        .on_lost = note_lost,
        .quota = &producer->spec->quota,
        .client_id = producer->entry,
    };
}
