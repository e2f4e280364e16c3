#include "models/observer/observer.h"

#include "models/observer/credits.h"
#include "models/observer/excerpts.h"
#include "models/observer/percentiles.h"

/* Past this many values, a table that can have very many entities keeps only every nth tick. */
#define MOST_VALUES_PER_TABLE 2000000

static void release_lists(void *owner)
{
    struct observer *observer = owner;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        g_ptr_array_unref(observer->meters[scope]);
    g_array_unref(observer->refreshers);
    g_array_unref(observer->finishers);
}

struct observer *observer_new(struct sim *sim, const struct spec *spec)
{
    struct observer *observer = SIM_NEW(sim, struct observer, 1);
    *observer = (struct observer){
        .sim = sim,
        .spec = spec,
        .results = results_new(sim->seed),
        .refreshers = g_array_new(FALSE, FALSE, sizeof(struct refresher)),
        .finishers = g_array_new(FALSE, FALSE, sizeof(struct refresher)),
    };
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        observer->meters[scope] = g_ptr_array_new();
    observer->cluster = observer_add_entity(observer, SCOPE_CLUSTER, "cluster");
    return arena_host(&sim->arena, observer, release_lists);
}

struct meter *observer_add_entity(struct observer *observer, enum scope scope, const char *name)
{
    struct scope_results *part = &observer->results->scopes[scope];
    struct meter *meter = meter_new(&observer->sim->arena, part->columns);
    g_ptr_array_add(part->entities, g_strdup(name));
    g_ptr_array_add(observer->meters[scope], meter);
    return meter;
}

void observer_add_refresher(struct observer *observer, event_fn *refresh, void *owner)
{
    struct refresher refresher = {refresh, owner};
    g_array_append_val(observer->refreshers, refresher);
}

void observer_add_finisher(struct observer *observer, event_fn *finish, void *owner)
{
    struct refresher finisher = {finish, owner};
    g_array_append_val(observer->finishers, finisher);
}

static void add_watch(struct observer *observer, struct meter *meter, enum resource resource,
                      struct watch watch)
{
    watch.owner = meter;
    if (meter)
        meter_watch(meter, &observer->sim->arena, resource, watch);
    meter_watch(observer->cluster, &observer->sim->arena, resource, watch);
}

void observer_watch(struct observer *observer, struct meter *meter, enum resource resource,
                    const struct usage *usage, int64_t units)
{
    add_watch(observer, meter, resource, (struct watch){.usage = usage, .units = units});
}

static struct watch watch_of_nic(struct observer *observer, const struct host *host,
                                 const struct wire *nic, const char *part)
{
    struct watch watch = {.usage = &nic->usage, .units = 1};
    if (nic->credit) {
        watch.burst_excess = nic->credit->speedup - 1;
        credit_watch(observer, nic->credit, host->name, part);
    }
    return watch;
}

void observer_watch_nics(struct observer *observer, struct meter *meter, const struct host *host)
{
    add_watch(observer, meter, RESOURCE_NIC_IN,
              watch_of_nic(observer, host, &host->nic_in, "network in"));
    add_watch(observer, meter, RESOURCE_NIC_OUT,
              watch_of_nic(observer, host, &host->nic_out, "network out"));
}

void observer_event(struct observer *observer, const char *kind, const char *entity,
                    const char *detail_format, ...)
{
    va_list arguments;
    va_start(arguments, detail_format);
    struct timeline_event event = {observer->sim->now_ns, kind, g_strdup(entity),
                                   g_strdup_vprintf(detail_format, arguments)};
    va_end(arguments);
    g_array_append_val(observer->results->timeline, event);
}

static void call_all(const GArray *refreshers)
{
    for (guint i = 0; i < refreshers->len; i++) {
        const struct refresher *refresher = &g_array_index(refreshers, struct refresher, i);
        refresher->refresh(refresher->owner);
    }
}

/* The cluster's latencies are those of all brokers, producers and groups, so it comes last. */
void observer_collect(struct observer *observer)
{
    call_all(observer->refreshers);
    static const enum scope scopes[] = {SCOPE_BROKER, SCOPE_PRODUCER, SCOPE_GROUP, SCOPE_TOPIC};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        const GPtrArray *meters = observer->meters[scopes[i]];
        for (guint entity = 0; entity < meters->len; entity++)
            meter_collect(meters->pdata[entity],
                          scopes[i] == SCOPE_TOPIC ? NULL : observer->cluster);
    }
    meter_collect(observer->cluster, NULL);
}

