#include "analysis/calibration/descent.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

#define SLOPE_SHIFT 0.14
#define LONGEST_STEP 0.7
/* A step that gains less of the cost has reached the noise. */
#define LEAST_GAIN 0.5

struct descent {
    const struct objective *objective;
    struct hardware start;
    enum number_id ids[NUMBER_COUNT]; /* of GSL's parameters */
    size_t count;
};

/* GSL's first trust region is 0.3 times its parameters' length, so they start from this. */
static double origin(const struct descent *descent)
{
    return LONGEST_STEP / 0.3 / sqrt((double)descent->count);
}

static struct hardware hardware_at(const struct descent *descent, const gsl_vector *position)
{
    struct hardware hardware = descent->start;
    for (size_t i = 0; i < descent->count; i++) {
        enum number_id id = descent->ids[i];
        double moved = gsl_vector_get(position, i) - origin(descent);
        hardware = objective_move(descent->objective, hardware, id, hardware.shifts[id] + moved);
    }
    return hardware;
}

/* One for each figure, and then one for each parameter. */
static double residual(const struct descent *descent, const gsl_matrix *misses,
                       const struct hardware *machines, size_t machine, size_t index)
{
    if (index < misses->size2)
        return tempered(gsl_matrix_get(misses, machine, index));
    enum number_id id = descent->ids[index - misses->size2];
    return tempered_shift(id, machines[machine].shifts[id]);
}

static int fill_residuals(const gsl_vector *position, void *context, gsl_vector *residuals)
{
    const struct descent *descent = context;
    struct hardware hardware = hardware_at(descent, position);
    g_autoptr(gsl_matrix) misses = objective_misses(descent->objective, &hardware, 1);
    for (size_t i = 0; i < residuals->size; i++)
        gsl_vector_set(residuals, i, residual(descent, misses, &hardware, 0, i));
    return GSL_SUCCESS;
}

/* Each is taken downwards, where a limit that is about to bind shows, unless there is no room. */
static int fill_slopes(const gsl_vector *position, void *context, gsl_matrix *slopes)
{
    const struct descent *descent = context;
    const struct objective *objective = descent->objective;
    struct hardware probes[1 + NUMBER_COUNT] = {hardware_at(descent, position)};
    double steps[NUMBER_COUNT];
    for (size_t i = 0; i < descent->count; i++) {
        enum number_id id = descent->ids[i];
        double shift = probes->shifts[id];
        steps[i] = shift - SLOPE_SHIFT < objective->least_shifts[id] ? SLOPE_SHIFT : -SLOPE_SHIFT;
        probes[1 + i] = objective_move(objective, *probes, id, shift + steps[i]);
    }
    g_autoptr(gsl_matrix) misses = objective_misses(objective, probes, 1 + descent->count);
    for (size_t row = 0; row < slopes->size1; row++) {
        for (size_t i = 0; i < descent->count; i++) {
            double change = residual(descent, misses, probes, 1 + i, row) -
                            residual(descent, misses, probes, 0, row);
            gsl_matrix_set(slopes, row, i, change / steps[i]);
        }
    }
    return GSL_SUCCESS;
}

struct hardware descend(const struct objective *objective, struct hardware start, unsigned numbers,
                        int most_steps)
{
    struct descent descent = {objective, start, .count = 0};
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        if (has_number(numbers, id))
            descent.ids[descent.count++] = id;
    if (descent.count == 0)
        return start;

    gsl_multifit_nlinear_fdf problem = {fill_residuals, fill_slopes,
                                        .n = objective_figure_count(objective) + descent.count,
                                        .p = descent.count, .params = &descent};
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.trs = gsl_multifit_nlinear_trs_dogleg;
    method.scale = gsl_multifit_nlinear_scale_levenberg; /* all shifts have one scale */
    gsl_multifit_nlinear_workspace *solver =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &method, problem.n, problem.p);
    g_autoptr(gsl_vector) position = gsl_vector_alloc(problem.p);
    gsl_vector_set_all(position, origin(&descent));
    gsl_multifit_nlinear_init(position, &problem, solver);
    double gain = INFINITY;
    for (int step = 0; step < most_steps && gain >= LEAST_GAIN; step++) {
        gain = pow(gsl_blas_dnrm2(gsl_multifit_nlinear_residual(solver)), 2);
        gsl_multifit_nlinear_iterate(solver);
        gain -= pow(gsl_blas_dnrm2(gsl_multifit_nlinear_residual(solver)), 2);
    }
    struct hardware end = hardware_at(&descent, gsl_multifit_nlinear_position(solver));
    gsl_multifit_nlinear_free(solver);
    return end;
}
