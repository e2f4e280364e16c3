/* Holds runs against a scenario's `require` lines. */
#pragma once

#include "analysis/outcome.h"
#include "scenarios/reader/scenario.h"

enum requirement_status {
    REQUIREMENT_MET,
    REQUIREMENT_MISSED,
    REQUIREMENT_NO_SAMPLES,
    REQUIREMENT_UNRELIABLE, /* the value is within the bound, but leaves too many records out */
};

struct requirement_check {
    enum requirement_status status;
    const struct outcome *outcome; /* the first run that missed, else the first run */
    double value;                  /* in that run */
};

/* A requirement must hold in every one of `outcomes`, of which there is at least one. */
struct requirement_check requirement_check(const struct requirement *requirement,
                                           const GPtrArray *outcomes);
const char *requirement_status_name(enum requirement_status status);
