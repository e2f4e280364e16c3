/* Guesses a function of a few settings from where it has been seen: a Gaussian process. */
#pragma once

#include "analysis/search/axis.h"

struct sighting {
    double at[MOST_AXES]; /* each from 0 to 1 */
    double value;
};

struct guess {
    double mean, deviation;
};

struct surrogate;

/* An array of struct sighting, with at least one. It is copied. */
struct surrogate *surrogate_fit(const GArray *sightings, guint dimensions);
void surrogate_free(struct surrogate *surrogate);
struct guess surrogate_guess(const struct surrogate *surrogate, const double *at);
/* By how much the value can be expected to fall below `best`. */
double expected_improvement(struct guess guess, double best);
double chance_above_zero(struct guess guess);

typedef struct surrogate surrogate_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(surrogate_handle, surrogate_free)
