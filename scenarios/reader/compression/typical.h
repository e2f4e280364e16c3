/* What Kafka's Java codecs do with typical JSON events, measured as docs/compression.md says. */
#pragma once

#include "scenarios/reader/compression/compressor.h"

/* Of `ratios`: 16 KiB, Kafka's default batch.size. */
enum { FULL_BATCH_POINT = 8 };

struct typical_level {
    int level;
    double full_batch_ratio;
    double compress_byte_ns, compress_batch_ns;
};

struct typical_codec {
    double ratios[RATIO_POINTS];                    /* at its default level */
    double decompress_byte_ns, decompress_batch_ns; /* much the same at every level */
    const struct typical_level *levels;             /* rising; a higher one acts as the last */
    size_t level_count;
};

/* Neither takes CODEC_NONE. */
const struct typical_codec *typical_codec(enum codec codec);
/* Interpolates between the levels that were measured. */
struct typical_level typical_level(struct compressor compressor);
