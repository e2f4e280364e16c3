/* Backlogs, stalls and queued commits of a group that can keep up. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/history.h"
#include "analysis/findings/pace.h"

/* Far above a round trip and its replication: commits that take this long are queueing. */
#define COMMITS_QUEUE_S 0.1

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

void examine_waits(const struct subject *group, const struct pace *pace)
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
void examine_commit_queue(const struct subject *group, const struct pace *pace)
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
