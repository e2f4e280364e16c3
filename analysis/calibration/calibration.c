#include "analysis/calibration/calibration.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/calibration/fit.h"
#include "analysis/format.h"

/* Only for the progress bar: what a fit usually takes. */
#define SIMULATIONS_PER_RUN 250
enum { ONE_LEFT_OUT_IN = 3 };

struct estimate_of_work {
    const struct progress *progress;
    double simulations;
};

/* The number of steps is not known ahead, so the bar slows down and never arrives. */
static void report_progress(void *context, double simulations)
{
    const struct estimate_of_work *work = context;
    work->progress->report(work->progress->context, tanh(simulations / work->simulations));
}

/* The scenario's, or for what only the runs have, the first run's. */
static double value_before(const struct calibration *calibration, enum number_id id)
{
    double value = number_in(calibration->cluster, id);
    for (guint i = 0; isnan(value) && i < calibration->runs->len; i++)
        value =
            number_in(g_array_index(calibration->runs, struct checked_run, i).run->scenario, id);
    return value;
}

static struct objective objective_of(const struct calibration *calibration,
                                     struct objective objective, bool with_left_out)
{
    g_array_set_size(objective.runs, 0);
    for (size_t i = 0; i < calibration->runs->len; i++) {
        const struct checked_run *checked =
            &g_array_index(calibration->runs, struct checked_run, i);
        if (checked->was_left_out && !with_left_out)
            continue;
        g_array_append_val(objective.runs, i);
        for (enum number_id id = 0; id < NUMBER_COUNT; id++)
            if (number_is_used(checked->run->scenario, id) &&
                !number_is_given(calibration->cluster, id))
                objective.numbers |= 1U << id;
    }
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        const struct hardware_number *number = &hardware_numbers[id];
        double from = value_before(calibration, id) + number->offset;
        objective.least_shifts[id] = fmin(log((number->least + number->offset) / from), 0);
        objective.most_shifts[id] = fmax(log((number->most + number->offset) / from), 0);
    }
    return objective;
}

static void predict_runs(struct calibration *calibration, struct predictor *predictor,
                         size_t replications, const struct hardware *left_out_on)
{
    size_t count = 2 * replications * calibration->runs->len;
    g_autofree struct query *queries = g_new0(struct query, count);
    for (size_t i = 0; i < count; i++) {
        queries[i].run = i / (2 * replications);
        queries[i].seed = calibration->cluster->spec.seed + i / 2 % replications;
        bool was_left_out =
            g_array_index(calibration->runs, struct checked_run, queries[i].run).was_left_out;
        if (i % 2)
            queries[i].hardware = was_left_out ? *left_out_on : calibration->hardware;
    }
    predictor_answer(predictor, queries, count);
    for (size_t i = 0; i < count; i++) {
        struct checked_run *checked =
            &g_array_index(calibration->runs, struct checked_run, queries[i].run);
        for (size_t j = 0; j < checked->run->figure_count; j++)
            (i % 2 ? checked->after : checked->before)[j] +=
                queries[i].prediction->values[j] / (double)replications;
    }
}

static enum number_status status_of(const struct calibration *calibration,
                                    const struct objective *objective, const struct fit *fit,
                                    enum number_id id)
{
    if (number_is_given(calibration->cluster, id))
        return NUMBER_GIVEN;
    /* It is the tool's, and no part of the hardware. */
    if (id == NUMBER_COLD_START && !has_number(fit->sensitivity.identified, id) &&
        fit->hardware.shifts[id] == 0)
        return NUMBER_ABSENT;
    if (!has_number(objective->numbers, id))
        return number_is_used(calibration->cluster, id) ? NUMBER_UNFELT : NUMBER_ABSENT;
    if (has_number(fit->sensitivity.identified, id))
        return NUMBER_FITTED;
    if (fit->hardware.shifts[id] != 0)
        return NUMBER_BOUNDED;
    return fit->stands_in[id] != NUMBER_COUNT ? NUMBER_MISTAKEN : NUMBER_UNFELT;
}

static void describe_numbers(struct calibration *calibration, const struct objective *objective,
                             const struct fit *fit)
{
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        double before = value_before(calibration, id), shift = fit->hardware.shifts[id];
        double margin = 2 * fit->sensitivity.errors[id];
        calibration->numbers[id] = (struct calibrated_number){
            .status = status_of(calibration, objective, fit, id),
            .likest = fit->stands_in[id],
            .before = before,
            .after = number_shifted(id, before, shift),
            .low = to_digits(number_shifted(id, before, shift - margin), PREDICTED_DIGITS),
            .high = to_digits(number_shifted(id, before, shift + margin), PREDICTED_DIGITS),
        };
    }
}

