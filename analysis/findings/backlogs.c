#include "analysis/findings/backlogs.h"

#include <math.h>

#include "analysis/experiments/statistics.h"
#include "scenarios/reader/offered.h"

double share_of_topic(const struct producer_spec *producer, size_t topic)
{
    for (int32_t i = 0; i < producer->topic_count; i++)
        if ((size_t)producer->topics[i] == topic)
            return producer->topic_shares[i];
    return 0;
}

/* The part of a producer's records that passes through the subject. */
static double share_through(const struct subject *subject, int32_t producer_index)
{
    const struct spec *spec = subject->evidence->spec;
    const struct producer_spec *producer = &spec->producers[producer_index];
    if (subject->scope == SCOPE_CLUSTER)
        return 1;
    if (subject->scope == SCOPE_PRODUCER)
        return subject->index == (size_t)producer_index;
    if (subject->scope == SCOPE_TOPIC)
        return share_of_topic(producer, subject->index);
    double share = 0;
    for (int32_t i = 0; i < group_of(subject)->topic_count; i++)
        share += share_of_topic(producer, (size_t)group_of(subject)->topics[i]);
    return share;
}

static bool traffic_varies(const struct subject *subject)
{
    const struct spec *spec = subject->evidence->spec;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        if ((producer->rate_shape.point_count > 0 || producer->bursts.every_ns > 0) &&
            share_through(subject, i) > 0)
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

/* The most that the run's last `wait_s` brought. A burst has until the next one to drain. */
static double most_offered_lately(const struct subject *subject, double wait_s)
{
    const struct spec *spec = subject->evidence->spec;
    double records = 0;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct producer_spec *producer = &spec->producers[i];
        double share = share_through(subject, i);
        if (share == 0 || isinf(producer->records_per_s))
            continue;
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
    double full_poll_s =
        (double)spec->max_poll_records * distribution_mean(&spec->processing_ns) / NS_PER_S;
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
    double growth = measured(subject, growth_metrics[subject->scope]);
    return growth > 0 && (!traffic_varies(subject) || ends_behind(subject)) ? growth : 0;
}

static bool grows_in_some(const struct evidence *evidence, enum scope scope)
{
    for (size_t i = 0; i < evidence->results->scopes[scope].entities->len; i++) {
        struct subject subject = subject_at(evidence, scope, i);
        if (backlog_growth_per_s(&subject) > 0)
            return true;
    }
    return false;
}

bool some_backlog_grows(const struct evidence *evidence)
{
    struct subject cluster = subject_at(evidence, SCOPE_CLUSTER, 0);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (growth_metrics[scope] && measured(&cluster, growth_metrics[scope]) > 0 &&
            (!traffic_varies(&cluster) || grows_in_some(evidence, scope)))
            return true;
    return false;
}
