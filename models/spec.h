/* A scenario as plain data: checked, with every default filled in. The models only read it.
 * Times are at most SIM_NEVER. A field named after a Kafka setting means what that setting does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "models/hardware/costs.h"
#include "sim/distribution.h"
#include "sim/units.h"

#define KAFKA_VERSION(major, minor) ((major) * 100 + (minor))

/* For a socket buffer, as in Kafka: the operating system tunes it. */
#define SOCKET_BUFFER_AUTOTUNED (-1)
/* For `gc_pause_ns`: the pause and the young generation follow from the broker's load. */
#define GC_PAUSE_AS_G1 (-1)
/* For `window_bytes`. */
#define WINDOW_FROM_SOCKET_BUFFERS 0
#define WINDOW_UNLIMITED (INT64_C(1) << 60)

/* Prices are in US dollars, or this. */
#define PRICE_UNKNOWN (-1)

enum { MAX_REPLICATION_FACTOR = 32, MAX_QUOTA_WINDOWS = 64 };

struct link_spec {
    int32_t zones[2];
    int64_t rtt_ns;
    double bytes_per_s; /* in each direction; 0 for no limit */
    int64_t window_bytes;
};

struct network_spec {
    int32_t zone_count; /* at least 1 */
    const char **zone_names;
    int64_t rtt_ns, cross_zone_rtt_ns;
    int64_t window_bytes;
    double cross_zone_price_per_gib, replication_price_per_gib; /* of clients; of brokers */
    int32_t link_count;
    struct link_spec *links; /* complete: what a link left out is copied from above */
};

/* The machines of one entry. */
struct host_spec {
    const char *machine; /* its preset, as a label; may be NULL */
    int32_t zone_count;  /* at least 1; instance i sits in zones[i % zone_count] */
    int32_t *zones;
    int64_t cores;
    int64_t memory_bytes;
    double nic_bytes_per_s;       /* its baseline */
    double nic_burst_bytes_per_s; /* above that; 0 for no burst */
    int64_t nic_burst_ns;         /* for which full credit keeps up that rate */
    double flow_bytes_per_s;      /* of one connection; 0 for no limit */
    int64_t mtu_bytes;
    double credit_share; /* of each of its buckets, at time 0 */
    double price_per_hour;
    int64_t rmem_max_bytes, wmem_max_bytes;         /* net.core.rmem_max, wmem_max */
    int64_t tcp_rmem_max_bytes, tcp_wmem_max_bytes; /* last of net.ipv4.tcp_rmem, tcp_wmem */
    bool tls;                /* a client's connections use it if either end says so */
    double tls_bytes_per_s;  /* what one core can encrypt or decrypt */
    double cpu_speed;        /* of a core; 1 for the reference core of the unit costs */
    int64_t cold_start_ns;   /* until a client's new JVM is at full speed; 0 if it starts so */
    struct unit_costs costs; /* on those cores. Only a run's own copy of the spec has them. */
};

struct io_burst {
    double bytes_per_s, iops; /* each above its baseline, or 0 for no burst */
    int64_t lasts_ns;         /* on full credit, at those rates */
};

/* What all of a machine's disks share. */
struct storage_link_spec {
    double bytes_per_s, iops; /* baselines; 0 for no limit */
    struct io_burst burst;
};

struct disk_spec {
    const char *type; /* its preset, as a label; may be NULL */
    int64_t count;
    double bytes_per_s;
    double iops; /* 0 for no limit */
    struct io_burst burst;
    struct storage_link_spec link;
    int64_t operation_bytes;             /* a larger transfer counts as several operations */
    int64_t latency_ns, read_latency_ns; /* the first is of a sync */
    double price_per_gib_month, price_per_month; /* of each; the second is never unknown */
    int64_t capacity_bytes;                      /* of each; 0 if not stated */
    int64_t stall_ns;                            /* 0 for none */
    int64_t stall_every_ns; /* the mean time between a disk's stalls; above `stall_ns` */
};

