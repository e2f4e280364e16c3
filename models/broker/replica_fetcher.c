/* A follower's fetcher threads. Each has one connection to one leader, and alternates strictly:
 * fetch, append everything, fetch (R1, R2). */
#include "models/broker/broker_parts.h"
#include "models/protocol/framing.h"
#include "models/protocol/hashes.h"

struct replica_fetcher {
    struct replica_fetcher *next;
    struct broker *broker;
    struct thread thread;
    struct connection *connection;
    struct request *request;
    int32_t partition_count;
    int32_t appended_parts;
    int64_t lag_records; /* M4 */
};

/* The request's parts are the changes to report. After a response, its own parts are just that. */
static void send_fetch(struct replica_fetcher *fetcher, int32_t new_session_slots)
{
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
    send_fetch(fetcher, 0);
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

static struct replica_fetcher *new_fetcher(struct broker *broker, int32_t leader,
                                           const struct client_socket *socket)
{
    struct replica_fetcher *fetcher = SIM_NEW(broker->sim, struct replica_fetcher, 1);
    *fetcher = (struct replica_fetcher){
        .next = broker->fetchers,
        .broker = broker,
        .connection = connection_open(broker->transport, leader, socket, fetcher),
        .request = request_new(&broker->transport->requests, API_FETCH),
    };
    broker->fetchers = fetcher;
    thread_init(&fetcher->thread, &broker->host.cpu, fetcher);
    observer_watch(broker->ledger->observer, broker->meter, RESOURCE_REPLICA_FETCHER,
                   &fetcher->thread.usage, 1);
    return fetcher;
}

static void add_partition(struct replica_fetcher *fetcher, const struct replica *replica)
{
    struct fetch_part *part =
        request_add_part(&fetcher->broker->transport->requests, fetcher->request, sizeof *part);
    *part = (struct fetch_part){.partition = replica->partition,
                                .slot = fetcher->partition_count++,
                                .point = replica->ends[READER_FOLLOWER]};
}

void replica_fetchers_start(struct broker *broker)
{
    const struct metadata *metadata = broker->metadata;
    struct client_socket *socket = SIM_NEW(broker->sim, struct client_socket, 1);
    *socket = (struct client_socket){
        .host = &broker->host,
        .send_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
        .receive_buffer_bytes = broker->spec->replica_socket_receive_buffer_bytes,
        .on_response = take_response,
        .is_inter_broker = true,
    };
    int32_t per_leader = (int32_t)broker->spec->num_replica_fetchers;
    int32_t count = metadata->broker_count * per_leader;
    g_autofree struct replica_fetcher **fetchers = g_new0(struct replica_fetcher *, (gsize)count);
    for (int32_t i = 0; i < metadata->partition_count; i++) {
        const struct partition_metadata *partition = &metadata->partitions[i];
        if (!broker->replicas[i] || partition->leader == broker->index)
            continue;
        const char *topic = metadata->topics[partition->topic].name;
        int32_t index = partition->leader * per_leader +
                        fetcher_for_partition(topic, partition->number, per_leader);
        if (!fetchers[index])
            fetchers[index] = new_fetcher(broker, partition->leader, socket);
        add_partition(fetchers[index], broker->replicas[i]);
    }
    for (int32_t i = 0; i < count; i++)
        if (fetchers[i])
            send_fetch(fetchers[i], fetchers[i]->partition_count);
}

int64_t replica_fetchers_max_lag(const struct broker *broker)
{
    int64_t records = 0;
    for (const struct replica_fetcher *fetcher = broker->fetchers; fetcher; fetcher = fetcher->next)
        records = greatest(records, fetcher->lag_records);
    return records;
}
