/* The producer's connection to one broker: responses, request timeouts and reconnecting (P15-P17).
 */
#include "models/producer/producer_parts.h"

#define BACKOFF_JITTER 0.2
#define LAST_CHANCE_NS (100 * NS_PER_MS)

int64_t backoff_ns(struct producer *producer, int64_t first_ns, int64_t most_ns, int64_t failures)
{
    if (most_ns == first_ns)
        return first_ns;
    double doubled_ns =
        fmin(ldexp((double)first_ns, (int)least(failures - 1, 62)), (double)most_ns);
    double jitter = 1 + BACKOFF_JITTER * (2 * stream_uniform(&producer->jitter) - 1);
    return least(ns_from_double(doubled_ns * jitter), most_ns);
}

/* A throttle or a pause can leave a request already overdue when it becomes the oldest. */
static void plan_timeout(struct destination *destination)
{
    const struct flight *oldest = fifo_first(&destination->unanswered);
    timer_set(&destination->timeout,
              oldest ? greatest(oldest->timeout_ns, destination->producer->sim->now_ns)
                     : SIM_NEVER);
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

void destination_disconnect(struct destination *destination)
{
    struct producer *producer = destination->producer;
    connection_close(g_steal_pointer(&destination->connection));
    destination->handshaking = false;
    destination->unsent = 0;
    timer_cancel(&destination->timeout);
    for (struct flight *flight = NULL; (flight = fifo_pop(&destination->unanswered));) {
        flight->disconnected = true;
        sender_finish(flight);
    }
    destination->usable_ns =
        producer->sim->now_ns + backoff_ns(producer, producer->spec->reconnect_backoff_ns,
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
    for (struct flight *flight = fifo_first(&destination->unanswered); flight;
         flight = fifo_next(&flight->link))
        flight->timeout_ns += throttle_ns;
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
    if (response->api == API_PRODUCE) { /* W4: the broker hung up */
        destination_disconnect(destination);
    } else if (destination->handshaking) {
        destination->handshaking = false;
        destination->failed_connections = 0;
        timer_cancel(&destination->timeout);
        sender_consider(destination);
    }
    if (response->api == API_METADATA) {
        producer_take_metadata(destination->producer, response->metadata);
        destinations_plan_refresh(destination->producer);
    }
    pool_give(&destination->producer->transport->requests, response);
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

void destination_send(struct flight *flight)
{
    struct destination *destination = flight->destination;
    struct request *request = g_steal_pointer(&flight->request);
    if (!destination->connection) { /* it timed out while this request was being made */
        pool_give(&destination->producer->transport->requests, request);
        flight->disconnected = true;
        sender_finish(flight);
        return;
    }
    flight->sent_ns = destination->producer->sim->now_ns;
    flight->timeout_ns = flight->sent_ns + destination->producer->spec->request_timeout_ns;
    if (destination->producer->spec->is_librdkafka)
        flight->timeout_ns = least(flight->timeout_ns, expiry_of(flight));
    /* A throttle that came while this request was being made is read only after it is sent. */
    if (throttles_extend_timeouts(destination->producer))
        flight->timeout_ns += greatest(destination->usable_ns - flight->sent_ns, 0);
    fifo_push(&destination->unanswered, &flight->link);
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
    destination_disconnect(destination);
    sender_consider(destination);
}

void destination_pause(struct destination *destination)
{
    timer_cancel(&destination->timeout);
}

void destination_resume(struct destination *destination)
{
    if (destination->handshaking)
        timer_set_after(&destination->timeout, destination->producer->spec->request_timeout_ns);
    else
        plan_timeout(destination);
}

/* After a failure, the broker must answer something before it is sent records again. */
static void open_connection(struct destination *destination)
{
    struct producer *producer = destination->producer;
    destination->connection =
        connection_open(producer->transport, destination->broker, &producer->socket, destination);
    destination->handshaking = destination->failed_connections > 0;
    if (!destination->handshaking)
        return;
    connection_send_control(destination->connection, producer_metadata_request(producer));
    timer_set_after(&destination->timeout, producer->spec->request_timeout_ns);
}

bool destination_is_open(struct destination *destination)
{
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
    if (producer->destinations[broker])
        return producer->destinations[broker];
    struct destination *destination = SIM_NEW(producer->sim, struct destination, 1);
    *destination =
        (struct destination){.producer = producer,
                             .sender = &producer->senders[broker % producer->sender_count],
                             .broker = broker,
                             .ready_ns = SIM_NEVER,
                             .hurried_ns = SIM_NEVER};
    timer_init(&destination->wake, producer->sim, wake, destination);
    timer_init(&destination->timeout, producer->sim, time_out, destination);
    producer->destinations[broker] = destination;
    return destination;
}

void destinations_visit(struct producer *producer, void (*visit)(struct destination *))
{
    for (int32_t broker = 0; broker < producer->transport->broker_count; broker++)
        if (producer->destinations[broker])
            visit(producer->destinations[broker]);
}

void destinations_plan_refresh(struct producer *producer)
{
    const struct producer_spec *spec = producer->spec;
    timer_set_after(
        &producer->metadata_refresh,
        greatest(greatest(spec->metadata_max_age_ns, spec->retry_backoff_ns), NS_PER_MS));
}

/* P17: on the open connection that has the fewest requests in flight. */
static void refresh_metadata(void *owner)
{
    struct producer *producer = owner;
    const struct destination *idlest = NULL;
    if (producer->application.state == SENDING_DOWN)
        return;
    for (int32_t broker = 0; broker < producer->transport->broker_count; broker++) {
        const struct destination *other = producer->destinations[broker];
        if (other && other->connection && !other->handshaking &&
            (!idlest || other->in_flight < idlest->in_flight))
            idlest = other;
    }
    if (idlest && !producer->paused)
        connection_send_control(idlest->connection, producer_metadata_request(producer));
    else
        destinations_plan_refresh(producer);
}

void destinations_init(struct producer *producer)
{
    timer_init(&producer->metadata_refresh, producer->sim, refresh_metadata, producer);
    producer->destinations =
        SIM_NEW(producer->sim, struct destination *, producer->transport->broker_count);
    producer->socket = (struct client_socket){
        .host = &producer->host,
        .send_buffer_bytes = producer->spec->send_buffer_bytes,
        .receive_buffer_bytes = producer->spec->receive_buffer_bytes,
        .on_response = take_response,
        .on_flushed = note_flushed,
        .quota = &producer->spec->quota,
        .client_id = producer->entry,
    };
}
