/* What the application does with the records that poll returns: it processes them in its loop, or
 * gives them to workers. */
#include "models/consumer/consumer_parts.h"
#include "models/producer/relay.h"

void processing_take(struct consumer *consumer, const struct cursor *cursor, struct stretch stretch,
                     int64_t records)
{
    consumer->application.has_uncommitted = true;
    if (!records) {
        ledger_processed(consumer->ledger, cursor->reading, stretch);
        return;
    }
    struct task *task = pool_take(&consumer->fleet->tasks);
    *task = (struct task){.consumer = consumer,
                          .reading = cursor->reading,
                          .partition = cursor->partition,
                          .stretch = stretch,
                          .records = records,
                          .work = {SIM_NEVER, SIM_NEVER}};
    fifo_push(&consumer->application.fresh, &task->link);
    consumer->application.queued_records += records;
}

/* Each stretch of a partition has one, and it is slow for whoever reads it, every time. */
static int64_t slow_records_below(const struct task *task, int64_t offset)
{
    int64_t every = task->consumer->spec->application.slow_every_records;
    struct stream stream =
        stream_at(task->consumer->fleet->slow_record_key + (uint64_t)task->partition,
                  (uint64_t)(offset / every));
    return offset / every + ((int64_t)(stream_uniform(&stream) * (double)every) < offset % every);
}

/* Returns when it ends. */
static int64_t begin_task(struct task *task, int64_t start_ns)
{
    const struct application_spec *spec = &task->consumer->spec->application;
    double work_ns = distribution_draw_sum(&spec->processing_ns, &task->consumer->seat->processing,
                                           task->records);
    if (spec->slow_every_records)
        work_ns += (double)spec->slow_ns * task->stretch.kept_share *
                   (double)(slow_records_below(task, task->stretch.range.to) -
                            slow_records_below(task, task->stretch.range.from));
    task->work =
        (struct time_span){start_ns, least(start_ns + ns_from_double(work_ns), SIM_NEVER - 1)};
    return task->work.last_ns;
}

static void finish_task(struct task *task)
{
    struct consumer *consumer = task->consumer;
    struct application *application = &consumer->application;
    ledger_processed(consumer->ledger, task->reading, task->stretch);
    task->is_done = true;
    application->queued_records -= task->records;
    while ((task = fifo_first(&application->tasks)) && task->is_done)
        pool_give(&consumer->fleet->tasks, fifo_pop(&application->tasks));
    enum commit_mode mode = consumer->spec->commit;
    application->owes_commit |= (mode == COMMIT_SYNC || mode == COMMIT_ASYNC) &&
                                consumer->spec->commit_point == COMMIT_AFTER_PROCESSING;
}

/* Workers */

static void finish_on_worker(void *owner);

static void employ_workers(struct consumer *consumer)
{
    struct application *application = &consumer->application;
    while (application->next_waiting &&
           application->busy_workers < consumer->spec->application.workers) {
        struct task *task = application->next_waiting;
        application->next_waiting = fifo_next(&task->link);
        application->busy_workers++;
        usage_begin(&consumer->seat->workers_usage, consumer->sim->now_ns);
        sim_at(consumer->sim, begin_task(task, consumer->sim->now_ns), finish_on_worker, task);
    }
}

static void free_worker(struct consumer *consumer)
{
    consumer->application.busy_workers--;
    usage_end(&consumer->seat->workers_usage, consumer->sim->now_ns);
}

static void finish_on_worker(void *owner)
{
    struct task *task = owner;
    struct consumer *consumer = task->consumer;
    if (consumer->paused || consumer->state == LOOP_EXITED) {
        task->next_frozen = consumer->application.frozen;
        consumer->application.frozen = task;
        return;
    }
    if (consumer->seat->relay)
        forwarding_send(consumer, task,
                        (struct time_span){consumer->sim->now_ns, consumer->sim->now_ns});
    free_worker(consumer);
    finish_task(task);
    employ_workers(consumer);
    loop_wake(consumer);
}

void processing_resume(struct consumer *consumer)
{
    for (struct task *task = g_steal_pointer(&consumer->application.frozen); task;
         task = task->next_frozen)
        sim_after(consumer->sim, 0, finish_on_worker, task);
}

/* Workers take single records from one queue. Here each takes its share of a poll at once. */
static void give_to_workers(struct consumer *consumer)
{
    struct application *application = &consumer->application;
    int64_t records = 0;
    for (const struct task *task = fifo_first(&application->fresh); task;
         task = fifo_next(&task->link))
        records += task->records;
    int64_t each = (records - 1) / consumer->spec->application.workers + 1;
    for (struct task *task = fifo_first(&application->fresh); task; task = fifo_next(&task->link)) {
        if (task->records <= each)
            continue;
        struct task *rest = pool_take(&consumer->fleet->tasks);
        *rest = *task;
        rest->stretch.range.from = task->stretch.range.to =
            task->stretch.range.from +
            share_of(task->stretch.range.to - task->stretch.range.from, each, task->records);
        rest->records -= task->records = each;
        task->link.next = &rest->link;
        if (application->fresh.tail == &task->link)
            application->fresh.tail = &rest->link;
    }
    if (!application->next_waiting)
        application->next_waiting = fifo_first(&application->fresh);
    fifo_append(&application->tasks, &application->fresh);
    employ_workers(consumer);
}

void processing_regulate(struct consumer *consumer)
{
    int64_t limit = consumer->spec->application.worker_queue_records;
    int64_t records = consumer->application.queued_records;
    if (consumer->seat->relay)
        records += relay_count_unsent(consumer->seat->relay);
    bool pauses = consumer->fetcher.is_paused ? records > limit / 2 : records >= limit;
    if (pauses != consumer->fetcher.is_paused)
        buffer_pause(consumer, pauses);
}

/* The poll loop */

int64_t processing_begin(struct consumer *consumer, int64_t overhead_ns)
{
    struct application *application = &consumer->application;
    if (consumer->spec->application.workers) {
        give_to_workers(consumer);
        return overhead_ns;
    }
    int64_t until_ns = consumer->sim->now_ns + overhead_ns;
    for (struct task *task = fifo_first(&application->fresh); task; task = fifo_next(&task->link)) {
        until_ns = begin_task(task, until_ns);
        if (consumer->seat->relay)
            forwarding_send(consumer, task, task->work);
    }
    fifo_append(&application->tasks, &application->fresh);
    return until_ns - consumer->sim->now_ns;
}

void processing_finish(struct consumer *consumer)
{
    while (!consumer->spec->application.workers && !fifo_is_empty(&consumer->application.tasks))
        finish_task(fifo_first(&consumer->application.tasks));
}

/* The tasks are not freed, since workers' events may still name them. */
void processing_abandon(struct consumer *consumer)
{
    struct application *application = &consumer->application;
    fifo_append(&application->tasks, &application->fresh);
    for (const struct task *task = NULL; (task = fifo_pop(&application->tasks));) {
        if (task->is_done)
            continue;
        int64_t length_ns = greatest(task->work.last_ns - task->work.first_ns, 1);
        int64_t done_ns = CLAMP(consumer->sim->now_ns - task->work.first_ns, 0, length_ns);
        struct stretch done = task->stretch, rest = task->stretch;
        rest.range.from = done.range.to =
            done.range.from + share_of(done.range.to - done.range.from, done_ns, length_ns);
        ledger_processed(consumer->ledger, task->reading, done);
        ledger_abandoned(consumer->ledger, task->reading, rest);
    }
    while (application->busy_workers)
        free_worker(consumer);
}