static struct calibration choose_runs(const struct scenario *cluster,
                                      const struct measured_runs *measured)
{
    size_t count = measured->runs->len;
    bool any_is_marked = false;
    for (size_t i = 0; i < count; i++)
        any_is_marked |= measured_run_at(measured, i)->is_held_out;
    struct calibration calibration = {
        .cluster = cluster,
        .runs = g_array_new(FALSE, FALSE, sizeof(struct checked_run)),
        .is_refitted = !any_is_marked && count > 1,
    };
    for (size_t i = 0; i < count; i++) {
        const struct measured_run *run = measured_run_at(measured, i);
        struct checked_run checked = {
            run, .was_left_out = any_is_marked ? run->is_held_out : i % ONE_LEFT_OUT_IN == 1};
        g_array_append_val(calibration.runs, checked);
    }
    return calibration;
}

struct calibration calibrate(const struct scenario *cluster, const struct measured_runs *measured,
                             struct calibration_effort effort)
{
    struct calibration calibration = choose_runs(cluster, measured);
    struct estimate_of_work work = {effort.progress, SIMULATIONS_PER_RUN * measured->runs->len};
    g_autoptr(predictor_handle) predictor =
        predictor_new(measured_run_at(measured, 0), measured->runs->len, effort.jobs,
                      &(struct progress){report_progress, &work});
    g_autoptr(GArray) fitted = g_array_new(FALSE, FALSE, sizeof(size_t));
    const struct objective blank = {predictor, measured, fitted, .seed = cluster->spec.seed};

    struct objective objective = objective_of(&calibration, blank, false);
    struct fit fit = fit_hardware(&objective);
    struct hardware checked = fit.hardware;
    if (calibration.is_refitted) {
        objective = objective_of(&calibration, blank, true);
        fit = fit_hardware(&objective);
    }
    calibration.hardware = fit.hardware;
    describe_numbers(&calibration, &objective, &fit);
    predict_runs(&calibration, predictor, effort.replications, &checked);
    calibration.simulation_count = predictor_simulation_count(predictor);
    return calibration;
}

void calibration_clear(struct calibration *calibration)
{
    g_array_unref(calibration->runs);
}

char *figure_name(const struct figure *figure)
{
    return g_strconcat(figure->metric->formula == FORMULA_IDLE ? "1 - " : "", figure->metric->name,
                       NULL);
}

double figure_error(const struct figure *figure, double predicted)
{
    double difference = predicted - figure->value;
    return difference == 0 ? 0 : difference / fmax(figure->value, figure->resolution);
}

/* Two readings of a clock that counts milliseconds differ by the time between them, rounded up or
 * down in proportion. So a percentile comes out rounded, and a mean is not biased. */
bool figure_would_print_alike(const struct figure *figure, double predicted)
{
    return figure->metric->formula == FORMULA_QUANTILE &&
           fabs(predicted - figure->value) < figure->resolution / 2;
}

static bool is_of_kind(const struct measured_run *run, const struct figure *figure,
                       enum figure_kind kind)
{
    const char *name = figure->metric->name;
    bool is_throughput = figure->metric->formula == FORMULA_RATE && !strstr(name, "requests");
    if (figure->span == SPAN_SECOND_HALF)
        return false;
    if (kind == FIGURE_MEDIAN_LATENCY)
        return g_str_equal(name, "send_latency_p50_ms");
    if (kind == FIGURE_NOT_ASKED_FOR)
        return !is_throughput || !run->is_throttled;
    return is_throughput && (kind == FIGURE_THROUGHPUT || !run->is_throttled);
}

/* A figure that could not be predicted counts as wholly wrong. */
static double size_of_error(const struct figure *figure, double predicted)
{
    return isnan(predicted) ? 1 : fabs(figure_error(figure, predicted));
}

struct median_errors calibration_errors(const struct calibration *calibration, bool left_out,
                                        enum figure_kind kind)
{
    double *before = g_new(double, (size_t)calibration->runs->len *MAX_FIGURES);
    double *after = g_new(double, (size_t)calibration->runs->len *MAX_FIGURES);
    size_t count = 0;
    for (guint i = 0; i < calibration->runs->len; i++) {
        const struct checked_run *checked =
            &g_array_index(calibration->runs, struct checked_run, i);
        for (size_t j = 0; checked->was_left_out == left_out && j < checked->run->figure_count;
             j++) {
            const struct figure *figure = &checked->run->figures[j];
            if (is_of_kind(checked->run, figure, kind)) {
                before[count] = size_of_error(figure, checked->before[j]);
                after[count++] = size_of_error(figure, checked->after[j]);
            }
        }
    }
    struct median_errors errors = {count, NAN, NAN};
    if (count > 0)
        errors = (struct median_errors){count, gsl_stats_median(before, 1, count),
                                        gsl_stats_median(after, 1, count)};
    g_free(before);
    g_free(after);
    return errors;
}
