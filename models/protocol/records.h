/* Batches of records, and their sizes in Kafka's v2 format (W1). */
#pragma once

#include <math.h>
#include <stdint.h>

#include "sim/units.h"

enum { BATCH_HEADER_BYTES = 61, MARKER_BYTES = 78 };

/* The batch that ends a transaction takes an offset, but is no record. */
enum marker { NO_MARKER, MARKER_COMMIT, MARKER_ABORT };

/* When the first and last of some records did something. The others are spread between them. */
struct time_span {
    int64_t first_ns, last_ns;
};

/* The span of records `from` to `to`, out of `records`. */
static inline struct time_span time_span_part(struct time_span span, int64_t from, int64_t to,
                                              int64_t records)
{
    if (to - from == records)
        return span;
    double gap_ns = (double)(span.last_ns - span.first_ns) / (double)(records - 1);
    return (struct time_span){span.first_ns + (int64_t)(gap_ns * (double)from),
                              span.first_ns + (int64_t)(gap_ns * (double)(to - 1))};
}

/* The even spread with the mean and variance of the two together. */
static inline struct time_span time_span_blend(struct time_span a, double a_share,
                                               struct time_span b)
{
    double a_width = (double)(a.last_ns - a.first_ns);
    double b_width = (double)(b.last_ns - b.first_ns);
    double gap = (double)(b.first_ns - a.first_ns) + (b_width - a_width) / 2;
    double b_share = 1 - a_share;
    double half_width = sqrt(a_share * a_width * a_width + b_share * b_width * b_width +
                             12 * a_share * b_share * gap * gap) /
                        2;
    int64_t centre_ns = a.first_ns + (int64_t)(a_width / 2 + b_share * gap);
    int64_t first_ns = greatest(centre_ns - (int64_t)half_width, least(a.first_ns, b.first_ns));
    int64_t last_ns = least(centre_ns + (int64_t)half_width, greatest(a.last_ns, b.last_ns));
    return (struct time_span){first_ns, last_ns};
}

#define NO_PRODUCER_ID (-1)

struct record_batch {
    int32_t partition;

    int32_t producer_id, producer_epoch; /* NO_PRODUCER_ID without idempotence */
    int32_t transaction_epoch;           /* 0 outside a transaction; each has a higher one */
    enum marker marker;
    int64_t first_sequence;
    int64_t records;
    int64_t bytes, plain_bytes; /* as encoded, and if it were not compressed */
    int64_t payload_bytes;      /* keys and values */
    /* What these records are in their codec, and would be in their topic's if that is another.
     * Both are NULL for a broker's own writes. */
    const struct compression_spec *compression, *recompression;

    /* For the observer. */
    struct time_span wanted;       /* by the first producer of a pipeline */
    struct order_witness *witness; /* of this producer and partition */
    int64_t order;                 /* of its first record there */
};

static inline int64_t varint_bytes(int64_t value)
{
    /* Seven bits to a byte: 9/64 is near enough to 1/7, and needs no division. */
    int64_t highest_bit = 63 ^ __builtin_clzll((uint64_t)value << 1 | 1);
    return (9 * highest_bit + 73) >> 6;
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
