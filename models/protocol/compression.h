/* What a codec does to a batch. `plain_bytes` is the batch's size uncompressed, header included. */
#pragma once

#include "models/protocol/records.h"
#include "models/spec.h"

/* Of the records alone: the header is never compressed (W1). */
double compression_ratio(const struct compression_spec *compression, int64_t plain_bytes);

/* How the topic in that slot keeps the producer's batches. */
static inline const struct compression_spec *
stored_compression(const struct producer_spec *producer, int32_t slot)
{
    bool re_encoded = producer->recompressions && producer->recompressions[slot];
    return re_encoded ? producer->recompressions[slot] : &producer->compression;
}

static inline int64_t compressed_batch_bytes(const struct compression_spec *compression,
                                             int64_t plain_bytes)
{
    if (compression->codec == CODEC_NONE)
        return plain_bytes;
    double ratio = compression_ratio(compression, plain_bytes);
    return BATCH_HEADER_BYTES + (int64_t)ceil((double)(plain_bytes - BATCH_HEADER_BYTES) * ratio);
}

static inline double compress_ns(const struct compression_spec *compression, int64_t plain_bytes)
{
    return compression->compress_batch_ns + compression->compress_byte_ns * (double)plain_bytes;
}

static inline double decompress_ns(const struct compression_spec *compression, int64_t plain_bytes)
{
    return compression->decompress_batch_ns + compression->decompress_byte_ns * (double)plain_bytes;
}