/* Linux's vm.* settings. */
struct virtual_memory_spec {
    /* Of the page cache, from vm.dirty_*_ratio or _bytes; 0 <= background < limit. */
    int64_t dirty_background_bytes, dirty_limit_bytes;
    int64_t dirty_at_start_bytes;
    int64_t dirty_expire_ns;
    int64_t dirty_writeback_ns; /* above 0; SIM_NEVER if it is off */
    int64_t swappiness;         /* 0 to 200 */
    int64_t swap_bytes;         /* 0 without swap */
    double swap_touch_share;    /* of the swapped heap that each collection needs back */
};

enum governor { GOVERNOR_PERFORMANCE, GOVERNOR_ONDEMAND, GOVERNOR_POWERSAVE };

/* What makes a broker's cores slower than their unit costs. */
struct runtime_spec {
    int64_t context_switch_ns;
    enum governor governor;
    double lowest_speed;          /* of a core, as a share of its highest; above 0 */
    int64_t governor_interval_ns; /* at least a millisecond */
    int64_t gc_pause_ns;          /* of a young collection; may be 0, or GC_PAUSE_AS_G1 */
    double young_share;           /* of the heap: what is allocated between collections; above 0 */
    int64_t jit_warmup_ns;        /* 0 for a warm JVM */
    double jit_slowdown;          /* at time 0; at least 1 */
};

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

    int64_t cleaner_count, cleaner_backoff_ns, cleaner_record_ns;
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

struct controller_spec {
    int32_t voter_count; /* at least 1; the first is active at time 0 */
    int32_t *voter_zones;
    int64_t session_timeout_ns; /* above every broker's heartbeat interval */
    int64_t fetch_timeout_ns;
    bool rebalances_leaders, keeps_eligible_replicas;
    int64_t imbalance_check_ns, unclean_check_ns; /* at least a millisecond */
};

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
    double key_bytes, record_bytes, tombstone_share; /* likewise; a record is key and value */
    double min_dirty_ratio;
    int64_t min_lag_ns, max_lag_ns, delete_retention_ns;
};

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

enum arrivals { ARRIVALS_POISSON, ARRIVALS_EVEN };
enum acks { ACKS_ALL = -1, ACKS_NONE = 0, ACKS_LEADER = 1 };

struct rate_point {
    int64_t at_ns;        /* from the start of the run, or of a period */
    double records_per_s; /* over the whole entry; may be 0 */
};

/* The rate runs straight from point to point, and stays at the last. Times start at 0 and never
 * fall; two points at one time make a step. */
struct rate_shape {
    int32_t point_count; /* 0 for a steady rate */
    struct rate_point *points;
    int64_t period_ns; /* the last point's time if the shape repeats, else SIM_NEVER */
};

/* The records of each period all come in its first `for_ns`. Periods count from the start. */
struct bursts {
    int64_t every_ns, for_ns; /* 0 without bursts; else 0 < for_ns <= every_ns */
};

enum key_kind { KEYS_NONE, KEYS_UNIFORM, KEYS_ZIPF, KEYS_LISTED, KEYS_PARTITION_SHARES };

enum key_hash { KEY_HASH_MURMUR2, KEY_HASH_CRC32, KEY_HASH_FNV1A };

struct keys_spec {
    enum key_kind kind;
    enum key_hash hash;
    int64_t count;      /* of distinct Zipf keys, of listed keys, or of each topic's partitions */
    double skew;        /* Zipf: the exponent */
    const char **names; /* listed: hashed as UTF-8 */
    /* Of the records, for each listed key or each partition. They sum to at most 1, and what is
     * left is spread evenly. */
    double *shares;
};

enum partitioner {
    PARTITIONER_STICKY_BY_BYTES,
    PARTITIONER_STICKY_BY_BATCH,
    PARTITIONER_STICKY_BY_TIME,
    PARTITIONER_ROUND_ROBIN
};

