#include "analysis/demand.h"

#include <math.h>

struct traffic {
    double records_per_s, bytes_per_s;
    int64_t reading_groups;
};

struct broker_traffic {
    double in_bytes_per_s, out_bytes_per_s;
};

static double offered_bytes_per_s(const struct producer_spec *producer)
{
    return producer->records_per_s *
           (distribution_mean(&producer->record_bytes) + (double)producer->key_bytes);
}

static struct traffic *traffic_by_topic(const struct spec *spec)
{
    struct traffic *topics = g_new0(struct traffic, (size_t)spec->topic_count);
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        if (isinf(producer->records_per_s))
            continue;
        for (int32_t t = 0; t < producer->topic_count; t++) {
            struct traffic *topic = &topics[producer->topics[t]];
            topic->records_per_s += producer->records_per_s * producer->topic_shares[t];
            topic->bytes_per_s += offered_bytes_per_s(producer) * producer->topic_shares[t];
        }
    }
    for (int32_t i = 0; i < spec->group_count; i++)
        for (int32_t t = 0; t < spec->groups[i].topic_count; t++)
            topics[spec->groups[i].topics[t]].reading_groups++;
    return topics;
}

static int64_t broker_count(const struct spec *spec)
{
    int64_t count = 0;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        count += spec->broker_entries[i].count;
    return count;
}

/* The share of a topic's partitions that have a broker among their first `places` replicas. */
static double share_held(const struct spec *spec, const struct topic_spec *topic, int32_t broker_id,
                         int64_t places)
{
    if (!topic->assignment)
        return (double)places / (double)broker_count(spec);
    int64_t held = 0;
    for (int64_t partition = 0; partition < topic->partitions; partition++)
        for (int64_t place = 0; place < places; place++)
            held += topic->assignment[partition * topic->replication_factor + place] == broker_id;
    return (double)held / (double)topic->partitions;
}

static struct broker_traffic traffic_of_broker(const struct spec *spec,
                                               const struct traffic *topics, int32_t id)
{
    struct broker_traffic broker = {0};
    for (int32_t i = 0; i < spec->topic_count; i++) {
        const struct topic_spec *topic = &spec->topics[i];
        double readers = (double)(topic->replication_factor - 1 + topics[i].reading_groups);
        broker.in_bytes_per_s +=
            topics[i].bytes_per_s * share_held(spec, topic, id, topic->replication_factor);
        broker.out_bytes_per_s += topics[i].bytes_per_s * share_held(spec, topic, id, 1) * readers;
    }
    return broker;
}

static void add(GArray *demands, struct demand demand)
{
    if (demand.needed > 0 && isfinite(demand.needed))
        g_array_append_val(demands, demand);
}

static void add_brokers(GArray *demands, const struct spec *spec, const struct traffic *topics,
                        const struct broker_spec *entry)
{
    double in = 0, out = 0;
    for (int64_t i = 0; i < entry->count; i++) {
        struct broker_traffic broker = traffic_of_broker(spec, topics, entry->ids[i]);
        in = fmax(in, broker.in_bytes_per_s);
        out = fmax(out, broker.out_bytes_per_s);
    }
    double disks = entry->disks.bytes_per_s * (double)entry->disks.count;
    double nic = entry->host.nic_bytes_per_s;
    add(demands, (struct demand){entry->name, "disk writes", DEMAND_BYTES_PER_S, in, disks});
    add(demands, (struct demand){entry->name, "network in", DEMAND_BYTES_PER_S, in, nic});
    add(demands, (struct demand){entry->name, "network out", DEMAND_BYTES_PER_S, out, nic});
}

int64_t group_partition_count(const struct spec *spec, const struct group_spec *group)
{
    int64_t partitions = 0;
    for (int32_t i = 0; i < group->topic_count; i++)
        partitions += spec->topics[group->topics[i]].partitions;
    return partitions;
}

static void add_group(GArray *demands, const struct spec *spec, const struct traffic *topics,
                      const struct group_spec *group)
{
    double members = (double)MIN(group->count, group_partition_count(spec, group));
    if (members == 0)
        return;
    struct traffic read = {0};
    for (int32_t i = 0; i < group->topic_count; i++) {
        read.records_per_s += topics[group->topics[i]].records_per_s;
        read.bytes_per_s += topics[group->topics[i]].bytes_per_s;
    }
    double busy_members = read.records_per_s * distribution_mean(&group->processing_ns) / NS_PER_S;
    add(demands, (struct demand){group->name, "network in", DEMAND_BYTES_PER_S,
                                 read.bytes_per_s / members, group->host.nic_bytes_per_s});
    add(demands,
        (struct demand){group->name, "processing", DEMAND_CONSUMERS, busy_members, members});
}

GArray *demands_estimate(const struct spec *spec)
{
    GArray *demands = g_array_new(FALSE, FALSE, sizeof(struct demand));
    struct traffic *topics = traffic_by_topic(spec);
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        add_brokers(demands, spec, topics, &spec->broker_entries[i]);
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        add(demands, (struct demand){producer->name, "network out", DEMAND_BYTES_PER_S,
                                     offered_bytes_per_s(producer) / (double)producer->count,
                                     producer->host.nic_bytes_per_s});
    }
    for (int32_t i = 0; i < spec->group_count; i++)
        add_group(demands, spec, topics, &spec->groups[i]);
    g_free(topics);
    return demands;
}
