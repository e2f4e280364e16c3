/* What the rows of each section fill in: its part of the spec, and what only the reader needs. */
#pragma once

#include "scenarios/reader/settings/types.h"

/* One value serves the whole cluster. */
struct cluster_fields {
    int64_t num_partitions, default_replication_factor, min_insync_replicas;
    int64_t message_max_bytes;
    int64_t offsets_topic_partitions, offsets_topic_replication_factor;
    int64_t group_min_session_timeout_ns, group_max_session_timeout_ns;
};

struct broker_fields {
    struct broker_spec spec;
    struct cluster_fields cluster;
    const char *rack;
    int64_t replica_socket_timeout_ns;
    int64_t append_linger_ns; /* negative where it is adaptive */
};

struct topic_fields {
    struct topic_spec spec;
    int64_t count;
    int64_t max_message_bytes;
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
    enum send_mode send;
    bool idempotence;
    int64_t retries;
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
    const char *consumer, *group;
};
