/* Tells a backlog that keeps rising from one that only swings or is being worked off. */
#pragma once

#include <stdint.h>

/* A run less its warm-up is probed at even steps, whatever its tick. */
enum { TREND_PARTS = 8, TREND_PROBES_PER_PART = 16, TREND_PROBES = 128 };

struct trend {
    int64_t troughs[TREND_PARTS], peaks[TREND_PARTS];
};

void trend_add(struct trend *trend, int probe, int64_t backlog);
/* Over the last quarter of `span_s`; 0 unless the rise is lasting. */
double trend_growth_per_s(const struct trend *trend, double span_s);
