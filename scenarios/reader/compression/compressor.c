#include "scenarios/reader/compression/compressor.h"

#include <glib.h>
#include <lz4.h>
#include <lz4hc.h>
#include <snappy-c.h>
#include <zlib.h>
#include <zstd.h>

enum { GZIP_WRAPPER_BYTES = 18, ZLIB_WRAPPER_BYTES = 6 };
enum { SNAPPY_BLOCK_BYTES = 32 * 1024, SNAPPY_FRAME_BYTES = 16 };
enum { LZ4_BLOCK_BYTES = 64 * 1024, LZ4_FRAME_BYTES = 11 };
enum { BLOCK_LENGTH_BYTES = 4 };
enum { ZSTD_WINDOW_LOG = 20, ZSTD_LEAST_TABLE_LOG = 12 };

struct job {
    int level;
    const char *plain;
    size_t length;
    char *out; /* written only to learn its length */
    size_t room;
};

/* Gzip is zlib's stream in a longer wrapper. */
static size_t gzip_bytes(struct job job)
{
    uLongf written = job.room;
    if (compress2((Bytef *)job.out, &written, (const Bytef *)job.plain, job.length, job.level))
        g_error("zlib failed at level %d", job.level);
    return written - ZLIB_WRAPPER_BYTES + GZIP_WRAPPER_BYTES;
}

static size_t snappy_block_bytes(struct job job)
{
    size_t written = job.room;
    if (snappy_compress(job.plain, job.length, job.out, &written) != SNAPPY_OK)
        g_error("snappy failed");
    return written;
}

/* Kafka takes its default level to mean the fast compressor, and every other the thorough one. */
static size_t lz4_block_bytes(struct job job)
{
    int length = (int)job.length, room = (int)job.room;
    int written = job.level == LZ4_LEVEL_DEFAULT
                      ? LZ4_compress_default(job.plain, job.out, length, room)
                      : LZ4_compress_HC(job.plain, job.out, length, room, job.level);
    return (size_t)MIN(written, length); /* a block that would grow is stored as it is */
}

/* Each block is compressed alone, so these codecs gain nothing from batches larger than one. */
static size_t bytes_in_blocks(struct job job, size_t block_length,
                              size_t (*block_bytes)(struct job))
{
    size_t bytes = 0;
    for (size_t at = 0; at < job.length; at += block_length) {
        struct job block = job;
        block.plain += at;
        block.length = MIN(block_length, job.length - at);
        bytes += BLOCK_LENGTH_BYTES + block_bytes(block);
    }
    return bytes;
}

/* The high levels would clear hundreds of MiB of tables that a batch cannot fill. */
static void fit_zstd_tables(ZSTD_CCtx *context, size_t length)
{
    int table_log = MAX((int)g_bit_storage(length) + 1, ZSTD_LEAST_TABLE_LOG);
    ZSTD_CCtx_setParameter(context, ZSTD_c_windowLog, ZSTD_WINDOW_LOG);
    ZSTD_CCtx_setParameter(context, ZSTD_c_hashLog, table_log);
    ZSTD_CCtx_setParameter(context, ZSTD_c_chainLog, table_log);
}

/* Flushed, then ended, as Kafka's stream is. Told the length, zstd would pick other parameters. */
static size_t zstd_bytes(struct job job)
{
    ZSTD_inBuffer input = {.src = job.plain, .size = job.length};
    ZSTD_outBuffer output = {.dst = job.out, .size = job.room};
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, job.level);
    if (job.level > ZSTD_LEVEL_DEFAULT)
        fit_zstd_tables(context, job.length);
    if (ZSTD_compressStream2(context, &output, &input, ZSTD_e_flush) != 0 ||
        ZSTD_compressStream2(context, &output, &input, ZSTD_e_end) != 0)
        g_error("zstd failed at level %d", job.level);
    ZSTD_freeCCtx(context);
    return output.pos;
}

static size_t framed_bytes(enum codec codec, struct job job)
{
    switch (codec) {
    case CODEC_GZIP:
        return gzip_bytes(job);
    case CODEC_SNAPPY:
        return SNAPPY_FRAME_BYTES + bytes_in_blocks(job, SNAPPY_BLOCK_BYTES, snappy_block_bytes);
    case CODEC_LZ4:
        return LZ4_FRAME_BYTES + bytes_in_blocks(job, LZ4_BLOCK_BYTES, lz4_block_bytes);
    case CODEC_ZSTD:
        return zstd_bytes(job);
    case CODEC_NONE:
        break;
    }
    return job.length;
}

size_t compressed_bytes(struct compressor compressor, const char *plain, size_t length)
{
    struct job job = {.level = compressor.level, .plain = plain, .length = length};
    /* The worst cases of the other two lie within these. */
    job.room = MAX(snappy_max_compressed_length(length), ZSTD_compressBound(length));
    job.out = g_malloc(job.room);
    size_t bytes = framed_bytes(compressor.codec, job);
    g_free(job.out);
    return bytes;
}
