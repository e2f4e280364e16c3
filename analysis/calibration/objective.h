/* How far predictions are from the runs that are being fitted, and how that moves with hardware. */
#pragma once

#include <gsl/gsl_matrix.h>

#include "analysis/calibration/predictor.h"

/* Less of a difference in cost than this is no evidence: two standard errors, squared. */
#define TELLING_COST 4

struct objective {
    struct predictor *predictor;
    const struct measured_runs *measured;
    GArray *runs; /* size_t: indexes of those that are fitted */
    uint64_t seed;
    unsigned numbers; /* a bit for each that may change */
    double least_shifts[NUMBER_COUNT], most_shifts[NUMBER_COUNT];
};

static inline bool has_number(unsigned numbers, enum number_id id)
{
    return numbers >> id & 1;
}

/* Of all the runs together. */
size_t objective_figure_count(const struct objective *objective);
/* For each of the machines, one for each run. Free the result with g_free(). */
struct query *objective_predict(const struct objective *objective, const struct hardware *machines,
                                size_t count);
/* A row for each of the machines and a column for each figure: its error, in units of what the
 * simulator gets wrong even on the right hardware. The caller frees it. */
gsl_matrix *objective_misses(const struct objective *objective, const struct hardware *machines,
                             size_t count);
/* What is squared and summed for a miss. It grows slowly, so that a figure which no hardware
 * explains does not bend the rest. */
double tempered(double miss);
/* The same for a number's distance from the scenario's, which weighs a little against moving it. */
double tempered_shift(enum number_id id, double shift);
void objective_costs(const struct objective *objective, const struct hardware *machines,
                     size_t count, double *costs);
double objective_cost(const struct objective *objective, const struct hardware *hardware);

/* Within the number's range, and on a grid that is finer than the noise. */
struct hardware objective_move(const struct objective *objective, struct hardware hardware,
                               enum number_id id, double shift);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_matrix, gsl_matrix_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsl_vector, gsl_vector_free)
