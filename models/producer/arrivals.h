/* When one producer wants to send each of its records. That depends on the seed and the producer
 * alone, and can be read from any point, so a blocked producer need not store its backlog.
 *
 * Poisson arrivals are drawn a block at a time: the length of a block is one gamma variate, and
 * the times inside it are drawn only when asked for. */
#pragma once

#include <stdbool.h>

#include "models/producer/rate_curve.h"

enum { BLOCK_RECORDS = 64 };

struct arrival_block {
    int64_t index;
    int64_t start, end; /* in 2^-20ths of the mean gap, so that sums are exact */
    int64_t start_ns, end_ns;
    double steps_per_sum; /* 0 until `sums` are drawn */
    double sums[BLOCK_RECORDS];
};

struct arrival_times {
    enum arrivals kind;
    uint64_t key;
    int64_t start_ns, stop_ns;
    const struct rate_curve *curve;
    double steady_gap_ns; /* 0 unless the rate is steady, which needs no curve */
    double phase;         /* of even arrivals, in gaps */
    /* A reader looks ahead and comes back, so it has a block at each place. */
    struct arrival_block blocks[2];
    int recent;
};

/* For one `instance` of the entry, counted from 0. The rate must be finite. */
void arrivals_init(struct arrival_times *arrivals, const struct rate_curve *curve, int64_t instance,
                   uint64_t key);
/* SIM_NEVER for a record past the producer's stop. */
int64_t arrivals_time_ns(struct arrival_times *arrivals, int64_t record);
/* The number of records wanted at or before this time. */
int64_t arrivals_count_by(struct arrival_times *arrivals, int64_t time_ns);
