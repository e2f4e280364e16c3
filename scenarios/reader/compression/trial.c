#include "scenarios/reader/compression/trial.h"

#include <math.h>

#include "models/protocol/records.h"

/* By the spec's CPU figures and not by a clock, so that every machine tries the same batches. */
enum { TIME_PER_POINT_NS = 15 * NS_PER_MS, LONGEST_BATCH_NS = 200 * NS_PER_MS };
enum { MAX_BATCHES_PER_POINT = 200 };
/* A sample has no timestamps. These make up at most a byte or two of a record. */
enum { RECORDS_PER_MS = 4 };
enum { NULL_KEY_LENGTH = -1 };

static void append_varint(GString *batch, int64_t value)
{
    uint64_t zigzag = value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
    for (; zigzag >= 0x80; zigzag >>= 7)
        g_string_append_c(batch, (char)(zigzag | 0x80));
    g_string_append_c(batch, (char)zigzag);
}

/* W1, without key or headers. */
static void append_record(GString *batch, struct sample_value value, int64_t index)
{
    int64_t age_ms = index / RECORDS_PER_MS;
    int64_t body_bytes = record_body_bytes(0, (int64_t)value.length);
    append_varint(batch, 1 + varint_bytes(age_ms) + varint_bytes(index) + body_bytes);
    g_string_append_c(batch, 0); /* attributes */
    append_varint(batch, age_ms);
    append_varint(batch, index);
    append_varint(batch, NULL_KEY_LENGTH);
    append_varint(batch, (int64_t)value.length);
    g_string_append_len(batch, value.bytes, (gssize)value.length);
    append_varint(batch, 0); /* headers */
}

/* No record comes twice, since a repeat would compress to nothing. The last is cut to fit, which
 * keeps the curve smooth where a batch holds only a few. */
static void fill_batch(GString *batch, const GArray *values, size_t first, size_t batch_bytes)
{
    g_string_truncate(batch, 0);
    for (int64_t i = 0; i < values->len && batch->len < batch_bytes; i++) {
        size_t line = (first + (size_t)i) % values->len;
        append_record(batch, g_array_index(values, struct sample_value, line), i);
    }
    g_string_truncate(batch, batch_bytes);
}

/* Over batches that start evenly through the sample. */
static double mean_ratio(struct compressor compressor, const GArray *values, size_t batch_bytes,
                         size_t batches)
{
    g_autoptr(GString) batch = g_string_new(NULL);
    size_t plain = 0, compressed = 0;
    for (size_t i = 0; i < batches; i++) {
        fill_batch(batch, values, i * values->len / batches, batch_bytes);
        plain += batch->len;
        compressed += compressed_bytes(compressor, batch->str, batch->len);
    }
    return (double)compressed / (double)plain;
}

static int64_t bytes_compressed_in(const struct compression_spec *spec, int64_t ns)
{
    return (int64_t)((double)ns / spec->compress_byte_ns);
}

void measure_ratios(struct compression_spec *spec, struct compressor compressor,
                    const struct sample *sample)
{
    g_autoptr(GArray) values = sample_values(sample);
    int64_t body_bytes = record_body_bytes(0, llround(sample->mean_value_bytes));
    int64_t smallest_bytes = record_bytes(body_bytes, 0, 0);
    int64_t sample_bytes = smallest_bytes * values->len;
    int64_t largest_bytes = least(sample_bytes, bytes_compressed_in(spec, LONGEST_BATCH_NS));
    int64_t bytes_per_point = least(sample_bytes, bytes_compressed_in(spec, TIME_PER_POINT_NS));

    int64_t tried_bytes = 0;
    double ratio = 0;
    for (int point = 0; point < RATIO_POINTS; point++) {
        int64_t point_bytes = (int64_t)FIRST_RATIO_POINT_BYTES << point;
        int64_t bytes = least(greatest(point_bytes, smallest_bytes), largest_bytes);
        if (bytes != tried_bytes) {
            int64_t batches = CLAMP(bytes_per_point / bytes, 1, MAX_BATCHES_PER_POINT);
            ratio = mean_ratio(compressor, values, (size_t)bytes, (size_t)batches);
            tried_bytes = bytes;
        }
        spec->ratios[point] = ratio;
    }
}
