/* Topics and their logs. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_REPLICATION_FACTOR = 32 };

/* A log that never stops growing is taken at this age, and none is measured for longer. */
#define LONG_RUN_S (365 * 24 * 3600.0)

struct log_spec {
    int64_t segment_bytes;
    int64_t segment_ns, segment_jitter_ns; /* above 0; at most that */
    int64_t retention_bytes,
        retention_ns; /* SIM_NEVER for no limit, and if cleanup.policy lacks delete */
    int64_t file_delete_delay_ns;
    int64_t flush_messages, flush_ns; /* at least 1, and 0; SIM_NEVER by default */
};

struct compaction_spec {
    bool is_on;
    bool keys_place_records;      /* and repeat; otherwise any partition may get any key */
    const struct keys_spec *keys; /* its first producer's; NULL unless it is on and has one */
    double key_count;             /* of those; INFINITY if some never repeat */
    double key_bytes, record_bytes, tombstone_share; /* likewise; a record is key and value */
    /* That of the first producer whose batches are stored compressed, at the default level, which
     * cleaners use. NULL for none. */
    const struct compression_spec *codec;
    double min_dirty_ratio;
    int64_t min_lag_ns, max_lag_ns, delete_retention_ns;
};

/* Past which a log with that much clean is due by its ratio. May be INFINITY. */
static inline double dirty_bytes_due(const struct compaction_spec *spec, double clean_bytes)
{
    double ratio = spec->min_dirty_ratio;
    return ratio < 1 ? clean_bytes * ratio / (1 - ratio) : INFINITY;
}

/* One topic: an entry with a `count` gives that many of these. */
struct topic_spec {
    const char *name;
    int64_t partitions, most_partitions; /* at time 0, and after any that events add */
    int64_t replication_factor;
    /* NULL, or `replication_factor` broker ids for each partition, its leader first. */
    int32_t *assignment;
    int64_t min_insync_replicas;
    bool elects_uncleanly;
    int64_t max_message_bytes;
    struct log_spec log;
    struct compaction_spec compaction;
    /* What the log holds at time 0: `history_ns` of its producers' traffic, which groups have read,
     * then records that they have not. Either needs a producer, and a history needs finite rates.
     */
    int64_t history_ns, backlog_records;
};
