#include <math.h>

#include "analysis/findings/backlogs.h"

/* The group's start and stop, and each event and its undoing, may each cause one, or two rounds. */
static double most_rebalances_explained(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    double changes = 1;
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        bool concerns_it = event->target == TARGET_GROUP ? (size_t)event->entry == group->index
                                                         : event->action == ACTION_ADD_PARTITIONS;
        if (!concerns_it || event->action == ACTION_SET || event->action == ACTION_REWIND ||
            event->at_ns > spec->duration_ns)
            continue;
        int64_t times = 1 + (spec->duration_ns - event->at_ns) / event->every_ns;
        int64_t members =
            event->instance == EVERY_INSTANCE ? MAX(group_of(group)->most_members, 1) : 1;
        changes += (double)times * (double)members;
    }
    return (group_of(group)->protocol == GROUP_COOPERATIVE ? 4 : 2) * changes;
}

static void report_loop(const struct subject *group, double rebalances)
{
    const struct group_spec *spec = group_of(group);
    double longest_s = measured(group, "poll_interval_max_ms") / 1000;
    double allowed_s = ns_to_s(spec->max_poll_interval_ns);
    double fitting = ceil(allowed_s / processing_s(group)) - 1;
    g_autofree char *cure = fitting >= 1 && fitting < (double)spec->max_poll_records &&
                                    !spec->application.slow_every_records
                                ? g_strdup_printf(" At most %s fit: lower max.poll.records.",
                                                  format_count(fitting, "record").text)
                                : g_strdup("");
    REPORT(group, FINDING_REBALANCE_LOOP,
           "%s keeps rebalancing: %s times. Its polls are up to %s apart, and max.poll.interval.ms "
           "allows %s.%s",
           group->name, format_number(rebalances).text, format_duration(longest_s).text,
           format_duration(allowed_s).text, cure);
}

static void examine_membership(const struct subject *group)
{
    double rebalances = measured(group, "rebalances");
    if (rebalances > most_rebalances_explained(group))
        report_loop(group, rebalances);
    else if (rebalances > 0)
        REPORT(group, FINDING_REBALANCES, "%s went through %s.", group->name,
               format_count(rebalances, "rebalance").text);

    double idle = measured(group, "idle_consumers");
    if (idle > 0 && measured(group, "assigned_partitions") > 0)
        REPORT(group, FINDING_IDLE_CONSUMERS, "%s ends with %s of %s holding no partition.",
               group->name, format_number(idle).text,
               format_count(measured(group, "live_consumers"), "member").text);
}

static bool had_time_to_commit(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    const struct group_spec *own = group_of(group);
    int64_t active_ns = MIN(spec->duration_ns, own->stop_ns) - MAX(spec->warmup_ns, own->start_ns);
    return ns_to_s(active_ns) >
           first_join_s(group) + commit_interval_s(group) + longest_ordinary_wait_s(group);
}

static void examine_offsets(const struct subject *group)
{
    double lag = measured(group, "lag_end_records");
    if (measured(group, "commits_per_s") == 0 && measured(group, "consumed_records_per_s") > 0 &&
        lag > 0 && had_time_to_commit(group))
        REPORT(group, FINDING_NOT_COMMITTING, "%s reads but commits nothing: its lag ends at %s.",
               group->name, format_count(lag, "record").text);

    double expired = measured(group, "records_expired_unread");
    if (expired > 0)
        REPORT(group, FINDING_RECORDS_EXPIRED, "Retention deleted %s that %s had not read.",
               format_count(expired, "record").text, group->name);

    double skipped = measured(group, "records_skipped");
    if (skipped > 0)
        REPORT(group, FINDING_RECORDS_SKIPPED,
               "%s never processed %s: auto.offset.reset passed over them, or they were committed "
               "before a crash cut their processing short.",
               group->name, format_count(skipped, "record").text);

    double reprocessed = measured(group, "records_reprocessed");
    if (reprocessed > 0)
        REPORT(group, FINDING_RECORDS_REPROCESSED, "%s was handed %s again.", group->name,
               format_count(reprocessed, "record").text);
}

static void examine_isolation(const struct subject *group)
{
    double longest_s = 0;
    const char *held = NULL;
    for (int32_t i = 0; group_of(group)->reads_committed && i < group_of(group)->topic_count; i++) {
        struct subject topic = topic_read_by(group, i);
        double stall_s = measured(&topic, "transaction_stall_max_ms") / 1000;
        if (stall_s > longest_s) {
            longest_s = stall_s;
            held = topic.name;
        }
    }
    if (longest_s > NOTICEABLE_WAIT_S)
        REPORT(group, FINDING_OPEN_TRANSACTION,
               "%s reads only what is committed, and an open transaction held %s back for %s. More "
               "members cannot help.",
               group->name, held, format_duration(longest_s).text);
}

void examine_group(const struct subject *group)
{
    examine_pace(group);
    examine_quota(group);
    examine_membership(group);
    examine_offsets(group);
    examine_isolation(group);
}
