/* A follower's fetcher threads. Each has one connection to one leader, and alternates strictly:
 * fetch, append everything, fetch (R1, R2). */
#include "models/broker/broker_parts.h"
#include "models/protocol/framing.h"
#include "models/protocol/hashes.h"

struct replica_fetcher {
    struct replica_fetcher *next;
    struct broker *broker;
    struct thread thread;
    struct client_socket socket;
    struct connection *connection;
    struct request *request;
    GArray *partitions;      /* int32_t */
    int32_t partition_count; /* those of them that are in its session */
    int32_t appended_parts;
    int64_t lag_records; /* M4 */
};

/* Returns how many there are. */
static int32_t list_all_partitions(struct replica_fetcher *fetcher)
{
    struct broker *broker = fetcher->broker;
    fetcher->request->part_count = 0;
    fetcher->partition_count = (int32_t)fetcher->partitions->len;
    for (int32_t slot = 0; slot < fetcher->partition_count; slot++) {
        int32_t partition = g_array_index(fetcher->partitions, int32_t, slot);
        struct fetch_part *part =
            request_add_part(&broker->transport->requests, fetcher->request, sizeof *part);
        *part = (struct fetch_part){.partition = partition,
                                    .slot = slot,
                                    .point = broker->replicas[partition]->ends[READER_FOLLOWER]};
    }
    return fetcher->partition_count;
}

/* The request's parts are the changes to report. After a response, its own parts are just that. New
 * partitions wait for the fetch that is under way. */
static void send_fetch(struct replica_fetcher *fetcher)
{
    int32_t new_session_slots = (guint)fetcher->partition_count < fetcher->partitions->len
                                    ? list_all_partitions(fetcher)
                                    : 0;
    const struct broker_spec *spec = fetcher->broker->spec;
    struct request *request = fetcher->request;
    bool incremental = !new_session_slots && request->fetch.session_is_cached;
    request->fetch = (struct fetch_header){
        .follower = fetcher->broker->index,
        .new_session_slots = new_session_slots,
        .min_bytes = spec->replica_fetch_min_bytes,
        .max_bytes = spec->replica_fetch_response_max_bytes,
        .partition_max_bytes = spec->replica_fetch_max_bytes,
        .max_wait_ns = spec->replica_fetch_wait_max_ns,
    };
    connection_send(
        fetcher->connection, request,
        fetch_request_bytes(incremental ? request->part_count : fetcher->partition_count));
}

static void append_parts(void *owner)
{
    struct replica_fetcher *fetcher = owner;
    struct broker *broker = fetcher->broker;
    while (fetcher->appended_parts < fetcher->request->part_count) {
        const struct fetch_part *part = &fetcher->request->fetch_parts[fetcher->appended_parts++];
        fetcher->lag_records =
            greatest(fetcher->lag_records, part->high_watermark - part->point.offset);
        int64_t blocked_ns =
            replica_append_as_follower(broker, broker->replicas[part->partition], part);
        if (blocked_ns) {
            thread_block(&fetcher->thread, blocked_ns, append_parts);
            return;
        }
    }
    send_fetch(fetcher);
    thread_sleep(&fetcher->thread);
}

static void take_response(void *owner, struct request *response)
{
    struct replica_fetcher *fetcher = owner;
    struct work work = {.partitions = fetcher->partition_count,
                        .batches = response->part_count,
                        .bytes = response->bytes};
    fetcher->appended_parts = 0;
    fetcher->lag_records = 0;
    runtime_allocate(&fetcher->broker->runtime, response->bytes);
    double decrypt_ns = fetcher->connection->client_tls_byte_ns * (double)response->bytes;
    thread_run(&fetcher->thread, cost_ns(&unit_costs.replicate, work) + decrypt_ns, append_parts);
}

static struct replica_fetcher *new_fetcher(struct broker *broker, int32_t leader)
{
    struct replica_fetcher *fetcher = SIM_NEW(broker->sim, struct replica_fetcher, 1);
    *fetcher = (struct replica_fetcher){
        .next = broker->fetchers,
        .broker = broker,
        .socket = {.host = &broker->host,
                   .send_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                   .receive_buffer_bytes = broker->spec->replica_socket_receive_buffer_bytes,
                   .on_response = take_response,
                   .traffic = TRAFFIC_BROKERS},
        .request = request_new(&broker->transport->requests, API_FETCH),
        .partitions = arena_array(&broker->sim->arena, sizeof(int32_t)),
    };
    fetcher->connection = connection_open(broker->transport, leader, &fetcher->socket, fetcher);
    broker->fetchers = fetcher;
    thread_init(&fetcher->thread, &broker->host.cpu, fetcher);
    observer_watch(broker->ledger->observer, broker->meter, RESOURCE_REPLICA_FETCHER,
                   &fetcher->thread.usage, 1);
    return fetcher;
}

void replica_fetchers_follow(struct broker *broker, const struct replica *replica)
{
    const struct partition_metadata *partition = &broker->metadata->partitions[replica->partition];
    int32_t per_leader = (int32_t)broker->spec->num_replica_fetchers;
    int32_t place = partition->leader * per_leader +
                    fetcher_for_partition(broker->metadata->topics[partition->topic].name,
                                          partition->number, per_leader);
    struct replica_fetcher *fetcher = sparse_map_get(&broker->fetchers_by_place, place);
    if (!fetcher)
        fetcher = sparse_map_add(&broker->fetchers_by_place, &broker->sim->arena, place,
                                 new_fetcher(broker, partition->leader));
    g_array_append_val(fetcher->partitions, replica->partition);
}

void replica_fetchers_start(struct broker *broker)
{
    for (struct replica_fetcher *fetcher = broker->fetchers; fetcher; fetcher = fetcher->next)
        if (!fetcher->partition_count)
            send_fetch(fetcher);
}

int64_t replica_fetchers_max_lag(const struct broker *broker)
{
    int64_t records = 0;
    for (const struct replica_fetcher *fetcher = broker->fetchers; fetcher; fetcher = fetcher->next)
        records = greatest(records, fetcher->lag_records);
    return records;
}
