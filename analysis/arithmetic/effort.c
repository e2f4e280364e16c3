#include "analysis/arithmetic/effort.h"

#include <glib.h>
#include <math.h>

#include "analysis/arithmetic/traffic.h"
#include "analysis/format.h"

/* Of the simulator, measured. */
#define REQUEST_CPU_S 1.0e-6
#define BATCH_CPU_S 0.25e-6
#define BYTE_CPU_S 5e-12
#define KEYED_RECORD_CPU_S 0.1e-6
/* The state of any more connections is fetched from memory, which makes all their work slower. */
#define CACHED_CONNECTIONS 1000
#define UNCACHED_SLOWDOWN 3

/* Of the simulated cluster, roughly: what a broker adds to a round trip, and a client's top rate.
 */
#define SERVICE_S 0.0003
#define MOST_RECORDS_PER_S 1e6

/* So that an estimate that is several times too low still announces an hour. */
#define LONG_WAIT_S (15 * 60)

/* What reaches a topic each second. */
struct inflow {
    double requests, batches, bytes;
};

struct tally {
    const struct spec *spec;
    double brokers, connections, round_trip_s;
    double broker_bytes_per_s; /* that they can all take in and write */
    const double *offered_records_per_s;
    struct inflow *topics;
    struct effort per_s;
};

/* Of something that waits for the next of some arrivals, and then takes `busy_s`. */
static double cycles_per_s(double arrivals_per_s, double busy_s)
{
    return arrivals_per_s / (1 + arrivals_per_s * busy_s);
}

static void add_inflow(struct inflow *sum, struct inflow part, double factor)
{
    sum->requests += factor * part.requests;
    sum->batches += factor * part.batches;
    sum->bytes += factor * part.bytes;
}

static void count_inflow(struct tally *tally, struct inflow inflow)
{
    tally->per_s.requests += inflow.requests;
    tally->per_s.batches += inflow.batches;
    tally->per_s.bytes += inflow.bytes;
}

/* A fetch ends once enough has arrived, or when it has waited long enough. */
static void count_fetches(struct tally *tally, struct inflow read, double connections,
                          int64_t min_bytes, int64_t max_wait_ns)
{
    if (connections == 0)
        return;
    tally->connections += connections;
    double filled_per_s = fmin(read.requests, read.bytes / (double)MAX(1, min_bytes)) / connections;
    double expired_per_s = 1 / fmax(ns_to_s(max_wait_ns), tally->round_trip_s);
    read.requests =
        connections * cycles_per_s(fmax(filled_per_s, expired_per_s), tally->round_trip_s);
    count_inflow(tally, read);
}

/* From one request on a connection to the next, by way of the first broker and the last. A broker
 * serves them one at a time, however many are in flight. */
static double request_gap_s(const struct spec *spec, const struct producer_spec *producer,
                            int64_t in_flight)
{
    const struct host_spec *last = &spec->broker_entries[spec->broker_entry_count - 1].host;
    int32_t leader_zone = spec->broker_entries[0].host.zones[0];
    double copy_s = ns_to_s(
        link_between(&spec->network, leader_zone, last->zones[last->zone_count - 1]).rtt_ns);
    double serve_s = SERVICE_S + (producer->acks == ACKS_ALL ? copy_s : 0);
    double travel_s =
        ns_to_s(link_between(&spec->network, producer->host.zones[0], leader_zone).rtt_ns);
    return fmax(serve_s, (serve_s + travel_s) / (double)in_flight);
}

/* What one instance can send, by its CPU, its interface and one batch a partition in each request.
 */
static double top_records_per_s(const struct spec *spec, const struct producer_spec *producer,
                                double record_bytes)
{
    if (producer->sync_send)
        return 1 / (ns_to_s(producer->linger_ns) + request_gap_s(spec, producer, 1));
    double partitions = 0;
    for (int32_t i = 0; i < producer->topic_count; i++)
        partitions += (double)spec->topics[producer->topics[i]].partitions;
    double answered = partitions * fmax(1, (double)producer->batch_size_bytes / record_bytes) /
                      request_gap_s(spec, producer, producer->max_in_flight_requests);
    double top = fmin(MOST_RECORDS_PER_S, producer->host.nic_bytes_per_s / record_bytes);
    return producer->acks == ACKS_NONE ? top : fmin(top, answered);
}

/* No more gets through than its machines and the brokers can handle. */
static double sent_records_per_s(const struct tally *tally, int32_t index, double record_bytes)
{
    const struct spec *spec = tally->spec;
    const struct producer_spec *producer = &spec->producers[index];
    double replicas = (double)spec->topics[producer->topics[0]].replication_factor;
    double most = fmin((double)producer->count * top_records_per_s(spec, producer, record_bytes),
                       tally->broker_bytes_per_s / replicas / record_bytes);
    struct span run = {0, spec->duration_ns};
    return isinf(producer->records_per_s) ? most * sending_share(spec, index, run)
                                          : fmin(most, tally->offered_records_per_s[index]);
}

