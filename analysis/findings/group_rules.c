#include <math.h>

#include "analysis/demand.h"
#include "analysis/findings/backlogs.h"

static double processing_s(const struct subject *group)
{
    return distribution_mean(&group_of(group)->processing_ns) / NS_PER_S;
}

/* The number of members that processing alone would keep fully busy. */
static double members_needed(const struct subject *group)
{
    double records_per_s = 0;
    for (int32_t i = 0; i < group_of(group)->topic_count; i++) {
        struct subject topic =
            subject_at(group->evidence, SCOPE_TOPIC, (size_t)group_of(group)->topics[i]);
        records_per_s += measured(&topic, "produced_records_per_s");
    }
    return records_per_s * processing_s(group);
}

static double members_able_to_work(const struct subject *group)
{
    int64_t partitions = group_partition_count(group->evidence->spec, group_of(group));
    return fmin(measured(group, "live_consumers"), (double)partitions);
}

/* A member that commits synchronously is never idle, yet takes more load by polling more at once.
 * Only its processing counts against it. */
static double busiest_member_load(const struct subject *group)
{
    double busy = measured(group, "poll_loop_busy");
    if (group_of(group)->commit != COMMIT_SYNC)
        return busy;
    return fmin(busy, members_needed(group) / fmax(1, members_able_to_work(group)));
}

static void examine_hot_partitions(const struct subject *group)
{
    for (int32_t i = 0; i < group_of(group)->topic_count; i++) {
        const struct busiest_partition *busiest =
            &group->evidence->busiest_partitions[group_of(group)->topics[i]];
        if (busiest->stands_out && busiest->records_per_s * processing_s(group) > 1)
            findings_add(group->evidence->findings, FINDING_HOT_PARTITION, busiest->name,
                         "%s gets %s records/s, and a member of %s can process %s. More members "
                         "cannot share a partition.",
                         busiest->name, format_number(busiest->records_per_s).text, group->name,
                         format_number(1 / processing_s(group)).text);
    }
}

/* Returns whether the group is falling behind, or must in the long run. */
static bool examine_capacity(const struct subject *group)
{
    double growth = backlog_growth_per_s(group);
    double busy = measured(group, "poll_loop_busy");
    double needed = members_needed(group), able = members_able_to_work(group);
    g_autofree char *trend =
        growth > 0 ? g_strdup_printf("falls behind by %s records/s", format_number(growth).text)
                   : g_strdup("cannot keep up");

    if (able == 0 && measured(group, "unread_end_records") > 0)
        REPORT(group, FINDING_NO_CONSUMERS, "%s ends with no live member and %s unread.",
               group->name, format_count(measured(group, "unread_end_records"), "record").text);
    else if (able > 0 && needed > able)
        REPORT(group, FINDING_SLOW_CONSUMERS,
               "%s %s: processing needs %s members' time, and %s can work.", group->name, trend,
               format_number(needed).text, format_number(able).text);
    else if (growth > 0 && busy >= LOAD_SATURATED)
        REPORT(group, FINDING_SLOW_CONSUMERS, "%s %s: its busiest member is %s busy.", group->name,
               trend, format_percent(busy).text);
    else if (growth > 0)
        REPORT(group, FINDING_LAG_GROWING,
               "%s %s with its busiest member %s busy: partitions lack a working member, or "
               "fetches bring too little.",
               group->name, trend, format_percent(busy).text);
    else
        return false;
    return true;
}

/* The first join holds records back for a while, which only a warm-up keeps out of the summary. */
static double first_join_s(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    int64_t delay_ns = spec->broker_entries[0].group_initial_rebalance_delay_ns;
    double joining_s = 2 * ns_to_s(delay_ns); /* members that arrive during it extend it once */
    return ns_to_s(spec->warmup_ns - group_of(group)->start_ns) <= joining_s ? joining_s : 0;
}

