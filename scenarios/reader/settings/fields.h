/* What the rows of each section fill in: its part of the spec, and what only the reader needs. */
#pragma once

#include "scenarios/reader/settings/types.h"

enum { CODEC_OF_PRODUCER = -1 };

struct codec_fields {
    int codec; /* an enum codec, or for a topic CODEC_OF_PRODUCER */
    int64_t gzip_level, lz4_level, zstd_level;
};

/* One value serves the whole cluster. */
struct cluster_fields {
    int64_t num_partitions, default_replication_factor, min_insync_replicas;
    int64_t message_max_bytes;
    struct codec_fields compression;
    int64_t offsets_topic_partitions, offsets_topic_replication_factor;
    int64_t group_min_session_timeout_ns, group_max_session_timeout_ns;
};

struct broker_fields {
    struct broker_spec spec;
    struct cluster_fields cluster;
    const char *rack;
    int64_t replica_socket_timeout_ns;
    int64_t session_timeout_ns, heartbeat_interval_ns;
    int64_t append_linger_ns; /* negative where it is adaptive */
};

struct topic_fields {
    struct topic_spec spec;
    int64_t count;
    struct codec_fields compression;
};

enum client_library { CLIENT_JAVA };

struct client_fields {
    enum client_library library;
    int64_t kafka_version;
    int64_t cores;
    int64_t start_ns, stop_ns;
};

enum send_mode { SEND_ASYNC, SEND_SYNC };

struct producer_fields {
    struct producer_spec spec;
    struct client_fields client;
    struct rate rate;
    struct arrival_pattern arrivals;
    enum send_mode send;
    struct codec_fields compression;
    double compression_ratio;
    const char *dead_letter_topic;
    const char *partitioner_class;
    const char *transactional_id;
};

struct group_fields {
    struct group_spec spec;
    struct client_fields client;
    bool auto_commit;
    const char *instance_id;
};

struct event_fields {
    struct event_spec spec;
    const char *consumer, *group, *producer;
    int64_t broker_id;
};
