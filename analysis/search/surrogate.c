#include "analysis/search/surrogate.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* The share of the variance that is a run's own noise. It also keeps the matrix definite. */
#define NOISE_SHARE 1e-3

/* How far along an axis values stay alike: from not to the next, to all the way. */
static const double reaches[] = {0.1, 0.25, 0.6, 1.5, 5};
enum { USUAL_REACH = 2, FITTING_PASSES = 2 };

struct surrogate {
    GArray *sightings;
    guint dimensions;
    double mean, scale;
    double reach[MOST_AXES];
    gsl_matrix *factor;  /* Cholesky's, of the sightings' correlations */
    gsl_vector *weights; /* their values less the mean, through the factor's inverse */
    gsl_vector *scratch;
};

static const struct sighting *sighting_at(const struct surrogate *surrogate, size_t index)
{
    return &g_array_index(surrogate->sightings, struct sighting, index);
}

/* Matern's, of order 3/2, since queues have corners. */
static double correlation(const struct surrogate *surrogate, const double *a, const double *b)
{
    double squares = 0;
    for (guint i = 0; i < surrogate->dimensions; i++)
        squares += gsl_pow_2((a[i] - b[i]) / surrogate->reach[i]);
    double distance = sqrt(3 * squares);
    return (1 + distance) * exp(-distance);
}

/* Returns the logarithm of the sightings' likelihood, but for a constant. */
static double solve(struct surrogate *surrogate)
{
    size_t count = surrogate->sightings->len;
    for (size_t i = 0; i < count; i++) {
        gsl_vector_set(surrogate->weights, i, sighting_at(surrogate, i)->value - surrogate->mean);
        for (size_t k = 0; k <= i; k++)
            gsl_matrix_set(surrogate->factor, i, k,
                           correlation(surrogate, sighting_at(surrogate, i)->at,
                                       sighting_at(surrogate, k)->at) +
                               (i == k ? NOISE_SHARE : 0));
    }
    gsl_linalg_cholesky_decomp1(surrogate->factor);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, surrogate->factor, surrogate->weights);
    double norm = gsl_blas_dnrm2(surrogate->weights);
    surrogate->scale = norm > 0 ? norm / sqrt((double)count) : 1;
    double likelihood = -(double)count * log(surrogate->scale);
    for (size_t i = 0; i < count; i++)
        likelihood -= log(gsl_matrix_get(surrogate->factor, i, i));
    return likelihood;
}

/* With few sightings an extreme reach is more often chance than truth. */
static void fit_reach(struct surrogate *surrogate, guint axis)
{
    double best = -INFINITY, chosen = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(reaches); i++) {
        surrogate->reach[axis] = reaches[i];
        double likelihood =
            solve(surrogate) - gsl_pow_2(log(reaches[i] / reaches[USUAL_REACH])) / 2;
        if (likelihood > best) {
            best = likelihood;
            chosen = reaches[i];
        }
    }
    surrogate->reach[axis] = chosen;
}

struct surrogate *surrogate_fit(const GArray *sightings, guint dimensions)
{
    size_t count = sightings->len;
    struct surrogate *surrogate = g_new(struct surrogate, 1);
    *surrogate = (struct surrogate){
        .sightings = g_array_copy((GArray *)sightings),
        .dimensions = dimensions,
        .mean = gsl_stats_mean(&g_array_index(sightings, struct sighting, 0).value,
                               sizeof(struct sighting) / sizeof(double), count),
        .factor = gsl_matrix_calloc(count, count),
        .weights = gsl_vector_alloc(count),
        .scratch = gsl_vector_alloc(count),
    };
    for (guint axis = 0; axis < dimensions; axis++)
        surrogate->reach[axis] = reaches[USUAL_REACH];
    for (guint step = 0; step < FITTING_PASSES * dimensions; step++)
        fit_reach(surrogate, step % dimensions);
    solve(surrogate);
    return surrogate;
}

void surrogate_free(struct surrogate *surrogate)
{
    g_array_unref(surrogate->sightings);
    gsl_matrix_free(surrogate->factor);
    gsl_vector_free(surrogate->weights);
    gsl_vector_free(surrogate->scratch);
    g_free(surrogate);
}

struct guess surrogate_guess(const struct surrogate *surrogate, const double *at)
{
    gsl_vector *shares = surrogate->scratch;
    for (size_t i = 0; i < shares->size; i++)
        gsl_vector_set(shares, i, correlation(surrogate, at, sighting_at(surrogate, i)->at));
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, surrogate->factor, shares);
    double offset = 0, explained = 0;
    gsl_blas_ddot(shares, surrogate->weights, &offset);
    gsl_blas_ddot(shares, shares, &explained);
    return (struct guess){surrogate->mean + offset,
                          surrogate->scale * sqrt(fmax(1 - explained, NOISE_SHARE))};
}

double expected_improvement(struct guess guess, double best)
{
    double z = (best - guess.mean) / guess.deviation;
    return guess.deviation * (z * gsl_cdf_ugaussian_P(z) + gsl_ran_ugaussian_pdf(z));
}

double chance_above_zero(struct guess guess)
{
    return gsl_cdf_ugaussian_P(guess.mean / guess.deviation);
}
