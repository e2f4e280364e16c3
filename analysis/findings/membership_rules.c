/* Rebalances that do not end, or that keep coming back. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/history.h"
#include "analysis/findings/rules.h"

/* For the fetch and the commit, which a member that was put out of its group skips. */
#define POLL_MARGIN_S 0.02

/* The group's start and stop, and each event and its undoing, may each cause one, or two rounds.
 * A fault may cost every member its session. */
static double most_rebalances_explained(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    double changes = 1;
    const GArray *outline = group->evidence->outline;
    for (size_t i = 0; i < outline->len; i++)
        changes += is_fault(event_at(outline, i)) ? (double)group_of(group)->most_members : 0;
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

static bool has_pause_event(const struct subject *group)
{
    const struct spec *spec = group->evidence->spec;
    for (const struct event_spec *event = spec->events; event < spec->events + spec->event_count;
         event++)
        if (event->action == ACTION_PAUSE && event->target == TARGET_GROUP &&
            (size_t)event->entry == group->index)
            return true;
    return false;
}

/* Whether the same member has timed out twice, with no pause to account for it. */
static bool timeouts_recur(const struct subject *group, const GPtrArray *timeouts)
{
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < timeouts->len; i++)
        g_hash_table_add(members, ((const struct timeline_event *)timeouts->pdata[i])->entity);
    return g_hash_table_size(members) < timeouts->len && !has_pause_event(group);
}

/* What outlasts max.poll.interval.ms even in a poll of one record, or NULL. A slow record may be
 * too rare to come up, so it counts only once a member has timed out. */
static const char *find_endless_work(const struct subject *group, bool has_timed_out)
{
    const struct application_spec *application = &group_of(group)->application;
    double left_ns = (double)(group_of(group)->max_poll_interval_ns - application->poll_ns);
    if (measured(group, "poll_loop_busy") == 0)
        return NULL;
    if (left_ns <= 0)
        return "poll_time";
    if (application->workers)
        return NULL;
    left_ns -= distribution_mean(&application->processing_ns);
    if (left_ns <= 0)
        return "one record";
    return has_timed_out && application->slow_every_records &&
                   (double)application->slow_ns >= left_ns
               ? "one slow record"
               : NULL;
}

static bool records_vary(const struct application_spec *application)
{
    return application->slow_every_records ||
           application->processing_ns.kind != DISTRIBUTION_CONSTANT;
}

/* Whatever the longest poll took beyond its records is taken to be needed by a smaller one too. */
double records_that_fit_a_poll(const struct subject *group)
{
    const struct group_spec *spec = group_of(group);
    const struct application_spec *application = &spec->application;
    double record_s = distribution_mean(&application->processing_ns) / NS_PER_S;
    if (records_vary(application))
        return 0;
    double rest_s =
        fmax(ns_to_s(application->poll_ns), measured(group, "poll_interval_max_ms") / 1000 -
                                                (double)spec->max_poll_records * record_s);
    double margin_s = POLL_MARGIN_S + fmax(0, measured(group, "commit_latency_avg_ms")) / 1000;
    double room_s = ns_to_s(spec->max_poll_interval_ns) - rest_s - margin_s;
    return room_s >= record_s && room_s < (double)spec->max_poll_records * record_s
               ? floor(room_s / record_s)
               : 0;
}

static void advise_poll_size(const struct subject *group, GString *message)
{
    const struct group_spec *spec = group_of(group);
    if (spec->application.workers || spec->max_poll_records == 1)
        return;
    if (records_vary(&spec->application))
        g_string_append(
            message, " Records take varying times: lower max.poll.records, or raise the interval.");
    else if (records_that_fit_a_poll(group) > 0)
        g_string_append_printf(message, " At most %s fit: lower max.poll.records.",
                               format_count(records_that_fit_a_poll(group), "record").text);
}

static void report_loop(const struct subject *group, const char *endless_work, guint evictions)
{
    double rebalances = measured(group, "rebalances");
    double longest_s = measured(group, "poll_interval_max_ms") / 1000;
    double allowed_s = ns_to_s(group_of(group)->max_poll_interval_ns);
    g_autoptr(GString) message = g_string_new(group->name);
    if (rebalances > 1)
        g_string_append_printf(message, " keeps rebalancing: %s times.",
                               format_number(rebalances).text);
    else
        g_string_append(message, " cannot keep its members.");
    if (evictions > 0)
        g_string_append_printf(message, " It had %s.", format_count(evictions, "eviction").text);
    if (endless_work) {
        g_string_append_printf(message,
                               " Its max.poll.interval.ms of %s is too short for %s, so neither "
                               "more members nor smaller polls can help.",
                               format_duration(allowed_s).text, endless_work);
    } else if (longest_s > allowed_s) {
        g_string_append_printf(
            message, " Its polls are up to %s apart, %s more than max.poll.interval.ms allows.",
            format_rough_duration(longest_s).text,
            format_rough_duration(longest_s - allowed_s).text);
        advise_poll_size(group, message);
    }
    REPORT(group, FINDING_REBALANCE_LOOP, "%s", message->str);
}

