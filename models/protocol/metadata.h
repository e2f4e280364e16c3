/* Where partitions live. A snapshot never changes: whoever holds an old one acts on old facts.
 * Brokers, topics and partitions are known by their indexes here. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define NO_BROKER (-1)

struct topic_metadata {
    const char *name;
    int32_t name_bytes;
    int32_t partition_count;
    int32_t *partitions;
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
    struct topic_metadata *topics;
    struct partition_metadata *partitions;
    const struct topic_metadata *offsets_topic;      /* NULL without consumers */
    const struct topic_metadata *transactions_topic; /* NULL without transactions */
};
