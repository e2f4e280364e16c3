/* A fit needs hundreds of simulations, so each plays a real run in less time. What takes seconds or
 * gigabytes shrinks with it, such as a JVM's warm-up and the page cache. Requests, batches and
 * buffers keep their size, and so rates and latencies do. */
#pragma once

#include "analysis/calibration/hardware.h"
#include "models/cluster.h"
#include "scenarios/reader/measured/measured.h"

struct prediction {
    double values[MAX_FIGURES];    /* of the run's figures; NAN where there were no samples */
    double fullness[NUMBER_COUNT]; /* of each limit */
    double collections;            /* in the brokers' JVMs */
    double events_per_s;           /* the kernel's, in each simulated second */
};

/* The least time, after the warm-up, that can show the run's figures. */
double miniature_least_s(const struct measured_run *run);
/* `spec` is the run's, with any other hardware, and is changed. */
struct prediction miniature_predict(const struct measured_run *run, struct spec *spec,
                                    double measured_s, uint64_t seed,
                                    const struct progress *progress);
