/* Brokers and controllers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "models/spec/machines.h"
#include "sim/units.h"

enum { MAX_QUOTA_WINDOWS = 64 };

/* On each broker, shared by an entry's instances (Q1). 0 for none. */
struct quota_spec {
    double bytes_per_s;
    double thread_share; /* request_percentage / 100 */
};

struct broker_spec {
    const char *name;
    int64_t count, initial_count; /* with those that events add, and at time 0 */
    int32_t *ids;
    struct host_spec host;
    struct disk_spec disks;
    int64_t heap_bytes; /* less than the memory; the rest is page cache */

    struct virtual_memory_spec virtual_memory;
    struct runtime_spec runtime;
    bool inter_broker_tls;
    int64_t quota_window_count; /* 2 to MAX_QUOTA_WINDOWS */
    int64_t quota_window_ns;
    int64_t retention_check_interval_ns; /* at least a millisecond */
    int64_t flush_scheduler_interval_ns; /* likewise; SIM_NEVER by default */

    int64_t listener_count; /* at least 1, without those of controllers */
    int64_t num_network_threads, num_io_threads;
    int64_t queued_max_requests;
    int64_t socket_send_buffer_bytes, socket_receive_buffer_bytes;
    int64_t socket_request_max_bytes;
    int64_t fetch_max_bytes;
    int64_t fetch_session_cache_slots;

    int64_t num_replica_fetchers;
    int64_t replica_fetch_max_bytes, replica_fetch_response_max_bytes, replica_fetch_min_bytes;
    int64_t replica_fetch_wait_max_ns;
    int64_t replica_lag_time_max_ns;
    int64_t replica_socket_receive_buffer_bytes;
    int64_t replica_fetch_backoff_ns, request_timeout_ns; /* above 0 */
    int64_t replication_quota_window_count, replication_quota_window_ns;
    int64_t heartbeat_interval_ns, startup_ns; /* above 0; until the process can register */
    int64_t recovery_threads_per_disk;
    bool shuts_down_under_control;
    int64_t commit_timeout_ns; /* above 0 */

    int64_t cleaner_count, cleaner_backoff_ns;
    int64_t cleaner_record_ns;   /* may be CLEANER_RECORD_AS_MEASURED */
    double cleaner_bytes_per_s;  /* 0 for no limit */
    int64_t dedupe_buffer_bytes; /* of all cleaners */
    double dedupe_load_factor;

    bool verifies_transactions;
    int64_t transaction_scan_interval_ns;                          /* above 0 */
    int64_t add_partitions_backoff_ns, add_partitions_patience_ns; /* likewise; may be 0 */

    int64_t group_initial_rebalance_delay_ns;
    int64_t group_assignment_interval_ns;       /* 0 before 4.3 */
    int64_t group_coordinator_append_linger_ns; /* 0 before 4.0, and where it is adaptive */
};

#define CLEANER_RECORD_AS_MEASURED (-1)

static inline int64_t cleaner_map_bytes(const struct broker_spec *spec)
{
    return least(spec->dedupe_buffer_bytes / spec->cleaner_count, INT32_MAX);
}

/* That one cleaner's map holds, with a digest and an offset for each. */
static inline double listable_keys(const struct broker_spec *spec)
{
    enum { BYTES_PER_KEY = 24 };
    return (double)cleaner_map_bytes(spec) * spec->dedupe_load_factor / BYTES_PER_KEY;
}

struct controller_spec {
    int32_t voter_count; /* at least 1; the first is active at time 0 */
    int32_t *voter_zones;
    int64_t session_timeout_ns; /* above every broker's heartbeat interval */
    int64_t fetch_timeout_ns;
    bool rebalances_leaders, keeps_eligible_replicas;
    int64_t imbalance_check_ns, unclean_check_ns; /* at least a millisecond */
};
