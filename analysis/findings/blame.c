#include "analysis/findings/blame.h"

#include <math.h>

#include "analysis/findings/history.h"
#include "models/amendments.h"

/* Its clients are cut off too, while others may keep every partition busy. */
static bool zone_is_isolated_within(const struct spec *spec, struct span span)
{
    for (const struct event_spec *event = spec->events; event < spec->events + spec->event_count;
         event++)
        if (event->action == ACTION_ISOLATE && event->target == TARGET_ZONE &&
            (event_is_in_force(event, span.from_ns) || event_is_in_force(event, span.to_ns)))
            return true;
    return false;
}

/* A slow broker is short of capacity, and is no outage. */
static int64_t last_interruption_ns(const GArray *timeline)
{
    for (size_t i = timeline->len; i-- > 0;)
        if (is_fault(event_at(timeline, i)) && !is_kind(event_at(timeline, i), "slow"))
            return event_at(timeline, i)->time_ns;
    return NOT_YET;
}

bool outage_reaches_end(const struct evidence *evidence)
{
    int64_t fault_ns = last_interruption_ns(evidence->results->timeline);
    if (fault_ns == NOT_YET)
        return false;
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    struct span late = growth_span(evidence->spec);
    double stall_s = fmax(measured(&cluster, "produce_stall_max_ms"),
                          measured(&cluster, "consume_stall_max_ms")) /
                     1000;
    return ns_to_s(late.from_ns - fault_ns) <= stall_s + measured(&cluster, "below_min_isr_s") ||
           zone_is_isolated_within(evidence->spec, late);
}

bool began_with_faults(const struct subject *subject, const char *metric_name)
{
    const GPtrArray *faults = subject->evidence->faults;
    if (faults->len == 0)
        return false;
    const struct timeline_event *first = faults->pdata[0];
    return peak_within(subject, metric_name, (struct span){0, first->time_ns}) == 0;
}
