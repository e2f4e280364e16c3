#include "analysis/findings/standing.h"

#include <math.h>

#include "scenarios/reader/offered.h"

static double share_of_topic(const struct producer_spec *producer, size_t topic)
{
    for (int32_t i = 0; i < producer->topic_count; i++)
        if ((size_t)producer->topics[i] == topic)
            return producer->topic_shares[i];
    return 0;
}

double share_through(const struct subject *subject, int32_t producer_index)
{
    const struct producer_spec *producer = &subject->evidence->spec->producers[producer_index];
    if (subject->scope == SCOPE_PRODUCER)
        return subject->index == (size_t)producer_index;
    if (subject->scope == SCOPE_TOPIC)
        return share_of_topic(producer, subject->index);
    return subject->scope == SCOPE_GROUP ? share_read_by(group_of(subject), producer) : 1;
}

static bool sends_flat_out(const struct spec *spec, int32_t producer, struct span span)
{
    return isinf(spec->producers[producer].records_per_s) &&
           sending_share(spec, producer, span) > 0;
}

bool is_driven_flat_out(const struct subject *subject, struct span span)
{
    const struct spec *spec = subject->evidence->spec;
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (sends_flat_out(spec, i, span) && share_through(subject, i) > 0)
            return true;
    return false;
}

static double sum_over_topics(const struct subject *subject,
                              double (*of_topic)(const struct subject *))
{
    if (subject->scope == SCOPE_TOPIC)
        return of_topic(subject);
    double sum = 0;
    for (int32_t i = 0; i < group_of(subject)->topic_count; i++) {
        struct subject topic = topic_read_by(subject, i);
        sum += of_topic(&topic);
    }
    return sum;
}

static double measured_on_topic(const struct subject *topic)
{
    return measured(topic, "produced_records_per_s");
}

double mean_arrivals_per_s(const struct subject *subject)
{
    return sum_over_topics(subject, measured_on_topic);
}

/* A producer at "max" is taken to go on at the rate that it reached while it was sending. */
static double flat_out_records_per_s(const struct subject *subject)
{
    const struct spec *spec = subject->evidence->spec;
    double records_per_s = 0;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        if (!sends_flat_out(spec, i, end_of_run(spec)))
            continue;
        struct subject producer = subject_at(subject->evidence, SCOPE_PRODUCER, (size_t)i);
        records_per_s += share_through(subject, i) * measured(&producer, "produced_records_per_s") *
                         sending_share(spec, i, end_of_run(spec)) /
                         sending_share(spec, i, measured_span(spec));
    }
    return records_per_s;
}

/* A group that falls behind, for whatever reason, forwards only what it was seen to. */
static double withheld_records_per_s(const struct subject *topic)
{
    const struct spec *spec = topic->evidence->spec;
    g_autofree double *offered = NULL;
    double records_per_s = 0;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        if (!spec->producers[i].is_relay || share_through(topic, i) == 0)
            continue;
        struct subject relay = subject_at(topic->evidence, SCOPE_PRODUCER, (size_t)i);
        struct subject group = group_behind_relay(&relay);
        if (!(measured(&group, "unread_growth_records_per_s") > 0))
            continue;
        offered = offered ? offered : offered_records_per_s(spec, end_of_run(spec));
        records_per_s += share_through(topic, i) *
                         fmax(0, offered[i] - measured(&relay, "produced_records_per_s"));
    }
    return records_per_s;
}

static double standing_on_topic(const struct subject *topic)
{
    const struct evidence *evidence = topic->evidence;
    for (int32_t i = 0; i < evidence->spec->producer_count; i++)
        if (share_through(topic, i) > 0)
            return evidence->end_traffic.topics[topic->index].records_per_s +
                   flat_out_records_per_s(topic) - withheld_records_per_s(topic);
    return measured_on_topic(topic); /* dead letters have no schedule */
}

double standing_arrivals_per_s(const struct subject *subject)
{
    return sum_over_topics(subject, standing_on_topic);
}

double standing_factor(const struct subject *topic)
{
    double mean = mean_arrivals_per_s(topic);
    return mean > 0 ? standing_arrivals_per_s(topic) / mean : 1;
}

double carried_to_end(double measured_mean, double mean, double end)
{
    return end >= mean ? measured_mean + end - mean : measured_mean * end / mean;
}
