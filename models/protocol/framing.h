/* Bytes that messages take on the wire besides their batches (W2). */
#pragma once

#include <stdint.h>

enum {
    CLIENT_ID_BYTES = 16, /* a typical generated one */

    PRODUCE_REQUEST_BYTES = 24 + CLIENT_ID_BYTES,
    PRODUCE_RESPONSE_BYTES = 15,
    PRODUCE_TOPIC_BYTES = 3, /* and its name */
    PRODUCE_REQUEST_PARTITION_BYTES = 5 + 2,
    PRODUCE_RESPONSE_PARTITION_BYTES = 33,

    METADATA_PARTITION_BYTES = 42, /* with three replicas */

    FETCH_REQUEST_BYTES = 55 + CLIENT_ID_BYTES + 18,
    FETCH_RESPONSE_BYTES = 21 + 18,
    FETCH_REQUEST_PARTITION_BYTES = 33,
    FETCH_RESPONSE_PARTITION_BYTES = 36 + 2,
};

/* The other messages are small and rare, so one typical size serves them all. */
static inline int64_t control_message_bytes(int32_t parts)
{
    return 100 + INT64_C(20) * parts;
}

static inline int64_t fetch_request_bytes(int32_t listed_partitions)
{
    return FETCH_REQUEST_BYTES + (int64_t)listed_partitions * FETCH_REQUEST_PARTITION_BYTES;
}
