#include "tests/sim/checks.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

void assert_near(const char *what, double found, double expected, double tolerance)
{
    if (isnan(found) || fabs(found - expected) > tolerance)
        fail_msg("%s is %.9g, not within %.3g of %.9g", what, found, tolerance, expected);
}

void assert_mean(const char *what, const double *samples, size_t count, double theory)
{
    double standard_error = gsl_stats_sd(samples, 1, count) / sqrt((double)count);
    double tolerance = standard_error * gsl_cdf_tdist_Qinv(FALSE_ALARM / 2, (double)count - 1);
    assert_near(what, gsl_stats_mean(samples, 1, count), theory, tolerance);
    if (tolerance > 0.05 * theory)
        fail_msg("%s needs more samples: the tolerance is %.3g of %.9g", what, tolerance, theory);
}

void assert_distributed(double *samples, size_t count, double (*cdf)(double))
{
    /* The bound of Dvoretzky, Kiefer and Wolfowitz, which holds for repeated values too. */
    double tolerance = sqrt(log(2 / FALSE_ALARM) / (2 * (double)count));
    gsl_sort(samples, 1, count);
    for (size_t below = 1; below <= count; below++)
        if (below == count || samples[below] > samples[below - 1])
            assert_near("the cumulative share", (double)below / (double)count,
                        cdf(samples[below - 1]), tolerance);
}

void assert_uncorrelated(const double *first, const double *second, size_t count)
{
    assert_near("the correlation", gsl_stats_correlation(first, 1, second, 1, count), 0,
                gsl_cdf_ugaussian_Qinv(FALSE_ALARM / 2) / sqrt((double)count));
}
