#include "analysis/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

struct estimate estimate_mean(const double *samples, size_t sample_count, size_t interval_count)
{
    double mean = gsl_stats_mean(samples, 1, sample_count);
    if (sample_count < 2)
        return (struct estimate){mean, NAN};
    double count = (double)sample_count;
    double tail = (1 - CONFIDENCE) / 2 / (double)interval_count;
    double standard_error = gsl_stats_sd_m(samples, 1, sample_count, mean) / sqrt(count);
    return (struct estimate){mean, gsl_cdf_tdist_Qinv(tail, count - 1) * standard_error};
}

double most_by_chance(double expected_count)
{
    /* Four standard deviations of a Poisson count, and a few more for its skew when small. */
    return expected_count + 4 * sqrt(expected_count) + 4;
}
