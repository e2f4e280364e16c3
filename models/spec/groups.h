/* Consumer groups and their applications. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "models/spec/brokers.h"
#include "sim/distribution.h"

enum commit_mode { COMMIT_AUTO, COMMIT_SYNC, COMMIT_ASYNC, COMMIT_TRANSACTION };
enum commit_point { COMMIT_AFTER_POLL, COMMIT_AFTER_PROCESSING };
enum offset_reset {
    OFFSET_RESET_LATEST,
    OFFSET_RESET_EARLIEST,
    OFFSET_RESET_NONE,
    OFFSET_RESET_BY_TIME
};
/* The first two are kinds of the classic protocol, and the last is KIP-848. */
enum group_protocol { GROUP_EAGER, GROUP_COOPERATIVE, GROUP_CONSUMER };
enum assignor { ASSIGNOR_RANGE, ASSIGNOR_ROUND_ROBIN, ASSIGNOR_STICKY };
enum client_rack { RACK_NONE, RACK_OWN_ZONE, RACK_STATED };

/* The code around a consumer. */
struct application_spec {
    struct distribution processing_ns; /* per record */
    int64_t slow_every_records;        /* 0 for none */
    int64_t slow_ns;                   /* that such a record takes besides */
    int64_t poll_ns;                   /* for each poll that returns records */
    struct distribution startup_ns, revoke_ns;
    int64_t restart_backoff_ns;
    int64_t workers; /* 0 if the poll loop processes */
    int64_t worker_queue_records;
    bool forwards;
    int32_t relay; /* index into spec.producers */
    double forward_ratio;
};

struct group_spec {
    const char *name;
    const char *group_id; /* its name, unless group.id is set */
    int64_t count;        /* members that start at `start_ns`; may be 0 */
    int64_t most_members; /* that events ever give it */
    int64_t kafka_version;
    struct host_spec host;
    int32_t topic_count;
    int32_t *topics; /* indexes into spec.topics, none twice */
    struct application_spec application;
    struct quota_spec quota;
    enum commit_mode commit;
    enum commit_point commit_point;
    bool commits_on_revoke;
    bool commits_only_polled; /* only with COMMIT_ASYNC */
    enum group_protocol protocol;
    enum assignor assignor;
    enum client_rack rack;
    int32_t stated_zone;
    bool static_membership, new_group, reads_committed;
    int64_t start_ns, stop_ns;                         /* SIM_NEVER if it does not stop */
    int64_t session_timeout_ns, heartbeat_interval_ns; /* with GROUP_CONSUMER, the brokers' */
    int64_t max_poll_interval_ns, max_poll_records;
    int64_t fetch_min_bytes, fetch_max_bytes, max_partition_fetch_bytes;
    int64_t fetch_max_wait_ns;
    int64_t auto_commit_interval_ns; /* or that of its transactions */
    enum offset_reset auto_offset_reset;
    int64_t reset_by_ns; /* OFFSET_RESET_BY_TIME: how far back */
    int64_t retry_backoff_ns, metadata_max_age_ns;
    int64_t request_timeout_ns; /* above 0 */
    int64_t send_buffer_bytes, receive_buffer_bytes;
    bool is_librdkafka;
    int64_t queue_records, queue_bytes, queue_backoff_ns; /* librdkafka only */
};
