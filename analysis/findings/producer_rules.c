#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/connections.h"
#include "analysis/findings/history.h"
#include "analysis/findings/rules.h"
#include "models/spec/amendments.h"

const struct load *busiest_on_write_path(const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->loads->len; i++) {
        const struct load *load = &g_array_index(evidence->loads, struct load, i);
        if (load->kind->scope != SCOPE_GROUP && !is_lasting(load->kind))
            return load;
    }
    return NULL;
}

enum finding_code symptom_of_pace(const struct subject *producer)
{
    if (backlog_growth_per_s(producer) > 0)
        return FINDING_PRODUCER_BACKLOG;
    const struct load *busiest = busiest_on_write_path(producer->evidence);
    bool waits = busiest && busiest->ratio < LOAD_HIGH && !is_throttled(producer);
    return waits && is_driven_flat_out(producer, measured_span(producer->evidence->spec))
               ? FINDING_MAX_RATE
               : FINDING_CODE_COUNT;
}

static void report_max_rate(const struct subject *producer)
{
    const struct load *busiest = busiest_on_write_path(producer->evidence);
    const struct spec *spec = producer->evidence->spec;
    if (!busiest || !is_driven_flat_out(producer, measured_span(spec)))
        return;
    double share = sending_share(spec, (int32_t)producer->index, measured_span(spec));
    if (share < 1) {
        REPORT(producer, FINDING_MAX_RATE,
               "%s sent flat out for only %s of the measured time, so mean rates and loads "
               "understate its limit.",
               producer->name, format_percent(share).text);
        return;
    }
    REPORT(producer, FINDING_MAX_RATE, "%s reached %s (%s/s). Busiest: %s %s at %s%s.",
           producer->name,
           format_rough_rate(measured(producer, "produced_records_per_s"), "record").text,
           format_rough_bytes(measured(producer, "produced_bytes_per_s")).text, busiest->entity,
           busiest->name, format_percent(busiest->ratio).text,
           busiest->ratio < LOAD_HIGH && !is_throttled(producer)
               ? "; nothing is full, so waiting sets the pace"
               : "");
}

/* A broker serves one request of a connection at a time, however idle its threads are (B2). */
static char *explain_backlog(const struct subject *producer)
{
    if (producer_of(producer)->sync_send)
        return g_strdup(" Each send waits for its acknowledgement.");
    const struct evidence *evidence = producer->evidence;
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    double served_ms = measured(&cluster, "produce_total_time_avg_ms");
    if (!(connection_busy(producer) >= LOAD_HIGH &&
          served_ms <= measured(producer, "request_latency_avg_ms")))
        return g_strdup("");
    return g_strdup_printf(
        " A broker serves its requests one at a time, in %s each, of which %s is appending.",
        format_rough_duration(served_ms / 1000).text,
        format_rough_duration(measured(&cluster, "produce_local_time_avg_ms") / 1000).text);
}

static void examine_backlog(const struct subject *producer)
{
    double growth = backlog_growth_per_s(producer);
    double pending = measured(producer, "records_pending");
    double buffer_wait = measured(producer, "buffer_wait_ratio");
    g_autofree char *cause = explain_backlog(producer);
    if (growth > 0)
        REPORT(producer, FINDING_PRODUCER_BACKLOG,
               "%s cannot send what it is offered%s: its backlog grows by %s, to %s at "
               "the end.%s",
               producer->name, after_faults_if(producer->evidence, ends_slowed(producer->evidence)),
               format_rough_rate(growth, "record").text, format_number(pending).text, cause);
    else if (ends_behind(producer))
        REPORT(producer, FINDING_PRODUCER_BEHIND, "%s ends with %s pending%s: %s of its traffic.%s",
               producer->name, format_count(pending, "record").text,
               after_faults_if(producer->evidence, producer->evidence->outage_reaches_end),
               format_rough_duration(pending / producer_of(producer)->records_per_s).text,
               explain_isolation(producer->evidence->spec, &producer_of(producer)->host,
                                 producer_of(producer)->count));
    if (buffer_wait <= BUFFER_WAIT_NOTICEABLE)
        return;
    bool is_from_fault = growth == 0 && began_with_faults(producer, "buffer_wait_ratio");
    REPORT(producer, is_from_fault ? FINDING_BLOCKED_BY_FAULT : FINDING_BUFFER_EXHAUSTED,
           "%s was blocked on a full buffer.memory for %s of the time%s, first at %s s.",
           producer->name, format_percent(buffer_wait).text,
           after_faults_if(producer->evidence, is_from_fault),
           format_number(first_tick_with(producer, "buffer_wait_ratio")).text);
}

