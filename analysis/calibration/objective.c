#include "analysis/calibration/objective.h"

#include <math.h>

/* The simulator's usual errors, as logarithms. Its tails are the least sure. */
#define RATE_ERROR 0.07
#define LATENCY_ERROR 0.2
#define TAIL_ERROR 0.8
#define WORST_MISS 100
/* Misses beyond this count less and less, as in Cauchy's distribution. */
#define TEMPER 2.5
#define SHIFT_GRID 0.02

static const struct measured_run *run_at(const struct objective *objective, size_t index)
{
    return measured_run_at(objective->measured, g_array_index(objective->runs, size_t, index));
}

size_t objective_figure_count(const struct objective *objective)
{
    size_t count = 0;
    for (size_t i = 0; i < objective->runs->len; i++)
        count += run_at(objective, i)->figure_count;
    return count;
}

struct query *objective_predict(const struct objective *objective, const struct hardware *machines,
                                size_t count)
{
    size_t run_count = objective->runs->len;
    struct query *queries = g_new(struct query, count * run_count);
    for (size_t i = 0; i < count * run_count; i++)
        queries[i] = (struct query){g_array_index(objective->runs, size_t, i % run_count),
                                    machines[i / run_count], .seed = objective->seed};
    predictor_answer(objective->predictor, queries, count * run_count);
    return queries;
}

static double miss_of(const struct figure *figure, double predicted)
{
    const struct metric *metric = figure->metric;
    if (figure->is_only_shown)
        return 0;
    double measured = figure->value, margin = fmax(figure->resolution / 2, 1e-6);
    double usual = metric->quantile > 0.5 ? TAIL_ERROR : LATENCY_ERROR;
    if (metric->formula == FORMULA_RATE)
        usual = RATE_ERROR;
    double rounding = figure->resolution / sqrt(12) / (measured + margin);
    double miss = log((predicted + margin) / (measured + margin)) / hypot(usual, rounding);
    return isnan(miss) ? WORST_MISS : CLAMP(miss, -WORST_MISS, WORST_MISS);
}

gsl_matrix *objective_misses(const struct objective *objective, const struct hardware *machines,
                             size_t count)
{
    gsl_matrix *misses = gsl_matrix_alloc(count, objective_figure_count(objective));
    g_autofree struct query *queries = objective_predict(objective, machines, count);
    double *miss = misses->data;
    for (size_t i = 0; i < count * objective->runs->len; i++) {
        const struct measured_run *run = measured_run_at(objective->measured, queries[i].run);
        for (size_t j = 0; j < run->figure_count; j++)
            *miss++ = miss_of(&run->figures[j], queries[i].prediction->values[j]);
    }
    return misses;
}

double tempered(double miss)
{
    return copysign(TEMPER * sqrt(log1p(miss * miss / (TEMPER * TEMPER))), miss);
}

double tempered_shift(enum number_id id, double shift)
{
    return tempered(shift / log(hardware_numbers[id].doubt));
}

void objective_costs(const struct objective *objective, const struct hardware *machines,
                     size_t count, double *costs)
{
    g_autoptr(gsl_matrix) misses = objective_misses(objective, machines, count);
    for (size_t i = 0; i < count; i++) {
        costs[i] = 0;
        for (size_t j = 0; j < misses->size2; j++)
            costs[i] += pow(tempered(gsl_matrix_get(misses, i, j)), 2);
        for (enum number_id id = 0; id < NUMBER_COUNT; id++)
            costs[i] += pow(tempered_shift(id, machines[i].shifts[id]), 2);
    }
}

double objective_cost(const struct objective *objective, const struct hardware *hardware)
{
    double cost = 0;
    objective_costs(objective, hardware, 1, &cost);
    return cost;
}

struct hardware objective_move(const struct objective *objective, struct hardware hardware,
                               enum number_id id, double shift)
{
    hardware.shifts[id] = CLAMP(round(shift / SHIFT_GRID) * SHIFT_GRID, objective->least_shifts[id],
                                objective->most_shifts[id]);
    return hardware;
}
