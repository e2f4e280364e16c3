/* Where partitions live. A snapshot never changes: whoever holds an old one acts on old facts.
 * Brokers, topics and partitions are known by their indexes here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_BROKER (-1)
#define NO_ZONE (-1)

struct topic_metadata {
    const char *name;
    int32_t name_bytes;
    int32_t partition_count;
    int32_t *partitions; /* and after them, those that events will add */
    int32_t min_insync_replicas;
    int64_t max_message_bytes;
    const struct log_spec *log;
    const struct compaction_spec *compaction; /* NULL unless it is compacted */
    double
        *key_shares; /* of its records, for each partition; NULL unless repeating keys place them */
};

struct partition_metadata {
    int32_t topic, number;
    int32_t leader, leader_epoch;
    int32_t replica_count;
    int32_t *replicas; /* the preferred leader first */
};

/* The scenario's topics come first, in its order, and so do their partitions. */
struct metadata {
    int32_t broker_count, topic_count, partition_count;
    int32_t *broker_zones;
    struct topic_metadata *topics;
    struct partition_metadata *partitions;
    const struct topic_metadata *offsets_topic;      /* NULL without consumers */
    const struct topic_metadata *transactions_topic; /* NULL without transactions */
};

static inline bool partition_exists(const struct metadata *metadata, int32_t partition)
{
    const struct partition_metadata *own = &metadata->partitions[partition];
    return own->number < metadata->topics[own->topic].partition_count;
}

static inline int32_t count_partitions(const struct metadata *metadata, const int32_t *topics,
                                       int32_t topic_count)
{
    int32_t count = 0;
    for (int32_t i = 0; i < topic_count; i++)
        count += metadata->topics[topics[i]].partition_count;
    return count;
}
