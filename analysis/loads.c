#include "analysis/loads.h"

static const struct resource_kind kinds[] = {
    {"disk", "disk_demand", SCOPE_BROKER, FINDING_DISK_SATURATED},
    {"CPU", "cpu_busy", SCOPE_BROKER, FINDING_CPU_SATURATED},
    {"network in", "nic_in_busy", SCOPE_BROKER, FINDING_NETWORK_SATURATED},
    {"network out", "nic_out_busy", SCOPE_BROKER, FINDING_NETWORK_SATURATED},
    {"network thread", "network_thread_busy", SCOPE_BROKER, FINDING_THREADS_SATURATED},
    {"I/O threads", "request_handler_idle", SCOPE_BROKER, FINDING_THREADS_SATURATED},
    {"replica fetcher", "replica_fetcher_busy", SCOPE_BROKER, FINDING_THREADS_SATURATED},
    {"link between zones", "link_busy", SCOPE_CLUSTER, FINDING_NETWORK_SATURATED},
    {"sending thread", "sending_thread_busy", SCOPE_PRODUCER, FINDING_THREADS_SATURATED},
    {"I/O thread", "sender_thread_busy", SCOPE_PRODUCER, FINDING_THREADS_SATURATED},
    {"network out", "nic_out_busy", SCOPE_PRODUCER, FINDING_NETWORK_SATURATED},
    {"network in", "nic_in_busy", SCOPE_GROUP, FINDING_NETWORK_SATURATED},
    {"poll loop", "poll_loop_busy", SCOPE_GROUP, FINDING_SLOW_CONSUMERS},
};

static struct load busiest_of_kind(const struct results *results, const struct resource_kind *kind)
{
    bool measures_idleness = metric_find(kind->metric)->formula == FORMULA_IDLE;
    struct load busiest = {.kind = kind};
    for (size_t i = 0; i < results->scopes[kind->scope].entities->len; i++) {
        double value = results_summary(results, kind->scope, i, kind->metric);
        double ratio = measures_idleness ? 1 - value : value;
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
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        struct load load = busiest_of_kind(results, &kinds[i]);
        if (load.ratio == 0)
            continue;
        load.entity = g_strdup(results->scopes[kinds[i].scope].entities->pdata[load.entity_index]);
        g_array_append_val(loads, load);
    }
    g_array_sort(loads, busier_first);
    return loads;
}
