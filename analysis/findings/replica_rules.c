/* Partitions without a leader or short of replicas, and the controller that mends them. */
#include "analysis/findings/blame.h"
#include "analysis/findings/rules.h"

static struct formatted measured_time(const struct subject *cluster, const char *metric_name)
{
    return format_rough_duration(measured(cluster, metric_name));
}

static void examine_controller(const struct subject *cluster)
{
    const struct evidence *evidence = cluster->evidence;
    bool lost_quorum = last_of_kind(evidence->outline, "quorum_lost");
    const char *cure = lost_quorum ? " A majority of controllers must survive: spread them over "
                                     "three zones with controller_zones."
                                   : "";
    if (measured(cluster, "active_controllers") == 0)
        REPORT(cluster, FINDING_NO_CONTROLLER,
               "No controller is active at the end%s, so no leader or ISR can change.%s",
               evidence->after_faults, cure);
    else if (measured(cluster, "no_controller_s") > 0)
        REPORT(cluster, FINDING_CONTROLLER_OUTAGE,
               "No controller was active for %s, in which no leader or ISR could change.%s",
               measured_time(cluster, "no_controller_s").text, cure);
}

static const char *cure_for_offline(const struct spec *spec)
{
    for (int32_t i = 0; i < spec->topic_count; i++)
        if (spec->topics[i].replication_factor == 1)
            return "With a replication factor of 1, no other broker can take over.";
    return "Only a replica that was in sync may lead, and all of those were down.";
}

/* Returns whether some are offline at the end. */
static bool examine_offline(const struct subject *cluster)
{
    const struct evidence *evidence = cluster->evidence;
    double offline = measured(cluster, "offline_partitions");
    if (measured(cluster, "serving_brokers") == 0) {
        REPORT(cluster, FINDING_PARTITIONS_OFFLINE,
               "No broker is serving at the end%s, so nothing can be written or read.",
               evidence->after_faults);
        return true;
    }
    if (offline > 0)
        REPORT(cluster, FINDING_PARTITIONS_OFFLINE, "The run ends with %s offline%s. %s",
               format_count(offline, "partition").text, evidence->after_faults,
               cure_for_offline(evidence->spec));
    else if (measured(cluster, "offline_s") > 0)
        REPORT(cluster, FINDING_WAS_OFFLINE, "Up to %s had no leader, for %s in all. %s",
               format_count(measured(cluster, "offline_partitions_max"), "partition").text,
               measured_time(cluster, "offline_s").text, cure_for_offline(evidence->spec));
    return offline > 0;
}

static const char *cure_for_min_isr(const struct evidence *evidence)
{
    const struct spec *spec = evidence->spec;
    for (int32_t i = 0; i < spec->topic_count; i++)
        if (spec->topics[i].min_insync_replicas > 1 &&
            spec->topics[i].min_insync_replicas >= spec->topics[i].replication_factor)
            return " A min.insync.replicas as high as the replication factor leaves none to spare.";
    for (int32_t i = 0; i < spec->event_count; i++) {
        const struct event_spec *event = &spec->events[i];
        if (event->action != ACTION_ROLLING_RESTART || event->target == TARGET_GROUP ||
            event->target == TARGET_PRODUCER)
            continue;
        if (event->batch > 1)
            return " Restart one broker at a time.";
        if (!event->waits_for_isr)
            return " Restart the next broker only once the last is in sync: wait_for_isr.";
    }
    return "";
}

/* Returns whether some are below it at the end. */
static bool examine_min_isr(const struct subject *cluster)
{
    const struct evidence *evidence = cluster->evidence;
    /* An isolated leader's own count is stale, so the controller must agree. */
    double below = measured(cluster, "below_min_isr_s") > 0
                       ? measured(cluster, "under_min_isr_partitions")
                       : 0;
    double offline_s = measured(cluster, "offline_s"); /* which counts as below it too */
    if (below > 0)
        REPORT(cluster, FINDING_BELOW_MIN_ISR,
               "The run ends with %s below min.insync.replicas%s. Writes with acks=all are "
               "refused there.%s",
               format_count(below, "partition").text, evidence->after_faults,
               cure_for_min_isr(evidence));
    else if (measured(cluster, "below_min_isr_s") >
             (offline_s > 0 ? offline_s + NOTICEABLE_WAIT_S : 0))
        REPORT(cluster, FINDING_WAS_BELOW_MIN_ISR,
               "For %s some partitions were below min.insync.replicas, and took no writes with "
               "acks=all.%s",
               measured_time(cluster, "below_min_isr_s").text, cure_for_min_isr(evidence));
    return below > 0;
}

