/* How each variant of a finished experiment differs from the first, seed by seed. */
#pragma once

#include "analysis/experiments/experiment.h"

enum reading {
    READING_SAME,       /* equal with every seed */
    READING_NO_SAMPLES, /* some run has no value */
    READING_ONE_SEED,   /* so there is no interval */
    READING_WITHIN_NOISE,
    READING_NEGLIGIBLE, /* real, but under 1% */
    READING_UNRELIABLE, /* the lower latency leaves too many records out */
    READING_BETTER,
    READING_WORSE,
    READING_HIGHER, /* neither direction is good in itself */
    READING_LOWER,
};

struct side {
    double mean;
    bool trusted; /* in every run; see outcome_can_trust() */
};

struct change {
    const struct variant *variant;
    const struct metric *metric;
    struct side baseline, changed;
    struct estimate difference; /* changed less baseline */
    enum reading reading;
};

struct comparison {
    const struct experiment *experiment;
    GArray *changes; /* struct change: by variant, then by metric */
};

/* Metrics that no run has a value for are left out, as are those of failures that none had. */
struct comparison comparison_make(const struct experiment *experiment);
void comparison_clear(struct comparison *comparison);

const char *reading_name(enum reading reading);
