#include "analysis/findings/backlogs.h"

#include <math.h>

#include "analysis/statistics.h"
#include "scenarios/reader/offered.h"

/* Growth is read from the last quarter of the run, where a producer's start looks like it. */
static bool starts_late(const struct spec *spec, int32_t producer)
{
    int64_t from_ns = growth_span(spec).from_ns;
    return sending_share(spec, producer, end_of_run(spec)) >
           sending_share(spec, producer, (struct span){from_ns, from_ns});
}

bool traffic_varies(const struct subject *subject)
{
    const struct spec *spec = subject->evidence->spec;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        if (share_through(subject, i) > 0 &&
            (producer->rate_shape.point_count > 0 || producer->bursts.every_ns > 0 ||
             starts_late(spec, i)))
            return true;
    }
    return false;
}

static double longest_burst_period_s(const struct subject *subject)
{
    const struct spec *spec = subject->evidence->spec;
    int64_t period_ns = 0;
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (spec->producers[i].bursts.every_ns > period_ns && share_through(subject, i) > 0)
            period_ns = spec->producers[i].bursts.every_ns;
    return ns_to_s(period_ns);
}

double most_offered_lately(const struct subject *subject, double wait_s)
{
    const struct spec *spec = subject->evidence->spec;
    double records = 0;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        double share = share_through(subject, i);
        if (share == 0)
            continue;
        if (isinf(producer->records_per_s)) {
            struct subject flat_out = subject_at(subject->evidence, SCOPE_PRODUCER, (size_t)i);
            records += share * wait_s * measured(&flat_out, "produced_records_per_s");
            continue;
        }
        double period_s = ns_to_s(producer->bursts.every_ns);
        double span_s = period_s > 0 ? period_s * ceil(wait_s / period_s) : wait_s;
        int64_t from_ns = greatest(spec->duration_ns - ns_from_double(span_s * NS_PER_S), 0);
        records += share * span_s * mean_records_per_s(producer, from_ns, spec->duration_ns);
    }
    return most_by_chance(records);
}

/* For a fetch, then for the records of the poll before it. The median says how full polls are; it
 * is no excuse beyond a full one. */
double longest_ordinary_wait_s(const struct subject *group)
{
    const struct group_spec *spec = group_of(group);
    double median_s = fmax(0, measured(group, "e2e_latency_p50_ms")) / 1000;
    double full_poll_s = (double)spec->max_poll_records * processing_s(group);
    return NOTICEABLE_WAIT_S + ns_to_s(spec->fetch_max_wait_ns) + fmin(5 * median_s, full_poll_s);
}

bool ends_behind(const struct subject *subject)
{
    if (subject->scope == SCOPE_GROUP)
        return measured(subject, "unread_age_end_ms") / 1000 >
               fmax(longest_ordinary_wait_s(subject), longest_burst_period_s(subject));
    if (subject->scope == SCOPE_TOPIC)
        return measured(subject, "unreplicated_end_records") >
               most_offered_lately(subject, NOTICEABLE_WAIT_S);
    double request_s = fmax(0, measured(subject, "request_latency_avg_ms")) / 1000;
    double wait_s = NOTICEABLE_WAIT_S + ns_to_s(producer_of(subject)->linger_ns) + 2 * request_s;
    return measured(subject, "records_pending") > most_offered_lately(subject, wait_s);
}

static const char *const growth_metrics[SCOPE_COUNT] = {
    [SCOPE_PRODUCER] = "unacked_growth_records_per_s",
    [SCOPE_TOPIC] = "unreplicated_growth_records_per_s",
    [SCOPE_GROUP] = "unread_growth_records_per_s",
};

double backlog_growth_per_s(const struct subject *subject)
{
    if (subject->scope == SCOPE_PRODUCER && isinf(producer_of(subject)->records_per_s))
        return 0; /* it has no rate to fall behind */
    if (subject->evidence->outage_reaches_end)
        return 0;
    double growth = measured(subject, growth_metrics[subject->scope]);
    return growth > 0 && (!traffic_varies(subject) || ends_behind(subject)) ? growth : 0;
}

bool some_backlog_grows(const struct evidence *evidence)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        for (size_t i = 0; growth_metrics[scope] && i < entity_count(evidence, scope); i++) {
            struct subject subject = subject_at(evidence, scope, i);
            if (backlog_growth_per_s(&subject) > 0 &&
                !is_driven_flat_out(&subject, measured_span(evidence->spec)))
                return true;
        }
    }
    return false;
}
