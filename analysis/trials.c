#include "analysis/trials.h"

#include "analysis/arithmetic/effort.h"
#include "analysis/experiments/runner.h"

struct simulation {
    struct trial *trial;
    struct store *store;
    struct results *results; /* until they are stored */
};

static void simulate(void *context, size_t index, const struct progress *progress)
{
    struct simulation *simulation = (struct simulation *)context + index;
    struct trial *trial = simulation->trial;
    const struct spec *spec = &trial->variant->scenario->spec;
    simulation->results = (trial->experiment->is_traced ? cluster_trace : cluster_simulate)(
        spec, trial->seed, progress);
    trial->outcome = outcome_assess(spec, simulation->results);
    outcome_take_measures(trial->outcome, trial->variant->scenario, simulation->results);
}

static void clear_simulation(void *item)
{
    g_clear_pointer(&((struct simulation *)item)->results, results_free);
}

static bool store_results(void *context, size_t index, GError **error)
{
    struct simulation *simulation = (struct simulation *)context + index;
    bool ok = store_add_run(simulation->store, simulation->trial, simulation->results, error);
    clear_simulation(simulation);
    return ok;
}

/* Gives the trial a stored run if there is one to reuse, and a simulation otherwise. */
static bool plan(struct trial *trial, struct store *store, GArray *simulations, GError **error)
{
    if (trial->experiment->fingerprint && !store_find_own_outcome(store, trial, error))
        return false;
    if (trial->outcome)
        return true;
    if (trial->variant->stored_run_id && !store_find_outcome(store, trial, error))
        return false;
    if (trial->outcome)
        return store_add_reused_run(store, trial, error);
    struct simulation simulation = {.trial = trial, .store = store};
    g_array_append_val(simulations, simulation);
    return true;
}

static double estimate_cpu_s(const GArray *simulations)
{
    double cpu_s = 0;
    for (guint i = 0; i < simulations->len; i++) {
        const struct trial *trial = g_array_index(simulations, struct simulation, i).trial;
        cpu_s += effort_cpu_s(effort_estimate(&trial->variant->scenario->spec));
    }
    return cpu_s;
}

bool experiment_run(struct experiment *experiment, struct store *store, int64_t jobs,
                    const struct progress *progress, GError **error)
{
    GArray *trials = experiment->trials;
    g_autoptr(GArray) simulations = g_array_new(FALSE, FALSE, sizeof(struct simulation));
    g_array_set_clear_func(simulations, clear_simulation);
    if (!experiment->id && !store_add_experiment(store, experiment, error))
        return false;
    for (size_t i = experiment->finished_trials; i < trials->len; i++)
        if (!plan(&g_array_index(trials, struct trial, i), store, simulations, error))
            return false;
    experiment->reused_trials += trials->len - experiment->finished_trials - simulations->len;
    note_long_wait(estimate_cpu_s(simulations), simulations->len, (size_t)jobs);
    const struct tasks tasks = {simulations->len, simulations->data, simulate, store_results};
    if (!run_tasks(&tasks, (size_t)jobs, progress, error))
        return false;
    for (size_t i = experiment->finished_trials; i < trials->len; i++) {
        const struct trial *trial = &g_array_index(trials, struct trial, i);
        g_ptr_array_add(trial->variant->outcomes, trial->outcome);
    }
    experiment->finished_trials = trials->len;
    return true;
}
