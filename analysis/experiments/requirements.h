/* Holds runs against a scenario's `require` lines. */
#pragma once

#include "analysis/experiments/outcome.h"
#include "scenarios/reader/scenario.h"

enum requirement_status {
    REQUIREMENT_MET,
    REQUIREMENT_MISSED,
    REQUIREMENT_NO_SAMPLES,
    REQUIREMENT_UNRELIABLE,  /* the value is within the bound, but leaves too many records out */
    REQUIREMENT_NO_BASELINE, /* so it was not checked */
};

struct requirement_check {
    enum requirement_status status;
    const struct outcome *outcome; /* the first run that missed, else the first run */
    double value;                  /* in that run, or the mean if the bound is relative */
    double bound;
};

/* A requirement must hold in every one of `outcomes`, of which there is at least one. A relative
 * one holds between their mean and that of `baseline`, which may be NULL. */
struct requirement_check requirement_check(const struct requirement *requirement,
                                           const GPtrArray *outcomes, const GPtrArray *baseline);

static inline bool requirement_is_missed(enum requirement_status status)
{
    return status != REQUIREMENT_MET && status != REQUIREMENT_NO_BASELINE;
}

const char *requirement_status_name(enum requirement_status status);
