/* What holds connections back while no resource is full: windows and round trips. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/connections.h"
#include "analysis/findings/rules.h"

/* Connections are never evenly loaded, and a fetch spends a round trip on asking. So from this mean
 * load they can explain a backlog. */
#define LOAD_EXPLAINS 0.6
/* A wait for followers that is worth a note. */
#define LONG_REPLICATION_MS 10

static enum finding_code symptom_of_followers(const struct evidence *evidence)
{
    enum finding_code symptom = FINDING_CODE_COUNT;
    if (findings_find(evidence->findings, FINDING_SLOW_FOLLOWERS))
        return FINDING_SLOW_FOLLOWERS;
    if (findings_find(evidence->findings, FINDING_ISR_SHRINKS))
        symptom = FINDING_UNDER_REPLICATED;
    for (size_t i = 0; i < entity_count(evidence, SCOPE_PRODUCER); i++) {
        struct subject producer = subject_at(evidence, SCOPE_PRODUCER, i);
        if (producer_of(&producer)->acks == ACKS_ALL)
            symptom = MIN(symptom, symptom_of_pace(&producer));
    }
    return symptom;
}

static enum finding_code symptom_of_reading(const struct subject *group)
{
    if (measured(group, "poll_loop_busy") >= LOAD_HIGH)
        return FINDING_CODE_COUNT;
    if (backlog_growth_per_s(group) > 0)
        return FINDING_LAG_GROWING;
    return ends_behind(group) && !had_outage(group->evidence) ? FINDING_CATCHING_UP
                                                              : FINDING_CODE_COUNT;
}

void examine_window(const struct subject *client_or_cluster)
{
    const struct subject *subject = client_or_cluster;
    struct window_limit limit = narrowest_window(subject);
    if (!(window_load(limit) >= LOAD_EXPLAINS))
        return;
    enum finding_code symptom = FINDING_CODE_COUNT;
    if (subject->scope == SCOPE_CLUSTER)
        symptom = symptom_of_followers(subject->evidence);
    else
        symptom = (subject->scope == SCOPE_GROUP ? symptom_of_reading : symptom_of_pace)(subject);
    bool is_steady = !is_driven_flat_out(subject, measured_span(subject->evidence->spec));
    if (symptom == FINDING_CODE_COUNT && !(is_steady && window_load(limit) >= LOAD_HIGH))
        return;
    struct finding *finding = REPORT(
        subject, FINDING_SOCKET_WINDOW,
        "A connection of %s carries at most %s/s: a socket window of %s in each round trip of %s. "
        "It is asked for %s/s.",
        subject->scope == SCOPE_CLUSTER ? "a follower" : subject->name,
        format_rough_bytes(limit.window_bytes / limit.rtt_s).text,
        format_bytes(limit.window_bytes).text, format_duration(limit.rtt_s).text,
        format_rough_bytes(limit.needed_bytes_per_s).text);
    /* At rate max a full window is a limit, and no risk. */
    finding->ranks_as = symptom == FINDING_CODE_COUNT ? finding->code : symptom;
}

void examine_fetch_timeouts(const struct subject *group)
{
    double timeouts = measured(group, "fetch_timeouts");
    if (!(timeouts > 0) || had_outage(group->evidence))
        return;
    finding_explains(
        REPORT(group, FINDING_FETCH_TIMEOUT,
               "%s dropped %s that took over request.timeout.ms, %s, to read, and fetched the same "
               "records again. fetch.max.bytes lets one hold %s.",
               group->name, format_count(timeouts, "response").text,
               format_duration(ns_to_s(group_of(group)->request_timeout_ns)).text,
               format_bytes((double)group_of(group)->fetch_max_bytes).text),
        symptom_of_reading(group));
}

static bool is_something_full(const struct evidence *evidence)
{
    const struct load *busiest = busiest_on_write_path(evidence);
    return busiest && busiest->ratio >= LOAD_HIGH;
}

static void examine_in_flight(const struct subject *producer, enum finding_code symptom)
{
    double latency_s = measured(producer, "request_latency_avg_ms") / 1000;
    double in_flight =
        latency_s * measured(producer, "produce_requests_per_s") / connection_count(producer);
    double most = (double)producer_of(producer)->max_in_flight_requests;
    if (symptom == FINDING_CODE_COUNT || !(in_flight >= LOAD_HIGH * most) ||
        connection_busy(producer) >= LOAD_EXPLAINS ||
        window_load(narrowest_window(producer)) >= LOAD_EXPLAINS || is_throttled(producer) ||
        is_something_full(producer->evidence))
        return;
    double request_bytes =
        measured(producer, "produced_bytes_per_s") / measured(producer, "produce_requests_per_s");
    finding_explains(REPORT(producer, FINDING_IN_FLIGHT_LIMIT,
                            "%s may have %s in flight on a connection. Each takes %s and carries "
                            "only %s, so brokers mostly wait.",
                            producer->name, format_count(most, "request").text,
                            format_rough_duration(latency_s).text,
                            format_rough_bytes(request_bytes).text),
                     symptom);
}

static void examine_replication_round(const struct subject *producer, enum finding_code symptom)
{
    const struct evidence *evidence = producer->evidence;
    double remote_ms = cluster_measured(evidence, "produce_remote_time_avg_ms");
    if (producer_of(producer)->acks != ACKS_ALL || had_outage(evidence) ||
        !(2 * remote_ms >= cluster_measured(evidence, "produce_total_time_avg_ms")))
        return;
    if (symptom == FINDING_CODE_COUNT && remote_ms >= LONG_REPLICATION_MS &&
        !producer_of(producer)->sync_send && connection_busy(producer) >= LOAD_HIGH &&
        fills_batches(producer) && !is_something_full(evidence) &&
        !is_driven_flat_out(producer, measured_span(evidence->spec)))
        symptom = FINDING_LITTLE_HEADROOM;
    if (symptom != FINDING_CODE_COUNT && connection_busy(producer) >= LOAD_EXPLAINS)
        finding_explains(
            REPORT(producer, FINDING_REPLICATION_ROUND,
                   "Each request of %s waits %s for followers%s, and a broker serves one of a "
                   "connection at a time. That sets its pace.",
                   producer->name, format_rough_duration(remote_ms / 1000).text,
                   evidence->after_faults),
            symptom);
    else if (remote_ms >= LONG_REPLICATION_MS)
        REPORT(producer, FINDING_REPLICATION_ROUND,
               "With acks=all, each request of %s waits %s for followers%s, and later ones wait "
               "behind it.",
               producer->name, format_rough_duration(remote_ms / 1000).text,
               evidence->after_faults);
}

void examine_round_trips(const struct subject *producer)
{
    /* A sender that waits for each record is slow for that reason. */
    enum finding_code symptom =
        producer_of(producer)->sync_send ? FINDING_CODE_COUNT : symptom_of_pace(producer);
    examine_in_flight(producer, symptom);
    examine_replication_round(producer, symptom);
}
