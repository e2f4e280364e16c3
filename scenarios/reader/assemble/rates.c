/* When a producer's records come. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "scenarios/reader/offered.h"

double rate_of_level(struct assembly *assembly, const char *source,
                     const struct producer_spec *producer, struct rate_level level)
{
    double payload_bytes = mean_payload_bytes(producer);
    if (payload_bytes > 0)
        return level.records_per_s + level.bytes_per_s / payload_bytes;
    if (level.bytes_per_s == 0)
        return level.records_per_s;
    note_mistake(assembly->reading, source,
                 "empty records cannot make up a byte rate; give records per second");
    return 1;
}

static void convert_rate(struct assembly *assembly, const char *source, const struct rate *rate,
                         struct producer_spec *producer)
{
    struct rate_point *points = ARENA_NEW(assembly->arena, struct rate_point, rate->point_count);
    for (int32_t i = 0; i < rate->point_count; i++)
        points[i] =
            (struct rate_point){rate->points[i].at_ns,
                                rate_of_level(assembly, source, producer, rate->points[i].level)};
    producer->rate_shape = (struct rate_shape){rate->point_count, points, rate->period_ns};
    producer->records_per_s = rate->point_count > 0
                                  ? mean_records_per_s(producer, 0, assembly->spec->duration_ns)
                                  : rate_of_level(assembly, source, producer, rate->steady);
}

void check_rate_limits(struct assembly *assembly, const char *source,
                       const struct producer_spec *producer)
{
    double peak = peak_records_per_s(producer);
    assembly->records_per_s += peak;
    assembly->bytes_per_s += peak * mean_payload_bytes(producer);
    if (producer->records_per_s < LOWEST_RECORDS_PER_S)
        note_mistake(
            assembly->reading, source,
            "the rate is too low; use at least %f records per second, on average over the run",
            LOWEST_RECORDS_PER_S);
    if (assembly->records_per_s > (double)MAX_RECORDS_PER_S ||
        assembly->bytes_per_s > (double)MAX_GIGABYTES_PER_S * 1e9)
        note_mistake(
            assembly->reading, source,
            "over the limit of %d records or %d GB per second in all, at the peak; lower the rate",
            MAX_RECORDS_PER_S, MAX_GIGABYTES_PER_S);
}

void settle_rate(struct assembly *assembly, const struct entry *entry,
                 struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    const char *source = entry_source(entry, "rate");
    if (fields->rate.inlined)
        entry_given(entry, "rate")->inlined = fields->rate.inlined;
    producer->arrivals = fields->arrivals.spacing;
    producer->bursts = fields->arrivals.bursts;
    convert_rate(assembly, source, &fields->rate, producer);
    if (!isinf(fields->rate.steady.records_per_s))
        check_rate_limits(assembly, source, producer);
    else if (producer->bursts.every_ns > 0)
        note_mistake(assembly->reading, entry_source(entry, "arrivals"),
                     "a producer at rate max never rests, so it has no bursts; give a rate");
}
