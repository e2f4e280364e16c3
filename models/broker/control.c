/* Requests that carry no records, and the services that coordinators need. */
#include "models/broker/broker_parts.h"
#include "models/coordinator/coordinator.h"
#include "models/protocol/framing.h"

static void respond(struct request *response)
{
    struct channel *channel = response->connection->server;
    if (!channel)
        return;
    response->bytes = control_message_bytes(response->part_count) +
                      (int64_t)response->described_partitions * METADATA_PARTITION_BYTES;
    if (response->error)
        broker_count_error(channel->broker, response->error);
    socket_server_respond(channel);
}

static void start_own_write(void *owner, struct record_batch batch, written_fn *written,
                            void *written_owner)
{
    struct broker *broker = owner;
    struct pool *requests = &broker->transport->requests;
    struct request *request = request_new(requests, API_PRODUCE);
    request->produce =
        (struct produce_header){.acks = ACKS_ALL, .timeout_ns = broker->spec->commit_timeout_ns};
    request_add_batch(requests, request, batch);
    struct channel *channel = pool_take(&broker->own_channels);
    if (!channel->broker)
        timer_init(&channel->expiry, broker->sim, produce_expire, channel);
    *channel = (struct channel){.broker = broker,
                                .epoch = broker->process.epoch,
                                .request = request,
                                .expiry = channel->expiry,
                                .on_own_write_done = written,
                                .own_write_owner = written_owner};
    handlers_submit(channel);
}

static bool is_working(void *owner)
{
    const struct broker *broker = owner;
    return broker_is_running(broker) && !broker->host.isolations &&
           !broker->transport->network.zone_isolations[broker->host.zone];
}

void control_finish_own_write(struct channel *channel)
{
    channel->handler = NULL;
    channel->on_own_write_done(channel->own_write_owner, channel->request->produce_parts->error);
    pool_give(&channel->broker->transport->requests, channel->request);
    pool_give(&channel->broker->own_channels, channel);
}

void control_start(struct broker *broker)
{
    broker->own_channels = (struct pool){&broker->sim->arena, sizeof(struct channel), NULL};
    struct coordinator_host host = {
        .broker = broker,
        .respond = respond,
        .append = start_own_write,
        .send_markers = couriers_send_markers,
        .scenario = broker->transport->spec,
        .spec = broker->spec,
        .metadata = &broker->metadata,
        .logs = broker->context->logs,
        .is_working = is_working,
        .meter = broker->meter,
        .requests = &broker->transport->requests,
    };
    broker->coordinator = coordinator_new(host, broker->context->coordination);
    couriers_start(broker);
}

/* O6. */
static void list_offsets(const struct broker *broker, struct request *request)
{
    enum reader_kind kind =
        request->list_offsets.reads_committed ? READER_COMMITTED : READER_CONSUMER;
    for (int32_t i = 0; i < request->part_count; i++) {
        struct group_part *part = &request->group_parts[i];
        const struct replica *replica = broker->replicas[part->partition];
        request->error = roles_refusal(broker, part->partition, NO_EPOCH);
        if (request->error) {
            request->part_count = 0;
            return;
        }
        part->log = replica->log;
        part->offset = replica->ends[kind].offset;
        if (request->list_offsets.reset == OFFSET_RESET_EARLIEST)
            part->offset = replica->segments.start.offset;
        else if (request->list_offsets.reset == OFFSET_RESET_BY_TIME)
            part->offset = least(
                part->offset,
                greatest(replica->segments.start.offset,
                         record_log_since(replica->log, request->list_offsets.time_ns).offset));
    }
}

void control_handle(void *handler)
{
    struct channel *channel = ((struct handler *)handler)->channel;
    struct broker *broker = channel->broker;
    struct request *request = channel->request;
    channel->counted_as = 0;
    switch (request->api) {
    case API_METADATA:
    case API_FIND_COORDINATOR:
        request->metadata = broker->process.applying;
        respond(request);
        break;
    case API_LIST_OFFSETS:
        list_offsets(broker, request);
        respond(request);
        break;

    case API_INIT_PRODUCER:
    case API_ADD_PARTITIONS:
    case API_END_TRANSACTION:
        coordinator_handle_transaction(broker->coordinator, request);
        break;
    default:
        coordinator_handle(broker->coordinator, request);
    }
    handler_finish(handler);
}