static const char *cure_for_missing_replicas(const struct subject *cluster)
{
    if (measured(cluster, "offline_log_directories") > 0)
        return "Kafka does not rebuild the replicas of an offline disk: replace it";
    if (some_broker_is_down(cluster->evidence))
        return "Kafka does not replace a broker that is down: start it, or reassign its replicas";
    return "Their followers are cut off, too slow or still catching up";
}

static void examine_recovery(const struct subject *cluster)
{
    const struct evidence *evidence = cluster->evidence;
    double ailing = measured(cluster, "ailing_partitions");
    if (ailing > 0) {
        REPORT(cluster, FINDING_UNDER_REPLICATED, "The run ends with %s under-replicated%s. %s.",
               format_count(ailing, "partition").text, evidence->after_faults,
               cure_for_missing_replicas(cluster));
        return;
    }
    const GPtrArray *faults = evidence->faults;
    if (faults->len > 0 && some_broker_is_down(evidence)) {
        REPORT(cluster, FINDING_BROKER_DOWN,
               "The run ends with a broker down%s. Either it holds no replica, or the controller "
               "has yet to fence it.",
               evidence->after_faults);
        return;
    }
    if (faults->len == 0 || measured(cluster, "under_replicated_s") == 0 ||
        (faults->len == 1 && is_kind(faults->pdata[0], "rolling_restart")))
        return;
    REPORT(cluster, FINDING_RECOVERED, "Every replica was in sync again %s%s%s.%s",
           faults->len > 1 ? "within " : "", measured_time(cluster, "recovery_max_s").text,
           evidence->after_faults,
           measured(cluster, "records_lost") == 0 ? " No acknowledged record was lost." : "");
}

static bool faults_explain_shrinks(const struct evidence *evidence)
{
    const GArray *timeline = evidence->results->timeline;
    int64_t checked_ns = 0;
    for (size_t i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = event_at(timeline, i);
        if (!is_kind(event, "isr_shrink") || event->time_ns < checked_ns + NS_PER_S)
            continue;
        if (!is_troubled_within(evidence->outline, event->time_ns, event->time_ns))
            return false;
        checked_ns = event->time_ns;
    }
    return evidence->faults->len > 0;
}

/* Kafka's meter counts what leaders do, and not the fencing of a broker. */
static void examine_shrinks(const struct subject *cluster)
{
    double shrinks = measured(cluster, "isr_shrinks");
    if (shrinks > 0 && !faults_explain_shrinks(cluster->evidence))
        REPORT(
            cluster, FINDING_ISR_SHRINKS,
            "Followers lagged past replica.lag.time.max.ms: %s, and up to %s under-replicated.%s",
            format_count(shrinks, "ISR shrink").text,
            format_count(measured(cluster, "under_replicated_partitions_max"), "partition").text,
            measured(cluster, "reassignment_s") > 0
                ? " A reassignment competes with them: lower its throttle."
                : "");
}

/* A last leader that returns from a crash counts as unclean too, whatever the settings. That is
 * no risk that anyone chose, so it matters only if records went. */
static void examine_elections(const struct subject *cluster)
{
    const struct spec *spec = cluster->evidence->spec;
    bool matters = measured(cluster, "records_lost") > 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        matters = matters || spec->topics[i].elects_uncleanly;
    double unclean = measured(cluster, "unclean_elections");
    if (unclean > 0 && matters)
        REPORT(cluster, FINDING_UNCLEAN_ELECTIONS,
               "%s chose a leader that was not known to have every acknowledged record.",
               format_count(unclean, "unclean election").text);
}

void examine_replicas(const struct subject *cluster)
{
    examine_controller(cluster);
    bool ends_offline = examine_offline(cluster);
    if (!ends_offline && !examine_min_isr(cluster))
        examine_recovery(cluster);
    examine_shrinks(cluster);
    examine_elections(cluster);
}
