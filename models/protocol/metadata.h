/* Where partitions live. A snapshot never changes: whoever holds an old one acts on old facts.
 * Brokers, topics and partitions are known by their indexes here. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "models/protocol/hashes.h"
#include "models/spec.h"

#define NO_BROKER (-1)
#define NO_ZONE (-1)

struct topic_metadata {
    const char *name;
    int32_t name_bytes;
    int32_t partition_count;
    int32_t *partitions; /* and after them, those that events will add */
    const struct topic_spec *spec;
    const struct compaction_spec *compaction; /* NULL unless it is compacted */
    /* Then one for each partition, or one for all unless keys place records. */
    const struct key_population *key_populations;
};

struct partition_metadata {
    int32_t topic, number;
};

/* A set of a partition's replicas, with a bit for each place in their list. */
typedef uint64_t replica_set;
#define MOST_REPLICAS 64

/* One record of the controller's log: all that it says of a partition from then on. */
struct partition_state {
    const struct partition_state *previous;
    int32_t version; /* its place in that log, from 1; 0 for what held at time 0 */
    int32_t partition;
    int32_t leader, leader_epoch;
    int32_t last_leader;
    int32_t unclean_epoch; /* of its latest unclean election; 0 for none */
    int32_t replica_count;
    const int32_t *replicas;            /* the preferred leader first */
    replica_set isr, eligible, offline; /* the last are on failed disks */
    /* A reassignment (C8, C9). Newcomers are remembered for as long as its throttle lasts. */
    bool is_moving;
    replica_set newcomers, leavers;
    int32_t throttle_round;
};

enum broker_status { BROKER_FENCED, BROKER_ACTIVE, BROKER_SHUTTING_DOWN };

struct registration {
    int32_t epoch; /* each process of a broker has a higher one */
    enum broker_status status;
};

/* Shared by all snapshots, each of which sees it up to its own version. */
struct metadata_log {
    const struct partition_state **latest; /* by partition */
    GArray *records; /* pointers to states; NULL for a record that is about something else */
};

/* The scenario's topics come first, in its order, and so do their partitions. */
struct metadata {
    int32_t version;
    int32_t broker_count, topic_count, partition_count;
    int32_t *broker_zones;
    const struct registration *brokers;
    struct metadata_log *log;
    int32_t throttle_round;
    double throttle_bytes_per_s; /* for the partitions that were moved in that round; 0 for none */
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

static inline const struct partition_state *state_of(const struct metadata *metadata,
                                                     int32_t partition)
{
    const struct partition_state *state = metadata->log->latest[partition];
    while (state->version > metadata->version)
        state = state->previous;
    return state;
}

static inline int32_t leader_of(const struct metadata *metadata, int32_t partition)
{
    return state_of(metadata, partition)->leader;
}

/* The record after `version`, if it is the snapshot's last word on some partition; else NULL. */
static inline const struct partition_state *change_after(const struct metadata *metadata,
                                                         int32_t version)
{
    const struct partition_state *state =
        g_array_index(metadata->log->records, const struct partition_state *, version);
    return state && state == state_of(metadata, state->partition) ? state : NULL;
}

static inline const struct topic_metadata *topic_of(const struct metadata *metadata,
                                                    int32_t partition)
{
    return &metadata->topics[metadata->partitions[partition].topic];
}

/* Empty if the broker has no replica. */
static inline replica_set replica_on(const struct partition_state *state, int32_t broker)
{
    for (int32_t i = 0; i < state->replica_count; i++)
        if (state->replicas[i] == broker)
            return UINT64_C(1) << i;
    return 0;
}

static inline int32_t count_replicas(replica_set set)
{
    return __builtin_popcountll(set);
}

static inline int32_t replication_factor_of(const struct partition_state *state)
{
    return state->replica_count - (state->is_moving ? count_replicas(state->newcomers) : 0);
}

/* R8. */
static inline int32_t min_isr_of(const struct metadata *metadata,
                                 const struct partition_state *state)
{
    return (int32_t)least(topic_of(metadata, state->partition)->spec->min_insync_replicas,
                          replication_factor_of(state));
}

static inline bool is_throttled(const struct metadata *metadata,
                                const struct partition_state *state)
{
    return metadata->throttle_bytes_per_s > 0 && state->throttle_round == metadata->throttle_round;
}

/* Whether the replica may lead, or join the ISR (R7). */
static inline bool is_fit(const struct metadata *metadata, const struct partition_state *state,
                          int32_t broker)
{
    return metadata->brokers[broker].status == BROKER_ACTIVE &&
           !(state->offline & replica_on(state, broker));
}

/* One that is not fenced, if there is any. `turn` is a broker, and picks it. */
static inline int32_t listed_broker(const struct metadata *metadata, int32_t turn, int32_t avoided)
{
    for (int32_t i = 0; i < metadata->broker_count; i++) {
        int32_t broker = (turn + i) % metadata->broker_count;
        if (metadata->brokers[broker].status != BROKER_FENCED && broker != avoided)
            return broker;
    }
    return turn;
}

static inline int32_t partition_for_id(const struct topic_metadata *topic, const char *id)
{
    return topic->partitions[partition_for_group(id, topic->partition_count)];
}

/* The partitions whose leaders coordinate a group (G1) and a transactional producer. */
static inline int32_t coordinator_partition(const struct metadata *metadata, const char *group_id)
{
    return partition_for_id(metadata->offsets_topic, group_id);
}

static inline int32_t transaction_log_partition(const struct metadata *metadata, const char *id)
{
    return partition_for_id(metadata->transactions_topic, id);
}