enum codec { CODEC_NONE, CODEC_GZIP, CODEC_SNAPPY, CODEC_LZ4, CODEC_ZSTD };

enum { RATIO_POINTS = 15, FIRST_RATIO_POINT_BYTES = 64 };

/* What a codec at some level does with one producer's records. All zero is no compression. */
struct compression_spec {
    enum codec codec;
    /* Compressed over plain size, for the records of a batch of 64, 128, ... plain bytes. */
    double ratios[RATIO_POINTS];
    double compress_byte_ns, decompress_byte_ns;   /* CPU for each plain byte */
    double compress_batch_ns, decompress_batch_ns; /* and for each batch */
};

enum failure_policy { ON_FAILURE_DROP, ON_FAILURE_RESEND, ON_FAILURE_DEAD_LETTER };

enum { MAX_IDEMPOTENT_IN_FLIGHT = 5 };

struct producer_spec {
    const char *name;
    int64_t count;
    int64_t kafka_version;
    struct host_spec host;
    int32_t topic_count;
    int32_t *topics;      /* indexes into spec.topics */
    double *topic_shares; /* of the records; they sum to 1 */

    /* Over the whole entry, above 0; INFINITY for "max". Of a shape, its mean over the run; of one
     * that `set` events made, the rate before them. */
    double records_per_s;
    struct rate_shape rate_shape;
    enum arrivals arrivals;
    bool sync_send;
    struct bursts bursts;
    struct distribution record_bytes;
    double tombstone_share; /* of its records, which have no value */
    int64_t record_ns;      /* to make one, on the reference core */
    int64_t key_bytes;      /* 0 without keys */
    struct keys_spec keys;
    /* A relay sends what a group forwards, one instance for each member. Its rate only says what to
     * expect. */
    bool is_relay;
    int32_t source_group; /* index into spec.groups */
    enum failure_policy on_failure;
    int32_t dead_letter_topic; /* index into spec.topics; not one of `topics` */
    int64_t start_ns, stop_ns; /* SIM_NEVER if it does not stop */

    enum acks acks;
    bool idempotent; /* in effect, after any conflict has turned it off */
    bool is_librdkafka;
    int64_t batch_records, buffer_records, sticky_ns, unsent_requests; /* librdkafka only */
    int64_t batch_size_bytes, buffer_memory_bytes, max_request_size_bytes;
    int64_t linger_ns, max_block_ns, delivery_timeout_ns;
    int64_t max_in_flight_requests;
    enum partitioner partitioner;
    bool partitioner_ignore_keys; /* true for round robin too */
    bool adaptive_partitioning;
    int64_t partitioner_availability_timeout_ns;
    struct quota_spec quota;
    struct compression_spec compression;
    /* For each of `topics`, then for dead letters: NULL if the leaders keep batches as sent, else
     * what they re-encode to. */
    const struct compression_spec **recompressions;
    int64_t send_buffer_bytes, receive_buffer_bytes;
    int64_t request_timeout_ns;   /* above 0 */
    const char *transactional_id; /* NULL without transactions, which need idempotence */
    int64_t commit_every_ns, transaction_timeout_ns;
    int64_t metadata_max_age_ns;
    int64_t retries;
    int64_t retry_backoff_ns, retry_backoff_max_ns;         /* the maximum is never the smaller */
    int64_t reconnect_backoff_ns, reconnect_backoff_max_ns; /* likewise */
};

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

