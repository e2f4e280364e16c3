/* Batches of records, and their sizes in Kafka's v2 format (W1). */
#pragma once

#include <stdint.h>

enum { BATCH_HEADER_BYTES = 61 };

/* When the first and last of some records did something. The others are spread between them. */
struct time_span {
    int64_t first_ns, last_ns;
};

struct record_batch {
    int32_t partition;
    int32_t leader_epoch; /* as the producer knew it */
    int64_t records;
    int64_t bytes;         /* as stored */
    int64_t payload_bytes; /* keys and values */
    int64_t first_sequence;
    struct time_span wanted;
    struct order_witness *witness; /* the observer's, for this producer and partition */
};

static inline int64_t varint_bytes(int64_t value)
{
    return (64 - __builtin_clzll((uint64_t)value << 1 | 1) + 6) / 7;
}

/* Key, value, their lengths and an empty list of headers. */
static inline int64_t record_body_bytes(int64_t key_bytes, int64_t value_bytes)
{
    return varint_bytes(key_bytes) + key_bytes + varint_bytes(value_bytes) + value_bytes + 1;
}

static inline int64_t record_bytes(int64_t body_bytes, int64_t index_in_batch, int64_t age_ms)
{
    int64_t bytes = 1 + varint_bytes(age_ms) + varint_bytes(index_in_batch) + body_bytes;
    return varint_bytes(bytes) + bytes;
}

/* What the producer assumes that a batch of this one record could take (W4). */
static inline int64_t lone_record_bound_bytes(int64_t body_bytes)
{
    return BATCH_HEADER_BYTES + 21 + body_bytes;
}
