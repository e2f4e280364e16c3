/* What brokers ask of each other for transactions: a coordinator has leaders write markers (T2),
 * and a leader has the coordinator verify or add a transaction's partitions (T1, T3). Each kind
 * has one connection to each broker, itself included, with one request in flight. */
#include "models/broker/broker_parts.h"

struct courier {
    struct broker *broker;
    struct connection *connection;
    struct fifo waiting, sent; /* channels to verify, or deliveries of markers */
};

struct delivery {
    struct fifo_link link;
    struct request *request;
    event_fn *replicated;
    void *owner;
};

struct couriers {
    struct client_socket verifying_socket, marking_socket;
    struct sparse_map verifying, marking; /* by broker */
    struct pool deliveries;
};

static struct courier *courier_to(struct broker *broker, struct sparse_map *couriers,
                                  const struct client_socket *socket, int32_t other)
{
    struct courier *courier = sparse_map_get(couriers, other);
    if (courier)
        return courier;
    courier = SIM_NEW(broker->sim, struct courier, 1);
    courier->broker = broker;
    courier->connection = connection_open(broker->transport, other, socket, courier);
    return sparse_map_add(couriers, &broker->sim->arena, other, courier);
}

/* Markers */

static void deliver_next(struct courier *courier)
{
    if (!fifo_is_empty(&courier->sent) || fifo_is_empty(&courier->waiting))
        return;
    struct delivery *delivery = fifo_pop(&courier->waiting);
    fifo_push(&courier->sent, &delivery->link);
    connection_send_control(courier->connection, delivery->request);
}

static void finish_delivery(void *owner, struct request *response)
{
    struct courier *courier = owner;
    struct delivery *delivery = fifo_pop(&courier->sent);
    delivery->replicated(delivery->owner);
    pool_give(&courier->broker->couriers->deliveries, delivery);
    pool_give(&courier->broker->transport->requests, response);
    deliver_next(courier);
}

int32_t couriers_send_markers(void *owner, struct record_batch marker, const GArray *partitions,
                              event_fn *replicated, void *replicated_owner)
{
    struct broker *broker = owner;
    struct couriers *couriers = broker->couriers;
    struct pool *requests = &broker->transport->requests;
    g_autoptr(GPtrArray) used = g_ptr_array_new();
    for (guint i = 0; i < partitions->len; i++) {
        marker.partition = g_array_index(partitions, int32_t, i);
        struct courier *courier = courier_to(broker, &couriers->marking, &couriers->marking_socket,
                                             broker->metadata->partitions[marker.partition].leader);
        struct delivery *delivery = fifo_last(&courier->waiting);
        if (fifo_is_empty(&courier->waiting) || delivery->owner != replicated_owner) {
            delivery = pool_take(&couriers->deliveries);
            *delivery = (struct delivery){.request = request_new(requests, API_PRODUCE),
                                          .replicated = replicated,
                                          .owner = replicated_owner};
            delivery->request->produce.acks = ACKS_ALL;
            fifo_push(&courier->waiting, &delivery->link);
            g_ptr_array_add(used, courier);
        }
        struct produce_part *part = request_add_part(requests, delivery->request, sizeof *part);
        part->batch = marker;
    }
    for (guint i = 0; i < used->len; i++)
        deliver_next(used->pdata[i]);
    return (int32_t)used->len;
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
    connection_send_control(courier->connection, question);
}

void couriers_verify(void *owner)
{
    struct channel *channel = owner;
    struct couriers *couriers = channel->broker->couriers;
    struct courier *courier =
        courier_to(channel->broker, &couriers->verifying, &couriers->verifying_socket,
                   channel->request->produce.coordinator);
    fifo_push(&courier->waiting, &channel->link);
    verify_waiting(courier);
}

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
    channel->request->produce.verdict = error;
    handlers_submit(channel);
}

static void finish_verifying(void *owner, struct request *answer)
{
    struct courier *courier = owner;
    const struct transaction_part *part = answer->transaction_parts;
    for (struct channel *channel = NULL; (channel = fifo_pop(&courier->sent));) {
        while (part->errand != channel)
            part++;
        take_verdict(channel, part->error);
    }
    pool_give(&courier->broker->transport->requests, answer);
    verify_waiting(courier);
}

void couriers_start(struct broker *broker)
{
    struct client_socket socket = {.host = &broker->host,
                                   .send_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                                   .receive_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                                   .traffic = TRAFFIC_BROKERS};
    broker->couriers = SIM_NEW(broker->sim, struct couriers, 1);
    *broker->couriers = (struct couriers){
        .verifying_socket = socket,
        .marking_socket = socket,
        .deliveries = {&broker->sim->arena, sizeof(struct delivery), NULL},
    };
    broker->couriers->verifying_socket.on_response = finish_verifying;
    broker->couriers->marking_socket.on_response = finish_delivery;
}
