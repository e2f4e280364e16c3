#include "sim/distribution.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>

struct distribution distribution_constant(double value)
{
    return (struct distribution){DISTRIBUTION_CONSTANT, value, 0};
}

struct distribution distribution_uniform(double min, double max)
{
    return (struct distribution){DISTRIBUTION_UNIFORM, (min + max) / 2, (max - min) / 2};
}

struct distribution distribution_exponential(double mean)
{
    return (struct distribution){DISTRIBUTION_EXPONENTIAL, mean, 0};
}

struct distribution distribution_normal(double mean, double deviation)
{
    if (deviation == 0)
        return distribution_constant(mean);
    return (struct distribution){DISTRIBUTION_NORMAL, mean, deviation};
}

struct distribution distribution_lognormal(double median, double p99)
{
    double sigma = log(p99 / median) / gsl_cdf_ugaussian_Pinv(0.99);
    return (struct distribution){DISTRIBUTION_LOGNORMAL, median, sigma};
}

double distribution_draw(const struct distribution *distribution, struct stream *stream)
{
    gsl_rng generator = stream_as_gsl(stream);
    double centre = distribution->centre;
    double spread = distribution->spread;
    switch (distribution->kind) {
    case DISTRIBUTION_UNIFORM:
        return gsl_ran_flat(&generator, centre - spread, centre + spread);
    case DISTRIBUTION_EXPONENTIAL:
        return centre * stream_exponential(stream);
    case DISTRIBUTION_NORMAL:
        return fmax(0, centre + gsl_ran_gaussian_ziggurat(&generator, spread));
    case DISTRIBUTION_LOGNORMAL:
        return centre * exp(gsl_ran_gaussian_ziggurat(&generator, spread));
    case DISTRIBUTION_CONSTANT:
        break;
    }
    return centre;
}

double distribution_draw_sum(const struct distribution *distribution, struct stream *stream,
                             int64_t count)
{
    if (distribution->kind == DISTRIBUTION_CONSTANT)
        return distribution->centre * (double)count;
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += distribution_draw(distribution, stream);
    return sum;
}

double distribution_mean(const struct distribution *distribution)
{
    double centre = distribution->centre;
    double spread = distribution->spread;
    if (distribution->kind == DISTRIBUTION_LOGNORMAL)
        return centre * exp(spread * spread / 2);
    if (distribution->kind == DISTRIBUTION_NORMAL)
        return centre * gsl_cdf_ugaussian_P(centre / spread) +
               spread * gsl_ran_ugaussian_pdf(centre / spread);
    return centre;
}
