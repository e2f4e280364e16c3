/* What the rows of each section fill in: its part of the spec, and what only the reader needs. */
#pragma once

#include "scenarios/reader/settings/types.h"

enum { CODEC_OF_PRODUCER = -1 };

struct codec_fields {
    int codec; /* an enum codec, or for a topic CODEC_OF_PRODUCER */
    int64_t gzip_level, lz4_level, zstd_level;
};

/* Kafka's null: a setting in a coarser unit, or another interval, then decides. */
enum { TIME_UNSET = -1 };

/* The brokers' defaults for topics' logs. */
struct log_defaults {
    struct log_spec spec;
    struct compaction_spec compaction;
    struct cleanup_policy cleanup;
    int64_t retention_minutes_ns, retention_hours_ns;
    int64_t roll_hours_ns, roll_jitter_hours_ns;
};

struct quota_fields {
    double producer_bytes_per_s, consumer_bytes_per_s;
    double request_percentage;
};

/* One value serves the whole cluster. */
struct cluster_fields {
    int64_t num_partitions, default_replication_factor, min_insync_replicas;
    int64_t message_max_bytes;
    struct codec_fields compression;
    struct log_defaults log;
    struct quota_fields quota;
    int64_t offsets_topic_partitions, offsets_topic_replication_factor;
    int64_t transactions_topic_partitions, transactions_topic_replication_factor;
    int64_t transaction_max_timeout_ns;
    int64_t group_min_session_timeout_ns, group_max_session_timeout_ns;
    int64_t consumer_session_timeout_ns, consumer_heartbeat_interval_ns;
    struct assignors consumer_assignors;
    const char *replica_selector;
    struct controller_spec controller;
    bool elects_uncleanly;
    int64_t transactions_topic_min_isr;
};

enum security_protocol {
    PROTOCOL_PLAINTEXT,
    PROTOCOL_SSL,
    PROTOCOL_SASL_PLAINTEXT,
    PROTOCOL_SASL_SSL
};

/* A pair of sysctls. The bytes win unless they are 0. */
struct dirty_threshold {
    int64_t percent, bytes;
};

struct broker_fields {
    struct broker_spec spec;
    struct cluster_fields cluster;
    const char *rack;
    enum security_protocol inter_broker_protocol;
    struct dirty_threshold dirty_background, dirty_limit;
    bool cleaner_enabled;
    int64_t replica_socket_timeout_ns;
    int64_t append_linger_ns; /* negative where it is adaptive */
};

struct topic_fields {
    struct topic_spec spec;
    int64_t count;
    struct codec_fields compression;
    struct cleanup_policy cleanup;
    struct records_or_bytes backlog;
};

enum client_library { CLIENT_JAVA, CLIENT_LIBRDKAFKA };

struct client_fields {
    enum client_library library;
    int64_t kafka_version;
    int64_t cores;
    int64_t start_ns, stop_ns, cold_start_ns;
    enum security_protocol protocol;
    struct quota_fields quota;
};

enum producing_application { APPLICATION_OWN, APPLICATION_PERF_TEST };
enum send_mode { SEND_ASYNC, SEND_SYNC };

/* librdkafka's `partitioner` is an enum key_hash, with at most one of these. */
enum { PARTITIONER_WITHOUT_RANDOM = 4, PARTITIONER_ONLY_RANDOM = 8 };

struct librdkafka_fields {
    int64_t queue_kib, compression_level;
    int partitioner;
};

struct producer_fields {
    struct producer_spec spec;
    struct client_fields client;
    struct librdkafka_fields librdkafka;
    struct rate rate;
    struct arrival_pattern arrivals;
    enum producing_application application;
    enum send_mode send;
    struct codec_fields compression;
    double compression_ratio;
    struct measurements *measurements; /* of its sample; or NULL */
    const char *dead_letter_topic;
    const char *partitioner_class;
};

struct group_fields {
    struct group_spec spec;
    struct client_fields client;
    bool auto_commit;
    int reads_committed;
    const char *instance_id;
    struct reset_policy reset;
    struct assignors assignors, remote_assignor;
    int uses_consumer_protocol;
    const char *rack, *forward_to;
    /* librdkafka's. */
    bool stores_offsets;
    int64_t queue_kib, message_max_bytes;
};

struct event_fields {
    struct event_spec spec;
    const char *consumer, *group, *producer, *topic, *broker, *zone;
    bool is_for_controller;
    bool sets_rate;
    double records_per_s;
};
