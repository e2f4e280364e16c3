#include "models/observer/meter.h"

#include <math.h>
#include <string.h>

static void equip_for(struct meter *meter, struct arena *arena, const struct metric *metric)
{
    switch (metric->formula) {
    case FORMULA_PEAK:
    case FORMULA_TROUGH:
        if (meter->peaks)
            break;
        meter->peaks = arena_alloc(arena, PEAK_COUNT, sizeof *meter->peaks);
        meter->fresh_peaks = ARENA_NEW(arena, int64_t, PEAK_COUNT);
        break;
    case FORMULA_MEAN:
    case FORMULA_QUANTILE: {
        if (meter->latencies[metric->source])
            break;
        struct latency_meter *latency = ARENA_NEW(arena, struct latency_meter, 1);
        histogram_init(&latency->fresh, arena);
        for (enum window window = 0; window < WINDOW_COUNT; window++)
            histogram_init(&latency->windows[window], arena);
        meter->latencies[metric->source] = latency;
        break;
    }
    case FORMULA_BUSIEST:
        if (!meter->watches)
            meter->watches = ARENA_NEW(arena, struct watches, RESOURCE_COUNT);
        break;
    case FORMULA_GROWTH:
        if (!meter->trends)
            meter->trends = ARENA_NEW(arena, struct trend, BACKLOG_COUNT);
        break;
    case FORMULA_IDLE:
        break;
    default:
        if (metric->source >= PARTITION_COUNTERS)
            meter->counter_count = COUNTER_COUNT;
    }
}

struct meter *meter_new(struct arena *arena, const GPtrArray *columns)
{
    struct meter *meter = ARENA_NEW(arena, struct meter, 1);
    meter->counter_count = PARTITION_COUNTERS;
    meter->twin = meter;
    for (guint i = 0; i < columns->len; i++)
        equip_for(meter, arena, columns->pdata[i]);
    meter->counts = ARENA_NEW(arena, int64_t, meter->counter_count * (1 + WINDOW_COUNT));
    for (enum window window = 0; window < WINDOW_COUNT; window++)
        meter->counts_at_start[window] = meter->counts + meter->counter_count * (1 + window);
    return meter;
}

static struct meter *next_in_ring(const struct meter *each, const struct meter *first)
{
    return each->twin == first ? NULL : each->twin;
}

static void add_watch(struct watches *watches, struct arena *arena, struct watch watch)
{
    if (watches->count == watches->capacity) {
        watches->capacity = MAX(1, 2 * watches->capacity);
        watches->items =
            arena_resize(arena, watches->items, (size_t)watches->capacity, sizeof watch);
    }
    watches->items[watches->count++] = watch;
}

void meter_watch(struct meter *meter, struct arena *arena, enum resource resource,
                 struct watch watch)
{
    for (struct meter *each = meter; each; each = next_in_ring(each, meter))
        add_watch(&each->watches[resource], arena, watch);
}

struct meter *meter_new_twin(struct meter *meter, struct arena *arena, const GPtrArray *columns)
{
    struct meter *twin = meter_new(arena, columns);
    twin->counts = meter->counts;
    twin->fresh_peaks = meter->fresh_peaks;
    for (enum resource resource = 0; meter->watches && resource < RESOURCE_COUNT; resource++)
        for (int32_t i = 0; i < meter->watches[resource].count; i++)
            add_watch(&twin->watches[resource], arena, meter->watches[resource].items[i]);
    twin->twin = meter->twin;
    return meter->twin = twin;
}

void meter_collect(struct meter *meter, struct meter *total)
{
    for (enum latency kind = 0; kind < LATENCY_COUNT; kind++) {
        struct latency_meter *latency = meter->latencies[kind];
        if (!latency || !latency->fresh.weight)
            continue;
        if (meter->sole_topic)
            histogram_merge(&meter->sole_topic->latencies[kind]->fresh, &latency->fresh);
        if (total)
            histogram_merge(&total->latencies[kind]->fresh, &latency->fresh);
        for (struct meter *each = meter; each; each = next_in_ring(each, meter))
            for (enum window window = 0; window < WINDOW_COUNT; window++)
                histogram_merge(&each->latencies[kind]->windows[window], &latency->fresh);
        histogram_clear(&latency->fresh);
    }
}

static int64_t peak_in(const struct meter *meter, int peak, enum window window)
{
    return MAX(meter->peaks[peak][window], meter->fresh_peaks[peak]);
}

