/* Sums records' stages by their total latency, so that the slowest can be picked out afterwards. */
#pragma once

#include "models/observer/stages.h"
#include "sim/arena.h"

enum { TALLY_ROWS = 64 };

/* All zero at first. */
struct stage_tally {
    struct tally_bucket *rows[TALLY_ROWS]; /* one for each power of two, allocated at first use */
    double records;
};

void stage_tally_add(struct stage_tally *tally, struct arena *arena,
                     const int64_t stages_ns[STAGE_COUNT], double records);
/* The means over that share of the records, slowest first; 0 if there are none. */
void stage_tally_read(const struct stage_tally *tally, double share, double means_ms[STAGE_COUNT]);
