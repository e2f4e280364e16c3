/* The application's thread: it calls send for each record, and is held up by it (P1-P3). */
#include "models/producer/producer_parts.h"

/* Records that can be appended to one batch in one go, because all have the same stored size. */
struct run {
    int64_t most_records;
    int64_t until_ns;
};

/* A call to send that is being worked out. */
struct call {
    struct record record;
    int64_t body_bytes;
    int64_t cpu_ns;
    int64_t wanted_ns, called_ns;
    int64_t append_ns; /* later than `called_ns` if it was blocked */
};

/* When the thread can append a record, if each before it takes `cpu_ns`. */
static int64_t append_time_ns(struct producer *producer, int64_t records_on, int64_t cpu_ns)
{
    struct application *application = &producer->application;
    int64_t free_ns = application->free_ns + records_on * cpu_ns;
    if (!application->unlimited)
        return greatest(free_ns, arrivals_time_ns(&application->arrivals,
                                                  application->next_record + records_on));
    bool has_begun = records_on == 0 && application->called_ns >= 0;
    return has_begun || free_ns < producer->spec->stop_ns ? free_ns : SIM_NEVER;
}

static struct call next_call(struct producer *producer, int64_t append_ns)
{
    struct application *application = &producer->application;
    struct record record =
        workload_record(producer->workload, producer->record_key, application->next_record);
    int64_t body_bytes = record_body_bytes(producer->spec->key_bytes, record.value_bytes);
    int64_t called_ns = application->called_ns >= 0 ? application->called_ns : append_ns;
    return (struct call){
        .record = record,
        .body_bytes = body_bytes,
        .cpu_ns = (int64_t)cost_ns(&unit_costs.send_call,
                                   (struct work){.records = 1, .bytes = body_bytes}),
        .wanted_ns = application->unlimited
                         ? called_ns
                         : arrivals_time_ns(&application->arrivals, application->next_record),
        .called_ns = called_ns,
        .append_ns = append_ns,
    };
}

static bool appends_in_runs(const struct producer *producer)
{
    const struct workload *workload = producer->workload;
    return !workload->keyed && workload_has_one_shape(workload) && !producer->spec->sync_send;
}

/* The first value that takes one byte more as a varint. */
static int64_t next_varint_step(int64_t value)
{
    return INT64_C(1) << (7 * varint_bytes(value) - 1);
}

/* A run ends where the batch fills, the partitioner moves on, or a record's deltas grow a byte. */
static struct run longest_run(const struct producer *producer, const struct lane *lane,
                              int64_t stored_bytes, int64_t append_ns)
{
    const struct open_batch *batch = fifo_last(&lane->batches);
    int64_t room_bytes =
        least(batch->capacity_bytes - batch->bytes,
              partitioner_sticky_room_bytes(producer, lane->topic) + stored_bytes - 1);
    int64_t age_ms = (append_ns - batch->created_ns) / NS_PER_MS;
    return (struct run){
        .most_records =
            least(room_bytes / stored_bytes, next_varint_step(batch->records) - batch->records),
        .until_ns = batch->created_ns + next_varint_step(age_ms) * NS_PER_MS - 1,
    };
}

static int64_t count_due(struct producer *producer, const struct call *call, struct run run)
{
    struct application *application = &producer->application;
    int64_t until_ns = least(run.until_ns, producer->sim->now_ns);
    if (application->unlimited)
        until_ns = least(until_ns, producer->spec->stop_ns - 1);
    else
        run.most_records =
            least(run.most_records,
                  arrivals_count_by(&application->arrivals, until_ns) - application->next_record);
    if ((run.most_records - 1) * call->cpu_ns > until_ns - call->append_ns)
        run.most_records = (until_ns - call->append_ns) / call->cpu_ns + 1;
    return greatest(run.most_records, 1);
}

/* Returns when the last of the calls appended its record. */
static int64_t finish_calls(struct producer *producer, const struct call *call, int64_t records)
{
    struct application *application = &producer->application;
    application->free_ns = call->append_ns;
    int64_t last_ns =
        records == 1 ? call->append_ns : append_time_ns(producer, records - 1, call->cpu_ns);
    application->free_ns = last_ns + call->cpu_ns;
    application->next_record += records;
    application->called_ns = -1;
    usage_add(&application->usage, records * call->cpu_ns);
    return last_ns;
}

static void append(struct producer *producer, const struct call *call, struct lane *lane,
                   int64_t stored_bytes)
{
    struct application *application = &producer->application;
    struct open_batch *batch = fifo_last(&lane->batches);
    int64_t records = 1;
    if (batch->records == 0) {
        batch->wanted.first_ns = call->wanted_ns;
        batch->called.first_ns = call->called_ns;
    } else if (appends_in_runs(producer)) {
        records =
            count_due(producer, call, longest_run(producer, lane, stored_bytes, call->append_ns));
    }
    int64_t last_ns = finish_calls(producer, call, records);
    batch->called.last_ns = records == 1 ? call->called_ns : last_ns;
    batch->wanted.last_ns = records == 1 ? call->wanted_ns : last_ns;
    if (records > 1 && !application->unlimited)
        batch->wanted.last_ns =
            arrivals_time_ns(&application->arrivals, application->next_record - 1);
    batch->records += records;
    batch->bytes += records * stored_bytes;
    batch->full = batch->bytes >= batch->capacity_bytes;
    batch->payload_bytes += records * (producer->spec->key_bytes + call->record.value_bytes);
    lane->topic->sticky_bytes += records * stored_bytes;
    if (producer->spec->sync_send)
        application->state = SENDING_AWAITING_ACK;
    accumulator_note_change(producer, lane);
    if (batch->records == 1)
        sender_note_new_batch(producer);
}

