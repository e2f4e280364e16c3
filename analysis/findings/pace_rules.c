/* Whether a group keeps up with its topics, and if not, why. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/pace.h"
#include "analysis/findings/rules.h"

/* Partitions are dealt whole, so some member has more than its share unless they divide evenly.
 * Uneven keys could happen to make up for that, and so could a second topic. */
static double busiest_member_share(const struct subject *group, double able)
{
    struct subject topic = topic_read_by(group, 0);
    if (group_of(group)->topic_count > 1 || has_uneven_keys(&topic))
        return 1 / able;
    double partitions = (double)group_partition_count(group->evidence->spec, group_of(group));
    return ceil(partitions / able) / partitions;
}

static struct pace pace_of(const struct subject *group)
{
    int64_t partitions = group_partition_count(group->evidence->spec, group_of(group));
    struct pace pace = {
        .arrivals_per_s = standing_arrivals_per_s(group),
        .able = fmin(measured(group, "live_consumers"), (double)partitions),
        .growth_per_s = backlog_growth_per_s(group),
    };
    pace.needed = pace.arrivals_per_s * processing_s(group);
    if (pace.able > 0)
        pace.busiest_load = pace.needed * busiest_member_share(group, pace.able);
    return pace;
}

/* Returns the highest load that one of them puts on its member. */
static double examine_hot_partitions(const struct subject *group)
{
    double highest = 0;
    for (int32_t i = 0; i < group_of(group)->topic_count; i++) {
        struct subject topic = topic_read_by(group, i);
        const struct busiest_partition *busiest = &group->evidence->busiest_partitions[topic.index];
        if (!busiest->stands_out)
            continue;
        double records_per_s = busiest->records_per_s * standing_factor(&topic);
        highest = fmax(highest, records_per_s * processing_s(group));
        if (records_per_s * processing_s(group) > 1)
            finding_about(
                group, findings_add(group->evidence->findings, FINDING_HOT_PARTITION, busiest->name,
                                    "%s gets %s, and a member of %s can process %s. More members "
                                    "cannot share a partition.",
                                    busiest->name, format_rough_rate(records_per_s, "record").text,
                                    group->name, format_number(1 / processing_s(group)).text))
                ->load = records_per_s * processing_s(group);
    }
    return highest;
}

/* L6: under the cap, a member reads about a queue in each back-off, and mostly has no fetch out.
 * Returns NULL if that is not so. */
static char *describe_prefetch_cap(const struct subject *group, const struct pace *pace)
{
    const struct group_spec *spec = group_of(group);
    double fetching =
        measured(group, "fetch_requests_per_s") * measured(group, "fetch_latency_avg_ms") / 1000;
    if (!spec->is_librdkafka || !(fetching < pace->able / 2))
        return NULL;
    double backoff_s = ns_to_s(spec->queue_backoff_ns);
    double by_bytes = measured(group, "consumed_bytes_per_s") / (double)spec->queue_bytes;
    double by_records = measured(group, "consumed_records_per_s") / (double)spec->queue_records;
    if (fmax(by_bytes, by_records) * backoff_s < pace->able / 2)
        return NULL;
    return g_strdup_printf(": each time its queue is full, at %s = %s, it waits out a "
                           "fetch.queue.backoff.ms of %s. Raise the first or lower the second",
                           by_bytes > by_records ? "queued.max.messages.kbytes"
                                                 : "queued.min.messages",
                           format_number((double)(by_bytes > by_records ? spec->queue_bytes / KIB
                                                                        : spec->queue_records))
                               .text,
                           format_duration(backoff_s).text);
}

static void report_growth(const struct subject *group, const struct pace *pace)
{
    double busy = measured_busy(group);
    struct formatted growth = format_rough_rate(pace->growth_per_s, "record");
    g_autofree char *cap = describe_prefetch_cap(group, pace);
    const char *cause =
        cap ? cap : ": partitions lack a working member, or fetches bring too little";
    if (busy >= LOAD_SATURATED)
        REPORT(group, FINDING_SLOW_CONSUMERS,
               "%s falls behind by %s: its busiest member is %s busy.", group->name, growth.text,
               format_percent(busy).text);
    else if (pace->busiest_load >= LOAD_SATURATED && !cap)
        REPORT(group, FINDING_SLOW_CONSUMERS,
               "%s falls behind by %s: its busiest member is asked for %s of its time.",
               group->name, growth.text, format_percent(pace->busiest_load).text);
    else
        REPORT(group, FINDING_LAG_GROWING,
               "%s falls behind by %s with its busiest member %s busy%s.", group->name, growth.text,
               format_percent(busy).text, is_throttled(group) ? "" : cause);
}

/* Returns whether the group is falling behind, or must in the long run. */
static bool examine_capacity(const struct subject *group, const struct pace *pace)
{
    if (pace->able == 0 && measured(group, "unread_end_records") > 0)
        REPORT(group, FINDING_NO_CONSUMERS, "%s ends with no live member and %s unread.",
               group->name,
               format_rough_count(measured(group, "unread_end_records"), "record").text);
    else if (pace->able > 0 && pace->needed > pace->able)
        REPORT(group, FINDING_SLOW_CONSUMERS,
               "%s cannot keep up with %s: processing needs %s members' time, and %s "
               "can work.",
               group->name, format_rate(pace->arrivals_per_s, "record").text,
               format_number(pace->needed).text, format_number(pace->able).text);
    else if (pace->busiest_load > 1)
        REPORT(group, FINDING_SLOW_CONSUMERS,
               "%s cannot keep up with %s: its partitions do not divide evenly, and the "
               "member with most is asked for %s of its time.",
               group->name, format_rate(pace->arrivals_per_s, "record").text,
               format_percent(pace->busiest_load).text);
    else if (pace->growth_per_s > 0)
        report_growth(group, pace);
    else
        return false;
    return true;
}

/* The seconds by which the oldest unread record ages in each second. */
static double slip_of(const struct pace *pace, double hottest_load)
{
    if (pace->able == 0)
        return 1;
    double slip = 1 - 1 / fmax(1, fmax(pace->busiest_load, hottest_load));
    if (slip == 0 && pace->arrivals_per_s > 0)
        return pace->growth_per_s / pace->arrivals_per_s;
    return slip;
}

void examine_pace(const struct subject *group, enum hindrance hindrance)
{
    if (hindrance == HINDRANCE_TOTAL)
        return;
    struct pace pace = pace_of(group);
    if (hindrance == HINDRANCE_HALTING)
        pace.growth_per_s = 0;
    double hottest_load = examine_hot_partitions(group);
    if (pace.able > 0 && pace.busiest_load <= 1 && examine_first_join(group, &pace))
        return;
    bool falls_behind = examine_capacity(group, &pace);
    if (falls_behind || hottest_load > 1)
        examine_expiry(group, slip_of(&pace, hottest_load));
    if (hindrance == HINDRANCE_HALTING)
        return;
    if (!falls_behind)
        examine_waits(group, &pace);
    examine_commit_queue(group, &pace);
}
