#include "analysis/calibration/predictor.h"

#include <math.h>

#include "analysis/experiments/runner.h"

/* For each simulation. Counting events, and not the time they take, keeps results repeatable. */
#define EVENT_BUDGET 50000
#define PILOT_S 0.25

struct simulation {
    const struct measured_run *run;
    GPtrArray *sets;
    double measured_s;
    uint64_t seed;
    struct prediction prediction;
};

struct predictor {
    const struct measured_run *runs;
    double *measured_s; /* of each run's miniature */
    size_t jobs;
    struct progress progress;
    GHashTable *simulations; /* by all that they depend on, as text */
    GPtrArray *pending;
};

static void free_simulation(void *item)
{
    g_ptr_array_unref(((struct simulation *)item)->sets);
    g_free(item);
}

static void simulate(void *context, size_t index, const struct progress *progress)
{
    struct simulation *simulation = ((struct predictor *)context)->pending->pdata[index];
    const struct measured_run *run = simulation->run;
    struct scenario_overrides overrides = {.sets = (char **)simulation->sets->pdata};
    struct scenario *scenario =
        scenario_read_text(run->scenario->resolved_text, run->source, &overrides, NULL);
    /* Hardware that the reader refuses predicts nothing, so no fit ends there. */
    for (size_t i = 0; i < run->figure_count; i++)
        simulation->prediction.values[i] = NAN;
    if (scenario)
        simulation->prediction = miniature_predict(run, &scenario->spec, simulation->measured_s,
                                                   simulation->seed, progress);
    scenario_free(scenario);
}

size_t predictor_simulation_count(const struct predictor *predictor)
{
    return g_hash_table_size(predictor->simulations);
}

static void report_count(void *context, double fraction)
{
    const struct predictor *predictor = context;
    predictor->progress.report(predictor->progress.context,
                               (double)predictor_simulation_count(predictor) -
                                   (1 - fraction) * predictor->pending->len);
}

static const struct prediction *plan(struct predictor *predictor, const struct query *query)
{
    const struct measured_run *run = &predictor->runs[query->run];
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        if (query->hardware.shifts[id] != 0 && number_is_used(run->scenario, id))
            number_add_sets(run->scenario, id, query->hardware.shifts[id], sets);
    g_ptr_array_add(sets, NULL);
    double measured_s = predictor->measured_s[query->run];
    g_autofree char *all_sets = g_strjoinv(" ", (char **)sets->pdata);
    g_autofree char *key = g_strdup_printf("%zu %g %" G_GUINT64_FORMAT " %s", query->run,
                                           measured_s, query->seed, all_sets);
    struct simulation *simulation = g_hash_table_lookup(predictor->simulations, key);
    if (!simulation) {
        simulation = g_new(struct simulation, 1);
        *simulation =
            (struct simulation){run, g_ptr_array_ref(sets), measured_s, .seed = query->seed};
        g_hash_table_insert(predictor->simulations, g_steal_pointer(&key), simulation);
        g_ptr_array_add(predictor->pending, simulation);
    }
    return &simulation->prediction;
}

void predictor_answer(struct predictor *predictor, struct query *queries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        queries[i].prediction = plan(predictor, &queries[i]);
    const struct tasks tasks = {predictor->pending->len, predictor, .work = simulate};
    run_tasks(&tasks, predictor->jobs, &(struct progress){report_count, predictor}, NULL);
    g_ptr_array_set_size(predictor->pending, 0);
}

/* A short pilot of each run shows how much of it the budget can play. */
static void choose_lengths(struct predictor *predictor, size_t run_count)
{
    g_autofree struct query *pilots = g_new0(struct query, run_count);
    for (size_t i = 0; i < run_count; i++) {
        predictor->measured_s[i] = PILOT_S;
        pilots[i].run = i;
    }
    predictor_answer(predictor, pilots, run_count);
    for (size_t i = 0; i < run_count; i++)
        predictor->measured_s[i] = fmax(EVENT_BUDGET / pilots[i].prediction->events_per_s,
                                        miniature_least_s(&predictor->runs[i]));
}

struct predictor *predictor_new(const struct measured_run *runs, size_t run_count, size_t jobs,
                                const struct progress *progress)
{
    struct predictor *predictor = g_new(struct predictor, 1);
    *predictor = (struct predictor){
        .runs = runs,
        .measured_s = g_new(double, run_count),
        .jobs = jobs,
        .progress = *progress,
        .simulations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_simulation),
        .pending = g_ptr_array_new(),
    };
    choose_lengths(predictor, run_count);
    return predictor;
}

void predictor_free(struct predictor *predictor)
{
    g_hash_table_unref(predictor->simulations);
    g_ptr_array_unref(predictor->pending);
    g_free(predictor->measured_s);
    g_free(predictor);
}