enum event_action {
    ACTION_CRASH,
    ACTION_STOP,
    ACTION_START,
    ACTION_POWER_LOSS,
    ACTION_PAUSE,
    ACTION_SCALE,
    ACTION_SLOW,
    ACTION_ROLLING_RESTART,
    ACTION_AUTOSCALE,
    ACTION_REWIND,
    ACTION_ADD_PARTITIONS,
    ACTION_SET,
    ACTION_ISOLATE,
    ACTION_FAIL_DISK,
    ACTION_REASSIGN,
    /* These only undo others. */
    ACTION_RECONNECT,
    ACTION_REPLACE_DISK
};
/* The reader says which actions each takes. */
enum event_target {
    TARGET_GROUP,
    TARGET_PRODUCER,
    TARGET_BROKER,
    TARGET_TOPIC,
    TARGET_ZONE,
    TARGET_CONTROLLER
};
enum slow_resource { SLOW_DISK, SLOW_NETWORK, SLOW_CPU };

#define EVERY_INSTANCE (-1)

/* A new value for one field of a group's, producer's or topic's spec. */
struct amendment {
    size_t offset, bytes;
    const void *value;
};

/* Where one partition is to live. */
struct move {
    int32_t topic, number; /* the first is an index into spec.topics */
    int32_t replica_count;
    int32_t *replicas; /* places among all brokers, the preferred leader first */
};

struct plan {
    int32_t move_count; /* 0 to have the brokers balanced */
    struct move *moves;
};

struct event_spec {
    int64_t at_ns;
    int64_t for_ns, every_ns; /* above 0; SIM_NEVER if not given */
    enum event_action action;
    enum event_target target;
    int32_t
        entry; /* index into spec.groups, producers, topics or zones; a broker's place among all */
    int32_t entry_count; /* above 1 for a range of topics or brokers */
    int32_t
        instance;  /* from 0, below the largest count that the entry is given; or EVERY_INSTANCE */
    int64_t count; /* ACTION_SCALE; the most for ACTION_AUTOSCALE */
    enum slow_resource resource; /* ACTION_SLOW */
    double factor;               /* ACTION_SLOW: how many times as long its work takes, 1 to 1e6 */
    int64_t batch, down_ns, gap_ns; /* ACTION_ROLLING_RESTART */
    bool kills, waits_for_isr;
    int64_t disk;                /* ACTION_FAIL_DISK, from 1 */
    struct plan plan;            /* ACTION_REASSIGN */
    double throttle_bytes_per_s; /* for that, and for draining brokers; 0 for none */
    int64_t least_count, lag_records, cooldown_ns; /* ACTION_AUTOSCALE */
    int64_t by_ns;                                 /* ACTION_REWIND */
    int64_t partitions; /* ACTION_ADD_PARTITIONS: that each topic then has */
    const char *values; /* ACTION_SET, in words. Rates are not amended, but are in their shapes. */
    int32_t amendment_count;
    struct amendment *amendments;
};

#define AS_SUMMARY (-1)

/* One entity's metrics, to be measured apart. */
struct excerpt_spec {
    int32_t scope; /* enum scope */
    const char *entity;
    int64_t from_ns, to_ns; /* within the run; both AS_SUMMARY for the summary's window */
};

struct spec {
    const char *name, *description;
    uint64_t seed;
    int64_t kafka_version;
    int64_t duration_ns, warmup_ns, tick_ns; /* the warm-up is shorter than the duration */
    double credit_share;                     /* as in each host */
    struct network_spec network;
    const struct unit_costs *unit_costs; /* on the reference core */

    int32_t broker_entry_count;
    struct broker_spec *broker_entries;
    struct controller_spec controller;
    bool followers_serve_consumers;
    bool internal_topics_elect_uncleanly;
    int64_t offsets_topic_min_isr, transactions_topic_min_isr;
    int64_t offsets_topic_partitions;
    int64_t offsets_topic_replication_factor; /* at most the number of brokers */
    int64_t transactions_topic_partitions, transactions_topic_replication_factor; /* likewise */

    int32_t topic_count;
    struct topic_spec *topics;
    int32_t producer_count;
    struct producer_spec *producers;
    int32_t group_count;
    struct group_spec *groups;
    int32_t event_count;
    struct event_spec *events;
    int32_t excerpt_count;
    struct excerpt_spec *excerpts;
};
