#include "sim/histogram.h"

#include <glib.h>
#include <math.h>
#include <string.h>

void histogram_init(struct histogram *histogram, struct arena *arena)
{
    *histogram = (struct histogram){.min = INT64_MAX, .arena = arena};
}

/* Counted over all rows. Row 0 holds the values below HISTOGRAM_ROW_BUCKETS, and each later row one
 * power of two. */
static uint64_t bucket_of(uint64_t value)
{
    uint64_t width_bits =
        (63 ^ (uint64_t)__builtin_clzll(value | HISTOGRAM_ROW_BUCKETS)) - HISTOGRAM_ROW_BITS;
    return width_bits * HISTOGRAM_ROW_BUCKETS + (value >> width_bits);
}

static int row_of(int64_t value)
{
    return (int)(bucket_of((uint64_t)value) / HISTOGRAM_ROW_BUCKETS);
}

static int bucket_width_bits(int row)
{
    return MAX(row - 1, 0);
}

static int64_t *row_buckets(struct histogram *histogram, int row)
{
    if (G_UNLIKELY(!histogram->rows[row]))
        histogram->rows[row] = ARENA_NEW(histogram->arena, int64_t, HISTOGRAM_ROW_BUCKETS);
    return histogram->rows[row];
}

/* Apart, so that the usual case saves no registers. */
G_GNUC_NO_INLINE static void add_beyond_known(struct histogram *histogram, int64_t value, int row,
                                              int64_t bucket, int64_t weight)
{
    row_buckets(histogram, row)[bucket] += weight;
    histogram->min = MIN(histogram->min, value);
    histogram->max = MAX(histogram->max, value);
}

void histogram_add(struct histogram *histogram, int64_t value, int64_t weight)
{
    uint64_t place = bucket_of((uint64_t)value);
    uint64_t row = place / HISTOGRAM_ROW_BUCKETS, bucket = place % HISTOGRAM_ROW_BUCKETS;
    histogram->sum += (unsigned __int128)(uint64_t)value * (uint64_t)weight;
    histogram->weight += weight;
    if (G_LIKELY(histogram->min <= value && value <= histogram->max && histogram->rows[row]))
        histogram->rows[row][bucket] += weight;
    else
        add_beyond_known(histogram, value, (int)row, (int64_t)bucket, weight);
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
    for (int row = row_of(from->min); row <= row_of(from->max); row++) {
        if (!from->rows[row])
            continue;
        int64_t *buckets = row_buckets(into, row);
        for (int bucket = 0; bucket < HISTOGRAM_ROW_BUCKETS; bucket++)
            buckets[bucket] += from->rows[row][bucket];
    }
    into->sum += from->sum;
    into->weight += from->weight;
    into->min = MIN(into->min, from->min);
    into->max = MAX(into->max, from->max);
}

void histogram_clear(struct histogram *histogram)
{
    for (int row = row_of(histogram->min); row <= row_of(histogram->max); row++)
        if (histogram->rows[row])
            memset(histogram->rows[row], 0, HISTOGRAM_ROW_BUCKETS * sizeof(int64_t));
    histogram->sum = 0;
    histogram->weight = histogram->max = 0;
    histogram->min = INT64_MAX;
}

double histogram_mean(const struct histogram *histogram)
{
    return histogram->weight ? (double)histogram->sum / (double)histogram->weight : NAN;
}

/* Buckets are passed over in strides, whose sums the compiler vectorises. */
#define STRIDE_BUCKETS 16

static int64_t stride_weight(const int64_t *buckets)
{
    int64_t weight = 0;
    for (int bucket = 0; bucket < STRIDE_BUCKETS; bucket++)
        weight += buckets[bucket];
    return weight;
}

double histogram_quantile(const struct histogram *histogram, double quantile)
{
    if (!histogram->weight)
        return NAN;
    double rank = quantile * (double)histogram->weight;
    for (int row = row_of(histogram->min); row <= row_of(histogram->max); row++) {
        const int64_t *buckets = histogram->rows[row];
        for (int bucket = 0; buckets && bucket < HISTOGRAM_ROW_BUCKETS; bucket += STRIDE_BUCKETS) {
            double weight = (double)stride_weight(&buckets[bucket]);
            if (rank >= weight) {
                rank -= weight;
                continue;
            }
            while (rank >= (double)buckets[bucket])
                rank -= (double)buckets[bucket++];
            double start = bucket + (row ? HISTOGRAM_ROW_BUCKETS : 0);
            double value = ldexp(start + rank / (double)buckets[bucket], bucket_width_bits(row));
            return CLAMP(value, (double)histogram->min, (double)histogram->max);
        }
    }
    return (double)histogram->max;
}
