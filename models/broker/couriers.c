/* What brokers ask of each other for transactions: a coordinator has leaders write markers (T2),
 * and a leader has the coordinator verify or add a transaction's partitions (T1, T3). Each kind
 * has one connection to each broker, itself included, with one request in flight. */
#include "models/broker/broker_parts.h"

#define MARKER_BACKOFF_NS (100 * NS_PER_MS)

struct courier {
    struct broker *broker;
    int32_t other;
    const struct client_socket *socket;
    struct connection *connection; /* NULL until it is needed */
    struct fifo waiting, sent;     /* channels to verify, or deliveries of markers */
};

/* One transaction's markers. */
struct errand {
    struct fifo_link link;
    struct record_batch marker;
    int32_t unwritten;
    event_fn *replicated;
    void *owner;
};

/* One of them. Those of an errand that follow each other share a request. */
struct delivery {
    struct fifo_link link;
    struct errand *errand;
    int32_t partition;
};

struct couriers {
    struct client_socket verifying_socket, marking_socket;
    struct sparse_map verifying, marking; /* by broker */
    struct pool errands, deliveries;
    struct fifo undelivered;
    struct timer retry;
};

static struct courier *courier_to(struct broker *broker, struct sparse_map *couriers,
                                  const struct client_socket *socket, int32_t other)
{
    struct courier *courier = sparse_map_get(couriers, other);
    if (courier)
        return courier;
    courier = SIM_NEW(broker->sim, struct courier, 1);
    *courier = (struct courier){.broker = broker, .other = other, .socket = socket};
    return sparse_map_add(couriers, &broker->sim->arena, other, courier);
}

static void send(struct courier *courier, struct request *request)
{
    if (!courier->connection || courier->connection->closed)
        courier->connection =
            connection_open(courier->broker->transport, courier->other, courier->socket, courier);
    connection_send_control(courier->connection, request);
}

/* Markers */

static void deliver_next(struct courier *courier)
{
    const struct delivery *first = fifo_first(&courier->waiting), *next = NULL;
    if (!first || !fifo_is_empty(&courier->sent))
        return;
    struct pool *requests = &courier->broker->transport->requests;
    struct request *request = request_new(requests, API_PRODUCE);
    request->produce = (struct produce_header){
        .acks = ACKS_ALL, .timeout_ns = courier->broker->spec->request_timeout_ns};
    while ((next = fifo_first(&courier->waiting)) && next->errand == first->errand) {
        first->errand->marker.partition = next->partition;
        request_add_batch(requests, request, first->errand->marker);
        fifo_push(&courier->sent, fifo_pop(&courier->waiting));
    }
    send(courier, request);
}

static void retry_later(struct couriers *couriers, struct delivery *delivery)
{
    fifo_push(&couriers->undelivered, &delivery->link);
    if (!timer_is_set(&couriers->retry))
        timer_set_after(&couriers->retry, MARKER_BACKOFF_NS);
}

static void dispatch(struct broker *broker, struct fifo deliveries)
{
    struct couriers *couriers = broker->couriers;
    for (struct delivery *delivery = NULL; (delivery = fifo_pop(&deliveries));) {
        int32_t leader = leader_of(broker->metadata, delivery->partition);
        if (leader == NO_BROKER || broker->process.is_paused)
            retry_later(couriers, delivery);
        else
            fifo_push(
                &courier_to(broker, &couriers->marking, &couriers->marking_socket, leader)->waiting,
                &delivery->link);
    }
    for (uint32_t i = 0; i < couriers->marking.capacity; i++)
        if (couriers->marking.slots[i].value)
            deliver_next(couriers->marking.slots[i].value);
}

static void dispatch_again(void *owner)
{
    struct broker *broker = owner;
    struct fifo deliveries = {0};
    fifo_append(&deliveries, &broker->couriers->undelivered);
    dispatch(broker, deliveries);
}

static void finish_delivery(void *owner, struct request *response)
{
    struct courier *courier = owner;
    struct couriers *couriers = courier->broker->couriers;
    if (response->error)
        fifo_append(&courier->sent, &courier->waiting);
    struct fifo answered = {0};
    fifo_append(&answered, &courier->sent);
    for (int32_t i = 0; !fifo_is_empty(&answered); i++) {
        struct delivery *delivery = fifo_pop(&answered);
        struct errand *errand = delivery->errand;
        if (response->error || response->produce_parts[i].error) {
            retry_later(couriers, delivery);
            continue;
        }
        pool_give(&couriers->deliveries, delivery);
        if (--errand->unwritten == 0) {
            errand->replicated(errand->owner);
            pool_give(&couriers->errands, errand);
        }
    }
    pool_give(&courier->broker->transport->requests, response);
    deliver_next(courier);
}

void couriers_send_markers(void *owner, struct record_batch marker, const GArray *partitions,
                           event_fn *replicated, void *replicated_owner)
{
    struct broker *broker = owner;
    struct errand *errand = pool_take(&broker->couriers->errands);
    *errand = (struct errand){{0}, marker, (int32_t)partitions->len, replicated, replicated_owner};
    struct fifo deliveries = {0};
    for (guint i = 0; i < partitions->len; i++) {
        struct delivery *delivery = pool_take(&broker->couriers->deliveries);
        *delivery = (struct delivery){{0}, errand, g_array_index(partitions, int32_t, i)};
        fifo_push(&deliveries, &delivery->link);
    }
    dispatch(broker, deliveries);
}

