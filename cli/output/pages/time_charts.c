/* Metrics over time: several of one run in each chart, or one of several runs. */
#include <math.h>

#include "cli/output/pages/pages.h"

enum { MOST_TRACES = 4 };

enum when { ALWAYS, IF_ABOVE_0, IF_CONSUMED, IF_SEVERAL_GROUPS, IF_SENDS_PILE_UP };

/* One without a name is drawn for each entity of the chart's scope. */
struct trace {
    const char *metric, *name;
    enum stroke stroke;
    bool is_kept_at_0;
};

struct time_chart {
    const char *title, *note;
    enum when when;
    enum scope scope;
    bool is_short;
    struct trace traces[MOST_TRACES];
};

#define PERCENTILES(path)                                    \
    {{path "_latency_max_ms", "max", .stroke = STROKE_GREY}, \
     {path "_latency_p99_ms", .name = "p99"},                \
     {path "_latency_p50_ms", .name = "p50"}}
#define PRODUCE_LATENCY "from wanting to send until the acknowledgement"
#define E2E_LATENCY "from wanting to send until poll returns"
#define COMMITTED_LAG "high watermark less committed offset"
#define DISK_LOAD "what is asked of the busiest disk; may pass 100%"

static const struct time_chart of_one_run[] = {
    {"Throughput", "", ALWAYS,
     .traces = {{"produced_records_per_s", "produced", .is_kept_at_0 = true},
                {"consumed_records_per_s", .name = "consumed"},
                {"offered_records_per_s", "offered", .stroke = STROKE_DASHED}}},
    {"Produce latency", PRODUCE_LATENCY, IF_ABOVE_0, .traces = PERCENTILES("produce")},
    {"End-to-end latency", E2E_LATENCY, IF_ABOVE_0, .traces = PERCENTILES("e2e")},
    {"Consumer lag", "behind the committed offset, and behind what poll has returned", IF_CONSUMED,
     .traces = {{"lag_end_records", "uncommitted", .is_kept_at_0 = true},
                {"unread_end_records", .name = "unread"}}},
    {"Lag of each group", COMMITTED_LAG, IF_SEVERAL_GROUPS, SCOPE_GROUP,
     .traces = {{.metric = "lag_end_records"}}},
    {"Records waiting to be acknowledged",
     "",
     IF_SENDS_PILE_UP,
     SCOPE_PRODUCER,
     true,
     {{.metric = "records_pending"}}},
    {"Retries and failures",
     "",
     IF_ABOVE_0,
     SCOPE_CLUSTER,
     true,
     {{"retried_records_per_s", .name = "retried"}, {"failed_records_per_s", .name = "failed"}}},
    {"Partitions in trouble",
     "internal ones included",
     IF_ABOVE_0,
     SCOPE_CLUSTER,
     true,
     {{"under_replicated_partitions_max", .name = "under-replicated"},
      {"under_min_isr_partitions", .name = "below min ISR"},
      {"offline_partitions_max", .name = "offline"}}},
    {"Brokers' threads and cores",
     "load, where each is busiest",
     ALWAYS,
     SCOPE_CLUSTER,
     true,
     {{"network_thread_busy", .name = "network thread"},
      {"request_handler_idle", .name = "I/O threads"},
      {"replica_fetcher_busy", .name = "replica fetcher"},
      {"cpu_busy", .name = "CPU"}}},
    {"Clients' threads",
     "load, where each is busiest",
     IF_ABOVE_0,
     SCOPE_CLUSTER,
     true,
     {{"sending_thread_busy", .name = "producer, sending"},
      {"sender_thread_busy", .name = "producer, I/O"},
      {"poll_loop_busy", .name = "poll loop"},
      {"workers_busy", .name = "workers"}}},
    {"Disk load", DISK_LOAD, ALWAYS, SCOPE_BROKER, true, {{.metric = "disk_demand"}}},
    {"Network in",
     "load of the interface",
     ALWAYS,
     SCOPE_BROKER,
     true,
     {{.metric = "nic_in_busy"}}},
    {"Network out",
     "load of the interface",
     ALWAYS,
     SCOPE_BROKER,
     true,
     {{.metric = "nic_out_busy"}}},
};

static const struct time_chart of_several_runs[] = {
    {"Produced", "", ALWAYS, .is_short = true, {{.metric = "produced_records_per_s"}}},
    {"Consumed", "", IF_CONSUMED, .is_short = true, {{.metric = "consumed_records_per_s"}}},
    {"Produce latency p99", PRODUCE_LATENCY, IF_ABOVE_0,
     .traces = {{.metric = "produce_latency_p99_ms"}}},
    {"End-to-end latency p99", E2E_LATENCY, IF_ABOVE_0,
     .traces = {{.metric = "e2e_latency_p99_ms"}}},
    {"Consumer lag", COMMITTED_LAG, IF_CONSUMED, .traces = {{.metric = "lag_end_records"}}},
    {"Failed sends", "", IF_ABOVE_0, .is_short = true, {{.metric = "failed_records_per_s"}}},
    {"Under-replicated partitions",
     "internal ones included",
     IF_ABOVE_0,
     .is_short = true,
     {{.metric = "under_replicated_partitions_max"}}},
    {"Broker CPU", "of the busiest broker", ALWAYS, .is_short = true, {{.metric = "cpu_busy"}}},
    {"Disk load", DISK_LOAD, ALWAYS, .is_short = true, {{.metric = "disk_demand"}}},
    {"Network out",
     "load of the busiest interface",
     ALWAYS,
     .is_short = true,
     {{.metric = "nic_out_busy"}}},
};

