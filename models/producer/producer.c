/* The instances of a producer entry: their starting, stopping, and the count of what they offer. */
#include "models/producer/producer_parts.h"
#include "models/producer/relay.h"

static int64_t count_wanted(struct producer *producer)
{
    const struct application *application = &producer->application;
    if (application->unlimited || application->state == SENDING_DOWN)
        return application->next_record + (application->called_ns >= 0);
    return arrivals_count_by(&producer->offered.arrivals, producer->sim->now_ns);
}

/* Reports the records from `*next` to the last that is wanted: as offered, or as refused. */
static void report_wanted(struct producer *producer, int64_t *next, bool refused)
{
    const struct producer_spec *spec = producer->spec;
    for (int64_t wanted = count_wanted(producer); *next < wanted;) {
        struct record record = workload_record(producer->workload, producer->record_key, *next);
        int32_t topic = spec->topics[record.topic_slot];
        int64_t alike = workload_has_one_shape(producer->workload) ? wanted - *next : 1;
        if (refused)
            ledger_refused(producer->ledger, producer->meter, topic, alike);
        else
            ledger_offered(producer->ledger, producer->meter, topic, alike,
                           alike * (spec->key_bytes + record.value_bytes));
        *next += alike;
    }
}

static void refresh(void *owner)
{
    struct producer_fleet *fleet = owner;
    int64_t free_bytes = INT64_MAX;
    for (int64_t i = 0; i < fleet->count; i++) {
        struct producer *producer = &fleet->producers[i];
        report_wanted(producer, &producer->offered.records, false);
        free_bytes = least(free_bytes, producer->free_memory_bytes);
    }
    fleet->producers->meter->counts[BUFFER_AVAILABLE_BYTES] = free_bytes;
}

int64_t producer_fleet_count_pending(struct producer_fleet *fleet)
{
    int64_t records = 0;
    for (int64_t i = 0; i < fleet->count; i++) {
        struct producer *producer = &fleet->producers[i];
        records += count_wanted(producer) - producer->application.next_record +
                   accumulator_count_records(producer) + producer->records_in_flight;
    }
    return records;
}

static void resume(struct producer *producer)
{
    if (!producer->paused)
        return;
    producer->paused = false;
    application_resume(producer);
    destinations_visit(producer, destination_resume);
    sender_resume(producer);
    accumulator_expire(producer);
    transactions_wake(producer);
}

static void start(void *owner)
{
    struct producer *producer = owner;
    struct application *application = &producer->application;
    resume(producer);
    if (application->state != SENDING_DOWN)
        return;
    host_start_client(&producer->host);
    application_start(producer);
    producer->offered.records = application->next_record;
    routing_bootstrap(producer);
}

static void pause_process(struct producer *producer)
{
    application_catch_up(producer);
    producer->paused = true;
    sender_pause(producer);
    destinations_visit(producer, destination_pause);
}

/* As on a closed producer, send refuses what the application had not got to. */
static void close_application(struct producer *producer)
{
    application_catch_up(producer);
    report_wanted(producer, &producer->offered.records, false);
    int64_t next_record = producer->application.next_record;
    report_wanted(producer, &next_record, true);
    producer->application.next_record = next_record;
    application_exit(producer);
    connection_close(producer->bootstrap);
}

static void stop(struct producer *producer)
{
    close_application(producer);
    resume(producer);
    destinations_visit(producer, sender_consider);
    transactions_wake(producer);
}

void producer_fail_unsent(struct producer *producer)
{
    for (struct fifo unsent = accumulator_take_older(producer, SIM_NEVER); !fifo_is_empty(&unsent);)
        settle_as_failed(producer, fifo_pop(&unsent));
}

void producer_start_epoch(struct producer *producer)
{
    for (uint32_t i = 0; i < producer->lanes.capacity; i++)
        if (producer->lanes.slots[i].value)
            accumulator_start_epoch(producer->lanes.slots[i].value);
}

