/* A follower's fetcher threads. Each has one connection to one leader, and alternates strictly:
 * fetch, append everything, fetch (R1, R2, R9). */
#include "models/broker/broker_parts.h"
#include "models/protocol/framing.h"
#include "models/protocol/hashes.h"
#include "sim/prefetch.h"

struct replica_fetcher {
    struct replica_fetcher *next;
    struct broker *broker;
    int32_t leader;
    struct thread thread;
    struct client_socket socket;
    struct connection *connection; /* NULL until it is needed */
    struct request *request;
    GArray *replicas;
    int32_t partition_count; /* those of them that are in its session */
    int32_t appended_parts;
    bool is_busy, has_newcomers;
    int64_t relist_ns; /* when its session will be out of date */
    struct timer backoff;
    int64_t lag_records; /* M4 */
};

static struct replica *replica_at(const struct replica_fetcher *fetcher, guint place)
{
    return g_array_index(fetcher->replicas, struct replica *, place);
}

/* Returns how many are not backing off. */
static int32_t list_all_partitions(struct replica_fetcher *fetcher)
{
    struct broker *broker = fetcher->broker;
    struct request *request = fetcher->request;
    request->part_count = 0;
    fetcher->relist_ns = SIM_NEVER;
    for (guint i = 0; i < fetcher->replicas->len; i++) {
        const struct replica *replica = replica_at(fetcher, i);
        if (replica->fetch_after_ns > broker->sim->now_ns) {
            fetcher->relist_ns = least(fetcher->relist_ns, replica->fetch_after_ns);
            continue;
        }
        struct fetch_part *part =
            request_add_part(&broker->transport->requests, request, sizeof *part);
        *part = (struct fetch_part){.partition = replica->partition,
                                    .slot = request->part_count - 1,
                                    .leader_epoch = replica->leader_epoch,
                                    .point = replica->ends[READER_FOLLOWER],
                                    .log = replica->log};
    }
    return fetcher->partition_count = request->part_count;
}

static bool has_only_throttled(const struct replica_fetcher *fetcher)
{
    for (guint i = 0; i < fetcher->replicas->len; i++)
        if (!replica_at(fetcher, i)->lags ||
            !throttle_binds_follower(fetcher->broker, replica_at(fetcher, i)))
            return false;
    return true;
}

static void rest_until(struct replica_fetcher *fetcher, int64_t time_ns)
{
    fetcher->is_busy = false;
    fetcher->relist_ns = 0;
    timer_set(&fetcher->backoff, time_ns);
}

/* The request's parts are the changes to report. After a response, its own parts are just that. New
 * partitions wait for the fetch that is under way. */
static void send_fetch(void *owner)
{
    struct replica_fetcher *fetcher = owner;
    struct broker *broker = fetcher->broker;
    const struct broker_spec *spec = broker->spec;
    struct request *request = fetcher->request;
    int32_t new_session_slots =
        fetcher->relist_ns <= broker->sim->now_ns ? list_all_partitions(fetcher) : 0;
    bool is_over_throttle = throttle_is_over_as_follower(broker);
    if (!fetcher->partition_count || (is_over_throttle && has_only_throttled(fetcher))) {
        rest_until(fetcher, fetcher->partition_count
                                ? broker->sim->now_ns + spec->replica_fetch_backoff_ns
                                : fetcher->relist_ns);
        return;
    }
    bool incremental = !new_session_slots && request->fetch.session_is_cached;
    request->fetch = (struct fetch_header){
        .follower = broker->index,
        .follower_epoch = broker->process.epoch,
        .omits_throttled = is_over_throttle,
        .new_session_slots = new_session_slots,
        .min_bytes = spec->replica_fetch_min_bytes,
        .max_bytes = spec->replica_fetch_response_max_bytes,
        .partition_max_bytes = spec->replica_fetch_max_bytes,
        .max_wait_ns = spec->replica_fetch_wait_max_ns,
    };
    if (!fetcher->connection)
        fetcher->connection =
            connection_open(broker->transport, fetcher->leader, &fetcher->socket, fetcher);
    fetcher->is_busy = true;
    connection_send(
        fetcher->connection, request,
        fetch_request_bytes(incremental ? request->part_count : fetcher->partition_count));
}

/* Returns whether the part is for a replica that still follows this leader, and has its answer. */
static bool is_usable(struct replica_fetcher *fetcher, struct replica *replica,
                      const struct fetch_part *part)
{
    bool is_current = replica->fetcher == fetcher && replica->leader_epoch == part->leader_epoch;
    if (!is_current || part->error || part->has_diverged)
        fetcher->relist_ns = 0;
    if (!is_current || !is_about_leader(part->error))
        return is_current;
    replica->fetch_after_ns =
        fetcher->broker->sim->now_ns + fetcher->broker->spec->replica_fetch_backoff_ns;
    return false;
}

static void append_parts(void *owner)
{
    struct replica_fetcher *fetcher = owner;
    struct broker *broker = fetcher->broker;
    while (fetcher->appended_parts < fetcher->request->part_count) {
        const struct fetch_part *part = &fetcher->request->fetch_parts[fetcher->appended_parts++];
        struct replica *replica = broker->replicas[part->partition];
        if (!is_usable(fetcher, replica, part))
            continue;
        fetcher->lag_records =
            greatest(fetcher->lag_records, part->high_watermark - part->point.offset);
        int64_t blocked_ns = replica_append_as_follower(broker, replica, part);
        if (blocked_ns) {
            thread_block(&fetcher->thread, blocked_ns, append_parts);
            return;
        }
    }
    send_fetch(fetcher);
    thread_sleep(&fetcher->thread);
}

