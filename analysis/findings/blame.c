#include "analysis/findings/blame.h"

#include <math.h>

#include "analysis/findings/history.h"
#include "models/spec/amendments.h"

static bool is_isolated_late(const struct spec *spec, int32_t zone)
{
    struct span late = growth_span(spec);
    for (const struct event_spec *event = spec->events; event < spec->events + spec->event_count;
         event++)
        if (event->action == ACTION_ISOLATE && event->target == TARGET_ZONE &&
            event->entry == zone &&
            (event_is_in_force(event, late.from_ns) || event_is_in_force(event, late.to_ns)))
            return true;
    return false;
}

const char *explain_isolation(const struct spec *spec, const struct host_spec *host, int64_t count)
{
    for (int32_t i = 0; i < MIN(host->zone_count, count); i++)
        if (is_isolated_late(spec, host->zones[i]))
            return " It runs in the zone that is cut off.";
    return "";
}

/* A slow broker is short of capacity, and is no outage. */
static int64_t last_interruption_ns(const GArray *outline)
{
    for (size_t i = outline->len; i-- > 0;)
        if (is_fault(event_at(outline, i)) && !is_kind(event_at(outline, i), "slow"))
            return event_at(outline, i)->time_ns;
    return NOT_YET;
}

bool had_outage(const struct evidence *evidence)
{
    return last_interruption_ns(evidence->outline) != NOT_YET;
}

bool outage_reaches_end(const struct evidence *evidence)
{
    int64_t fault_ns = last_interruption_ns(evidence->outline);
    if (fault_ns == NOT_YET)
        return false;
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    struct span late = growth_span(evidence->spec);
    double stall_s = fmax(measured(&cluster, "produce_stall_max_ms"),
                          measured(&cluster, "consume_stall_max_ms")) /
                     1000;
    /* A zone's clients are cut off with it, while others may keep every partition busy. */
    for (int32_t zone = 0; zone < evidence->spec->network.zone_count; zone++)
        if (is_isolated_late(evidence->spec, zone))
            return true;
    return ns_to_s(late.from_ns - fault_ns) <= stall_s + measured(&cluster, "below_min_isr_s");
}

bool ends_slowed(const struct evidence *evidence)
{
    const struct timeline_event *last = last_of_kind(evidence->outline, "slow");
    return last && is_fault(last);
}

bool began_with_faults(const struct subject *subject, const char *metric_name)
{
    const GPtrArray *faults = subject->evidence->faults;
    if (faults->len == 0)
        return false;
    const struct timeline_event *first = faults->pdata[0];
    return peak_within(subject, metric_name, (struct span){0, first->time_ns}) == 0;
}
