#include "analysis/findings/history.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

static const struct scope_results *part_of(const struct subject *subject)
{
    return &subject->evidence->results->scopes[subject->scope];
}

static guint column_of(const struct subject *subject, const char *metric_name)
{
    guint column = 0;
    if (!g_ptr_array_find(part_of(subject)->columns, metric_find(metric_name), &column))
        g_assert_not_reached();
    return column;
}

double first_tick_with(const struct subject *subject, const char *metric_name)
{
    const struct metric_table *ticks = &part_of(subject)->ticks;
    guint column = column_of(subject, metric_name);
    for (size_t tick = 0; tick < ticks->time_count; tick++)
        if (metric_table_row(ticks, tick, subject->index)[column] > 0)
            return ns_to_s(ticks->times_ns[tick]);
    return NAN;
}

double median_tick(const struct subject *subject, const char *metric_name, const char *other_name,
                   bool is_above)
{
    const struct metric_table *ticks = &part_of(subject)->ticks;
    guint column = column_of(subject, metric_name), other = column_of(subject, other_name);
    double *values = g_new(double, ticks->time_count);
    size_t count = 0;
    for (size_t tick = 0; tick < ticks->time_count; tick++) {
        const double *row = metric_table_row(ticks, tick, subject->index);
        if ((row[other] > 0) == is_above && !isnan(row[column]))
            values[count++] = row[column];
    }
    double median = count ? gsl_stats_median(values, 1, count) : NAN;
    g_free(values);
    return median;
}

struct tick_totals {
    double peak, sum, count;
};

static struct tick_totals totals_within(const struct subject *subject, const char *metric_name,
                                        struct span span)
{
    const struct metric_table *ticks = &part_of(subject)->ticks;
    guint column = column_of(subject, metric_name);
    struct tick_totals totals = {0};
    int64_t from_ns = 0;
    for (size_t tick = 0; tick < ticks->time_count; tick++) {
        double value = metric_table_row(ticks, tick, subject->index)[column];
        if (from_ns >= span.from_ns && ticks->times_ns[tick] <= span.to_ns && !isnan(value))
            totals = (struct tick_totals){fmax(totals.peak, value), totals.sum + value,
                                          totals.count + 1};
        from_ns = ticks->times_ns[tick];
    }
    return totals;
}

double peak_within(const struct subject *subject, const char *metric_name, struct span span)
{
    return totals_within(subject, metric_name, span).peak;
}

double mean_within(const struct subject *subject, const char *metric_name, struct span span)
{
    struct tick_totals totals = totals_within(subject, metric_name, span);
    return totals.sum / totals.count;
}

static bool names_group_or_member(const char *entity, const char *group)
{
    if (!g_str_has_prefix(entity, group))
        return false;
    const char *rest = entity + strlen(group);
    return !*rest || (*rest == '-' && !rest[1 + strspn(rest + 1, "0123456789")]);
}

GPtrArray *events_of(const struct subject *group, const char *kind)
{
    const GArray *timeline = group->evidence->results->timeline;
    GPtrArray *events = g_ptr_array_new();
    for (guint i = 0; i < timeline->len; i++) {
        struct timeline_event *event = &g_array_index(timeline, struct timeline_event, i);
        if ((!kind || g_str_equal(event->kind, kind)) &&
            names_group_or_member(event->entity, group->name))
            g_ptr_array_add(events, event);
    }
    return events;
}
