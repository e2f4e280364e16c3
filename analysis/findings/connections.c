#include "analysis/findings/connections.h"

#include <math.h>

#include "analysis/findings/standing.h"
#include "models/hardware/network.h"
#include "scenarios/reader/offered.h"

static double running_brokers(const struct evidence *evidence)
{
    return MAX(evidence->mean_traffic.placement.running_count, 1);
}

double written_partitions(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    int64_t partitions = 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        partitions += producer->evidence->spec->topics[spec->topics[i]].most_partitions;
    return (double)partitions;
}

static double follower_connections(const struct evidence *evidence)
{
    const struct spec *spec = evidence->spec;
    int64_t followers = 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        followers += spec->topics[i].most_partitions * (spec->topics[i].replication_factor - 1);
    double brokers = running_brokers(evidence);
    return fmin((double)followers,
                brokers * (brokers - 1) * (double)spec->broker_entries[0].num_replica_fetchers);
}

double connection_count(const struct subject *subject)
{
    double brokers = running_brokers(subject->evidence);
    if (subject->scope == SCOPE_PRODUCER)
        return (double)MAX(producer_of(subject)->count, 1) *
               fmin(brokers, written_partitions(subject));
    if (subject->scope == SCOPE_CLUSTER)
        return fmax(follower_connections(subject->evidence), 1);
    double partitions = (double)group_partition_count(subject->evidence->spec, group_of(subject));
    return fmin(partitions, fmax(measured(subject, "live_consumers"), 1) * brokers);
}

double connection_busy(const struct subject *producer)
{
    return cluster_measured(producer->evidence, "produce_total_time_avg_ms") / 1000 *
           measured(producer, "produce_requests_per_s") / connection_count(producer);
}

bool fills_batches(const struct subject *producer)
{
    const struct producer_spec *spec = producer_of(producer);
    return 2 * (measured(producer, "batch_size_avg_bytes") + mean_payload_bytes(spec)) >
           (double)spec->batch_size_bytes;
}

/* By how much more was wanted than got through. */
static double shortfall_factor(const struct subject *writer)
{
    double produced = measured(writer, "produced_records_per_s");
    return produced > 0 ? fmax(1, measured(writer, "offered_records_per_s") / produced) : 1;
}

static double needed_bytes_per_s(const struct subject *subject)
{
    const struct evidence *evidence = subject->evidence;
    if (subject->scope == SCOPE_PRODUCER)
        return fmax(evidence->end_traffic.sent_bytes_per_s[subject->index],
                    measured(subject, "produced_bytes_per_s") *
                        fmin(1, measured(subject, "compression_rate_avg")));
    double bytes_per_s = 0;
    if (subject->scope == SCOPE_GROUP) {
        for (int32_t i = 0; i < group_of(subject)->topic_count; i++) {
            struct subject topic = topic_read_by(subject, i);
            /* A group with a backlog reads more than is written. */
            bytes_per_s +=
                fmax(measured(&topic, "bytes_in_per_s"),
                     measured(&topic, "bytes_out_per_s") /
                         (double)evidence->mean_traffic.topics[topic.index].reading_groups);
        }
        return bytes_per_s;
    }
    for (int32_t i = 0; i < evidence->spec->topic_count; i++) {
        struct subject topic = subject_at(evidence, SCOPE_TOPIC, (size_t)i);
        bytes_per_s += measured(&topic, "bytes_in_per_s") * shortfall_factor(&topic) *
                       (double)(evidence->spec->topics[i].replication_factor - 1);
    }
    return bytes_per_s;
}

/* The instances of an entry, with the size that their sockets are given. */
struct sockets {
    const struct host_spec *host;
    int64_t count, configured_bytes;
};

static void narrow(struct window_limit *limit, const struct network_spec *network,
                   struct sockets writers, struct sockets readers)
{
    int64_t buffer_bytes = least(
        host_send_buffer_bytes(&(struct host){.spec = writers.host}, writers.configured_bytes),
        host_receive_buffer_bytes(&(struct host){.spec = readers.host}, readers.configured_bytes));
    for (int32_t from = 0; from < MIN(writers.host->zone_count, writers.count); from++) {
        for (int32_t to = 0; to < MIN(readers.host->zone_count, readers.count); to++) {
            struct link_spec link =
                link_between(network, writers.host->zones[from], readers.host->zones[to]);
            bool is_stated = link.window_bytes != WINDOW_FROM_SOCKET_BUFFERS;
            struct window_limit own = {(double)(is_stated ? link.window_bytes : buffer_bytes),
                                       ns_to_s(link.rtt_ns), limit->needed_bytes_per_s, is_stated};
            if (own.rtt_s / own.window_bytes > limit->rtt_s / limit->window_bytes)
                *limit = own;
        }
    }
}

static void narrow_at(struct window_limit *limit, const struct subject *subject,
                      const struct broker_spec *broker)
{
    const struct spec *spec = subject->evidence->spec;
    struct sockets sending = {&broker->host, broker->count, broker->socket_send_buffer_bytes};
    if (subject->scope == SCOPE_PRODUCER) {
        const struct producer_spec *own = producer_of(subject);
        narrow(limit, &spec->network,
               (struct sockets){&own->host, own->count, own->send_buffer_bytes},
               (struct sockets){&broker->host, broker->count, broker->socket_receive_buffer_bytes});
    } else if (subject->scope == SCOPE_GROUP) {
        const struct group_spec *own = group_of(subject);
        narrow(limit, &spec->network, sending,
               (struct sockets){&own->host, own->most_members, own->receive_buffer_bytes});
    } else {
        for (const struct broker_spec *follower = spec->broker_entries;
             follower < spec->broker_entries + spec->broker_entry_count; follower++)
            narrow(limit, &spec->network, sending,
                   (struct sockets){&follower->host, follower->count,
                                    follower->replica_socket_receive_buffer_bytes});
    }
}

struct window_limit narrowest_window(const struct subject *subject)
{
    const struct spec *spec = subject->evidence->spec;
    struct window_limit limit = {.window_bytes = 1,
                                 .needed_bytes_per_s =
                                     needed_bytes_per_s(subject) / connection_count(subject)};
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        narrow_at(&limit, subject, &spec->broker_entries[i]);
    return limit;
}
