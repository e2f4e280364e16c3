/* Trials are simulated on threads of their own and stored, in order, by the caller's thread. */
#include "analysis/experiments/experiment.h"

#include "analysis/store/store.h"

#define PROGRESS_STEPS 10000.0

enum { PROGRESS_PERIOD_US = 100 * 1000 };

struct task {
    struct trial *trial;
    GThread *thread;
    GAsyncQueue *finished; /* gets the results */
    int steps_done;        /* atomic */
};

static void note_progress(void *context, double fraction)
{
    struct task *task = context;
    g_atomic_int_set(&task->steps_done, (int)(fraction * PROGRESS_STEPS));
}

static void *simulate(void *context)
{
    struct task *task = context;
    const struct spec *spec = &task->trial->variant->scenario->spec;
    struct results *results =
        cluster_simulate(spec, task->trial->seed, &(struct progress){note_progress, task});
    task->trial->outcome = outcome_assess(spec, results);
    g_async_queue_push(task->finished, results);
    return NULL;
}

static void start(struct task *task)
{
    task->finished = g_async_queue_new();
    task->thread = g_thread_new("run", simulate, task);
}

static double fraction_done(GArray *tasks)
{
    double steps = 0;
    for (size_t i = 0; i < tasks->len; i++)
        steps += g_atomic_int_get(&g_array_index(tasks, struct task, i).steps_done);
    return steps / PROGRESS_STEPS / tasks->len;
}

static struct results *wait_for(struct task *task, GArray *tasks, const struct progress *progress)
{
    struct results *results = NULL;
    while (!results) {
        results = g_async_queue_timeout_pop(task->finished, PROGRESS_PERIOD_US);
        progress->report(progress->context, fraction_done(tasks));
    }
    g_thread_join(task->thread);
    g_async_queue_unref(task->finished);
    return results;
}

/* After a failure it starts no more, but still waits for those under way. */
static bool run_tasks(GArray *tasks, struct store *store, size_t jobs,
                      const struct progress *progress, GError **error)
{
    bool ok = true;
    size_t started = 0;
    for (size_t oldest = 0; oldest < (ok ? tasks->len : started); oldest++) {
        while (ok && started < MIN(oldest + jobs, tasks->len))
            start(&g_array_index(tasks, struct task, started++));
        struct task *task = &g_array_index(tasks, struct task, oldest);
        struct results *results = wait_for(task, tasks, progress);
        ok = ok && store_add_run(store, task->trial, results, error);
        results_free(results);
    }
    return ok;
}

/* Gives the trial a stored run if there is one to reuse, and a task otherwise. */
static bool plan(struct trial *trial, struct store *store, GArray *tasks, GError **error)
{
    if (trial->variant->stored_run_id && !store_find_outcome(store, trial, error))
        return false;
    if (trial->outcome)
        return store_add_reused_run(store, trial, error);
    struct task task = {.trial = trial};
    g_array_append_val(tasks, task);
    return true;
}

bool experiment_run(struct experiment *experiment, struct store *store, int64_t jobs,
                    const struct progress *progress, GError **error)
{
    GArray *trials = experiment->trials;
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(struct task));
    if (!store_add_experiment(store, experiment, error))
        return false;
    for (size_t i = 0; i < trials->len; i++)
        if (!plan(&g_array_index(trials, struct trial, i), store, tasks, error))
            return false;
    if (!run_tasks(tasks, store, (size_t)jobs, progress, error))
        return false;
    for (size_t i = 0; i < trials->len; i++) {
        const struct trial *trial = &g_array_index(trials, struct trial, i);
        g_ptr_array_add(trial->variant->outcomes, trial->outcome);
    }
    return true;
}
