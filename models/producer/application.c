/* The application's thread: it calls send for each record, and is held up by it (P1-P3). */
#include "models/producer/producer_parts.h"

/* Records that can be appended to one batch in one go, because all have the same size. */
struct run {
    int64_t most_records;
    int64_t until_ns;
};

/* When the thread can append a record, if each before it takes `cpu_ns`. */
static int64_t append_time_ns(struct producer *producer, int64_t records_on, int64_t cpu_ns)
{
    struct application *application = &producer->application;
    int64_t free_ns = application->free_ns + records_on * cpu_ns;
    if (!application->unlimited)
        return greatest(free_ns, arrivals_time_ns(&application->arrivals,
                                                  application->next_record + records_on));
    if (producer->relay)
        return greatest(free_ns, relay_next_ready_ns(producer));
    bool has_begun = records_on == 0 && application->called_ns >= 0;
    return has_begun || free_ns < producer->spec->stop_ns ? free_ns : SIM_NEVER;
}

static void shape_call(struct producer *producer, struct call *call)
{
    const struct producer_spec *spec = producer->spec;
    struct record record = workload_record(producer->workload, producer->record_key,
                                           producer->application.next_record);
    bool is_priced = call->slowdown == producer->host.cpu.slowdown &&
                     record.value_bytes == call->record.value_bytes;
    call->record = record;
    if (is_priced)
        return;
    call->body_bytes = record_body_bytes(spec->key_bytes, record.value_bytes);
    call->slowdown = producer->host.cpu.slowdown;
    double compress_byte_ns = spec->is_librdkafka ? 0 : spec->compression.compress_byte_ns;
    double cpu_ns = cost_ns(&spec->host.costs.send_call,
                            (struct work){.records = 1, .bytes = call->body_bytes}) +
                    ((double)spec->record_ns + compress_byte_ns * (double)call->body_bytes) /
                        spec->host.cpu_speed;
    call->cpu_ns = (int64_t)(cpu_ns * call->slowdown);
}

/* Valid until it is called again. */
static const struct call *next_call(struct producer *producer, int64_t append_ns)
{
    struct application *application = &producer->application;
    struct call *call = &application->call;
    if (!application->appends_in_runs || call->slowdown != producer->host.cpu.slowdown)
        shape_call(producer, call);
    call->append_ns = append_ns;
    call->called_ns = application->called_ns >= 0 ? application->called_ns : append_ns;
    call->wanted_ns = application->unlimited
                          ? call->called_ns
                          : arrivals_time_ns(&application->arrivals, application->next_record);
    return call;
}

/* The first value that takes one byte more as a varint. */
static int64_t next_varint_step(int64_t value)
{
    return INT64_C(1) << (7 * varint_bytes(value) - 1);
}

/* How many more such records librdkafka's queue takes. */
static int64_t queue_room(const struct producer *producer, const struct call *call)
{
    int64_t payload_bytes = producer->spec->key_bytes + call->record.value_bytes;
    return least(producer->spec->buffer_records - producer->buffered_records,
                 producer->free_memory_bytes / greatest(payload_bytes, 1));
}

/* A run ends where the batch fills, the partitioner moves on, or a record's deltas grow a byte. */
static struct run longest_run(const struct producer *producer, const struct lane *lane,
                              int64_t added_bytes, const struct call *call)
{
    const struct batch *batch = fifo_last(&lane->batches);
    /* The room that all but the run's last record can take. */
    int64_t room_bytes = least(batch->capacity_bytes - batch_estimated_bytes(batch) - added_bytes,
                               partitioner_sticky_room_bytes(producer, lane->topic) - 1);
    int64_t fitting =
        1 + (int64_t)((double)room_bytes / ((double)added_bytes * batch->size_factor));
    int64_t age_ms = (call->append_ns - batch->created_ns) / NS_PER_MS;
    struct run run = {
        .most_records = least(fitting, next_varint_step(batch->records) - batch->records),
        .until_ns = batch->created_ns + next_varint_step(age_ms) * NS_PER_MS - 1,
    };
    if (producer->spec->is_librdkafka) {
        int64_t room =
            least(producer->spec->batch_records - batch->records, queue_room(producer, call));
        run = (struct run){least(run.most_records, room),
                           least(run.until_ns, lane->topic->sticky_until_ns - 1)};
    }
    return run;
}

