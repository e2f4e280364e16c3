#include "scenarios/reader/offered.h"

#include <math.h>

#include "models/producer/rate_curve.h"
#include "models/producer/workload.h"

double mean_payload_bytes(const struct producer_spec *producer)
{
    return mean_value_bytes(producer) + (double)producer->key_bytes;
}

double mean_records_per_s(const struct producer_spec *producer, int64_t from_ns, int64_t to_ns)
{
    if (producer->rate_shape.point_count == 0)
        return producer->records_per_s;
    struct arena arena = {0};
    const struct producer_spec shape_alone = {.rate_shape = producer->rate_shape,
                                              .start_ns = from_ns};
    double records = rate_curve_records(rate_curve_new(&arena, &shape_alone), to_ns);
    arena_clear(&arena);
    return records / ns_to_s(to_ns - from_ns);
}

double peak_records_per_s(const struct producer_spec *producer)
{
    double peak = producer->records_per_s;
    for (int32_t i = 0; i < producer->rate_shape.point_count; i++)
        peak = fmax(peak, producer->rate_shape.points[i].records_per_s);
    const struct bursts *bursts = &producer->bursts;
    return bursts->every_ns > 0 ? peak * (double)bursts->every_ns / (double)bursts->for_ns : peak;
}

static bool reads(const struct group_spec *group, int32_t topic)
{
    for (int32_t i = 0; i < group->topic_count; i++)
        if (group->topics[i] == topic)
            return true;
    return false;
}

double share_read_by(const struct group_spec *group, const struct producer_spec *producer)
{
    double share = 0;
    for (int32_t i = 0; i < producer->topic_count; i++)
        share += reads(group, producer->topics[i]) ? producer->topic_shares[i] : 0;
    return share;
}

int64_t group_partition_count(const struct spec *spec, const struct group_spec *group)
{
    int64_t partitions = 0;
    for (int32_t i = 0; i < group->topic_count; i++)
        partitions += spec->topics[group->topics[i]].most_partitions;
    return partitions;
}

double segment_fill_s(const struct topic_spec *topic, double bytes_per_s)
{
    return fmin((double)topic->partitions * (double)topic->log.segment_bytes / bytes_per_s,
                ns_to_s(topic->log.segment_ns));
}