static void restart(struct observer *observer, enum scope scope, enum window window)
{
    for (guint entity = 0; entity < observer->meters[scope]->len; entity++)
        meter_restart(observer->meters[scope]->pdata[entity], window, observer->sim->now_ns);
}

static void write_rows(struct observer *observer, enum scope scope, enum window window)
{
    struct scope_results *part = &observer->results->scopes[scope];
    struct metric_table *table = window == WINDOW_TICK ? &part->ticks : &part->summary;
    int64_t now_ns = observer->sim->now_ns;
    size_t time = metric_table_add_time(table, now_ns);
    for (guint entity = 0; entity < part->entities->len; entity++) {
        double *row = metric_table_row(table, time, entity);
        const struct meter *meter = observer->meters[scope]->pdata[entity];
        for (guint column = 0; column < part->columns->len; column++)
            row[column] = meter_read(meter, part->columns->pdata[column], window, now_ns);
    }
}

static void tick(void *owner);

/* The last tick is observer_finish()'s. */
static void plan_tick(struct observer *observer)
{
    int64_t tick_ns = (observer->ticks_taken + 1) * observer->spec->tick_ns;
    if (tick_ns < observer->spec->duration_ns)
        sim_at(observer->sim, tick_ns, tick, observer);
}

static void tick(void *owner)
{
    struct observer *observer = owner;
    observer->ticks_taken++;
    observer_collect(observer);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (observer->ticks_taken % observer->results->scopes[scope].ticks_per_row == 0) {
            write_rows(observer, scope, WINDOW_TICK);
            restart(observer, scope, WINDOW_TICK);
        }
    }
    plan_tick(observer);
}

static void end_warmup(void *owner)
{
    observer_collect(owner);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        restart(owner, scope, WINDOW_RUN);
}

static void probe_backlogs(void *owner)
{
    static const enum counter levels[BACKLOG_COUNT] = {
        [BACKLOG_UNACKED] = PENDING_RECORDS,
        [BACKLOG_UNREPLICATED] = UNREPLICATED_RECORDS,
        [BACKLOG_UNREAD] = UNREAD_RECORDS,
        [BACKLOG_UNCOMMITTED] = LAG_RECORDS,
    };
    struct observer *observer = owner;
    call_all(observer->refreshers);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        for (guint entity = 0; entity < observer->meters[scope]->len; entity++) {
            struct meter *meter = observer->meters[scope]->pdata[entity];
            if (!meter->trends)
                break;
            for (enum backlog kind = 0; kind < BACKLOG_COUNT; kind++)
                trend_add(&meter->trends[kind], observer->probes_taken,
                          meter->counts[levels[kind]]);
        }
    }
    if (observer->prober.refresh)
        observer->prober.refresh(observer->prober.owner);
    observer->probes_taken++;
}

static void plan_tables(struct observer *observer, enum scope scope)
{
    struct scope_results *part = &observer->results->scopes[scope];
    metric_table_init(&part->ticks, part->entities->len, part->columns->len);
    metric_table_init(&part->summary, part->entities->len, part->columns->len);
    if (scope == SCOPE_TOPIC || scope == SCOPE_PARTITION || scope >= SCOPE_CONSUMER) {
        int64_t ticks = observer->spec->duration_ns / observer->spec->tick_ns;
        int64_t values = ticks * part->entities->len * part->columns->len;
        part->ticks_per_row = 1 + values / MOST_VALUES_PER_TABLE;
    }
}

void observer_start(struct observer *observer)
{
    const struct spec *spec = observer->spec;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        plan_tables(observer, scope);
    sim_at(observer->sim, spec->warmup_ns, end_warmup, observer);
    int64_t step_ns = (spec->duration_ns - spec->warmup_ns) / TREND_PROBES;
    for (int probe = 0; probe < TREND_PROBES; probe++)
        sim_at(observer->sim, spec->warmup_ns + step_ns / 2 + probe * step_ns, probe_backlogs,
               observer);
    excerpts_start(observer);
    plan_tick(observer);
}

struct results *observer_finish(struct observer *observer)
{
    observer_collect(observer);
    call_all(observer->finishers);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        write_rows(observer, scope, WINDOW_TICK);
        write_rows(observer, scope, WINDOW_RUN);
    }
    excerpts_finish(observer);
    percentiles_read(observer->cluster, observer->results->percentiles);
    observer->results->kernel_events = observer->sim->events_fired;
    return observer->results;
}