/* Arrivals are read only near the next record: the present can be a whole backlog away. */
static int64_t count_due(struct producer *producer, const struct call *call, struct run run)
{
    struct application *application = &producer->application;
    int64_t until_ns = least(run.until_ns, producer->sim->now_ns);
    int64_t records = run.most_records;
    if (application->unlimited)
        until_ns = least(until_ns, producer->spec->stop_ns - 1);
    else if (arrivals_time_ns(&application->arrivals, application->next_record + records - 1) >
             until_ns)
        records = arrivals_count_by(&application->arrivals, until_ns) - application->next_record;
    if ((records - 1) * call->cpu_ns > until_ns - call->append_ns)
        records = (until_ns - call->append_ns) / call->cpu_ns + 1;
    return greatest(records, 1);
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
    if (producer->relay)
        relay_note_sent(producer);
    return last_ns;
}

static void append(struct producer *producer, const struct call *call, struct lane *lane,
                   int64_t added_bytes)
{
    struct application *application = &producer->application;
    struct batch *batch = fifo_last(&lane->batches);
    int64_t records = 1;
    if (producer->relay)
        relay_note_origin(producer, batch);
    if (batch->records == 0) {
        batch->wanted.first_ns = call->wanted_ns;
        batch->called.first_ns = call->called_ns;
    } else if (producer->application.appends_in_runs) {
        records = count_due(producer, call, longest_run(producer, lane, added_bytes, call));
    }
    int64_t last_ns = finish_calls(producer, call, records);
    batch->called.last_ns = records == 1 ? call->called_ns : last_ns;
    batch->wanted.last_ns = records == 1 ? call->wanted_ns : last_ns;
    if (records > 1 && !application->unlimited)
        batch->wanted.last_ns =
            arrivals_time_ns(&application->arrivals, application->next_record - 1);
    batch->records += records;
    int64_t bytes_before = batch_estimated_bytes(batch);
    batch->plain_bytes += records * added_bytes;
    batch->full = batch_estimated_bytes(batch) >= batch->capacity_bytes ||
                  batch->records == producer->spec->batch_records;
    int64_t payload_bytes = records * (producer->spec->key_bytes + call->record.value_bytes);
    batch->payload_bytes += payload_bytes;
    producer->buffered_records += records;
    if (producer->spec->is_librdkafka) {
        batch->reserved_bytes += payload_bytes;
        producer->free_memory_bytes -= payload_bytes;
    }
    lane->topic->sticky_bytes += batch_estimated_bytes(batch) - bytes_before;
    if (producer->spec->sync_send)
        application->state = SENDING_AWAITING_ACK;
    accumulator_note_change(producer, lane);
    if (batch->records == 1)
        sender_note_new_batch(lane->destination);
}

static void refuse(struct producer *producer, const struct call *call)
{
    ledger_refused(producer->ledger, producer->meter,
                   producer->spec->topics[call->record.topic_slot], 1);
    if (G_UNLIKELY(producer->ledger->tracer))
        tracing_note_refused(producer, call);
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
    destinations_visit(producer, sender_consider);
}

static void send(struct producer *producer, const struct call *call)
{
    const struct producer_spec *spec = producer->spec;
    int64_t bound_bytes = lone_record_bound_bytes(call->body_bytes);
    if (bound_bytes > least(spec->max_request_size_bytes, spec->buffer_memory_bytes)) {
        refuse(producer, call); /* W4 */
        return;
    }
    if (spec->is_librdkafka && queue_room(producer, call) <= 0) {
        block(producer, call);
        return;
    }
    struct lane *lane =
        partitioner_choose(producer, call->record, call->body_bytes, call->append_ns);
    int64_t added_bytes = accumulator_try_fit(producer, lane, call->body_bytes, call->append_ns);
    if (!added_bytes) {
        int64_t capacity_bytes = greatest(spec->batch_size_bytes, bound_bytes);
        if (capacity_bytes > producer->free_memory_bytes && !spec->is_librdkafka) {
            block(producer, call);
            return;
        }
        accumulator_open_batch(producer, lane, capacity_bytes, call->append_ns);
        added_bytes = record_bytes(call->body_bytes, 0, 0);
    }
    append(producer, call, lane, added_bytes);
}

void application_catch_up(struct producer *producer)
{
    while (producer->application.state == SENDING && !producer->paused &&
           !producer->application.held) {
        int64_t append_ns = append_time_ns(producer, 0, 0);
        if (append_ns > producer->sim->now_ns)
            return;
        send(producer, next_call(producer, append_ns));
    }
}

