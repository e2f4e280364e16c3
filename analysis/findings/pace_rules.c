/* Whether a group keeps up with its topics, and if not, why and for how long. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/history.h"

/* Far above a round trip and its replication: commits that take this long are queueing. */
#define COMMITS_QUEUE_S 0.1

struct pace {
    double arrivals_per_s; /* as they stand at the end */
    double needed, able;   /* members that processing alone keeps busy, and that can work */
    double busiest_load;   /* of the member with most partitions, from processing alone */
    double growth_per_s;
};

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

static double startup_s(const struct subject *group)
{
    return distribution_mean(&group_of(group)->application.startup_ns) / NS_PER_S;
}

/* Members that arrive during the initial delay extend it once. With the consumer protocol, the
 * first takes all, and they move in two heartbeats. */
static double joining_s(const struct subject *group)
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

/* Returns whether the run ended too soon after the group's start to tell anything else. */
static bool examine_first_join(const struct subject *group, const struct pace *pace)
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

static double measured_busy(const struct subject *group)
{
    return fmax(measured(group, "poll_loop_busy"), measured(group, "workers_busy"));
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

static bool starts_with_backlog(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    for (int32_t i = 0; i < group_of(group)->topic_count; i++)
        if (spec->topics[group_of(group)->topics[i]].backlog_records > 0)
            return true;
    return group_of(group)->start_ns > 0;
}

/* While it reads as fast as it can. 0 unless it is plainly gaining on its topics. */
static double draining_records_per_s(const struct subject *group, const struct pace *pace)
{
    const struct spec *spec = group->evidence->spec;
    const struct group_spec *own = group_of(group);
    if (group->evidence->outage_reaches_end ||
        measured(group, "assigned_partitions") < (double)group_partition_count(spec, own))
        return 0;
    int64_t joined_ns = own->start_ns + spec->broker_entries[0].group_initial_rebalance_delay_ns;
    double reading_s = ns_to_s(spec->duration_ns - MAX(spec->warmup_ns, joined_ns));
    double read =
        measured(group, "consumed_records_per_s") * ns_to_s(spec->duration_ns - spec->warmup_ns);
    if (starts_with_backlog(group) && reading_s > 0 && read / reading_s > pace->arrivals_per_s)
        return read / reading_s;

    /* A replay may be held back by disks or networks, which only its own pace shows. */
    g_autoptr(GPtrArray) rewinds = events_of(group, "rewind");
    if (rewinds->len > 0) {
        const struct timeline_event *last = rewinds->pdata[rewinds->len - 1];
        double late_per_s = mean_within(group, "consumed_records_per_s",
                                        (struct span){last->time_ns, spec->duration_ns});
        if (!isnan(late_per_s))
            return late_per_s;
    }

    /* The backlog arose during the run, so the mean says little: assume the members' full pace. */
    double sawtooth = pace->arrivals_per_s * (commit_interval_s(group) + NOTICEABLE_WAIT_S);
    bool is_past_peak =
        measured(group, "lag_max_records") > measured(group, "unread_end_records") + sawtooth;
    return is_past_peak && processing_s(group) > 0 ? pace->able / processing_s(group) : 0;
}

static bool reads_compacted(const struct subject *group)
{
    for (int32_t i = 0; i < group_of(group)->topic_count; i++)
        if (group->evidence->spec->topics[group_of(group)->topics[i]].compaction.keys)
            return true;
    return false;
}

static void report_behind(const struct subject *group, const struct pace *pace)
{
    double unread = measured(group, "unread_end_records");
    struct formatted age = format_rough_duration(measured(group, "unread_age_end_ms") / 1000);
    double gain_per_s = draining_records_per_s(group, pace) - pace->arrivals_per_s;
    if (gain_per_s > 0 && reads_compacted(group))
        REPORT(group, FINDING_CATCHING_UP,
               "%s is working off a backlog: %s, %s behind. Compaction may have left far fewer "
               "records.",
               group->name, format_rough_count(unread, "offset").text, age.text);
    else if (gain_per_s > 0)
        REPORT(group, FINDING_CATCHING_UP,
               "%s is working off a backlog: %s, %s behind. Gaining %s, it needs "
               "about %s more.",
               group->name, format_rough_count(unread, "record").text, age.text,
               format_rough_rate(gain_per_s, "record").text,
               format_rough_duration(fmax(unread / gain_per_s, measured(group, "catch_up_left_s")))
                   .text);
    else
        REPORT(group, FINDING_GROUP_BEHIND, "%s ends %s behind, with %s unread%s.%s", group->name,
               age.text, format_rough_count(unread, "record").text,
               after_faults_if(group->evidence, group->evidence->outage_reaches_end),
               explain_isolation(group->evidence->spec, &group_of(group)->host,
                                 group_of(group)->count));
}

/* The longest that neither the settings nor the first join explain, or 0. The members get as long
 * again as the join took to work off what it left. */
static double unusual_stall_s(const struct subject *group)
{
    double ordinary_s = longest_ordinary_wait_s(group);
    double stall_s = measured(group, "consume_stall_max_ms") / 1000;
    if (stall_s > ordinary_s + first_join_s(group))
        return stall_s;
    const struct spec *spec = group->evidence->spec;
    int64_t settled_ns =
        group_of(group)->start_ns + ns_from_double(2 * joining_s(group) * NS_PER_S);
    struct span later = {MAX(settled_ns, spec->warmup_ns), spec->duration_ns};
    stall_s = peak_within(group, "consume_stall_max_ms", later) / 1000;
    return stall_s > ordinary_s ? stall_s : 0;
}

/* A member that commits synchronously, or pays for each poll, is never idle, yet takes more load by
 * polling more at once, and one with a backlog works flat out until it is gone. Only processing
 * counts against those. Nor is a member short of headroom for having been stuck in a stall. */
static void examine_headroom(const struct subject *group, const struct pace *pace, double stall_s)
{
    const struct spec *spec = group->evidence->spec;
    double stalled = stall_s / ns_to_s(spec->duration_ns - spec->warmup_ns);
    double load = pace->busiest_load;
    bool waits_for_commits =
        group_of(group)->commit == COMMIT_SYNC || group_of(group)->commit == COMMIT_TRANSACTION;
    if (!waits_for_commits && !group_of(group)->application.poll_ns &&
        !starts_with_backlog(group) && !ends_behind(group) && stalled < 1)
        load = fmax(load, (measured_busy(group) - stalled) / (1 - stalled));
    if (load >= LOAD_HIGH)
        REPORT(group, FINDING_LITTLE_HEADROOM, "%s has little headroom: %s at %s.", group->name,
               measured(group, "workers_busy") > measured(group, "poll_loop_busy") ? "workers"
                                                                                   : "poll loop",
               format_percent(load).text);
}

static void examine_waits(const struct subject *group, const struct pace *pace)
{
    double stall_s = unusual_stall_s(group);
    bool is_in_burst = measured(group, "unread_age_end_ms") / 1000 > longest_ordinary_wait_s(group);
    if (ends_behind(group))
        report_behind(group, pace);
    else if (stall_s > 0)
        REPORT(
            group, FINDING_CONSUME_STALL, "%s stalled for %s%s, %s. Its lag peaked at %s.",
            group->name, format_rough_duration(stall_s).text,
            after_faults_if(group->evidence, has_kind(group->evidence->outline, "reads_resumed")),
            is_in_burst ? "and is still reading the last burst" : "then caught up",
            format_rough_count(measured(group, "lag_max_records"), "record").text);
    examine_headroom(group, pace, stall_s);
}

/* Lag also rises between automatic commits, through a long poll, and with the rate. In none of
 * those does a commit wait for its answer. */
static void examine_commit_queue(const struct subject *group, const struct pace *pace)
{
    double latency_s = measured(group, "commit_latency_avg_ms") / 1000;
    if (group_of(group)->commit == COMMIT_SYNC || group->evidence->outage_reaches_end ||
        !(latency_s > COMMITS_QUEUE_S))
        return;
    double uncommitted = measured(group, "lag_end_records") - measured(group, "unread_end_records");
    double ordinary_s = commit_interval_s(group) + longest_ordinary_wait_s(group);
    bool is_large = uncommitted > most_offered_lately(group, ordinary_s);
    double growth = measured(group, "lag_growth_records_per_s") - pace->growth_per_s;
    bool is_smooth = group_of(group)->commit == COMMIT_ASYNC && !traffic_varies(group) &&
                     pace->growth_per_s == 0;
    /* Commits that wait past request.timeout.ms are dropped, so the lag levels off there. */
    bool has_levelled = is_large && latency_s > ordinary_s;
    g_autofree char *trend = growth > 0 ? g_strdup_printf(", and its lag grows by %s",
                                                          format_rough_rate(growth, "record").text)
                                        : g_strdup("");
    if (has_levelled || (growth > 0 && (is_large || is_smooth)))
        REPORT(group, FINDING_SLOW_COMMITS,
               "%s commits faster than its coordinator answers: a commit takes %s%s. A restart "
               "would repeat %s.",
               group->name, format_rough_duration(latency_s).text, trend,
               format_rough_count(uncommitted, "record").text);
    else if (is_large && !ends_behind(group))
        REPORT(group, FINDING_GROUP_BEHIND,
               "%s ends with %s read but not committed: a commit takes %s.", group->name,
               format_rough_count(uncommitted, "record").text,
               format_rough_duration(latency_s).text);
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
