#include "models/observer/results.h"

#include "models/observer/percentiles.h"

static void clear_timeline_event(void *item)
{
    struct timeline_event *event = item;
    g_free(event->entity);
    g_free(event->detail);
}

GArray *timeline_new(void)
{
    GArray *timeline = g_array_new(FALSE, FALSE, sizeof(struct timeline_event));
    g_array_set_clear_func(timeline, clear_timeline_event);
    return timeline;
}

static void clear_breakdown(void *item)
{
    g_free(((struct breakdown *)item)->entity);
}

struct results *results_new(uint64_t seed)
{
    struct results *results = g_new0(struct results, 1);
    results->seed = seed;
    results->timeline = timeline_new();
    results->excerpts = g_ptr_array_new_with_free_func(g_free);
    results->breakdowns = g_array_new(FALSE, FALSE, sizeof(struct breakdown));
    g_array_set_clear_func(results->breakdowns, clear_breakdown);
    results->percentiles = g_array_new(FALSE, FALSE, sizeof(struct percentile));
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_results *part = &results->scopes[scope];
        part->entities = g_ptr_array_new_with_free_func(g_free);
        part->columns = g_ptr_array_new();
        part->ticks_per_row = 1;
        for (size_t i = 0; i < metric_count; i++)
            if (metric_has_scope(&metrics[i], scope))
                g_ptr_array_add(part->columns, (void *)&metrics[i]);
    }
    return results;
}

void results_free(struct results *results)
{
    if (!results)
        return;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        struct scope_results *part = &results->scopes[scope];
        g_ptr_array_unref(part->entities);
        g_ptr_array_unref(part->columns);
        metric_table_clear(&part->summary);
        metric_table_clear(&part->ticks);
    }
    g_array_unref(results->timeline);
    g_ptr_array_unref(results->excerpts);
    g_array_unref(results->breakdowns);
    g_array_unref(results->percentiles);
    g_free(results);
}

double results_summary(const struct results *results, enum scope scope, size_t entity,
                       const char *metric_name)
{
    const struct scope_results *part = &results->scopes[scope];
    guint column = 0;
    if (!g_ptr_array_find(part->columns, metric_find(metric_name), &column))
        g_error("no metric %s at scope %s", metric_name, scope_names[scope]);
    return metric_table_row(&part->summary, 0, entity)[column];
}
