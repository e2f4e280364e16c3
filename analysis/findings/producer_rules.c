#include <math.h>

#include "analysis/experiments/statistics.h"
#include "analysis/findings/subject.h"

#define BUFFER_WAIT_NOTICEABLE 0.01

static const struct producer_spec *spec_of(const struct subject *producer)
{
    return &producer->evidence->spec->producers[producer->index];
}

/* Consumers do not hold a producer back. NULL if nothing else did any work. */
static const struct load *busiest_on_write_path(const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->loads->len; i++) {
        const struct load *load = &g_array_index(evidence->loads, struct load, i);
        if (load->kind->scope != SCOPE_GROUP)
            return load;
    }
    return NULL;
}

static void report_max_rate(const struct subject *producer)
{
    const struct load *busiest = busiest_on_write_path(producer->evidence);
    if (!busiest)
        return;
    REPORT(producer, FINDING_MAX_RATE, "%s reached %s records/s (%s/s). Busiest: %s %s at %s%s.",
           producer->name, format_number(measured(producer, "produced_records_per_s")).text,
           format_bytes(measured(producer, "produced_bytes_per_s")).text, busiest->entity,
           busiest->kind->name, format_percent(busiest->ratio).text,
           busiest->ratio < LOAD_HIGH ? "; nothing is full, so waiting sets the pace" : "");
}

/* More than this many pending records cannot be explained by the ordinary latency. */
static double most_pending_when_current(const struct subject *producer)
{
    double request_s = fmax(0, measured(producer, "request_latency_avg_ms")) / 1000;
    double wait_s = NOTICEABLE_WAIT_S + ns_to_s(spec_of(producer)->linger_ns) + 2 * request_s;
    return most_by_chance(spec_of(producer)->records_per_s * wait_s);
}

static void examine_backlog(const struct subject *producer)
{
    double growth = measured(producer, "unacked_growth_records_per_s");
    double pending = measured(producer, "records_pending");
    double buffer_wait = measured(producer, "buffer_wait_ratio");
    if (growth > 0)
        REPORT(producer, FINDING_PRODUCER_BACKLOG,
               "%s cannot send what it is offered: its backlog grows by %s records/s, to %s at "
               "the end.%s",
               producer->name, format_number(growth).text, format_number(pending).text,
               spec_of(producer)->sync_send ? " Each send waits for its acknowledgement." : "");
    else if (pending > most_pending_when_current(producer))
        REPORT(producer, FINDING_PRODUCER_BEHIND, "%s ends with %s pending: %s of its traffic.",
               producer->name, format_count(pending, "record").text,
               format_duration(pending / spec_of(producer)->records_per_s).text);
    if (buffer_wait > BUFFER_WAIT_NOTICEABLE)
        REPORT(producer, FINDING_BUFFER_EXHAUSTED,
               "%s was blocked on a full buffer.memory for %s of the time.", producer->name,
               format_percent(buffer_wait).text);
}

static void examine_errors(const struct subject *producer)
{
    double failed = measured(producer, "records_failed");
    if (failed > 0)
        REPORT(producer, FINDING_RECORDS_FAILED, "%s gave up on %s that send had accepted.",
               producer->name, format_count(failed, "record").text);

    double refused = measured(producer, "records_refused");
    if (refused > 0)
        REPORT(producer, FINDING_RECORDS_REFUSED,
               "%s had %s refused by send: too large, or blocked past max.block.ms.",
               producer->name, format_count(refused, "record").text);

    double longest_s = measured(producer, "request_latency_max_ms") / 1000;
    double timeout_s = ns_to_s(spec_of(producer)->request_timeout_ns);
    if (longest_s > timeout_s)
        REPORT(producer, FINDING_REQUEST_TIMEOUT,
               "A request of %s took %s, past its request.timeout.ms of %s. A real client would "
               "time out and retry, which is not simulated.",
               producer->name, format_duration(longest_s).text, format_duration(timeout_s).text);
}

void examine_producer(const struct subject *producer)
{
    if (isinf(spec_of(producer)->records_per_s))
        report_max_rate(producer);
    else
        examine_backlog(producer);
    examine_errors(producer);
}