/* A round is a poll and a join. A loop that has missed two is over. */
static bool still_times_out(const struct subject *group, const GPtrArray *timeouts)
{
    if (timeouts->len == 0)
        return false;
    const struct timeline_event *last = timeouts->pdata[timeouts->len - 1];
    double round_s =
        (measured(group, "poll_interval_max_ms") + fmax(0, measured(group, "join_time_max_ms"))) /
        1000;
    return ns_to_s(group->evidence->spec->duration_ns - last->time_ns) < 2 * round_s;
}

static bool faults_explain_rebalances(const struct subject *group)
{
    g_autoptr(GPtrArray) rebalances = events_of(group, "rebalance");
    const struct spec *spec = group->evidence->spec;
    for (int32_t i = 0; i < spec->event_count; i++)
        if (spec->events[i].target == TARGET_GROUP && (size_t)spec->events[i].entry == group->index)
            return false;
    if (rebalances->len == 0)
        return false;
    int64_t last_ns =
        ((const struct timeline_event *)rebalances->pdata[rebalances->len - 1])->time_ns;
    return is_troubled_within(group->evidence->outline,
                              last_ns - group_of(group)->session_timeout_ns, last_ns);
}

static enum hindrance examine_rebalances(const struct subject *group)
{
    double rebalances = measured(group, "rebalances");
    g_autoptr(GPtrArray) timeouts = events_of(group, "poll_timeout");
    const char *endless_work = find_endless_work(group, timeouts->len > 0);
    if (endless_work || timeouts_recur(group, timeouts) ||
        rebalances > most_rebalances_explained(group)) {
        report_loop(group, endless_work, timeouts->len);
        if (endless_work)
            return HINDRANCE_TOTAL;
        return still_times_out(group, timeouts) ? HINDRANCE_HALTING : HINDRANCE_NONE;
    }
    if (rebalances > 0)
        REPORT(group, FINDING_REBALANCES, "%s went through %s%s.", group->name,
               format_count(rebalances, "rebalance").text,
               after_faults_if(group->evidence, faults_explain_rebalances(group)));
    return HINDRANCE_NONE;
}

/* Returns whether it accounts for the backlog: for most of its age, or of the last quarter of the
 * run, from which growth is read. */
static bool examine_open_rebalance(const struct subject *group, double open_s)
{
    g_autoptr(GPtrArray) stories = events_of(group, "rebalance_unfinished");
    if (stories->len == 0 || open_s < NOTICEABLE_WAIT_S || !ends_behind(group) ||
        ends_in_first_join(group))
        return false;
    g_autofree char *standing =
        format_rough_quantities(((const struct timeline_event *)stories->pdata[0])->detail);
    REPORT(group, FINDING_REBALANCE_UNFINISHED,
           "%s has been rebalancing for %s, with %s unread. It %s.", group->name,
           format_rough_duration(open_s).text,
           format_rough_count(measured(group, "unread_end_records"), "record").text, standing);
    const struct spec *spec = group->evidence->spec;
    return 2 * open_s >= fmin(measured(group, "unread_age_end_ms") / 1000,
                              ns_to_s(spec->duration_ns - spec->warmup_ns) / 4);
}

enum hindrance examine_membership(const struct subject *group)
{
    enum hindrance hindrance = examine_rebalances(group);
    if (hindrance != HINDRANCE_NONE)
        return hindrance;
    double open_s = measured(group, "rebalancing_end_ms") / 1000;
    double idle = measured(group, "idle_consumers");
    if (open_s == 0 && idle > 0 && measured(group, "assigned_partitions") > 0)
        REPORT(group, FINDING_IDLE_CONSUMERS, "%s ends with %s of %s holding no partition.",
               group->name, format_number(idle).text,
               format_count(measured(group, "live_consumers"), "member").text);
    return examine_open_rebalance(group, open_s) ? HINDRANCE_HALTING : HINDRANCE_NONE;
}
