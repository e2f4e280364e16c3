#include "analysis/calibration/sensitivity.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>

/* Wide, so that a real effect stands clear of the simulations' noise. */
#define PROBE_SHIFT 0.4
/* A smaller change in a miss is taken for that noise. */
#define LEAST_CHANGE 0.25
/* The runs identify a number if they alone pin it to within a factor of 1.5. */
#define LEAST_SLOPE 2.5
#define ONE_SIDED_RATIO 0.15
#define ALIKE_COSINE 0.7
/* With fewer in a simulation, it is chance whether a pause shows. */
#define LEAST_COLLECTIONS 5

static bool collects_often(const struct objective *objective, const struct hardware *hardware)
{
    g_autofree struct query *queries = objective_predict(objective, hardware, 1);
    for (size_t i = 0; i < objective->runs->len; i++)
        if (queries[i].prediction->collections >= LEAST_COLLECTIONS)
            return true;
    return false;
}

static double change_in(const gsl_matrix *misses, size_t from, size_t to, size_t figure)
{
    double change = gsl_matrix_get(misses, to, figure) - gsl_matrix_get(misses, from, figure);
    return fabs(change) < LEAST_CHANGE ? 0 : change;
}

/* The rows of `misses` are the hardware itself, and then each number lower and higher. */
static void fill_slopes(const gsl_matrix *misses, const struct hardware *probes, enum number_id id,
                        gsl_matrix *slopes, struct sensitivity *sensitivity)
{
    size_t lower = 1 + 2 * (size_t)id, higher = lower + 1;
    double width = probes[higher].shifts[id] - probes[lower].shifts[id];
    double below = 0, above = 0;
    for (size_t figure = 0; width > 0 && figure < misses->size2; figure++) {
        gsl_matrix_set(slopes, figure, id, change_in(misses, lower, higher, figure) / width);
        below = hypot(below, change_in(misses, lower, 0, figure));
        above = hypot(above, change_in(misses, 0, higher, figure));
    }
    if (fmax(below, above) < 1)
        return;
    sensitivity->felt |= 1U << id;
    if (width > 1.5 * PROBE_SHIFT && fmin(below, above) < ONE_SIDED_RATIO * fmax(below, above))
        sensitivity->one_sided |= 1U << id;
}

/* QR with pivoting takes the strongest number first, and of each later one only the effect that
 * those before it cannot have. */
static unsigned distinct_among(const gsl_matrix *slopes, unsigned numbers)
{
    g_autoptr(gsl_matrix) qr = gsl_matrix_calloc(slopes->size1, NUMBER_COUNT);
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        for (size_t row = 0; has_number(numbers, id) && row < slopes->size1; row++)
            gsl_matrix_set(qr, row, id, gsl_matrix_get(slopes, row, id));
    g_autoptr(gsl_vector) reflections = gsl_vector_alloc(NUMBER_COUNT);
    g_autoptr(gsl_vector) norms = gsl_vector_alloc(NUMBER_COUNT);
    size_t order[NUMBER_COUNT];
    int sign = 0;
    gsl_linalg_QRPT_decomp(qr, reflections, &(gsl_permutation){NUMBER_COUNT, order}, &sign, norms);
    unsigned distinct = 0;
    for (size_t i = 0; i < NUMBER_COUNT && fabs(gsl_matrix_get(qr, i, i)) >= LEAST_SLOPE; i++)
        distinct |= 1U << order[i];
    return distinct;
}

static enum number_id likest_of(const gsl_matrix *slopes, enum number_id id, unsigned others)
{
    gsl_vector_const_view own = gsl_matrix_const_column(slopes, id);
    double strength = gsl_blas_dnrm2(&own.vector), best_cosine = ALIKE_COSINE;
    enum number_id likest = NUMBER_COUNT;
    for (enum number_id other = 0; strength >= LEAST_SLOPE && other < NUMBER_COUNT; other++) {
        gsl_vector_const_view column = gsl_matrix_const_column(slopes, other);
        double product = 0;
        gsl_blas_ddot(&own.vector, &column.vector, &product);
        double cosine = fabs(product) / strength / gsl_blas_dnrm2(&column.vector);
        if (has_number(others, other) && other != id && cosine > best_cosine) {
            best_cosine = cosine;
            likest = other;
        }
    }
    return likest;
}

/* Changes `slopes`. Figures that are missed count less, and all do if many are. */
static void estimate_errors(const gsl_matrix *misses, gsl_matrix *slopes, double *errors)
{
    size_t figure_count = misses->size2;
    double squares = 0;
    for (size_t figure = 0; figure < figure_count; figure++) {
        double miss = gsl_matrix_get(misses, 0, figure);
        gsl_vector_view row = gsl_matrix_row(slopes, figure);
        gsl_vector_scale(&row.vector, tempered(miss + 0.5) - tempered(miss - 0.5));
        squares += pow(tempered(miss), 2);
    }
    gsl_matrix_scale(slopes, 1 / sqrt(fmax(squares / (double)figure_count, 1)));
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        gsl_matrix_set(slopes, figure_count + id, id, 1 / log(hardware_numbers[id].doubt));
    g_autoptr(gsl_matrix) covariance = gsl_matrix_alloc(NUMBER_COUNT, NUMBER_COUNT);
    gsl_multifit_nlinear_covar(slopes, 0, covariance);
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        errors[id] = sqrt(gsl_matrix_get(covariance, id, id));
}

struct sensitivity sensitivity_at(const struct objective *objective,
                                  const struct hardware *hardware)
{
    unsigned numbers = objective->numbers;
    if (!collects_often(objective, hardware))
        numbers &= ~(1U << NUMBER_GC_PAUSE);
    struct hardware probes[1 + 2 * NUMBER_COUNT] = {*hardware};
    for (size_t i = 1; i < G_N_ELEMENTS(probes); i++) {
        enum number_id id = (enum number_id)((i - 1) / 2);
        double shift = hardware->shifts[id] + (i % 2 ? -PROBE_SHIFT : PROBE_SHIFT);
        probes[i] =
            has_number(numbers, id) ? objective_move(objective, *hardware, id, shift) : *hardware;
    }
    g_autoptr(gsl_matrix) misses = objective_misses(objective, probes, G_N_ELEMENTS(probes));
    g_autoptr(gsl_matrix) slopes = gsl_matrix_calloc(misses->size2 + NUMBER_COUNT, NUMBER_COUNT);
    struct sensitivity sensitivity = {0};
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        fill_slopes(misses, probes, id, slopes, &sensitivity);
    sensitivity.distinct = distinct_among(slopes, sensitivity.felt);
    sensitivity.identified = distinct_among(slopes, sensitivity.felt & ~sensitivity.one_sided);
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        sensitivity.likest[id] = likest_of(slopes, id, sensitivity.identified);
    estimate_errors(misses, slopes, sensitivity.errors);
    return sensitivity;
}
