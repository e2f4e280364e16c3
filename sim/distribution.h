/* Sizes and times that vary. Draws are never negative and have the unit of the parameters. */
#pragma once

#include "sim/random.h"

enum distribution_kind {
    DISTRIBUTION_CONSTANT,
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_EXPONENTIAL,
    DISTRIBUTION_NORMAL,
    DISTRIBUTION_LOGNORMAL,
};

/* All zero is the constant 0. */
struct distribution {
    enum distribution_kind kind;
    double centre; /* the mean, or the lognormal's median */
    double spread; /* uniform: half the range; normal: standard deviation; lognormal: sigma */
};

struct distribution distribution_constant(double value);
struct distribution distribution_uniform(double min, double max);
struct distribution distribution_exponential(double mean);
/* Draws below zero count as zero. */
struct distribution distribution_normal(double mean, double deviation);
/* Needs 0 < median <= p99. */
struct distribution distribution_lognormal(double median, double p99);

double distribution_draw(const struct distribution *distribution, struct stream *stream);
double distribution_draw_sum(const struct distribution *distribution, struct stream *stream,
                             int64_t count);
double distribution_mean(const struct distribution *distribution);
