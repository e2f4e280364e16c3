#include "analysis/calibration/miniature.h"

#include <math.h>

#define LEAST_S 0.5
/* A full buffer must fill and turn over several times. */
#define LEAST_LATENCIES 10
/* Write-back must keep room for its queue. */
#define LEAST_DIRTY_LIMIT_BYTES (32 * MIB)
#define LONGEST_FOR_DIRTY_LIMIT_S 2
/* Long enough for members that start together to join together. */
#define JOINING_NS (20 * NS_PER_MS)
enum { TICKS_WHILE_FETCHING = 400 };
/* A consumer that is slower than the real one still gets to the end of its records. */
enum { FETCHING_ALLOWANCE = 4 };

double miniature_least_s(const struct measured_run *run)
{
    const struct spec *spec = &run->scenario->spec;
    double least_share =
        LEAST_DIRTY_LIMIT_BYTES / (double)spec->broker_entries->virtual_memory.dirty_limit_bytes;
    double least_s = CLAMP(least_share * ns_to_s(spec->duration_ns - spec->warmup_ns), LEAST_S,
                           LONGEST_FOR_DIRTY_LIMIT_S);
    for (const struct figure *figure = run->figures; figure < run->figures + run->figure_count;
         figure++)
        if (g_str_equal(figure->metric->name, "send_latency_p50_ms"))
            least_s = fmax(least_s, LEAST_LATENCIES * figure->value / 1000);
    return least_s;
}

static void scale(int64_t *amount, double share)
{
    if (*amount > 0 && *amount < SIM_NEVER)
        *amount = MAX(llround((double)*amount * share), 1);
}

static void shrink_host(struct host_spec *host, double share)
{
    scale(&host->cold_start_ns, share);
    scale(&host->nic_burst_ns, share);
}

static void shrink_broker(struct broker_spec *broker, double share)
{
    struct virtual_memory_spec *memory = &broker->virtual_memory;
    scale(&broker->runtime.jit_warmup_ns, share);
    shrink_host(&broker->host, share);
    scale(&broker->disks.burst.lasts_ns, share);
    scale(&broker->disks.link.burst.lasts_ns, share);
    broker->group_initial_rebalance_delay_ns = JOINING_NS;
    share = fmin(fmax(share, LEAST_DIRTY_LIMIT_BYTES / (double)memory->dirty_limit_bytes), 1);
    int64_t cache_bytes = broker->host.memory_bytes - broker->heap_bytes;
    scale(&cache_bytes, share);
    broker->host.memory_bytes = broker->heap_bytes + cache_bytes;
    scale(&memory->dirty_background_bytes, share);
    scale(&memory->dirty_limit_bytes, share);
    scale(&memory->dirty_expire_ns, share);
    scale(&memory->dirty_writeback_ns, share);
}

static void shrink(struct spec *spec, double measured_s, double least_warmup_s)
{
    double share = fmin(measured_s / ns_to_s(spec->duration_ns - spec->warmup_ns), 1);
    int64_t measured_ns = spec->duration_ns - spec->warmup_ns;
    scale(&measured_ns, share);
    scale(&spec->warmup_ns, fmin(fmax(share, least_warmup_s / ns_to_s(spec->warmup_ns + 1)), 1));
    spec->duration_ns = spec->warmup_ns + measured_ns;
    spec->tick_ns = (spec->duration_ns + 1) / 2;
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        shrink_broker(&spec->broker_entries[i], share);
    for (int32_t i = 0; i < spec->topic_count; i++)
        scale(&spec->topics[i].backlog_records, share);
    for (int32_t i = 0; i < spec->producer_count; i++)
        shrink_host(&spec->producers[i].host, share);
    for (int32_t i = 0; i < spec->group_count; i++)
        shrink_host(&spec->groups[i].host, share);
}

static double value_at_tick(const struct results *results, size_t tick, const struct metric *metric)
{
    const struct scope_results *cluster = &results->scopes[SCOPE_CLUSTER];
    guint column = 0;
    g_ptr_array_find(cluster->columns, metric, &column);
    return metric_table_row(&cluster->ticks, tick, 0)[column];
}

/* The share of the ticks from the first with any of the metric to the last. */
static double active_share(const struct results *results, const struct metric *metric)
{
    size_t count = results->scopes[SCOPE_CLUSTER].ticks.time_count, first = count, last = 0;
    for (size_t tick = 0; tick < count; tick++) {
        if (value_at_tick(results, tick, metric) > 0) {
            first = MIN(first, tick);
            last = tick;
        }
    }
    return first < count ? (double)MAX(last - first, 1) / (double)count : 1;
}

static double value_of(const struct results *results, const struct figure *figure)
{
    if (figure->span == SPAN_SECOND_HALF)
        return value_at_tick(results, results->scopes[SCOPE_CLUSTER].ticks.time_count - 1,
                             figure->metric);
    double value = results_summary(results, SCOPE_CLUSTER, 0, figure->metric->name);
    if (figure->metric->formula == FORMULA_IDLE)
        return 1 - value;
    return figure->span == SPAN_FETCHING ? value / active_share(results, figure->metric) : value;
}

static double fullness_of(const struct results *results, const struct hardware_number *number)
{
    double fullness = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(number->fullness) && number->fullness[i]; i++)
        for (guint entity = 0; entity < results->scopes[number->scope].entities->len; entity++)
            fullness = fmax(fullness,
                            results_summary(results, number->scope, entity, number->fullness[i]));
    return fullness;
}

struct prediction miniature_predict(const struct measured_run *run, struct spec *spec,
                                    double measured_s, uint64_t seed,
                                    const struct progress *progress)
{
    shrink(spec, measured_s, miniature_least_s(run) / 2);
    double seconds = ns_to_s(spec->duration_ns);
    bool fetches = run->tool == TOOL_CONSUMER_PERF_TEST;
    if (fetches) {
        spec->duration_ns *= FETCHING_ALLOWANCE;
        spec->tick_ns = spec->duration_ns / TICKS_WHILE_FETCHING + 1;
    }
    struct results *results = cluster_simulate(spec, seed, progress);
    struct prediction prediction = {
        .collections = results_summary(results, SCOPE_CLUSTER, 0, "gc_pauses_per_s") * seconds,
        .events_per_s = (double)results->kernel_events / seconds,
    };
    for (size_t i = 0; i < run->figure_count; i++)
        prediction.values[i] = value_of(results, &run->figures[i]);
    double share = fetches ? active_share(results, run->figures->metric) : 1;
    for (enum number_id id = 0; id < NUMBER_COUNT; id++)
        prediction.fullness[id] = fullness_of(results, &hardware_numbers[id]) / share;
    results_free(results);
    return prediction;
}
