/* A real cluster's series, drawn over the simulated ones. */
#include <math.h>

#include "cli/output/pages/pages.h"

static struct series as_series(const struct dashboard_series *measured)
{
    return (struct series){measured->values->len, (const void *)measured->times_s->data,
                           (const void *)measured->values->data};
}

/* Of the values that are after `from_s` and up to `to_s`; NAN for none. */
static double mean_within(struct series series, struct time_window window)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < series.count; i++) {
        if (series.times_s[i] > window.from_s && series.times_s[i] <= window.to_s &&
            !isnan(series.values[i])) {
            sum += series.values[i];
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* Lag is a group's. */
static void keep_highest_in_first(struct series_set *set)
{
    double *highest = set->values->pdata[0];
    for (guint entity = 1; entity < set->values->len; entity++)
        for (guint time = 0; time < set->times_s->len; time++)
            highest[time] = fmax(highest[time], series_at(set, entity).values[time]);
}

static const char *rough_words(struct html *page, double value, const struct metric *metric)
{
    return quantity_words(page, to_digits(value, PREDICTED_DIGITS), metric->unit);
}

static void put_overlay(const struct report *report, const struct dashboard_series *measured,
                        const struct shown_run *runs, size_t count, const struct clock *clock)
{
    struct html *page = report->page;
    const struct metric *metric = measured->metric;
    struct series real = as_series(measured);
    double last_s = real.times_s[real.count - 1];
    struct time_window both = {fmax(clock->warmup_s, real.times_s[0]),
                               fmin(clock->duration_s, last_s)};
    double real_mean = mean_within(real, both);
    g_autoptr(chart_handle) chart = chart_new(metric_words(page, metric->name), "", metric->unit);
    const char *means = html_text(page, "Means after the warm-up: measured %s",
                                  rough_words(page, real_mean, metric));
    for (const struct shown_run *run = runs; run < runs + count; run++) {
        g_autoptr(series_set_handle) set = recall_series(
            report->recalled, run->outcome->run_id,
            metric_has_scope(metric, SCOPE_CLUSTER) ? SCOPE_CLUSTER : SCOPE_GROUP, metric->name);
        if (!set)
            continue;
        keep_highest_in_first(set);
        const char *name = *run->label ? run->label : "simulated";
        chart_add_series(chart, name, STROKE_SOLID, series_at(set, 0));
        means = html_text(page, "%s, %s %s", means, name,
                          rough_words(page, mean_within(series_at(set, 0), both), metric));
    }
    while (real.count > 0 && real.times_s[real.count - 1] > clock->duration_s)
        real.count--;
    chart_add_series(chart, "measured", STROKE_MEASURED, real);
    chart->note = metric->jmx_name;
    chart_put_over_time(page, chart, clock);
    PUT(page, "note",
        isnan(real_mean) ? "No measured value falls between the warm-up and the run's end."
                         : means);
}

void put_measured_section(const struct report *report, const struct shown_run *runs, size_t count,
                          const struct clock *clock)
{
    struct html *page = report->page;
    if (!report->measured)
        return;
    const GArray *series = report->measured->series;
    PUT(page, "section", "measured", "Against measurements");
    PUT(page, "note",
        "The earliest measured row is put at time 0. Of several series, rates and counts are "
        "added, "
        "idle shares give their lowest, lags their highest, and the rest their mean.");
    double last_s = 0;
    for (guint i = 0; i < series->len; i++) {
        struct series each = as_series(&g_array_index(series, struct dashboard_series, i));
        last_s = fmax(last_s, each.times_s[each.count - 1]);
    }
    if (last_s > clock->duration_s)
        PUT(page, "note",
            html_text(page, "The measurements go on to %s, past the run's end.",
                      format_moment(last_s, last_s).text));
    for (guint i = 0; i < series->len; i++)
        put_overlay(report, &g_array_index(series, struct dashboard_series, i), runs, count, clock);
    html_close(page);
}
