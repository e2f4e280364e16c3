#include "models/cluster.h"

#include "models/controller/controller.h"
#include "models/observer/bill.h"
#include "models/observer/routes.h"
#include "models/observer/tracer.h"
#include "models/spec/amendments.h"
#include "models/timeline.h"

#define PROGRESS_REPORTS 400

struct cluster {
    struct sim *sim;
    const struct spec *spec;
    struct observer *observer;
    struct ledger *ledger;
    struct transport transport;
    struct actors actors;
    const struct progress *progress;
};

static void scale_costs(struct host_spec *host, const struct spec *spec)
{
    host->costs = unit_costs_at_speed(spec->unit_costs, host->cpu_speed);
}

static void scale_all_costs(struct spec *spec)
{
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        scale_costs(&spec->broker_entries[i].host, spec);
    for (int32_t i = 0; i < spec->producer_count; i++)
        scale_costs(&spec->producers[i].host, spec);
    for (int32_t i = 0; i < spec->group_count; i++)
        scale_costs(&spec->groups[i].host, spec);
}

static void build_clients(struct cluster *cluster)
{
    const struct spec *spec = cluster->spec;
    cluster->actors.producers =
        SIM_NEW(cluster->sim, struct producer_fleet *, spec->producer_count);
    for (int32_t i = 0; i < spec->producer_count; i++)
        cluster->actors.producers[i] = producer_fleet_new(&cluster->transport, cluster->ledger, i);
    cluster->actors.groups = SIM_NEW(cluster->sim, struct consumer_fleet *, spec->group_count);
    for (int32_t i = 0; i < spec->group_count; i++) {
        const struct application_spec *application = &spec->groups[i].application;
        cluster->actors.groups[i] = consumer_fleet_new(
            &cluster->transport, cluster->ledger, i,
            application->forwards ? cluster->actors.producers[application->relay] : NULL);
    }
}

static void report_progress(void *owner)
{
    const struct cluster *cluster = owner;
    int64_t duration_ns = cluster->spec->duration_ns;
    cluster->progress->report(cluster->progress->context,
                              (double)cluster->sim->now_ns / (double)duration_ns);
    if (cluster->sim->now_ns < duration_ns)
        sim_after(cluster->sim, duration_ns / PROGRESS_REPORTS + 1, report_progress, owner);
}

/* The ledger works out what is pending by subtraction. Here it is counted. */
static void audit_ledger(const struct cluster *cluster)
{
    for (int32_t i = 0; i < cluster->spec->producer_count; i++) {
        const struct meter *meter = observer_meter(cluster->observer, SCOPE_PRODUCER, i);
        SIM_REQUIRE(cluster->sim, meter->counts[PENDING_RECORDS] ==
                                      producer_fleet_count_pending(cluster->actors.producers[i]));
    }
}

static void finish_tracing(const struct cluster *cluster)
{
    for (int32_t i = 0; i < cluster->spec->producer_count; i++)
        producer_fleet_finish_tracing(cluster->actors.producers[i]);
    tracer_finish(cluster->ledger->tracer);
}

static struct results *simulate(const struct spec *base, uint64_t seed, bool is_traced,
                                const struct progress *progress)
{
    struct sim *sim = sim_new(seed);
    struct spec *spec = spec_copy(&sim->arena, base);
    scale_all_costs(spec);
    sim_at(sim, spec->duration_ns, sim_stop, sim);
    const struct metadata *metadata = controller_create_topics(sim, spec);
    struct cluster cluster = {
        .sim = sim, .spec = spec, .observer = observer_new(sim, spec), .progress = progress};
    cluster.ledger = ledger_new(cluster.observer, metadata);
    if (is_traced)
        cluster.ledger->tracer = tracer_new(cluster.ledger);
    transport_init(&cluster.transport, sim, spec, metadata);
    routes_watch(cluster.observer, &cluster.transport.network);
    cluster.actors.operations = operations_new(&cluster.transport, cluster.ledger);
    build_clients(&cluster);
    ledger_start(cluster.ledger);
    bill_watch(cluster.observer);
    observer_start(cluster.observer);
    timeline_plan(cluster.observer, &cluster.actors, spec, base);
    if (progress)
        report_progress(&cluster);

    sim_run(sim);

    struct results *results = observer_finish(cluster.observer);
    audit_ledger(&cluster);
    if (is_traced)
        finish_tracing(&cluster);
    if (progress)
        report_progress(&cluster);
    sim_free(sim);
    return results;
}

struct results *cluster_simulate(const struct spec *base, uint64_t seed,
                                 const struct progress *progress)
{
    return simulate(base, seed, false, progress);
}

struct results *cluster_trace(const struct spec *base, uint64_t seed,
                              const struct progress *progress)
{
    return simulate(base, seed, true, progress);
}