static void refuse(struct producer *producer, const struct call *call)
{
    ledger_refused(producer->ledger, producer->meter,
                   producer->spec->topics[call->record.topic_slot]);
    finish_calls(producer, call, 1);
}

/* P2, P4: while a thread waits for memory, every broker is ready. */
static void block(struct producer *producer, const struct call *call)
{
    struct application *application = &producer->application;
    if (call->append_ns - call->called_ns >= producer->spec->max_block_ns) {
        refuse(producer, call);
        return;
    }
    application->state = SENDING_BLOCKED;
    application->called_ns = call->called_ns;
    usage_begin(&application->blocked, call->append_ns);
    sender_consider_all(producer);
}

static void send(struct producer *producer, const struct call *call)
{
    const struct producer_spec *spec = producer->spec;
    int64_t bound_bytes = lone_record_bound_bytes(call->body_bytes);
    if (bound_bytes > least(spec->max_request_size_bytes, spec->buffer_memory_bytes)) {
        refuse(producer, call); /* W4 */
        return;
    }
    struct lane *lane =
        partitioner_choose(producer, call->record, call->body_bytes, call->append_ns);
    int64_t stored_bytes = accumulator_try_fit(producer, lane, call->body_bytes, call->append_ns);
    if (!stored_bytes) {
        int64_t capacity_bytes = greatest(spec->batch_size_bytes, bound_bytes);
        if (capacity_bytes > producer->free_memory_bytes) {
            block(producer, call);
            return;
        }
        accumulator_open_batch(producer, lane, capacity_bytes, call->append_ns);
        stored_bytes = record_bytes(call->body_bytes, 0, 0);
    }
    append(producer, call, lane, stored_bytes);
}

void application_catch_up(struct producer *producer)
{
    while (producer->application.state == SENDING) {
        int64_t append_ns = append_time_ns(producer, 0, 0);
        if (append_ns > producer->sim->now_ns)
            return;
        struct call call = next_call(producer, append_ns);
        send(producer, &call);
    }
}

/* Nothing outside can tell that records join an open batch, so those need no event. */
static int64_t next_noticeable_ns(struct producer *producer)
{
    int64_t append_ns = append_time_ns(producer, 0, 0);
    if (!appends_in_runs(producer) || append_ns >= SIM_NEVER)
        return append_ns;
    const struct lane *lane = producer->topics[0].sticky;
    struct call call = next_call(producer, append_ns);
    int64_t stored_bytes = lane ? accumulator_fit_bytes(lane, call.body_bytes, append_ns) : 0;
    if (!stored_bytes || partitioner_sticky_room_bytes(producer, lane->topic) <= 0)
        return append_ns;
    struct run run = longest_run(producer, lane, stored_bytes, append_ns);
    const struct open_batch *batch = fifo_last(&lane->batches);
    bool fills_exactly = batch->bytes + run.most_records * stored_bytes == batch->capacity_bytes;
    return least(append_time_ns(producer, run.most_records - fills_exactly, call.cpu_ns),
                 run.until_ns + 1);
}

void application_replan(struct producer *producer)
{
    struct application *application = &producer->application;
    int64_t wake_ns = SIM_NEVER;
    if (application->state == SENDING)
        wake_ns = next_noticeable_ns(producer);
    else if (application->state == SENDING_BLOCKED)
        wake_ns = application->called_ns + producer->spec->max_block_ns;
    timer_set(&application->wake, greatest(wake_ns, producer->sim->now_ns));
}

static void resume(struct producer *producer, int64_t delay_ns)
{
    struct application *application = &producer->application;
    int64_t now_ns = producer->sim->now_ns;
    if (application->state == SENDING_BLOCKED)
        usage_end(&application->blocked, now_ns);
    application->state = SENDING;
    application->free_ns = greatest(application->free_ns, now_ns + delay_ns);
}

static void wake(void *owner)
{
    struct producer *producer = owner;
    if (producer->application.state == SENDING_BLOCKED)
        resume(producer, 0);
    application_catch_up(producer);
    application_replan(producer);
}

void application_release(struct producer *producer, int64_t memory_bytes)
{
    producer->free_memory_bytes += memory_bytes;
    if (producer->application.state != SENDING) {
        resume(producer, producer->spec->sync_send ? unit_costs.wake_ns : 0);
        wake(producer);
    }
}

void application_init(struct producer *producer)
{
    struct application *application = &producer->application;
    application->called_ns = -1;
    application->unlimited = isinf(producer->spec->records_per_s);
    timer_init(&application->wake, producer->sim, wake, producer);
}

void application_start(struct producer *producer)
{
    resume(producer, 0);
    wake(producer);
}
