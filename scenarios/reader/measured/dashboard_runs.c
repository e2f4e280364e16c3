/* Makes runs of a dashboard's series. The scenario's own clients stand for the traffic, at each of
 * the few levels of load that the series show, and a figure is the median at that level. */
#include "scenarios/reader/measured/dashboard_column.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/offered.h"

enum { MOST_LEVELS = 4 };
#define IDLE_RESOLUTION 0.01
#define LEAST_LEVEL_RATIO 1.3
/* Loads this far below the peak are taken for a pause. */
#define LEAST_SHARE_OF_PEAK 0.02
/* A level with fewer of the rows is only on the way between two others. */
#define LEAST_SHARE_OF_ROWS 0.05
/* Panels that were saved one by one have times that differ a little. */
#define MOST_SKEW_US 60e6

struct joined {
    const char *file;  /* the first */
    GPtrArray *series; /* one for each metric */
};

/* The loads above `low`, up to `high`. */
struct level {
    const GArray *loads; /* NULL if no series gives the load: every row then counts */
    double low, high;
};

/* Times are asked for in order, and `nearest` keeps the place among the loads. */
static bool is_at(struct level level, double us, guint *nearest)
{
    if (!level.loads)
        return true;
    const struct reading_at *loads = (const struct reading_at *)level.loads->data;
    while (*nearest + 1 < level.loads->len && loads[*nearest + 1].us - us < us - loads[*nearest].us)
        ++*nearest;
    const struct reading_at *load = &loads[*nearest];
    return fabs(load->us - us) <= MOST_SKEW_US && load->value > level.low &&
           load->value <= level.high;
}

/* NAN if too few of the readings are at that level. */
static double median_at(const GArray *series, struct level level)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0, nearest = 0; i < series->len; i++)
        if (is_at(level, g_array_index(series, struct reading_at, i).us, &nearest))
            g_array_append_val(values, g_array_index(series, struct reading_at, i).value);
    if (values->len <= LEAST_SHARE_OF_ROWS * series->len)
        return NAN;
    return gsl_stats_median((double *)values->data, 1, values->len);
}

/* What the scenario's producers come to, as the metric counts it. */
static double load_of_scenario(const struct spec *spec, const struct metric *metric)
{
    double load = 0;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        int64_t batch_bytes = producer->batch_size_bytes + KIB;
        double stored_bytes = mean_payload_bytes(producer) *
                              (double)compressed_batch_bytes(&producer->compression, batch_bytes) /
                              (double)batch_bytes;
        load += producer->records_per_s * (g_str_equal(metric->unit, "bytes/s") ? stored_bytes : 1);
    }
    return load;
}

static bool tally_producers(struct intake *intake)
{
    return tally(&intake->reading, TALLY_REPLAYED_PRODUCERS, NULL,
                 (size_t)intake->cluster->spec.producer_count);
}

static struct replay replay_at(struct intake *intake, const char *source, double scale)
{
    struct arena *arena = intake->reading.arena;
    const struct spec *spec = &intake->cluster->spec;
    struct replay replay = replay_new(arena, source, INHERIT_EVERY_CLIENT);
    /* Long enough for the page cache to hide nothing. */
    replay_set(arena, &replay, "duration", "20m");
    replay_set(arena, &replay, "warmup", "5m");
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        if (!producer->is_relay && isfinite(producer->records_per_s))
            replay_set(arena, &replay, arena_printf(arena, "producers.%s.rate", producer->name),
                       "%.6g", producer->records_per_s * scale);
    }
    return replay;
}

static void add_level(struct intake *intake, struct joined joined, struct level level, double scale)
{
    struct measured_run run = {.tool = TOOL_DASHBOARD, .source = joined.file};
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
        double median = median_at(joined.series->pdata[metric - metrics], level);
        /* A broker rounds each request's times to milliseconds. */
        bool is_rounded = metric->formula == FORMULA_MEAN || metric->formula == FORMULA_QUANTILE;
        if (metric->formula == FORMULA_IDLE)
            add_figure(&run, metric->name, SPAN_WHOLE, 1 - MIN(1, median), IDLE_RESOLUTION);
        else
            add_figure(&run, metric->name, SPAN_WHOLE, median, is_rounded);
    }
    if (run.figure_count == 0 || !tally_producers(intake))
        return;
    struct replay replay = replay_at(intake, run.source, scale);
    add_run(intake, run, &replay, NULL);
}

static void add_levels(struct intake *intake, struct joined joined, const GArray *loads,
                       double usual_load)
{
    double highest = 0, lowest = INFINITY;
    for (guint i = 0; i < loads->len; i++) {
        highest = fmax(highest, g_array_index(loads, struct reading_at, i).value);
        lowest = fmin(lowest, g_array_index(loads, struct reading_at, i).value);
    }
    lowest = 0.99 * fmax(lowest, highest * LEAST_SHARE_OF_PEAK);
    double ratio = fmax(LEAST_LEVEL_RATIO, pow(highest / lowest, 1 / (double)MOST_LEVELS));
    for (int i = MOST_LEVELS - 1; i >= 0; i--) {
        struct level level = {loads, highest / pow(ratio, i + 1), highest / pow(ratio, i)};
        double load = median_at(loads, level);
        if (load > 0)
            add_level(intake, joined, level, load / usual_load);
    }
}

void join_dashboard_columns(struct intake *intake)
{
    const GArray *columns = g_steal_pointer(&intake->columns);
    if (!columns || columns->len == 0 || !tally_producers(intake))
        return;
    const char *file = g_array_index(columns, struct column, 0).file;
    guint runs_before = intake->found_runs->len;
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++)
        g_ptr_array_add(series, series_of(columns, metric));
    const struct joined joined = {file, series};
    const struct metric *gauge = metric_find("messages_in_per_s");
    const GArray *loads = series->pdata[gauge - metrics];
    if (loads->len == 0) {
        gauge = metric_find("bytes_in_per_s");
        loads = series->pdata[gauge - metrics];
    }
    double usual_load = load_of_scenario(&intake->cluster->spec, gauge);
    if (loads->len > 0 && isfinite(usual_load) && !file_sets(intake, "rate")) {
        add_levels(intake, joined, loads, usual_load);
    } else {
        if (loads->len == 0 && !file_sets(intake, "rate"))
            note_assumption(&intake->reading, file,
                            "no column has MessagesInPerSec or BytesInPerSec, so the load is "
                            "assumed to be the scenario's; export one, or add rate=N after the "
                            "file's name");
        add_level(intake, joined, (struct level){0}, 1);
    }
    if (intake->found_runs->len == runs_before)
        note_warning(&intake->reading, file, "this is passed over: it shows no traffic");
}