/* Nothing outside can tell that records join an open batch, so those need no event. */
static int64_t next_noticeable_ns(struct producer *producer)
{
    int64_t append_ns = append_time_ns(producer, 0, 0);
    if (!producer->application.appends_in_runs || append_ns >= SIM_NEVER)
        return append_ns;
    const struct lane *lane = producer->topics[0].sticky;
    const struct call *call = next_call(producer, append_ns);
    int64_t added_bytes = lane ? accumulator_fit_bytes(lane, call->body_bytes, append_ns) : 0;
    if (!added_bytes || partitioner_sticky_room_bytes(producer, lane->topic) <= 0)
        return append_ns;
    struct run run = longest_run(producer, lane, added_bytes, call);
    if (run.most_records <= 0 || run.until_ns < append_ns)
        return append_ns;
    const struct batch *batch = fifo_last(&lane->batches);
    bool fills_exactly =
        (batch->size_factor == 1 &&
         batch->plain_bytes + run.most_records * added_bytes == batch->capacity_bytes) ||
        batch->records + run.most_records == producer->spec->batch_records;
    return least(append_time_ns(producer, run.most_records - fills_exactly, call->cpu_ns),
                 run.until_ns + 1);
}

void application_replan(struct producer *producer)
{
    struct application *application = &producer->application;
    if (producer->paused || application->held)
        return;
    int64_t wake_ns = SIM_NEVER;
    if (application->state == SENDING)
        wake_ns = next_noticeable_ns(producer);
    else if (application->state == SENDING_BLOCKED)
        wake_ns = application->called_ns + producer->spec->max_block_ns;
    timer_set(&application->wake, greatest(wake_ns, producer->sim->now_ns));
}

static void enter(struct producer *producer, enum sending_state state, int64_t delay_ns)
{
    struct application *application = &producer->application;
    int64_t now_ns = producer->sim->now_ns;
    if (application->state == SENDING_BLOCKED)
        usage_end(&application->blocked, now_ns);
    application->state = state;
    application->free_ns = greatest(application->free_ns, now_ns + delay_ns);
}

static void wake(void *owner)
{
    struct producer *producer = owner;
    if (producer->application.state == SENDING_BLOCKED && !producer->paused)
        enter(producer, SENDING, 0);
    application_catch_up(producer);
    application_replan(producer);
}

void application_note_settled(struct producer *producer)
{
    enum sending_state state = producer->application.state;
    if (state == SENDING_BLOCKED ||
        (state == SENDING_AWAITING_ACK && producer->buffered_records == 0)) {
        enter(producer, SENDING, producer->host.cpu.wake_ns);
        wake(producer);
    }
    if (producer->application.flushes && producer->buffered_records == 0)
        relay_note_change(producer);
}

void application_resume(struct producer *producer)
{
    struct application *application = &producer->application;
    application->free_ns = greatest(application->free_ns, producer->sim->now_ns);
    timer_set_after(&application->wake, 0);
}

void application_start(struct producer *producer)
{
    struct application *application = &producer->application;
    enter(producer, SENDING_STARTING, 0);
    if (!application->unlimited)
        application->next_record =
            greatest(application->next_record,
                     arrivals_count_by(&application->arrivals, producer->sim->now_ns - 1));
}

/* P1: calls that have waited longer than max.block.ms for it were refused. librdkafka queues them.
 */
void application_note_metadata(struct producer *producer)
{
    while (!producer->spec->is_librdkafka) {
        int64_t gives_up_ns = append_time_ns(producer, 0, 0) + producer->spec->max_block_ns;
        if (gives_up_ns >= producer->sim->now_ns)
            break;
        refuse(producer, next_call(producer, gives_up_ns));
    }
    enter(producer, SENDING, 0);
    wake(producer);
}

void application_exit(struct producer *producer)
{
    enter(producer, SENDING_DOWN, 0);
    producer->application.called_ns = -1;
}

void application_init(struct producer *producer)
{
    const struct producer_spec *spec = producer->spec;
    struct application *application = &producer->application;
    application->called_ns = -1;
    application->unlimited = spec->is_relay || isinf(spec->records_per_s);
    application->appends_in_runs = !producer->workload->keyed &&
                                   workload_has_one_shape(producer->workload) && !spec->sync_send &&
                                   !spec->is_relay && spec->partitioner != PARTITIONER_ROUND_ROBIN;
    timer_init(&application->wake, producer->sim, wake, producer);
}
