/* The curves of produce and end-to-end latency over the whole cluster, after the warm-up. */
#pragma once

#include "models/observer/meter.h"
#include "models/observer/stages.h"

struct percentile {
    enum path path;
    double percent, latency_ms;
};

/* Appends struct percentile, as far into each tail as there are records. */
void percentiles_read(const struct meter *cluster, GArray *percentiles);