/* The request that was out may still be in the leader's hands. */
static void forget_connection(struct replica_fetcher *fetcher, int64_t retry_ns)
{
    connection_close(g_steal_pointer(&fetcher->connection));
    if (fetcher->is_busy)
        fetcher->request = request_new(&fetcher->broker->transport->requests, API_FETCH);
    fetcher->lag_records = 0;
    rest_until(fetcher, retry_ns);
}

static double replicating_ns(struct replica_fetcher *fetcher, const struct request *response)
{
    const struct broker *broker = fetcher->broker;
    const struct unit_costs *costs = &broker->spec->host.costs;
    double byte_ns = costs->network_read.byte_ns + costs->append.byte_ns +
                     fetcher->connection->client_tls_byte_ns;
    return cost_ns(&costs->replicate, (struct work){.batches = response->part_count}) +
           scan_ns(&costs->scan_followed, fetcher->partition_count,
                   broker->meter->counts[REPLICA_COUNT]) +
           byte_ns * (double)response->bytes -
           pipe_read_early_ns(&fetcher->connection->responses, &fetcher->thread, response->bytes);
}

static void take_response(void *owner, struct request *response)
{
    struct replica_fetcher *fetcher = owner;
    struct broker *broker = fetcher->broker;
    if (response->api == API_DISCONNECT) {
        pool_give(&broker->transport->requests, response);
        if (thread_is_awake(&fetcher->thread)) {
            fetcher->connection = NULL;
            fetcher->relist_ns = 0;
        } else {
            forget_connection(fetcher,
                              broker->sim->now_ns + broker->spec->replica_fetch_backoff_ns);
        }
        return;
    }
    for (int32_t i = 0; i < response->part_count; i++)
        PREFETCH(broker->replicas[response->fetch_parts[i].partition]);
    fetcher->appended_parts = 0;
    fetcher->lag_records = 0;
    runtime_allocate(&broker->runtime, response->bytes + REQUEST_GARBAGE_BYTES);
    thread_run(&fetcher->thread, replicating_ns(fetcher, response), append_parts);
}

/* Through its thread, which a pause holds up. */
static void end_backoff(void *owner)
{
    struct replica_fetcher *fetcher = owner;
    fetcher->is_busy = true;
    fetcher->request->part_count = fetcher->appended_parts = 0;
    thread_run(&fetcher->thread, 0, append_parts);
}

static struct replica_fetcher *new_fetcher(struct broker *broker, int32_t leader)
{
    struct replica_fetcher *fetcher = SIM_NEW(broker->sim, struct replica_fetcher, 1);
    *fetcher = (struct replica_fetcher){
        .next = broker->fetchers,
        .broker = broker,
        .leader = leader,
        .socket = {.host = &broker->host,
                   .send_buffer_bytes = SOCKET_BUFFER_AUTOTUNED,
                   .receive_buffer_bytes = broker->spec->replica_socket_receive_buffer_bytes,
                   .request_timeout_ns = broker->spec->request_timeout_ns,
                   .on_response = take_response,
                   .traffic = TRAFFIC_BROKERS},
        .request = request_new(&broker->transport->requests, API_FETCH),
        .replicas = arena_array(&broker->sim->arena, sizeof(struct replica *)),
    };
    broker->fetchers = fetcher;
    thread_init(&fetcher->thread, &broker->host.cpu, fetcher);
    timer_init(&fetcher->backoff, broker->sim, end_backoff, fetcher);
    observer_watch(broker->ledger->observer, broker->meter, RESOURCE_REPLICA_FETCHER,
                   &fetcher->thread.usage, 1);
    return fetcher;
}

void replica_fetchers_follow(struct broker *broker, struct replica *replica)
{
    int32_t per_leader = (int32_t)broker->spec->num_replica_fetchers;
    int32_t place =
        replica->state->leader * per_leader +
        fetcher_for_partition(topic_of(broker->metadata, replica->partition)->name,
                              broker->metadata->partitions[replica->partition].number, per_leader);
    struct replica_fetcher *fetcher = sparse_map_get(&broker->fetchers_by_place, place);
    if (!fetcher)
        fetcher = sparse_map_add(&broker->fetchers_by_place, &broker->sim->arena, place,
                                 new_fetcher(broker, replica->state->leader));
    replica->fetcher = fetcher;
    replica->fetcher_place = fetcher->replicas->len;
    replica->fetch_after_ns = fetcher->relist_ns = 0;
    fetcher->has_newcomers = true;
    g_array_append_val(fetcher->replicas, replica);
}

void replica_fetchers_drop(struct replica *replica)
{
    struct replica_fetcher *fetcher = g_steal_pointer(&replica->fetcher);
    if (!fetcher)
        return;
    replica_at(fetcher, fetcher->replicas->len - 1)->fetcher_place = replica->fetcher_place;
    g_array_remove_index_fast(fetcher->replicas, replica->fetcher_place);
    fetcher->relist_ns = 0;
}

void replica_fetchers_start(struct broker *broker)
{
    for (struct replica_fetcher *fetcher = broker->fetchers; fetcher; fetcher = fetcher->next) {
        if (fetcher->has_newcomers && !fetcher->is_busy) {
            timer_cancel(&fetcher->backoff);
            send_fetch(fetcher);
        }
        fetcher->has_newcomers = false;
    }
}

void replica_fetchers_clear(struct broker *broker)
{
    for (struct replica_fetcher *fetcher = broker->fetchers; fetcher; fetcher = fetcher->next)
        forget_connection(fetcher, SIM_NEVER);
}

int64_t replica_fetchers_max_lag(const struct broker *broker)
{
    int64_t records = 0;
    for (const struct replica_fetcher *fetcher = broker->fetchers; fetcher; fetcher = fetcher->next)
        if (fetcher->replicas->len)
            records = greatest(records, fetcher->lag_records);
    return records;
}
