/* Requests that carry no records, and the services that coordinators need. */
#include "models/broker/broker_parts.h"
#include "models/coordinator/coordinator.h"
#include "models/protocol/framing.h"

static void respond(struct request *response)
{
    response->bytes = control_message_bytes(response->part_count) +
                      (int64_t)response->described_partitions * METADATA_PARTITION_BYTES;
    socket_server_respond(response->connection->server);
}

static void start_own_write(void *owner, struct record_batch batch, event_fn *replicated,
                            void *replicated_owner)
{
    struct broker *broker = owner;
    struct pool *requests = &broker->transport->requests;
    struct request *request = request_new(requests, API_PRODUCE);
    request->produce.acks = ACKS_ALL;
    struct produce_part *part = request_add_part(requests, request, sizeof *part);
    part->batch = batch;
    struct channel *channel = pool_take(&broker->own_channels);
    *channel = (struct channel){.broker = broker,
                                .request = request,
                                .on_own_write_done = replicated,
                                .own_write_owner = replicated_owner};
    handlers_submit(channel);
}

void control_finish_own_write(struct channel *channel)
{
    channel->handler = NULL;
    channel->on_own_write_done(channel->own_write_owner);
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
        .logs = broker->logs,
        .meter = broker->meter,
        .requests = &broker->transport->requests,
    };
    broker->coordinator = coordinator_new(host, broker->ledger);
    broker->transaction_coordinator = transaction_coordinator_new(host, broker->sim);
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

static void find_coordinator(const struct metadata *metadata, struct request *request)
{
    int32_t partition = coordinator_partition(metadata, request->group.group_id);
    request->group.coordinator = metadata->partitions[partition].leader;
}

void control_handle(void *handler)
{
    struct channel *channel = ((struct handler *)handler)->channel;
    struct broker *broker = channel->broker;
    struct request *request = channel->request;
    channel->counted_as = 0;
    switch (request->api) {
    case API_METADATA:
        request->metadata = broker->metadata;
        respond(request);
        break;
    case API_LIST_OFFSETS:
        list_offsets(broker, request);
        respond(request);
        break;
    case API_FIND_COORDINATOR:
        find_coordinator(broker->metadata, request);
        respond(request);
        break;
    case API_INIT_PRODUCER:
    case API_ADD_PARTITIONS:
    case API_END_TRANSACTION:
        transaction_coordinator_handle(broker->transaction_coordinator, request);
        break;
    default:
        coordinator_handle(broker->coordinator, request);
    }
    handler_finish(handler);
}