static void count_producer(struct tally *tally, int32_t index)
{
    const struct producer_spec *producer = &tally->spec->producers[index];
    double record_bytes = fmax(1, mean_payload_bytes(producer));
    double records_per_s = sent_records_per_s(tally, index, record_bytes);
    if (records_per_s == 0)
        return;
    bool is_spread = producer->partitioner == PARTITIONER_ROUND_ROBIN ||
                     (producer->keys.kind != KEYS_NONE && !producer->partitioner_ignore_keys);
    double open_batches = 0; /* of one instance */
    for (int32_t i = 0; i < producer->topic_count; i++)
        open_batches += is_spread ? (double)tally->spec->topics[producer->topics[i]].partitions : 1;
    double batches_each = fmax(1, open_batches / tally->brokers); /* connection */
    double connections = (double)producer->count * open_batches / batches_each;

    /* A request takes every open batch for its broker, once one is full or has lingered. */
    double gathers_s = fmax(ns_to_s(producer->linger_ns),
                            tally->round_trip_s / (double)producer->max_in_flight_requests);
    double full_per_s =
        records_per_s * record_bytes / fmax(record_bytes, (double)producer->batch_size_bytes);
    struct inflow sent = {
        .requests = fmax(connections * cycles_per_s(records_per_s / connections, gathers_s),
                         full_per_s / batches_each),
        .bytes = records_per_s * record_bytes};
    double used_share = 1 - pow(1 - 1 / batches_each, records_per_s / sent.requests);
    sent.batches = fmax(full_per_s, sent.requests * batches_each * used_share);
    if (producer->is_librdkafka)
        sent.requests = sent.batches;

    count_inflow(tally, sent);
    tally->connections += connections;
    tally->per_s.keyed_records += is_spread ? records_per_s : 0;
    for (int32_t i = 0; i < producer->topic_count; i++)
        add_inflow(&tally->topics[producer->topics[i]], sent, producer->topic_shares[i]);
}

static void count_followers(struct tally *tally)
{
    const struct spec *spec = tally->spec;
    const struct broker_spec *broker = &spec->broker_entries[0];
    double followers =
        (double)(spec->offsets_topic_partitions * (spec->offsets_topic_replication_factor - 1));
    struct inflow read = {0};
    for (int32_t i = 0; i < spec->topic_count; i++) {
        double copies = (double)spec->topics[i].replication_factor - 1;
        followers += copies * (double)spec->topics[i].partitions;
        add_inflow(&read, tally->topics[i], copies);
    }
    double fetchers = tally->brokers * (tally->brokers - 1) * (double)broker->num_replica_fetchers;
    count_fetches(tally, read, fmin(followers, fetchers), broker->replica_fetch_min_bytes,
                  broker->replica_fetch_wait_max_ns);
}

static void count_group(struct tally *tally, const struct group_spec *group)
{
    double members = (double)MAX(group->count, group->most_members);
    struct inflow read = {0};
    for (int32_t i = 0; i < group->topic_count; i++)
        add_inflow(&read, tally->topics[group->topics[i]], 1);
    count_fetches(tally, read,
                  fmin((double)group_partition_count(tally->spec, group), members * tally->brokers),
                  group->fetch_min_bytes, group->fetch_max_wait_ns);
    tally->per_s.requests +=
        members / (ns_to_s(group->heartbeat_interval_ns) + tally->round_trip_s);
}

static void count_brokers(struct tally *tally, const struct broker_spec *entry)
{
    double count = (double)entry->count;
    tally->brokers += count;
    tally->broker_bytes_per_s +=
        count *
        fmin(entry->host.nic_bytes_per_s, (double)entry->disks.count * entry->disks.bytes_per_s);
    tally->per_s.requests += count / ns_to_s(entry->heartbeat_interval_ns);
}

struct effort effort_estimate(const struct spec *spec)
{
    const struct network_spec *network = &spec->network;
    int64_t rtt_ns = network->zone_count > 1 ? network->cross_zone_rtt_ns : network->rtt_ns;
    struct inflow *topics = g_new0(struct inflow, (size_t)spec->topic_count);
    g_autofree double *offered = offered_records_per_s(spec, (struct span){0, spec->duration_ns});
    struct tally tally = {spec, .offered_records_per_s = offered,
                          .round_trip_s = SERVICE_S + ns_to_s(rtt_ns), .topics = topics};
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        count_brokers(&tally, &spec->broker_entries[i]);
    for (int32_t i = 0; i < spec->producer_count; i++)
        count_producer(&tally, i);
    count_followers(&tally);
    for (int32_t i = 0; i < spec->group_count; i++)
        count_group(&tally, &spec->groups[i]);
    g_free(topics);
    double duration_s = ns_to_s(spec->duration_ns);
    return (struct effort){tally.per_s.requests * duration_s, tally.per_s.batches * duration_s,
                           tally.per_s.bytes * duration_s, tally.per_s.keyed_records * duration_s,
                           tally.connections};
}

double effort_cpu_s(struct effort effort)
{
    double cached_s = effort.requests * REQUEST_CPU_S + effort.batches * BATCH_CPU_S +
                      effort.bytes * BYTE_CPU_S + effort.keyed_records * KEYED_RECORD_CPU_S;
    double uncached_share = 1 - CACHED_CONNECTIONS / fmax(effort.connections, CACHED_CONNECTIONS);
    return cached_s * (1 + (UNCACHED_SLOWDOWN - 1) * uncached_share);
}

void note_long_wait(double cpu_s, size_t run_count, size_t jobs)
{
    double wait_s = cpu_s / (double)MAX(1, MIN(MIN(run_count, jobs), g_get_num_processors()));
    if (wait_s >= LONG_WAIT_S)
        g_message("simulating %s may take around %s; time grows with the duration and with the "
                  "number of requests, so try a shorter duration first",
                  format_count((double)run_count, "run").text, format_rough_duration(wait_s).text);
}
