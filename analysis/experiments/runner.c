#include "analysis/experiments/runner.h"

#include <signal.h>

#define PROGRESS_STEPS 10000.0

enum { PROGRESS_PERIOD_US = 100 * 1000 };

struct task {
    size_t index;
    int steps_done; /* atomic */
    bool is_done;   /* as the caller's thread has heard */
};

struct runner {
    const struct tasks *tasks;
    struct task *each;
    GAsyncQueue *finished;
    size_t oldest, begun; /* the tasks between these are not yet collected */
};

static void note_progress(void *context, double fraction)
{
    struct task *task = context;
    g_atomic_int_set(&task->steps_done, (int)(fraction * PROGRESS_STEPS));
}

static void work(void *item, void *context)
{
    const struct runner *runner = context;
    struct task *task = item;
    char signal_stack[SIGNAL_STACK_BYTES];
    stack_t usual;
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &usual);
    runner->tasks->work(runner->tasks->context, task->index,
                        &(struct progress){note_progress, task});
    sigaltstack(&usual, NULL);
    g_async_queue_push(runner->finished, task);
}

static double fraction_done(const struct runner *runner)
{
    double steps = (double)runner->oldest * PROGRESS_STEPS;
    for (size_t i = runner->oldest; i < runner->begun; i++)
        steps += g_atomic_int_get(&runner->each[i].steps_done);
    return steps / PROGRESS_STEPS / (double)runner->tasks->count;
}

static void wait_for_oldest(const struct runner *runner, const struct progress *progress)
{
    while (!runner->each[runner->oldest].is_done) {
        struct task *finished = g_async_queue_timeout_pop(runner->finished, PROGRESS_PERIOD_US);
        if (finished)
            finished->is_done = true;
        progress->report(progress->context, fraction_done(runner));
    }
}

/* If another thread cannot start, the task waits for one that did. */
static void begin(GThreadPool *pool, struct task *task)
{
    if (!g_thread_pool_push(pool, task, NULL) && g_thread_pool_get_num_threads(pool) == 0)
        g_error("cannot start a thread");
}

bool run_tasks(const struct tasks *tasks, size_t jobs, const struct progress *progress,
               GError **error)
{
    g_autofree struct task *each = g_new0(struct task, tasks->count);
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    struct runner runner = {tasks, each, .finished = finished};
    GThreadPool *pool = g_thread_pool_new(work, &runner, (int)jobs, FALSE, NULL);
    /* So that a slow task, or the collecting, does not leave the other threads idle. */
    size_t most_ahead = tasks->collect ? 4 * jobs - 3 : tasks->count;
    bool ok = true;
    for (; ok && runner.oldest < tasks->count; runner.oldest++) {
        for (; runner.begun < MIN(runner.oldest + most_ahead, tasks->count); runner.begun++) {
            each[runner.begun].index = runner.begun;
            begin(pool, &each[runner.begun]);
        }
        wait_for_oldest(&runner, progress);
        ok = !tasks->collect || tasks->collect(tasks->context, runner.oldest, error);
    }
    g_thread_pool_free(pool, TRUE, TRUE);
    return ok;
}
