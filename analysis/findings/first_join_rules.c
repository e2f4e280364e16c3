/* What a group's first join explains of a short run. */
#include "analysis/findings/backlogs.h"
#include "analysis/findings/pace.h"

static double startup_s(const struct subject *group)
{
    return distribution_mean(&group_of(group)->application.startup_ns) / NS_PER_S;
}

/* Members that arrive during the initial delay extend it once. With the consumer protocol, the
 * first takes all, and they move in two heartbeats. */
double joining_s(const struct subject *group)
{
    const struct group_spec *own = group_of(group);
    int64_t round_ns =
        own->protocol == GROUP_CONSUMER
            ? own->heartbeat_interval_ns
            : group->evidence->spec->broker_entries[0].group_initial_rebalance_delay_ns;
    return 2 * ns_to_s(round_ns) + startup_s(group);
}

double first_join_s(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    return ns_to_s(spec->warmup_ns - group_of(group)->start_ns) <= joining_s(group)
               ? joining_s(group)
               : 0;
}

bool ends_in_first_join(const struct subject *group)
{
    double alive_s = ns_to_s(group->evidence->spec->duration_ns - group_of(group)->start_ns);
    return alive_s <= joining_s(group) + NOTICEABLE_WAIT_S;
}

static const char *what_delays_joining(const struct subject *group)
{
    if (startup_s(group) > joining_s(group) / 2)
        return "startup_time";
    return group_of(group)->protocol == GROUP_CONSUMER ? "Waiting for heartbeats"
                                                       : "group.initial.rebalance.delay.ms";
}

bool examine_first_join(const struct subject *group, const struct pace *pace)
{
    bool has_read = measured(group, "consumed_records_per_s") > 0;
    double unread = measured(group, "unread_end_records");
    if (!ends_in_first_join(group) || unread == 0 ||
        (has_read && pace->growth_per_s == 0 && !ends_behind(group)))
        return false;
    REPORT(group, FINDING_FIRST_JOIN,
           "%s %s its first join when the run ends, with %s unread. "
           "%s holds it for up to %s: run for longer.",
           group->name, has_read ? "is only just past" : "is still in",
           format_rough_count(unread, "record").text, what_delays_joining(group),
           format_duration(joining_s(group)).text);
    return true;
}