/* Too many lines would hide each other. */
static void add_envelope(struct html *page, struct chart *chart, const struct series_set *set,
                         enum scope scope)
{
    size_t count = set->times_s->len;
    g_autofree double *values = g_new0(double, 3 * count);
    double *highest = values, *mean = values + count, *lowest = values + 2 * count;
    for (size_t time = 0; time < count; time++) {
        highest[time] = lowest[time] = NAN;
        for (size_t entity = 0; entity < set->values->len; entity++) {
            double value = series_at(set, entity).values[time];
            highest[time] = fmax(highest[time], value);
            lowest[time] = fmin(lowest[time], value);
            mean[time] += value / set->entities->len;
        }
    }
    const double *times_s = series_at(set, 0).times_s;
    chart_add_series(
        chart,
        html_text(page, "highest of %s", format_count(set->entities->len, scope_names[scope]).text),
        STROKE_SOLID, (struct series){count, times_s, highest});
    chart_add_series(chart, "mean", STROKE_SOLID, (struct series){count, times_s, mean});
    chart_add_series(chart, "lowest", STROKE_SOLID, (struct series){count, times_s, lowest});
}

static bool has_value_above_0(struct series series)
{
    for (size_t i = 0; i < series.count; i++)
        if (series.values[i] > 0)
            return true;
    return false;
}

static void add_trace(const struct report *report, struct chart *chart, enum scope scope,
                      struct trace trace, const struct shown_run *run)
{
    g_autoptr(series_set_handle) set =
        recall_series(report->recalled, run->outcome->run_id, scope, trace.metric);
    if (!set)
        return;
    if (set->entities->len > COLOURS) {
        add_envelope(report->page, chart, set, scope);
        return;
    }
    for (guint entity = 0; entity < set->entities->len; entity++) {
        double *values = set->values->pdata[entity];
        for (guint i = 0;
             metric_find(trace.metric)->formula == FORMULA_IDLE && i < set->times_s->len; i++)
            values[i] = 1 - values[i];
        if (trace.name && !trace.is_kept_at_0 && !has_value_above_0(series_at(set, entity)))
            continue;
        const char *name = trace.name ? trace.name : set->entities->pdata[entity];
        chart_add_series(chart, *run->label ? run->label : html_text(report->page, "%s", name),
                         trace.stroke, series_at(set, entity));
    }
}

static bool is_worth_showing(const struct chart *chart, enum when when, const struct shown_run *run)
{
    int32_t groups = run->variant->scenario->spec.group_count;
    double greatest = chart_y_extent(chart).greatest;
    switch (when) {
    case IF_ABOVE_0:
        return greatest > 0;
    case IF_CONSUMED:
        return groups > 0;
    case IF_SEVERAL_GROUPS:
        return groups > 1;
    case IF_SENDS_PILE_UP: /* by more than a second's worth */
        return greatest > outcome_value(run->outcome, "offered_records_per_s");
    default:
        return true;
    }
}

static void put_time_chart(const struct report *report, const struct time_chart *plan,
                           const struct shown_run *runs, size_t count, const struct clock *clock)
{
    g_autoptr(chart_handle) chart =
        chart_new(plan->title, plan->note, metric_find(plan->traces[0].metric)->unit);
    chart->is_short = plan->is_short;
    bool is_shown = false;
    for (const struct shown_run *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < MOST_TRACES && plan->traces[i].metric; i++)
            add_trace(report, chart, plan->scope, plan->traces[i], run);
        is_shown |= is_worth_showing(chart, plan->when, run);
    }
    if (is_shown && chart->lines->len > 0)
        chart_put_over_time(report->page, chart, clock);
}

struct clock clock_of(const struct shown_run *runs, size_t count)
{
    struct clock clock = {.warmup_s = INFINITY, .tick_s = INFINITY};
    for (const struct shown_run *run = runs; run < runs + count; run++) {
        const struct spec *spec = &run->variant->scenario->spec;
        clock.duration_s = fmax(clock.duration_s, ns_to_s(spec->duration_ns));
        clock.warmup_s = fmin(clock.warmup_s, ns_to_s(spec->warmup_ns));
        clock.tick_s = fmin(clock.tick_s, ns_to_s(spec->tick_ns));
    }
    clock.marks = event_marks(runs, count, clock.duration_s);
    return clock;
}

void put_time_section(const struct report *report, const struct shown_run *runs, size_t count,
                      const struct clock *clock)
{
    struct html *page = report->page;
    const char *drawn = ", in";
    for (size_t i = 0; i < count; i++)
        drawn = html_text(page, "%s%s run %" G_GINT64_FORMAT " (%s)", drawn, i ? "," : "",
                          runs[i].outcome->run_id, runs[i].label);
    PUT(page, "section", "time", "Over time");
    PUT(page, "note",
        html_text(page,
                  "Each value covers the %s before it%s. A gap in a latency means that no record "
                  "finished.%s",
                  format_duration(clock->tick_s).text, count > 1 ? drawn : "",
                  clock->warmup_s > 0
                      ? " The shaded start is the warm-up, which the figures above leave out."
                      : ""));
    PUT(page, "zoom-hint");
    put_event_lanes(page, runs, count, clock);
    size_t chart_count = count > 1 ? G_N_ELEMENTS(of_several_runs) : G_N_ELEMENTS(of_one_run);
    for (size_t i = 0; i < chart_count; i++)
        put_time_chart(report, count > 1 ? &of_several_runs[i] : &of_one_run[i], runs, count,
                       clock);
    for (size_t i = 0; i < count; i++)
        put_event_table(page, &runs[i], clock);
    html_close(page);
}
