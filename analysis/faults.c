#include "analysis/faults.h"

#include <string.h>

#include "analysis/format.h"
#include "sim/units.h"

static const struct {
    const char *kind, *noun;
} fault_nouns[] = {
    {"crash", "the crash of"},
    {"stop", "the shutdown of"},
    {"pause", "the freeze of"},
    {"power_loss", "the loss of power in"},
    {"isolate", "the isolation of"},
    {"slow", "the slowing of"},
    {"fail_disk", "the disk failure on"},
    {"disk_full", "the filling of"},
    {"rolling_restart", "the rolling restart of"},
};

static const char *noun_for(const struct timeline_event *event)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fault_nouns); i++)
        if (is_kind(event, fault_nouns[i].kind))
            return fault_nouns[i].noun;
    return NULL;
}

static bool is_numbered(const char *entity, const char *prefix)
{
    return g_str_has_prefix(entity, prefix) && g_ascii_isdigit(entity[strlen(prefix)]);
}

bool is_about_cluster(const struct timeline_event *event)
{
    static const char *const wholes[] = {"brokers", "cluster", "controller", NULL};
    return g_strv_contains(wholes, event->entity) || g_str_has_prefix(event->entity, "zone ") ||
           is_numbered(event->entity, "broker-") || is_numbered(event->entity, "controller-");
}

bool is_fault(const struct timeline_event *event)
{
    return noun_for(event) && is_about_cluster(event) &&
           !g_str_has_suffix(event->detail, "recovered") &&
           !g_str_has_prefix(event->detail, "finished");
}

bool follow_rollout(const struct timeline_event **rollout, const struct timeline_event *event)
{
    static const char *const of_stops[] = {"stop", "handover", "broker_exited", NULL};
    static const char *const of_kills[] = {"crash", "broker_fenced", NULL};
    static const char *const of_both[] = {"start", "broker_ready", NULL};
    if (is_kind(event, "rolling_restart") && is_about_cluster(event))
        *rollout = is_fault(event) ? event : NULL;
    if (!*rollout || !is_numbered(event->entity, "broker-"))
        return false;
    return g_strv_contains(of_both, event->kind) ||
           g_strv_contains(strstr((*rollout)->detail, "kill") ? of_kills : of_stops, event->kind);
}

GArray *timeline_outline(const GArray *timeline)
{
    GArray *outline = g_array_new(FALSE, FALSE, sizeof(struct timeline_event));
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        if (g_hash_table_add(kinds, (void *)event->kind) || is_about_cluster(event))
            g_array_append_val(outline, *event);
    }
    return outline;
}

GPtrArray *faults_in(const GArray *timeline)
{
    GPtrArray *faults = g_ptr_array_new();
    const struct timeline_event *rollout = NULL;
    for (size_t i = 0; i < timeline->len; i++) {
        struct timeline_event *event = &g_array_index(timeline, struct timeline_event, i);
        if (!follow_rollout(&rollout, event) && is_fault(event))
            g_ptr_array_add(faults, event);
    }
    return faults;
}

bool has_kind(const GArray *timeline, const char *kind)
{
    for (size_t i = 0; i < timeline->len; i++)
        if (is_kind(event_at(timeline, i), kind))
            return true;
    return false;
}

const struct timeline_event *last_of_kind(const GArray *timeline, const char *kind)
{
    for (size_t i = timeline->len; i-- > 0;)
        if (is_kind(event_at(timeline, i), kind) && is_about_cluster(event_at(timeline, i)))
            return event_at(timeline, i);
    return NULL;
}

/* A slow broker may drop out again after it has caught up. */
bool is_troubled_within(const GArray *timeline, int64_t from_ns, int64_t to_ns)
{
    bool is_troubled = false;
    int slowdowns = 0;
    for (size_t i = 0; i < timeline->len && event_at(timeline, i)->time_ns <= to_ns; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        if (is_kind(event, "slow"))
            slowdowns += is_fault(event) ? 1 : -1;
        if (is_fault(event))
            is_troubled = true;
        else if (is_kind(event, "recovered") && event->time_ns < from_ns && slowdowns == 0)
            is_troubled = false;
    }
    return is_troubled;
}

char *describe_faults(const GPtrArray *faults)
{
    enum { MOST_NAMED = 2 };
    if (faults->len == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < (faults->len > MOST_NAMED ? 1 : faults->len); i++) {
        const struct timeline_event *fault = faults->pdata[i];
        bool is_several =
            g_str_equal(fault->entity, "brokers") && !is_kind(fault, "rolling_restart");
        const char *entity = is_several ? "several brokers" : fault->entity;
        g_string_append_printf(text, "%s%s %s at %s s", i > 0 ? " and " : "", noun_for(fault),
                               entity, format_number(ns_to_s(fault->time_ns)).text);
    }
    if (faults->len > MOST_NAMED)
        g_string_append_printf(text, " and %u more faults", faults->len - 1);
    return g_string_free(text, FALSE);
}
