#include "tests/models/runs.h"

#include "scenarios/reader/scenario.h"

struct results *simulate(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GError) error = NULL;
    struct scenario *scenario = scenario_read_text(text, "scenario", NULL, &error);
    if (!scenario)
        g_error("%s\n%s", error->message, text);
    struct results *results = cluster_simulate(&scenario->spec, scenario->spec.seed, NULL);
    scenario_free(scenario);
    return results;
}

double of_cluster(const struct results *results, const char *metric)
{
    return results_summary(results, SCOPE_CLUSTER, 0, metric);
}

double of_entity(const struct results *results, enum scope scope, const char *entity,
                 const char *metric)
{
    guint index = 0;
    assert_true(g_ptr_array_find_with_equal_func(results->scopes[scope].entities, entity,
                                                 g_str_equal, &index));
    return results_summary(results, scope, index, metric);
}

void assert_metric(const struct results *results, const char *metric, double expected, double share)
{
    assert_near(metric, of_cluster(results, metric), expected, expected * share);
}

void assert_between(const char *what, double found, double from, double to)
{
    if (!(from <= found && found <= to))
        fail_msg("%s is %g, not from %g to %g", what, found, from, to);
}

void assert_metric_between(const struct results *results, const char *metric, double from,
                           double to)
{
    assert_between(metric, of_cluster(results, metric), from, to);
}

static const struct timeline_event *find_event(const struct results *results, const char *kind,
                                               int nth)
{
    for (guint i = 0; i < results->timeline->len; i++) {
        const struct timeline_event *event =
            &g_array_index(results->timeline, struct timeline_event, i);
        if (g_str_equal(event->kind, kind) && nth-- == 0)
            return event;
    }
    return NULL;
}

double event_time_s(const struct results *results, const char *kind, int nth)
{
    const struct timeline_event *event = find_event(results, kind, nth);
    return event ? ns_to_s(event->time_ns) : NAN;
}

const char *event_detail(const struct results *results, const char *kind, int nth)
{
    const struct timeline_event *event = find_event(results, kind, nth);
    return event ? event->detail : "no such event";
}