/* Verification */

static void list_new_partitions(struct channel *channel, struct request *question)
{
    struct broker *broker = channel->broker;
    const struct request *produce = channel->request;
    int32_t count_before = question->part_count;
    for (int32_t i = 0; i < produce->part_count; i++) {
        const struct record_batch *batch = &produce->produce_parts[i].batch;
        /* Every question needs a part, to carry its answer. */
        bool is_last_chance = i + 1 == produce->part_count && question->part_count == count_before;
        if (stable_offset_knows(broker->replicas[batch->partition], batch) && !is_last_chance)
            continue;
        struct transaction_part *part =
            request_add_part(&broker->transport->requests, question, sizeof *part);
        *part = (struct transaction_part){.errand = channel,
                                          .producer_id = batch->producer_id,
                                          .epoch = batch->transaction_epoch,
                                          .partition = batch->partition,
                                          .log_partition = produce->produce.log_partition,
                                          .only_verifies = !produce->produce.leader_adds};
    }
}

/* All that have come to wait go together. */
static void verify_waiting(struct courier *courier)
{
    if (!fifo_is_empty(&courier->sent) || fifo_is_empty(&courier->waiting))
        return;
    fifo_append(&courier->sent, &courier->waiting);
    struct request *question =
        request_new(&courier->broker->transport->requests, API_ADD_PARTITIONS);
    for (struct channel *channel = fifo_first(&courier->sent); channel;
         channel = fifo_next(&channel->link))
        list_new_partitions(channel, question);
    send(courier, question);
}

/* The producer is told of a coordinator's trouble as an error that it knows to retry. */
static void take_verdict(struct channel *channel, enum kafka_error error)
{
    struct broker *broker = channel->broker;
    int64_t waited_ns = broker->sim->now_ns - channel->phase_start_ns[PHASE_LOCAL];
    if (error == ERROR_CONCURRENT_TRANSACTIONS &&
        waited_ns < broker->spec->add_partitions_patience_ns) {
        sim_after(broker->sim, broker->spec->add_partitions_backoff_ns, couriers_verify, channel);
        return;
    }
    channel->verifying_ns = greatest(waited_ns, 1);
    channel->request->produce.verdict =
        is_about_coordinator(error) ? ERROR_NOT_ENOUGH_REPLICAS : error;
    handlers_submit(channel);
}

void couriers_verify(void *owner)
{
    struct channel *channel = owner;
    struct couriers *couriers = channel->broker->couriers;
    if (channel_is_stale(channel))
        return;
    int32_t coordinator =
        leader_of(channel->broker->metadata, channel->request->produce.log_partition);
    if (coordinator == NO_BROKER) {
        take_verdict(channel, ERROR_COORDINATOR_NOT_AVAILABLE);
        return;
    }
    struct courier *courier =
        courier_to(channel->broker, &couriers->verifying, &couriers->verifying_socket, coordinator);
    fifo_push(&courier->waiting, &channel->link);
    verify_waiting(courier);
}

static void finish_verifying(void *owner, struct request *answer)
{
    struct courier *courier = owner;
    const struct transaction_part *part = answer->transaction_parts;
    for (struct channel *channel = NULL; (channel = fifo_pop(&courier->sent));) {
        while (!answer->error && part->errand != channel)
            part++;
        take_verdict(channel, answer->error ? answer->error : part->error);
    }
    pool_give(&courier->broker->transport->requests, answer);
    verify_waiting(courier);
}

static void recall(const struct sparse_map *couriers)
{
    for (uint32_t i = 0; i < couriers->capacity; i++) {
        struct courier *courier = couriers->slots[i].value;
        if (!courier)
            continue;
        connection_close(courier->connection);
        courier->waiting = courier->sent = (struct fifo){0};
    }
}

void couriers_clear(struct broker *broker)
{
    recall(&broker->couriers->verifying);
    recall(&broker->couriers->marking);
    broker->couriers->undelivered = (struct fifo){0};
}

void couriers_start(struct broker *broker)
{
    struct client_socket socket = {.host = &broker->host,
                                   .send_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                                   .receive_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                                   .request_timeout_ns = broker->spec->request_timeout_ns,
                                   .traffic = TRAFFIC_BROKERS};
    broker->couriers = SIM_NEW(broker->sim, struct couriers, 1);
    *broker->couriers = (struct couriers){
        .verifying_socket = socket,
        .marking_socket = socket,
        .errands = {&broker->sim->arena, sizeof(struct errand), NULL},
        .deliveries = {&broker->sim->arena, sizeof(struct delivery), NULL},
    };
    broker->couriers->verifying_socket.on_response = finish_verifying;
    broker->couriers->marking_socket.on_response = finish_delivery;
    timer_init(&broker->couriers->retry, broker->sim, dispatch_again, broker);
}