/* When a member was last killed, or NOT_YET if sends also failed while none was being killed. */
static int64_t last_kill_ns(const struct subject *relay, const struct subject *group)
{
    g_autoptr(GPtrArray) events = events_of(group, NULL);
    int64_t kill_ns = NOT_YET;
    double failed_per_s = 0;
    bool is_killing = false; /* in a rolling restart, whose kills are not listed one by one */
    for (guint i = 0; i < events->len; i++) {
        const struct timeline_event *event = events->pdata[i];
        bool is_rolling = g_str_equal(event->kind, "rolling_restart");
        bool begins = is_rolling && g_str_has_prefix(event->detail, "began to kill");
        if (!begins && !(is_rolling && is_killing) && !g_str_equal(event->kind, "crash"))
            continue;
        if (!is_killing)
            failed_per_s += peak_within(relay, "failed_records_per_s",
                                        (struct span){kill_ns + 1, event->time_ns - 1});
        kill_ns = event->time_ns;
        is_killing = is_rolling ? begins : is_killing;
    }
    if (!is_killing)
        failed_per_s +=
            peak_within(relay, "failed_records_per_s", (struct span){kill_ns + 1, SIM_NEVER});
    return failed_per_s > 0 ? NOT_YET : kill_ns;
}

/* A manual commit after processing waits for the output. Any other may get ahead of it, but a crash
 * loses only the newest output, and a replay that is at least as long, or still to come, covers
 * that. */
static bool input_is_read_again(const struct subject *relay)
{
    struct subject group = group_behind_relay(relay);
    const struct group_spec *spec = group_of(&group);
    if (spec->commit != COMMIT_AUTO)
        return spec->commit_point == COMMIT_AFTER_PROCESSING;
    int64_t kill_ns = last_kill_ns(relay, &group);
    if (kill_ns == NOT_YET)
        return false;
    double since_s = ns_to_s(relay->evidence->spec->duration_ns - kill_ns);
    return measured(&group, "lag_age_end_ms") / 1000 > since_s ||
           measured(&group, "records_reprocessed") * spec->application.forward_ratio >=
               measured(relay, "records_failed");
}

static void report_failed(const struct subject *producer, double failed)
{
    const struct producer_spec *spec = producer_of(producer);
    bool is_from_fault = began_with_faults(producer, "failed_records_per_s");
    bool has_few_retries = (double)spec->retries * (double)spec->retry_backoff_max_ns <
                           (double)spec->delivery_timeout_ns;
    g_autofree char *limit =
        has_few_retries
            ? g_strdup_printf("retries=%d", (int)spec->retries)
            : g_strdup_printf("%s of %s",
                              spec->is_librdkafka ? "message.timeout.ms" : "delivery.timeout.ms",
                              format_duration(ns_to_s(spec->delivery_timeout_ns)).text);
    struct subject cluster = subject_at(producer->evidence, SCOPE_CLUSTER, 0);
    bool is_outlasted = has_few_retries || measured(&cluster, "produce_stall_max_ms") >
                                               0.9 * 1000 * ns_to_s(spec->delivery_timeout_ns);
    g_autofree char *cause =
        g_strdup_printf(" The outage outlasted its %s, and the application was told.", limit);
    REPORT(producer, FINDING_RECORDS_FAILED, "%s gave up on %s that send had accepted%s%s.%s",
           producer->name, format_count(failed, "record").text, is_from_fault ? "," : "",
           after_faults_if(producer->evidence, is_from_fault),
           is_from_fault && is_outlasted ? cause : "");
}