static void examine_waits(const struct subject *group)
{
    double ordinary_s = longest_ordinary_wait_s(group);
    double age_s = measured(group, "unread_age_end_ms") / 1000;
    double stall_s = measured(group, "consume_stall_max_ms") / 1000;
    if (ends_behind(group))
        REPORT(group, FINDING_GROUP_BEHIND, "%s ends %s behind, with %s unread.", group->name,
               format_duration(age_s).text,
               format_count(measured(group, "unread_end_records"), "record").text);
    else if (stall_s > ordinary_s + first_join_s(group))
        REPORT(group, FINDING_CONSUME_STALL,
               "%s stalled for %s, then caught up. Its lag peaked at %s.", group->name,
               format_duration(stall_s).text,
               format_count(measured(group, "lag_max_records"), "record").text);

    double load = busiest_member_load(group);
    if (load >= LOAD_HIGH)
        REPORT(group, FINDING_LITTLE_HEADROOM, "%s has little headroom: poll loop at %s.",
               group->name, format_percent(load).text);
}

/* The group's start and stop, and each event and its undoing, may each cause one. */
static double most_rebalances_explained(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    double changes = 1;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event->target != TARGET_GROUP || (size_t)event->entry != group->index ||
            event->at_ns > spec->duration_ns)
            continue;
        int64_t times = 1 + (spec->duration_ns - event->at_ns) / event->every_ns;
        int64_t members = event->instance == EVERY_INSTANCE ? MAX(group_of(group)->count, 1) : 1;
        changes += (double)times * (double)members;
    }
    return 2 * changes;
}

static void examine_membership(const struct subject *group)
{
    double rebalances = measured(group, "rebalances");
    if (rebalances > most_rebalances_explained(group))
        REPORT(
            group, FINDING_REBALANCE_LOOP,
            "%s keeps rebalancing: %s times. A full poll takes %s, and max.poll.interval.ms "
            "allows %s.",
            group->name, format_number(rebalances).text,
            format_duration((double)group_of(group)->max_poll_records * processing_s(group)).text,
            format_duration(ns_to_s(group_of(group)->max_poll_interval_ns)).text);
    else if (rebalances > 0)
        REPORT(group, FINDING_REBALANCES, "%s went through %s.", group->name,
               format_count(rebalances, "rebalance").text);

    double idle = measured(group, "idle_consumers");
    if (idle > 0)
        REPORT(group, FINDING_IDLE_CONSUMERS, "%s ends with %s of %s holding no partition.",
               group->name, format_number(idle).text,
               format_count(measured(group, "live_consumers"), "member").text);
}

static bool had_time_to_commit(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    const struct group_spec *own = group_of(group);
    int64_t active_ns = MIN(spec->duration_ns, own->stop_ns) - MAX(spec->warmup_ns, own->start_ns);
    double interval_s = own->commit == COMMIT_AUTO ? ns_to_s(own->auto_commit_interval_ns) : 0;
    return ns_to_s(active_ns) > first_join_s(group) + interval_s + longest_ordinary_wait_s(group);
}

static void examine_offsets(const struct subject *group)
{
    double lag = measured(group, "lag_end_records");
    if (measured(group, "commits_per_s") == 0 && measured(group, "consumed_records_per_s") > 0 &&
        lag > 0 && had_time_to_commit(group))
        REPORT(group, FINDING_NOT_COMMITTING, "%s reads but commits nothing: its lag ends at %s.",
               group->name, format_count(lag, "record").text);

    double skipped = measured(group, "records_skipped");
    if (skipped > 0)
        REPORT(group, FINDING_RECORDS_SKIPPED,
               "%s never saw %s: it had no offset, and auto.offset.reset passed over them.",
               group->name, format_count(skipped, "record").text);

    double reprocessed = measured(group, "records_reprocessed");
    if (reprocessed > 0)
        REPORT(group, FINDING_RECORDS_REPROCESSED, "%s was handed %s again.", group->name,
               format_count(reprocessed, "record").text);
}

void examine_group(const struct subject *group)
{
    examine_hot_partitions(group);
    if (!examine_capacity(group))
        examine_waits(group);
    examine_membership(group);
    examine_offsets(group);
}
