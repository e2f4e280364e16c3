#include "analysis/findings/history.h"

#include <math.h>
#include <string.h>

double peak_within(const struct subject *subject, const char *metric_name, struct span span)
{
    const struct scope_results *part = &subject->evidence->results->scopes[subject->scope];
    guint column = 0;
    if (!g_ptr_array_find(part->columns, metric_find(metric_name), &column))
        g_assert_not_reached();
    double peak = 0;
    int64_t from_ns = 0;
    for (size_t tick = 0; tick < part->ticks.time_count; tick++) {
        int64_t to_ns = part->ticks.times_ns[tick];
        if (from_ns >= span.from_ns && to_ns <= span.to_ns)
            peak = fmax(peak, metric_table_row(&part->ticks, tick, subject->index)[column]);
        from_ns = to_ns;
    }
    return peak;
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