static void examine_errors(const struct subject *producer)
{
    double failed = measured(producer, "records_failed");
    if (failed > 0 && !(producer_of(producer)->is_relay && input_is_read_again(producer)))
        report_failed(producer, failed);

    double refused = measured(producer, "records_refused");
    if (refused > 0)
        REPORT(producer, FINDING_RECORDS_REFUSED,
               "%s had %s refused: too large, %s, or unsent when it exited.", producer->name,
               format_count(refused, "record").text,
               producer_of(producer)->is_librdkafka ? "met by a full queue"
                                                    : "blocked past max.block.ms");
}

static bool faults_explain_timeouts(const struct subject *producer)
{
    g_autoptr(GPtrArray) timeouts = events_of(producer, "request_timeout");
    for (guint i = 0; i < timeouts->len; i++) {
        int64_t time_ns = ((const struct timeline_event *)timeouts->pdata[i])->time_ns;
        if (!is_troubled_within(producer->evidence->outline,
                                time_ns - producer_of(producer)->request_timeout_ns, time_ns))
            return false;
    }
    return timeouts->len > 0;
}

static void report_timeouts(const struct subject *producer, double timeouts)
{
    bool is_from_fault = faults_explain_timeouts(producer);
    const struct evidence *evidence = producer->evidence;
    const GArray *outline = evidence->outline;
    bool broker_vanished = !evidence->outage_reaches_end && has_kind(outline, "broker_fenced") &&
                           (last_of_kind(outline, "power_loss") ||
                            last_of_kind(outline, "isolate") || last_of_kind(outline, "pause"));
    REPORT(producer, is_from_fault ? FINDING_TIMEOUT_BY_FAULT : FINDING_REQUEST_TIMEOUT,
           "%s closed %s after waiting out its %s of %s%s.%s", producer->name,
           format_count(timeouts, "connection").text,
           producer_of(producer)->is_librdkafka ? "message.timeout.ms, or its socket.timeout.ms"
                                                : "request.timeout.ms",
           format_duration(ns_to_s(producer_of(producer)->request_timeout_ns)).text,
           after_faults_if(evidence, is_from_fault && !broker_vanished),
           is_from_fault && broker_vanished
               ? " A broker that goes silent resets no connection, so a lower "
                 "timeout finds the new leader sooner."
               : "");
}

/* With no fault to keep it from a broker, no send has even begun. */
static bool never_got_metadata(const struct subject *producer)
{
    const struct spec *spec = producer->evidence->spec;
    const struct producer_spec *own = producer_of(producer);
    double offered = measured(producer, "records_offered");
    return spec->event_count == 0 &&
           own->request_timeout_ns < (spec->duration_ns - own->start_ns) / 2 && offered > 0 &&
           measured(producer, "records_pending") == offered &&
           measured(producer, "buffer_available_bytes") == (double)own->buffer_memory_bytes;
}

static void examine_retries(const struct subject *producer)
{
    double timeouts = measured(producer, "request_timeouts");
    if (timeouts > 0)
        report_timeouts(producer, timeouts);
    else if (never_got_metadata(producer))
        finding_explains(
            REPORT(producer, FINDING_REQUEST_TIMEOUT,
                   "%s never got its first metadata within its request timeout of %s, so it sent "
                   "nothing.",
                   producer->name,
                   format_duration(ns_to_s(producer_of(producer)->request_timeout_ns)).text),
            FINDING_PRODUCER_BACKLOG);

    double splits_per_s = measured(producer, "batch_splits_per_s");
    if (splits_per_s > 0)
        REPORT(producer, FINDING_BATCH_SPLITS,
               "%s splits %s for being over a topic's size limit. Its batch.size "
               "is %s.",
               producer->name, format_rough_rate(splits_per_s, "batch").text,
               format_bytes((double)producer_of(producer)->batch_size_bytes).text);

    double resent = measured(producer, "records_resent");
    if (resent > 0)
        REPORT(producer, FINDING_RECORDS_RESENT,
               "%s gave up on %s, which its application sent again.", producer->name,
               format_count(resent, "record").text);
}

void examine_producer(const struct subject *producer)
{
    if (isinf(producer_of(producer)->records_per_s) && !producer_of(producer)->is_relay)
        report_max_rate(producer);
    else
        examine_backlog(producer);
    examine_quota(producer);
    examine_errors(producer);
    examine_retries(producer);
    examine_sizes(producer);
    examine_batching(producer);
    examine_window(producer);
    examine_round_trips(producer);
}
