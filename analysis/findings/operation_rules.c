/* How rolling restarts, reassignments and new brokers turned out. */
#include "analysis/findings/blame.h"
#include "analysis/findings/rules.h"

static void examine_rolling_restart(const struct subject *cluster)
{
    const struct timeline_event *unfinished =
        last_of_kind(cluster->evidence->outline, "rolling_restart_unfinished");
    double taken_s = measured(cluster, "rolling_restart_s");
    if (unfinished)
        REPORT(cluster, FINDING_ROLLING_RESTART_UNFINISHED,
               "The rolling restart is unfinished after %s: it %s.",
               format_rough_duration(taken_s).text, unfinished->detail);
    else if (taken_s > 0)
        REPORT(cluster, FINDING_ROLLING_RESTART_FINISHED, "The rolling restart finished in %s%s.%s",
               format_rough_duration(taken_s).text,
               measured(cluster, "below_min_isr_s") == 0 ? ", never below min.insync.replicas" : "",
               measured(cluster, "records_lost") == 0 ? " No acknowledged record was lost." : "");
}

/* That of the latest reassignment or drain; 0 for none. */
static double throttle_bytes_per_s(const struct spec *spec)
{
    const struct event_spec *latest = NULL;
    for (const struct event_spec *event = spec->events; event < spec->events + spec->event_count;
         event++)
        if ((event->action == ACTION_REASSIGN || event->throttle_bytes_per_s > 0) &&
            event->at_ns < spec->duration_ns && (!latest || event->at_ns >= latest->at_ns))
            latest = event;
    return latest ? latest->throttle_bytes_per_s : 0;
}

static void report_stuck(const struct subject *cluster, const struct timeline_event *stuck)
{
    double throttle = throttle_bytes_per_s(cluster->evidence->spec);
    g_autofree char *cure = NULL;
    if (some_broker_is_down(cluster->evidence))
        cure = g_strdup("A move cannot finish while one of its brokers is down.");
    else if (throttle > 0)
        cure = g_strdup_printf("Raise its throttle of %s/s above what the moving partitions are "
                               "written.",
                               format_bytes(throttle).text);
    else
        cure = g_strdup("The moving partitions are written faster than they can be copied.");
    g_autofree char *standing = format_rough_quantities(stuck->detail);
    REPORT(cluster, FINDING_REASSIGNMENT_STUCK, "The reassignment %s. %s", standing, cure);
}

static void examine_reassignment(const struct subject *cluster)
{
    const GArray *outline = cluster->evidence->outline;
    const struct timeline_event *stuck = last_of_kind(outline, "reassign_stuck");
    const struct timeline_event *unfinished = last_of_kind(outline, "reassign_unfinished");
    double taken_s = measured(cluster, "reassignment_s");
    double throttle = throttle_bytes_per_s(cluster->evidence->spec);
    g_autofree char *standing = unfinished ? format_rough_quantities(unfinished->detail) : NULL;
    if (stuck)
        report_stuck(cluster, stuck);
    else if (unfinished)
        REPORT(cluster, FINDING_REASSIGNMENT_UNFINISHED,
               "The reassignment is unfinished after %s: it %s.",
               format_rough_duration(taken_s).text, standing);
    else if (taken_s > 0)
        REPORT(cluster, FINDING_REASSIGNMENT_FINISHED,
               "The reassignment finished in %s, %s%s%s. Over the run, produce p99 is %s.",
               format_rough_duration(taken_s).text,
               throttle > 0 ? "at a throttle of " : "unthrottled",
               throttle > 0 ? format_bytes(throttle).text : "", throttle > 0 ? "/s" : "",
               format_rough_duration(measured(cluster, "produce_latency_p99_ms") / 1000).text);
}

static bool is_new_and_empty(const struct subject *broker)
{
    return !broker_of(broker).is_initial && measured(broker, "partition_count") == 0;
}

static bool is_back_without_leading(const struct subject *broker)
{
    const struct evidence *evidence = broker->evidence;
    if (measured(broker, "leader_count") > 0 || evidence->faults->len == 0)
        return false;
    for (int32_t i = 0; i < evidence->spec->topic_count; i++)
        if (share_led(&evidence->end_traffic.placement, i, (int32_t)broker->index) > 0)
            return broker_of(broker).is_initial;
    return false;
}

/* "broker-4", "broker-4 and 2 more", or NULL. Only those that serve count. */
static char *name_brokers(const struct evidence *evidence, bool (*is_such)(const struct subject *))
{
    const char *first = NULL;
    int count = 0;
    for (size_t i = 0; i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject broker = subject_at(evidence, SCOPE_BROKER, i);
        if (measured(&broker, "serving_brokers") > 0 && is_such(&broker) && count++ == 0)
            first = broker.name;
    }
    return count > 1 ? g_strdup_printf("%s and %d more", first, count - 1) : g_strdup(first);
}

static void examine_idle_brokers(const struct subject *cluster)
{
    const struct controller_spec *controller = &cluster->evidence->spec->controller;
    g_autofree char *empty = name_brokers(cluster->evidence, is_new_and_empty);
    if (empty)
        REPORT(cluster, FINDING_EMPTY_BROKERS,
               "No partition is on the new %s. Kafka moves none by itself: add a reassign event.",
               empty);
    g_autofree char *following = name_brokers(cluster->evidence, is_back_without_leading);
    if (following && measured(cluster, "ailing_partitions") == 0)
        REPORT(cluster, FINDING_LEADERS_NOT_RETURNED, "No leader has returned to %s: %s.",
               following,
               controller->rebalances_leaders
                   ? "that waits for leader.imbalance.check.interval.seconds"
                   : "auto.leader.rebalance.enable is off");
}

void examine_operations(const struct subject *cluster)
{
    examine_rolling_restart(cluster);
    examine_reassignment(cluster);
    examine_idle_brokers(cluster);
}
