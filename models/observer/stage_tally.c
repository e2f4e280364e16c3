#include "models/observer/stage_tally.h"

#include <math.h>

#include "sim/units.h"

/* A bucket is at most 3% wide. */
enum { ROW_BUCKETS = 32 };

struct tally_bucket {
    double records, sums_ns[STAGE_COUNT];
};

void stage_tally_add(struct stage_tally *tally, struct arena *arena,
                     const int64_t stages_ns[STAGE_COUNT], double records)
{
    int64_t total_ns = 0;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        total_ns += stages_ns[stage];
    int row = 0;
    double fraction = frexp((double)greatest(total_ns, 1), &row); /* from a half to 1 */
    if (!tally->rows[row])
        tally->rows[row] = ARENA_NEW(arena, struct tally_bucket, ROW_BUCKETS);
    struct tally_bucket *bucket =
        &tally->rows[row][(int)((2 * fraction - 1) * (double)ROW_BUCKETS)];
    tally->records += records;
    bucket->records += records;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        bucket->sums_ns[stage] += records * (double)stages_ns[stage];
}

void stage_tally_read(const struct stage_tally *tally, double share, double means_ms[STAGE_COUNT])
{
    double wanted = share * tally->records, left = wanted;
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        means_ms[stage] = 0;
    for (int place = TALLY_ROWS * ROW_BUCKETS; place-- > 0 && left > 0;) {
        const struct tally_bucket *row = tally->rows[place / ROW_BUCKETS];
        if (!row || row[place % ROW_BUCKETS].records == 0)
            continue;
        const struct tally_bucket *bucket = &row[place % ROW_BUCKETS];
        double taken = fmin(left, bucket->records);
        left -= taken;
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
            means_ms[stage] +=
                bucket->sums_ns[stage] / bucket->records * (taken / wanted) / NS_PER_MS;
    }
}