static void crash(struct producer *producer)
{
    pause_process(producer);
    close_application(producer);
    if (producer->relay)
        relay_drop_offers(producer, 0);
    sender_crash(producer);
    producer_fail_unsent(producer);
    producer_start_epoch(producer);
    transactions_crash(producer);
    resume(producer);
}

void producer_restart(struct producer *producer)
{
    bool was_exiting = producer->application.state == SENDING_DOWN;
    crash(producer);
    if (!was_exiting)
        start(producer);
}

static void follow_new_settings(struct producer *producer)
{
    application_catch_up(producer);
    destinations_visit(producer, accumulator_find_ready_time);
    destinations_visit(producer, sender_consider);
    application_replan(producer);
}

void producer_act(struct producer *producer, enum event_action action)
{
    if (action == ACTION_START)
        start(producer);
    else if (action == ACTION_PAUSE)
        pause_process(producer);
    else if (action == ACTION_SET)
        follow_new_settings(producer);
    else
        (action == ACTION_CRASH ? crash : stop)(producer);
}

void producer_fleet_act(struct producer_fleet *fleet, const struct event_spec *event)
{
    for (int64_t i = 0; i < fleet->count; i++)
        if (event->instance == EVERY_INSTANCE || event->instance == i)
            producer_act(&fleet->producers[i], event->action);
}

static void watch(struct producer *producer)
{
    struct observer *observer = producer->ledger->observer;
    struct meter *meter = producer->meter;
    observer_watch_nics(observer, meter, &producer->host);
    observer_watch(observer, meter, RESOURCE_SENDING_THREAD, &producer->application.usage, 1);
    observer_watch(observer, meter, RESOURCE_BUFFER_WAIT, &producer->application.blocked, 1);
}

static void build_instance(struct producer *producer, const struct rate_curve *curve,
                           int64_t instance)
{
    struct sim *sim = producer->sim;
    const struct producer_spec *spec = producer->spec;
    const char *name = arena_printf(&sim->arena, "%s-%d", spec->name, (int)instance + 1);
    producer->name = name;
    producer->id = producer->transport->next_producer_id++;
    producer->record_key = stream_key(sim->seed, name, "records");
    producer->partitioning = stream_named(sim->seed, name, "partitioning");
    producer->jitter = stream_named(sim->seed, name, "jitter");
    host_init(&producer->host, sim, &spec->host, instance, name);
    senders_init(producer);
    application_init(producer);
    if (!producer->application.unlimited) {
        arrivals_init(&producer->offered.arrivals, curve, instance,
                      stream_key(sim->seed, name, "arrivals"));
        producer->application.arrivals = producer->offered.arrivals;
    }
    accumulator_init(producer);
    destinations_init(producer);
    transactions_init(producer, instance);
    routing_init(producer);
    watch(producer);
    if (!spec->is_relay)
        sim_at(sim, spec->start_ns, start, producer);
}

struct producer_fleet *producer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t entry)
{
    struct sim *sim = transport->sim;
    const struct producer_spec *spec = &transport->spec->producers[entry];
    struct producer_fleet *fleet = SIM_NEW(sim, struct producer_fleet, 1);
    *fleet = (struct producer_fleet){
        .producers = SIM_NEW(sim, struct producer, spec->count),
        .count = spec->count,
        .batches = {&sim->arena, sizeof(struct batch), NULL},
        .flights = {&sim->arena, sizeof(struct flight), NULL},
    };
    fleet->workload = workload_new(sim, spec, ledger->metadata);
    const struct rate_curve *curve = rate_curve_new(&sim->arena, spec);
    for (int64_t i = 0; i < spec->count; i++) {
        fleet->producers[i] = (struct producer){
            .sim = sim,
            .transport = transport,
            .ledger = ledger,
            .meter = observer_meter(ledger->observer, SCOPE_PRODUCER, entry),
            .spec = spec,
            .workload = fleet->workload,
            .fleet = fleet,
            .entry = entry,
            .batches = &fleet->batches,
            .flights = &fleet->flights,
        };
        build_instance(&fleet->producers[i], curve, i);
    }
    observer_add_refresher(ledger->observer, refresh, fleet);
    return fleet;
}
