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
    bool is_drawn;
    int64_t times_ns[BLOCK_RECORDS]; /* SIM_NEVER past the producer's stop */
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
    /* The drawn block that was last read, and its first record; or none, and SIM_NEVER. */
    const int64_t *at_hand_ns;
    int64_t first_at_hand;
};

/* For one `instance` of the entry, counted from 0. The rate must be finite. */
void arrivals_init(struct arrival_times *arrivals, const struct rate_curve *curve, int64_t instance,
                   uint64_t key);
int64_t arrivals_find_time_ns(struct arrival_times *arrivals, int64_t record);

/* SIM_NEVER for a record past the producer's stop. */
static inline int64_t arrivals_time_ns(struct arrival_times *arrivals, int64_t record)
{
    uint64_t place = (uint64_t)(record - arrivals->first_at_hand);
    return place < BLOCK_RECORDS ? arrivals->at_hand_ns[place]
                                 : arrivals_find_time_ns(arrivals, record);
}

/* The number of records wanted at or before this time. */
int64_t arrivals_count_by(struct arrival_times *arrivals, int64_t time_ns);
