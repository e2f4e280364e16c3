#include "cli/output/trends.h"

#include <math.h>

#include "analysis/format.h"
#include "analysis/store/series.h"
#include "cli/output/sparkline.h"
#include "sim/units.h"

enum { SIDE_COLUMNS = 48 };

struct subject {
    const char *label, *metric;
};

static const struct subject produced = {"produced/s", "produced_records_per_s"},
                            produce_latency = {"produce p99", "produce_latency_p99_ms"},
                            e2e_latency = {"e2e p99", "e2e_latency_p99_ms"},
                            lag = {"lag", "lag_max_records"};

/* The runs that are drawn together. */
struct canvas {
    struct store *store;
    const struct variant *const *variants;
    const struct outcome *const *outcomes;
    size_t run_count, column_count;
};

static struct time_window window_of(const struct canvas *canvas)
{
    struct time_window window = {INFINITY, 0};
    for (size_t i = 0; i < canvas->run_count; i++) {
        const struct spec *spec = &canvas->variants[i]->scenario->spec;
        window.from_s = fmin(window.from_s, ns_to_s(spec->warmup_ns));
        window.to_s = fmax(window.to_s, ns_to_s(spec->duration_ns));
    }
    return window;
}

static char *describe_peak(const struct metric *metric, double peak)
{
    if (g_str_equal(metric->unit, "ms") && !isnan(peak))
        return g_strdup(format_rough_duration(peak / 1000).text);
    return g_strdup(format_compact(to_digits(peak, PREDICTED_DIGITS)).text);
}

static bool add_rows(GArray *rows, const struct canvas *canvas, const struct subject *subject,
                     GError **error)
{
    const struct metric *metric = metric_find(subject->metric);
    struct time_window window = window_of(canvas);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)series_set_free);
    double top = 0;
    for (size_t i = 0; i < canvas->run_count; i++) {
        struct series_query query = {canvas->outcomes[i]->run_id, SCOPE_CLUSTER, metric, NULL};
        struct series_set *set = store_read_series(canvas->store, query, error);
        if (!set)
            return false;
        g_ptr_array_add(sets, set);
        top = fmax(top, series_range(series_at(set, 0), window).high);
    }
    for (size_t i = 0; i < canvas->run_count; i++) {
        struct series series = series_at(sets->pdata[i], 0);
        struct trend trend = {subject->label, canvas->variants[i],
                              sparkline(series, window, top, metric->prefer, canvas->column_count),
                              describe_peak(metric, series_range(series, window).high)};
        g_array_append_val(rows, trend);
    }
    return true;
}

static void clear_trend(void *item)
{
    struct trend *trend = item;
    g_free(trend->line);
    g_free(trend->peak);
}

/* `subjects` ends with NULL. */
static struct trends *draw(const struct canvas *canvas, const struct subject *const *subjects,
                           GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct trend));
    g_array_set_clear_func(rows, clear_trend);
    for (; *subjects; subjects++)
        if (!add_rows(rows, canvas, *subjects, error))
            return NULL;
    struct time_window window = window_of(canvas);
    struct trends *trends = g_new(struct trends, 1);
    trends->span =
        g_strdup_printf("%s to %s", window.from_s > 0 ? format_duration(window.from_s).text : "0",
                        format_duration(window.to_s).text);
    trends->rows = g_steal_pointer(&rows);
    return trends;
}

struct trends *trends_of_run(struct store *store, const struct variant *variant,
                             size_t column_count, GError **error)
{
    const struct outcome *outcome = variant_worst_outcome(variant);
    const struct subject *with_groups[] = {&produced, &e2e_latency, &lag, NULL},
                         *without[] = {&produced, &produce_latency, NULL};
    return draw(&(struct canvas){store, &variant, &outcome, 1, column_count},
                variant->scenario->spec.group_count > 0 ? with_groups : without, error);
}

struct trends *trends_of_sides(struct store *store, const GPtrArray *variants, GError **error)
{
    g_autofree const struct outcome **firsts = g_new0(const struct outcome *, variants->len);
    bool has_groups = false;
    for (guint i = 0; i < variants->len; i++) {
        const struct variant *variant = variants->pdata[i];
        firsts[i] = variant->outcomes->pdata[0];
        has_groups |= variant->scenario->spec.group_count > 0;
    }
    const struct subject *subjects[] = {&produced, &produce_latency,
                                        has_groups ? &e2e_latency : NULL, &lag, NULL};
    return draw(&(struct canvas){store, (const struct variant *const *)variants->pdata, firsts,
                                 variants->len, SIDE_COLUMNS},
                subjects, error);
}

void trends_free(struct trends *trends)
{
    g_free(trends->span);
    g_array_unref(trends->rows);
    g_free(trends);
}
