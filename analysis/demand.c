#include "analysis/demand.h"

#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/offered.h"

struct traffic {
    double records_per_s;
    double sent_bytes_per_s, stored_bytes_per_s; /* they differ if leaders re-encode */
    int64_t reading_groups;
};

struct broker_traffic {
    double in_bytes_per_s, out_bytes_per_s, disk_bytes_per_s;
};

static double size_ratio(const struct compression_spec *encoding, int64_t plain_bytes)
{
    return encoding->codec == CODEC_NONE ? 1 : compression_ratio(encoding, plain_bytes);
}

/* batch.size limits a batch as it is sent, so a full one holds more plain bytes than that. */
static double encoded_bytes_per_s(const struct producer_spec *producer,
                                  const struct compression_spec *encoding)
{
    double record_bytes = mean_payload_bytes(producer);
    double batch_bytes = (double)producer->batch_size_bytes /
                         size_ratio(&producer->compression, producer->batch_size_bytes);
    return producer->records_per_s * record_bytes *
           size_ratio(encoding, llround(fmax(batch_bytes, record_bytes)));
}

static double sent_bytes_per_s(const struct producer_spec *producer)
{
    return encoded_bytes_per_s(producer, &producer->compression);
}

static double stored_bytes_per_s(const struct producer_spec *producer, int32_t place)
{
    const struct compression_spec *recompression = producer->recompressions[place];
    return recompression ? encoded_bytes_per_s(producer, recompression)
                         : sent_bytes_per_s(producer);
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
            topic->sent_bytes_per_s += sent_bytes_per_s(producer) * producer->topic_shares[t];
            topic->stored_bytes_per_s +=
                stored_bytes_per_s(producer, t) * producer->topic_shares[t];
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
        double led = share_held(spec, topic, id, 1);
        double held = share_held(spec, topic, id, topic->replication_factor);
        broker.in_bytes_per_s +=
            topics[i].sent_bytes_per_s * led + topics[i].stored_bytes_per_s * (held - led);
        broker.out_bytes_per_s += topics[i].stored_bytes_per_s * led * readers;
        broker.disk_bytes_per_s += topics[i].stored_bytes_per_s * held;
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
    double in = 0, out = 0, written = 0;
    for (int64_t i = 0; i < entry->count; i++) {
        struct broker_traffic broker = traffic_of_broker(spec, topics, entry->ids[i]);
        in = fmax(in, broker.in_bytes_per_s);
        out = fmax(out, broker.out_bytes_per_s);
        written = fmax(written, broker.disk_bytes_per_s);
    }
    double disks = entry->disks.bytes_per_s * (double)entry->disks.count;
    double nic = entry->host.nic_bytes_per_s;
    add(demands, (struct demand){entry->name, "disk writes", DEMAND_BYTES_PER_S, written, disks});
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
        read.stored_bytes_per_s += topics[group->topics[i]].stored_bytes_per_s;
    }
    double busy_members = read.records_per_s * distribution_mean(&group->processing_ns) / NS_PER_S;
    add(demands, (struct demand){group->name, "network in", DEMAND_BYTES_PER_S,
                                 read.stored_bytes_per_s / members, group->host.nic_bytes_per_s});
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
                                     sent_bytes_per_s(producer) / (double)producer->count,
                                     producer->host.nic_bytes_per_s});
    }
    for (int32_t i = 0; i < spec->group_count; i++)
        add_group(demands, spec, topics, &spec->groups[i]);
    g_free(topics);
    return demands;
}
