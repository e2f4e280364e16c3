/* What a producer knows of leaders, and how it learns more (P17). */
#include "models/producer/producer_parts.h"

/* A broker that its metadata does not list is tried once the others have failed this often. */
#define FAILURES_BEFORE_UNLISTED 3
#define LEAST_PATIENCE_NS (50 * NS_PER_MS)

struct request *routing_request(struct producer *producer)
{
    struct request *request = request_new(&producer->transport->requests, API_METADATA);
    for (int32_t slot = 0; slot < producer->spec->topic_count; slot++)
        request->described_partitions +=
            (int32_t)producer->transport->spec->topics[producer->spec->topics[slot]].partitions;
    return request;
}

/* P15: a retry need not wait for a leader that it has not tried. */
void routing_follow(struct producer *producer, struct lane *lane,
                    const struct partition_state *state)
{
    if (state->leader_epoch <= lane->leader_epoch)
        return;
    struct destination *from = lane->destination;
    lane->leader_epoch = state->leader_epoch;
    lane->destination = destination_for(producer, state->leader);
    if (!lane->depth)
        return;
    for (struct batch *batch = fifo_first(&lane->batches); batch && batch->retry_ns;
         batch = fifo_next(&batch->link))
        batch->retry_ns = 0;
    fifo_remove(&from->lanes, &lane->link);
    fifo_push(&lane->destination->lanes, &lane->link);
    accumulator_find_ready_time(from);
    accumulator_find_ready_time(lane->destination);
    sender_consider(lane->destination);
}

static void take_topics(struct producer *producer)
{
    const struct producer_spec *spec = producer->spec;
    const struct metadata *metadata = producer->metadata;
    if (metadata->topics != producer->fleet->workload->metadata->topics)
        producer->fleet->workload = workload_new(producer->sim, spec, metadata);
    producer->workload = producer->fleet->workload;
    for (int32_t slot = 0; slot < spec->topic_count; slot++)
        producer->topics[slot].metadata = &metadata->topics[spec->topics[slot]];
    if (spec->on_failure == ON_FAILURE_DEAD_LETTER)
        producer->topics[spec->topic_count].metadata = &metadata->topics[spec->dead_letter_topic];
}

static void take_news(struct producer *producer, const struct metadata *metadata)
{
    const struct metadata *before = producer->metadata;
    if (before)
        application_catch_up(producer);
    producer->metadata = metadata;
    if (!before || before->topics != metadata->topics)
        take_topics(producer);
    for (int32_t version = before ? before->version : metadata->version;
         version < metadata->version; version++) {
        const struct partition_state *state = change_after(metadata, version);
        struct lane *lane = state ? sparse_map_get(&producer->lanes, state->partition) : NULL;
        if (lane)
            routing_follow(producer, lane, state);
    }
    application_replan(producer);
}

/* Requests that bring nothing new are spaced ever further apart. */
void routing_want_metadata(struct producer *producer)
{
    const struct producer_spec *spec = producer->spec;
    if (producer->wants_metadata || producer->application.state == SENDING_STARTING)
        return;
    producer->wants_metadata = true;
    int64_t wait_ns = backoff_ns(&producer->jitter, spec->retry_backoff_ns,
                                 spec->retry_backoff_max_ns, greatest(producer->stale_answers, 1));
    timer_set(&producer->metadata_refresh,
              greatest(producer->metadata_taken_ns + greatest(wait_ns, NS_PER_MS),
                       producer->sim->now_ns));
}

void routing_take_metadata(struct producer *producer, const struct metadata *metadata)
{
    const struct producer_spec *spec = producer->spec;
    bool is_news = !producer->metadata || metadata->version > producer->metadata->version;
    producer->stale_answers = is_news ? 0 : producer->stale_answers + producer->wants_metadata;
    producer->metadata_taken_ns = producer->sim->now_ns;
    producer->wants_metadata = false;
    timer_set_after(
        &producer->metadata_refresh,
        greatest(greatest(spec->metadata_max_age_ns, spec->retry_backoff_ns), NS_PER_MS));
    if (is_news)
        take_news(producer, metadata);
    if (!fifo_is_empty(&destination_for(producer, NO_BROKER)->lanes))
        routing_want_metadata(producer);
}

/* Lower is better: an open connection with room, then one to be made, then a full one. */
static int64_t load_of(struct producer *producer, int32_t broker)
{
    const int64_t tier = INT64_C(1) << 32;
    const struct destination *destination = producer->destinations[broker];
    int64_t unlisted =
        producer->metadata->brokers[broker].status == BROKER_FENCED ? FAILURES_BEFORE_UNLISTED : 0;
    if (!destination)
        return tier + unlisted;
    if (destination->handshaking || destination->usable_ns > producer->sim->now_ns)
        return SIM_NEVER;
    if (!destination->connection)
        return tier + unlisted + destination->failed_connections;
    return destination->in_flight +
           (destination->in_flight < producer->spec->max_in_flight_requests ? 0 : 2 * tier) +
           unlisted * tier;
}

static void refresh(void *owner)
{
    struct producer *producer = owner;
    int32_t broker_count = producer->transport->broker_count, idlest = NO_BROKER;
    int64_t lowest = SIM_NEVER;
    if (producer->application.state == SENDING_DOWN && !producer->buffered_records &&
        !producer->application.held) {
        producer->wants_metadata = false;
        return;
    }
    if (producer->application.state == SENDING_STARTING) {
        if (producer->bootstrap->closed)
            routing_bootstrap(producer);
        return;
    }
    for (int32_t i = 0, first = stream_below(&producer->jitter, broker_count); i < broker_count;
         i++) {
        int32_t broker = (first + i) % broker_count;
        if (load_of(producer, broker) < lowest) {
            lowest = load_of(producer, broker);
            idlest = broker;
        }
    }
    if (idlest != NO_BROKER && !producer->paused && !producer->asked)
        destination_ask_for_metadata(destination_for(producer, idlest));
    /* In case that there is no answer. */
    timer_set_after(&producer->metadata_refresh,
                    greatest(producer->spec->retry_backoff_ns, LEAST_PATIENCE_NS));
}

static void take_first_answer(void *owner, struct request *response)
{
    struct producer *producer = owner;
    const struct metadata *metadata = response->error ? NULL : response->metadata;
    connection_close(producer->bootstrap);
    pool_give(&producer->transport->requests, response);
    if (!metadata) {
        timer_set_after(&producer->metadata_refresh,
                        greatest(producer->spec->reconnect_backoff_ns, LEAST_PATIENCE_NS));
        return;
    }
    routing_take_metadata(producer, metadata);
    transactions_note_metadata(producer);
    application_note_metadata(producer);
}

void routing_bootstrap(struct producer *producer)
{
    struct transport *transport = producer->transport;
    int32_t broker = stream_below(&producer->partitioning, transport->broker_count);
    if (!producer->bootstrap)
        broker = listed_broker(transport->first_metadata, broker, NO_BROKER);
    timer_cancel(&producer->metadata_refresh);
    connection_close(producer->bootstrap);
    producer->bootstrap = connection_open(transport, broker, &producer->bootstrap_socket, producer);
    connection_send_control(producer->bootstrap, routing_request(producer));
}

void routing_init(struct producer *producer)
{
    timer_init(&producer->metadata_refresh, producer->sim, refresh, producer);
    producer->bootstrap_socket = producer->socket;
    producer->bootstrap_socket.request_timeout_ns = producer->spec->request_timeout_ns;
    producer->bootstrap_socket.on_response = take_first_answer;
    producer->bootstrap_socket.on_flushed = NULL;
    producer->bootstrap_socket.on_lost = NULL;
}
