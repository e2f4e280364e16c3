/* The real codecs, framed as Kafka's Java client frames them. */
#pragma once

#include <stddef.h>

#include "models/spec.h"

/* Kafka's ranges and defaults. Gzip's default stands for level 6. */
enum { GZIP_LEVEL_MIN = 1, GZIP_LEVEL_MAX = 9, GZIP_LEVEL_DEFAULT = -1 };
enum { LZ4_LEVEL_MIN = 1, LZ4_LEVEL_MAX = 17, LZ4_LEVEL_DEFAULT = 9 };
enum { ZSTD_LEVEL_MIN = -131072, ZSTD_LEVEL_MAX = 22, ZSTD_LEVEL_DEFAULT = 3 };

struct compressor {
    enum codec codec;
    int level; /* in its codec's range; snappy ignores it */
};

/* What follows the batch header when these are the batch's records. */
size_t compressed_bytes(struct compressor compressor, const char *plain, size_t length);