static void restart_peak(struct meter *meter, int peak, enum window restarted)
{
    for (struct meter *each = meter; each; each = next_in_ring(each, meter))
        for (enum window window = 0; window < WINDOW_COUNT; window++)
            each->peaks[peak][window] = peak_in(each, peak, window);
    meter->peaks[peak][restarted] = meter->fresh_peaks[peak] = 0;
}

void meter_restart(struct meter *meter, enum window window, int64_t now_ns)
{
    meter->start_ns[window] = now_ns;
    memcpy(meter->counts_at_start[window], meter->counts, meter->counter_count * sizeof(int64_t));
    for (int peak = 0; meter->peaks && peak < PEAK_COUNT; peak++)
        restart_peak(meter, peak, window);
    for (enum latency kind = 0; kind < LATENCY_COUNT; kind++)
        if (meter->latencies[kind])
            histogram_clear(&meter->latencies[kind]->windows[window]);
    for (enum resource resource = 0; meter->watches && resource < RESOURCE_COUNT; resource++) {
        for (int32_t i = 0; i < meter->watches[resource].count; i++) {
            struct watch *watch = &meter->watches[resource].items[i];
            watch->busy_at_start_ns[window] = usage_busy_ns(watch->usage, now_ns);
        }
    }
}

/* The highest mean load of a pool: of each owner's watches, or of each watch alone. */
static double highest_load(const struct meter *meter, enum resource resource, bool pooled,
                           enum window window, int64_t now_ns)
{
    const struct watches *watches = &meter->watches[resource];
    bool is_demand = resource == RESOURCE_DISK_DEMAND || resource == RESOURCE_STORAGE_LINK_DEMAND;
    double highest = 0;
    int64_t busy_ns = 0;
    int64_t units = 0;
    for (int32_t i = 0; i < watches->count; i++) {
        const struct watch *watch = &watches->items[i];
        busy_ns += usage_busy_ns(watch->usage, now_ns) - watch->busy_at_start_ns[window];
        units += watch->units;
        if (pooled && i + 1 < watches->count && watch[1].owner == watch->owner)
            continue;
        double load = (double)busy_ns / (double)units / (double)(now_ns - meter->start_ns[window]);
        /* A queue's work is counted when it is booked, which can be ahead of the window's end. */
        highest = fmax(highest, is_demand ? load : fmin(load, 1 + watch->burst_excess));
        busy_ns = units = 0;
    }
    return highest;
}

static double growth(const struct meter *meter, int counter, enum window window)
{
    return (double)(meter->counts[counter] - meter->counts_at_start[window][counter]);
}

static double raw_value(const struct meter *meter, const struct metric *metric, enum window window,
                        int64_t now_ns)
{
    int source = metric->source;
    double span_s = ns_to_s(now_ns - meter->start_ns[window]);
    switch (metric->formula) {
    case FORMULA_RATE:
        return growth(meter, source, window) / span_s;
    case FORMULA_COUNT:
        return growth(meter, source, window);
    case FORMULA_TOTAL:
        return window == WINDOW_RUN ? (double)meter->counts[source] : growth(meter, source, window);
    case FORMULA_RATIO: {
        double divisor = growth(meter, (int)metric->divisor, window);
        return divisor > 0 ? growth(meter, source, window) / divisor : NAN;
    }
    case FORMULA_LEVEL:
        return (double)meter->counts[source];
    case FORMULA_PEAK:
        return (double)peak_in(meter, source, window);
    case FORMULA_TROUGH:
        return peak_in(meter, source, window) ? (double)as_trough(peak_in(meter, source, window))
                                              : NAN;
    case FORMULA_MEAN:
        return histogram_mean(&meter->latencies[source]->windows[window]);
    case FORMULA_QUANTILE:
        return histogram_quantile(&meter->latencies[source]->windows[window], metric->quantile);
    case FORMULA_BUSIEST:
        return highest_load(meter, (enum resource)source, false, window, now_ns);
    case FORMULA_IDLE:
        return 1 - highest_load(meter, (enum resource)source, true, window, now_ns);
    case FORMULA_GROWTH:
        return window == WINDOW_RUN ? trend_growth_per_s(&meter->trends[source], span_s) : NAN;
    case FORMULA_AMOUNT:
        return window == WINDOW_RUN && meter->counts[source] != AMOUNT_UNKNOWN
                   ? (double)meter->counts[source]
                   : NAN;
    }
    g_assert_not_reached();
}

double meter_read(const struct meter *meter, const struct metric *metric, enum window window,
                  int64_t now_ns)
{
    double value = raw_value(meter, metric, window, now_ns);
    if (metric->factor > 0)
        return value * metric->factor;
    return strcmp(metric->unit, "ms") == 0 ? value / (double)NS_PER_MS : value;
}
