/* Telling a result from chance. */
#pragma once

#include <stddef.h>

/* That all the intervals shown together hold their true values. */
#define CONFIDENCE 0.95

struct estimate {
    double mean;
    double margin; /* half the confidence interval; NAN from a single sample */
};

/* Student's t interval, widened for being one of `interval_count` (Bonferroni). The samples are
 * independent, and there is at least one. A NAN among them makes the mean NAN. */
struct estimate estimate_mean(const double *samples, size_t sample_count, size_t interval_count);

/* A count that random arrivals with this expectation almost never pass. */
double most_by_chance(double expected_count);
