/* Producers and the traffic that they offer. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "models/spec/brokers.h"
#include "sim/distribution.h"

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
    double hot_share; /* of each listed key, if `shares` is NULL */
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
