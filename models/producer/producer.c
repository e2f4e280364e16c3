#include "models/producer/producer_parts.h"

struct producer_fleet {
    struct producer *producers;
    int64_t count;
    struct pool batches;
};

static int64_t count_wanted(struct producer *producer)
{
    const struct application *application = &producer->application;
    if (application->unlimited)
        return application->next_record + (application->called_ns >= 0);
    return arrivals_count_by(&producer->offered.arrivals, producer->sim->now_ns);
}

static void report_offered(struct producer *producer)
{
    const struct producer_spec *spec = producer->spec;
    int64_t *counted = &producer->offered.records;
    for (int64_t wanted = count_wanted(producer); *counted < wanted;) {
        struct record record = workload_record(producer->workload, producer->record_key, *counted);
        int64_t alike = workload_has_one_shape(producer->workload) ? wanted - *counted : 1;
        ledger_offered(producer->ledger, producer->meter, spec->topics[record.topic_slot], alike,
                       alike * (spec->key_bytes + record.value_bytes));
        *counted += alike;
    }
}

static void refresh(void *owner)
{
    struct producer_fleet *fleet = owner;
    for (int64_t i = 0; i < fleet->count; i++)
        report_offered(&fleet->producers[i]);
}

int64_t producer_fleet_count_pending(struct producer_fleet *fleet)
{
    int64_t records = 0;
    for (int64_t i = 0; i < fleet->count; i++) {
        struct producer *producer = &fleet->producers[i];
        records += count_wanted(producer) - producer->application.next_record +
                   accumulator_count_records(producer) + producer->sender.records_in_flight;
    }
    return records;
}

static void take_metadata(void *owner, struct request *response)
{
    struct producer *producer = owner;
    producer->metadata = response->metadata;
    for (int32_t slot = 0; slot < producer->spec->topic_count; slot++)
        producer->topics[slot].metadata = &producer->metadata->topics[producer->spec->topics[slot]];
    connection_close(response->connection);
    pool_give(&producer->transport->requests, response);
    application_start(producer);
}

/* P1: the first send waits for metadata. */
static void bootstrap(void *owner)
{
    struct producer *producer = owner;
    struct transport *transport = producer->transport;
    struct client_socket *socket = SIM_NEW(producer->sim, struct client_socket, 1);
    *socket = producer->socket;
    socket->on_response = take_metadata;
    socket->on_flushed = NULL;
    int32_t broker = stream_below(&producer->partitioning, transport->broker_count);
    connection_send_control(connection_open(transport, broker, socket, producer),
                            request_new(&transport->requests, API_METADATA));
}

static void watch(struct producer *producer)
{
    struct observer *observer = producer->ledger->observer;
    struct meter *meter = producer->meter;
    observer_watch_nics(observer, meter, &producer->host);
    observer_watch(observer, meter, RESOURCE_SENDING_THREAD, &producer->application.usage, 1);
    observer_watch(observer, meter, RESOURCE_BUFFER_WAIT, &producer->application.blocked, 1);
    observer_watch(observer, meter, RESOURCE_SENDER_THREAD, &producer->sender.thread.usage, 1);
}

static void start_instance(struct producer *producer, int64_t instance)
{
    struct sim *sim = producer->sim;
    const struct producer_spec *spec = producer->spec;
    g_autofree char *name = g_strdup_printf("%s-%d", spec->name, (int)instance + 1);
    producer->record_key = stream_key(sim->seed, name, "records");
    producer->partitioning = stream_named(sim->seed, name, "partitioning");
    host_init(&producer->host, sim, &spec->host, instance, name);
    application_init(producer);
    if (!producer->application.unlimited) {
        arrivals_init(&producer->offered.arrivals, spec, instance,
                      stream_key(sim->seed, name, "arrivals"));
        producer->application.arrivals = producer->offered.arrivals;
    }
    accumulator_init(producer);
    sender_init(producer);
    watch(producer);
    sim_at(sim, spec->start_ns, bootstrap, producer);
}

struct producer_fleet *producer_fleet_new(struct transport *transport, struct ledger *ledger,
                                          int32_t entry)
{
    struct sim *sim = transport->sim;
    const struct producer_spec *spec = &ledger->observer->spec->producers[entry];
    struct producer_fleet *fleet = SIM_NEW(sim, struct producer_fleet, 1);
    *fleet = (struct producer_fleet){
        .producers = SIM_NEW(sim, struct producer, spec->count),
        .count = spec->count,
        .batches = {&sim->arena, sizeof(struct open_batch), NULL},
    };
    const struct workload *workload = workload_new(sim, ledger->observer->spec, entry);
    for (int64_t i = 0; i < spec->count; i++) {
        fleet->producers[i] = (struct producer){
            .sim = sim,
            .transport = transport,
            .ledger = ledger,
            .meter = observer_meter(ledger->observer, SCOPE_PRODUCER, entry),
            .spec = spec,
            .workload = workload,
            .batches = &fleet->batches,
        };
        start_instance(&fleet->producers[i], i);
    }
    observer_add_refresher(ledger->observer, refresh, fleet);
    return fleet;
}
