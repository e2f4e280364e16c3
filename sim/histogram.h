/* A weighted log-linear histogram of non-negative integers, accurate to 0.8% or to 1.
 * It holds only integers, so the order of adding and merging never changes a result. */
#pragma once

#include "sim/kernel.h"

enum {
    HISTOGRAM_ROW_BITS = 7,
    HISTOGRAM_ROW_BUCKETS = 1 << HISTOGRAM_ROW_BITS,
    HISTOGRAM_ROWS = 64 - HISTOGRAM_ROW_BITS,
};

struct histogram {
    unsigned __int128 sum;
    int64_t weight, min, max;
    struct arena *arena;
    int64_t *rows[HISTOGRAM_ROWS]; /* one for each power of two, allocated at first use */
};

void histogram_init(struct histogram *histogram, struct arena *arena);
/* `weight` must be positive. */
void histogram_add(struct histogram *histogram, int64_t value, int64_t weight);
void histogram_merge(struct histogram *into, const struct histogram *from);
void histogram_clear(struct histogram *histogram);

/* These give NAN for an empty histogram. `quantile` runs from 0 to 1, the exact maximum. */
double histogram_mean(const struct histogram *histogram);
double histogram_quantile(const struct histogram *histogram, double quantile);
