#include "analysis/findings/loads.h"

const struct resource_kind resource_kinds[] = {
    {"disk", "disk_demand", SCOPE_BROKER, FINDING_DISK_SATURATED, DEMAND_DISK_WRITES,
     "lasting_disk_demand"},
    {"CPU", "cpu_busy", SCOPE_BROKER, FINDING_CPU_SATURATED, DEMAND_NONE, NULL},
    {"network in", "nic_in_busy", SCOPE_BROKER, FINDING_NETWORK_SATURATED, DEMAND_BROKER_IN, NULL},
    {"network out", "nic_out_busy", SCOPE_BROKER, FINDING_NETWORK_SATURATED, DEMAND_BROKER_OUT,
     NULL},
    {"network thread", "network_thread_busy", SCOPE_BROKER, FINDING_THREADS_SATURATED, DEMAND_NONE,
     NULL},
    {"I/O threads", "request_handler_idle", SCOPE_BROKER, FINDING_THREADS_SATURATED, DEMAND_NONE,
     NULL},
    {"replica fetcher", "replica_fetcher_busy", SCOPE_BROKER, FINDING_THREADS_SATURATED,
     DEMAND_NONE, NULL},
    {"log cleaner", "cleaner_busy", SCOPE_BROKER, FINDING_THREADS_SATURATED, DEMAND_NONE,
     "lasting_cleaner_busy"},
    {"disk in the long run", "lasting_disk_demand", SCOPE_BROKER, FINDING_COMPACTION_LOAD,
     DEMAND_NONE, NULL},
    {"log cleaner in the long run", "lasting_cleaner_busy", SCOPE_BROKER, FINDING_COMPACTION_LOAD,
     DEMAND_NONE, NULL},
    {"link between zones", "link_busy", SCOPE_CLUSTER, FINDING_NETWORK_SATURATED, DEMAND_NONE,
     NULL},
    {"sending thread", "sending_thread_busy", SCOPE_PRODUCER, FINDING_THREADS_SATURATED,
     DEMAND_NONE, NULL},
    {"I/O thread", "sender_thread_busy", SCOPE_PRODUCER, FINDING_THREADS_SATURATED, DEMAND_NONE,
     NULL},
    {"network out", "nic_out_busy", SCOPE_PRODUCER, FINDING_NETWORK_SATURATED, DEMAND_PRODUCER_OUT,
     NULL},
    {"network in", "nic_in_busy", SCOPE_GROUP, FINDING_NETWORK_SATURATED, DEMAND_GROUP_IN, NULL},
    {"poll loop", "poll_loop_busy", SCOPE_GROUP, FINDING_SLOW_CONSUMERS, DEMAND_NONE, NULL},
    {"workers", "workers_busy", SCOPE_GROUP, FINDING_SLOW_CONSUMERS, DEMAND_NONE, NULL},
};

const size_t resource_kind_count = G_N_ELEMENTS(resource_kinds);

const struct resource_kind *resource_kind_of(const char *metric_name)
{
    const struct resource_kind *kind = resource_kinds;
    while (!g_str_equal(kind->metric, metric_name))
        kind++;
    return kind;
}

double load_of(const struct results *results, const struct resource_kind *kind, size_t entity)
{
    double value = results_summary(results, kind->scope, entity, kind->metric);
    return metric_find(kind->metric)->formula == FORMULA_IDLE ? 1 - value : value;
}

bool is_load_of_storage_link(const struct results *results, const struct resource_kind *kind,
                             size_t entity)
{
    if (g_str_equal(kind->metric, "lasting_disk_demand"))
        kind = resource_kind_of("disk_demand"); /* compaction adds to both alike */
    if (kind->arithmetic != DEMAND_DISK_WRITES)
        return false;
    double link = results_summary(results, kind->scope, entity, "storage_link_demand");
    return link > 0 && link >= load_of(results, kind, entity);
}

const char *load_name(const struct results *results, const struct resource_kind *kind,
                      size_t entity)
{
    if (!is_load_of_storage_link(results, kind, entity))
        return kind->name;
    return is_lasting(kind) ? "storage link in the long run" : "storage link";
}

static struct load busiest_of_kind(const struct results *results, const struct resource_kind *kind)
{
    struct load busiest = {.kind = kind};
    for (size_t i = 0; i < results->scopes[kind->scope].entities->len; i++) {
        double ratio = load_of(results, kind, i);
        if (ratio > busiest.ratio) {
            busiest.ratio = ratio;
            busiest.entity_index = i;
        }
    }
    return busiest;
}

static int busier_first(const void *left, const void *right)
{
    const struct load *a = left, *b = right;
    return (a->ratio < b->ratio) - (a->ratio > b->ratio);
}

static void clear_load(void *item)
{
    struct load *load = item;
    g_free(load->entity);
}

GArray *loads_rank(const struct results *results)
{
    GArray *loads = g_array_new(FALSE, FALSE, sizeof(struct load));
    g_array_set_clear_func(loads, clear_load);
    for (size_t i = 0; i < resource_kind_count; i++) {
        struct load load = busiest_of_kind(results, &resource_kinds[i]);
        if (load.ratio == 0)
            continue;
        load.name = load_name(results, load.kind, load.entity_index);
        load.entity =
            g_strdup(results->scopes[resource_kinds[i].scope].entities->pdata[load.entity_index]);
        g_array_append_val(loads, load);
    }
    g_array_sort(loads, busier_first);
    return loads;
}

const struct load *loads_find(const GArray *loads, const struct resource_kind *kind)
{
    for (guint i = 0; i < loads->len; i++)
        if (g_array_index(loads, struct load, i).kind == kind)
            return &g_array_index(loads, struct load, i);
    return NULL;
}
