/* Fits the unit costs, and the published studies' hardware, to the cases that fit_plan.py lists.
 * It prints the values for costs.c and the presets. Simulations are dear, so each figure's slopes
 * are taken once, from short runs, and GSL solves that linear model, which a few rounds of whole
 * runs then correct. */
#include <gsl/gsl_multifit_nlinear.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "models/cluster.h"
#include "scenarios/reader/scenario.h"

/* Errors count as squares up to this, in logarithms, and then only in proportion. */
#define ERROR_KNEE 0.15
/* To move a value by a factor of e costs as much as an error of this. Values that the data cannot
 * tell apart therefore stay where they were. */
#define INERTIA 0.12
/* Large, since a simulation's noise would drown a smaller step. */
#define DERIVATIVE_STEP 0.2
#define TAIL_WEIGHT 0.25
#define ROUNDS 3
/* A steeper slope is a jump between two states of a case, and no guide. */
#define STEEPEST_SLOPE 2

struct unknown {
    const char *name;
    bool moves_published; /* else only the lab's cases, which are cheap, are run for its slopes */
    size_t offset;        /* in the table of costs */
    const char *unit;     /* NULL for a cost; else `name` has settings of the published cases */
    double value;
};

#define COST(field, moves_published) \
    {#field, moves_published, offsetof(struct unit_costs, field), NULL, 0}

static const struct unknown unknowns[] = {
    COST(wake_ns, false),
    COST(network_read.fixed_ns, false),
    COST(network_read.partition_ns, false),
    COST(network_read.byte_ns, true),
    COST(network_write.fixed_ns, false),
    COST(network_write.partition_ns, false),
    COST(network_write.byte_ns, true),
    COST(handle_request.fixed_ns, false),
    COST(append.batch_ns, false),
    COST(append.record_ns, false),
    COST(append.byte_ns, true),
    COST(read_log.fixed_ns, false),
    COST(read_log.partition_ns, true),
    COST(leave_out.partition_ns, true),
    COST(complete_produce.fixed_ns, false),
    COST(replicate.fixed_ns, false),
    COST(replicate.batch_ns, false),
    COST(collect.fixed_ns, true),
    COST(collect.partition_ns, true),
    COST(notice_batch.fixed_ns, false),
    COST(send_request.fixed_ns, false),
    COST(send_request.batch_ns, false),
    COST(send_request.byte_ns, true),
    COST(handle_acknowledgement.fixed_ns, false),
    COST(handle_acknowledgement.batch_ns, false),
    COST(handle_acknowledgement.record_ns, false),
    COST(send_fetch.fixed_ns, false),
    COST(handle_fetch_response.fixed_ns, false),
    COST(handle_fetch_response.partition_ns, false),
    COST(handle_fetch_response.byte_ns, true),
    COST(hand_over.record_ns, true),
    COST(scan_session.partition_ns, false),
    COST(scan_session.uncached_ns, true),
    COST(scan_followed.partition_ns, false),
    COST(scan_followed.uncached_ns, true),
    COST(scan_queues.partition_ns, false),
    COST(scan_queues.uncached_ns, true),
    COST(scan_assignment.partition_ns, true),
    COST(scan_assignment.uncached_ns, true),
    COST(check_leaders.partition_ns, true),
    COST(check_leaders.uncached_ns, true),
    {"brokers.cpu_speed producers.cpu_speed consumers.cpu_speed", true, 0, "", 0.9},
    {"network.rtt", true, 0, "ms", 0.126},
    {"brokers.disks.latency", true, 0, "ms", 0.111},
    {"brokers.disks.burst_throughput", true, 0, "MB/s", 632},
};

/* A pass over the cases is for the slopes by one unknown, or is one of these two. */
enum { UNKNOWNS = G_N_ELEMENTS(unknowns), SHORT_RUNS = UNKNOWNS, WHOLE_RUNS };

/* Errors and moves are logarithms: of predicted over measured, and of a value over its start. */
struct figure {
    const json_t *measurement;
    double error, short_error, slopes[UNKNOWNS];
};

struct fit {
    const json_t *cases;
    GArray *figures; /* those of all the cases, in order */
    double start[UNKNOWNS], moves[UNKNOWNS];
};

static double *cost_in(struct unit_costs *costs, const struct unknown *unknown)
{
    return (double *)((char *)costs + unknown->offset);
}

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static double number_of(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static bool is_from_lab(const json_t *each)
{
    return g_str_equal(text_of(each, "study"), "lab");
}

static double value_of(const struct fit *fit, size_t unknown)
{
    return fit->start[unknown] * exp(fit->moves[unknown]);
}

static struct figure *figure_at(const struct fit *fit, size_t index)
{
    return &g_array_index(fit->figures, struct figure, index);
}

static void add_hardware(GStrvBuilder *sets, const struct unknown *unknown, double value)
{
    g_auto(GStrv) settings = g_strsplit(unknown->name, " ", 0);
    for (char **setting = settings; *setting; setting++) {
        g_autofree char *set = g_strdup_printf("%s=%.4f%s", *setting, value, unknown->unit);
        g_strv_builder_add(sets, set);
    }
}

static struct results *simulate(const struct fit *fit, const json_t *each, bool is_whole)
{
    struct unit_costs costs = fitted_unit_costs;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const json_t *sets = json_object_get(each, is_whole ? "whole_sets" : "sets");
    for (size_t i = 0; i < json_array_size(sets); i++)
        g_strv_builder_add(builder, json_string_value(json_array_get(sets, i)));
    for (size_t i = 0; i < UNKNOWNS; i++) {
        if (!unknowns[i].unit)
            *cost_in(&costs, &unknowns[i]) = value_of(fit, i);
        else if (!is_from_lab(each))
            add_hardware(builder, &unknowns[i], value_of(fit, i));
    }
    g_auto(GStrv) all_sets = g_strv_builder_end(builder);
    GError *error = NULL;
    struct scenario *scenario = scenario_read_file(
        text_of(each, "file"), &(struct scenario_overrides){.sets = all_sets}, &error);
    if (!scenario)
        g_error("%s", error->message);
    scenario->spec.unit_costs = &costs;
    scenario->spec.tick_ns = scenario->spec.duration_ns;
    struct results *results = cluster_simulate(&scenario->spec, 1, NULL);
    scenario_free(scenario);
    return results;
}

static double error_in(const struct results *results, const json_t *measurement)
{
    double value = results_summary(results, SCOPE_CLUSTER, 0, text_of(measurement, "metric"));
    double predicted = number_of(measurement, "offset") + number_of(measurement, "scale") * value;
    return log(fmax(predicted / number_of(measurement, "measured"), 1e-3));
}

static void note_error(struct figure *figure, size_t pass, double error)
{
    if (pass == WHOLE_RUNS)
        figure->error = error;
    else if (pass == SHORT_RUNS)
        figure->short_error = error;
    else
        figure->slopes[pass] =
            CLAMP((error - figure->short_error) / DERIVATIVE_STEP, -STEEPEST_SLOPE, STEEPEST_SLOPE);
}

static void run_cases(struct fit *fit, size_t pass)
{
    size_t first = 0;
    for (size_t i = 0; i < json_array_size(fit->cases); i++) {
        const json_t *each = json_array_get(fit->cases, i);
        size_t end = first + json_array_size(json_object_get(each, "figures"));
        if (pass >= UNKNOWNS ||
            (is_from_lab(each) ? !unknowns[pass].unit : unknowns[pass].moves_published)) {
            struct results *results = simulate(fit, each, pass == WHOLE_RUNS);
            for (struct figure *figure = figure_at(fit, first); figure < figure_at(fit, end);
                 figure++)
                note_error(figure, pass, error_in(results, figure->measurement));
            results_free(results);
        }
        first = end;
    }
}

/* Its square is the pseudo-Huber loss, so that a case with a missing mechanism cannot rule. */
static double residual(const struct figure *figure, double error)
{
    double loss = 2 * ERROR_KNEE * (hypot(ERROR_KNEE, error) - ERROR_KNEE);
    bool is_tail = strstr(text_of(figure->measurement, "metric"), "p99");
    return copysign(sqrt(is_tail ? TAIL_WEIGHT * loss : loss), error);
}

static int estimate(const gsl_vector *moves, void *context, gsl_vector *residuals)
{
    const struct fit *fit = context;
    for (size_t i = 0; i < UNKNOWNS; i++)
        gsl_vector_set(residuals, i, INERTIA * gsl_vector_get(moves, i));
    for (size_t row = 0; row < fit->figures->len; row++) {
        const struct figure *figure = figure_at(fit, row);
        double error = figure->error;
        for (size_t i = 0; i < UNKNOWNS; i++)
            error += figure->slopes[i] * (gsl_vector_get(moves, i) - fit->moves[i]);
        gsl_vector_set(residuals, UNKNOWNS + row, residual(figure, error));
    }
    return GSL_SUCCESS;
}

static void solve(struct fit *fit)
{
    gsl_multifit_nlinear_parameters parameters = gsl_multifit_nlinear_default_parameters();
    parameters.h_df = 1e-4;
    gsl_multifit_nlinear_fdf problem = {
        .f = estimate, .n = UNKNOWNS + fit->figures->len, .p = UNKNOWNS, .params = fit};
    gsl_multifit_nlinear_workspace *workspace =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &parameters, problem.n, problem.p);
    gsl_vector_view moves = gsl_vector_view_array(fit->moves, UNKNOWNS);
    gsl_multifit_nlinear_init(&moves.vector, &problem, workspace);
    int reason = 0;
    gsl_multifit_nlinear_driver(200, 1e-4, 1e-6, 0, NULL, NULL, &reason, workspace);
    gsl_vector_memcpy(&moves.vector, gsl_multifit_nlinear_position(workspace));
    gsl_multifit_nlinear_free(workspace);
}

static double loss_of(const struct fit *fit)
{
    double loss = 0;
    for (size_t i = 0; i < fit->figures->len; i++)
        loss += pow(residual(figure_at(fit, i), figure_at(fit, i)->error), 2);
    return loss;
}

static void find_slopes(struct fit *fit)
{
    run_cases(fit, SHORT_RUNS);
    for (size_t i = 0; i < UNKNOWNS; i++) {
        fit->moves[i] = DERIVATIVE_STEP;
        run_cases(fit, i);
        fit->moves[i] = 0;
    }
}

static void take_step(struct fit *fit, const struct fit *from, double share)
{
    solve(fit);
    for (size_t i = 0; i < UNKNOWNS; i++)
        fit->moves[i] = from->moves[i] + share * (fit->moves[i] - from->moves[i]);
    run_cases(fit, WHOLE_RUNS);
}

/* A step that does not help is taken back, and the next is half as long. */
static void improve(struct fit *fit)
{
    run_cases(fit, WHOLE_RUNS);
    g_print("A loss of %.3f over %u figures\n", loss_of(fit), fit->figures->len);
    find_slopes(fit);
    double share = 1;
    for (int round = 1; round <= ROUNDS; round++) {
        struct fit trial = *fit;
        trial.figures = g_array_copy(fit->figures);
        take_step(&trial, fit, share);
        g_print("Round %d: %.3f\n", round, loss_of(&trial));
        bool helps = loss_of(&trial) < loss_of(fit);
        g_array_unref(helps ? fit->figures : trial.figures);
        if (helps)
            *fit = trial;
        else
            share /= 2;
    }
}

/* The most that any figure moves, in percent, when the unknown moves by one. */
static double leverage(const struct fit *fit, size_t unknown)
{
    double most = 0;
    for (size_t i = 0; i < fit->figures->len; i++)
        most = fmax(most, fabs(figure_at(fit, i)->slopes[unknown]));
    return most;
}

int main(void)
{
    json_error_t error;
    json_t *cases = json_loadf(stdin, 0, &error);
    if (!cases)
        g_error("standard input is not what fit_plan.py prints: %s", error.text);
    GArray *figures = g_array_new(false, false, sizeof(struct figure));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *own = json_object_get(json_array_get(cases, i), "figures");
        for (size_t j = 0; j < json_array_size(own); j++)
            g_array_append_vals(figures, &(struct figure){.measurement = json_array_get(own, j)},
                                1);
    }
    struct fit fit = {.cases = cases, .figures = figures};
    struct unit_costs costs = fitted_unit_costs;
    for (size_t i = 0; i < UNKNOWNS; i++)
        fit.start[i] = unknowns[i].unit ? unknowns[i].value : *cost_in(&costs, &unknowns[i]);
    improve(&fit);
    for (size_t i = 0; i < UNKNOWNS; i++)
        g_print("  %-36s %10.3g%s, from %.3g; steepest slope %.2f\n", unknowns[i].name,
                value_of(&fit, i), unknowns[i].unit ? unknowns[i].unit : "", fit.start[i],
                leverage(&fit, i));
    g_array_unref(fit.figures);
    json_decref(cases);
    return 0;
}
