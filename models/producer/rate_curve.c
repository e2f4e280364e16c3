#include "models/producer/rate_curve.h"

/* Of the stretch that begins at a point, in records per second squared. */
static double slope_after(const struct rate_shape *shape, int32_t index)
{
    const struct rate_point *point = &shape->points[index];
    if (index + 1 == shape->point_count || point[1].at_ns == point->at_ns)
        return 0;
    return (point[1].records_per_s - point->records_per_s) / ns_to_s(point[1].at_ns - point->at_ns);
}

static double records_after(const struct rate_shape *shape, int32_t index, int64_t time_ns)
{
    double elapsed_s = ns_to_s(time_ns - shape->points[index].at_ns);
    return (shape->points[index].records_per_s + slope_after(shape, index) * elapsed_s / 2) *
           elapsed_s;
}

/* The last point that is at or before the time, and has fewer records behind it. */
static int32_t last_point_before(const struct rate_curve *curve, int64_t time_ns, double records)
{
    const struct rate_shape *shape = &curve->spec->rate_shape;
    int32_t before = 0;
    for (int32_t after = shape->point_count; after - before > 1;) {
        int32_t middle = (before + after) / 2;
        bool is_before =
            shape->points[middle].at_ns <= time_ns && curve->records_by_point[middle] < records;
        *(is_before ? &before : &after) = middle;
    }
    return before;
}

static double records_per_period(const struct rate_curve *curve)
{
    return curve->records_by_point[curve->spec->rate_shape.point_count - 1];
}

static double shaped_records(const struct rate_curve *curve, int64_t time_ns)
{
    const struct rate_shape *shape = &curve->spec->rate_shape;
    int64_t periods = time_ns / shape->period_ns;
    time_ns %= shape->period_ns;
    int32_t index = last_point_before(curve, time_ns, INFINITY);
    return (double)periods * records_per_period(curve) + curve->records_by_point[index] +
           records_after(shape, index, time_ns);
}

static double shaped_time_ns(const struct rate_curve *curve, double records)
{
    const struct rate_shape *shape = &curve->spec->rate_shape;
    double periods = shape->period_ns < SIM_NEVER ? floor(records / records_per_period(curve)) : 0;
    records -= periods * records_per_period(curve);
    int32_t index = last_point_before(curve, SIM_NEVER, records);
    double more = records - curve->records_by_point[index];
    double rate = shape->points[index].records_per_s;
    double final_rate = sqrt(fmax(rate * rate + 2 * slope_after(shape, index) * more, 0));
    double elapsed_s = more > 0 ? 2 * more / (rate + final_rate) : 0; /* infinite after a last 0 */
    return periods * (double)shape->period_ns + (double)shape->points[index].at_ns +
           elapsed_s * (double)NS_PER_S;
}

struct rate_curve *rate_curve_new(struct arena *arena, const struct producer_spec *spec)
{
    const struct rate_shape *shape = &spec->rate_shape;
    struct rate_curve *curve = ARENA_NEW(arena, struct rate_curve, 1);
    curve->spec = spec;
    curve->records_by_point = ARENA_NEW(arena, double, shape->point_count);
    for (int32_t i = 1; i < shape->point_count; i++)
        curve->records_by_point[i] =
            curve->records_by_point[i - 1] + records_after(shape, i - 1, shape->points[i].at_ns);
    if (shape->point_count)
        curve->records_before_start = shaped_records(curve, spec->start_ns);
    return curve;
}

/* Bursts run each period's time faster, and then hold it still. */
static int64_t rescale_period(int64_t elapsed_ns, int64_t every_ns, int64_t from_ns, int64_t to_ns)
{
    int64_t within_ns = elapsed_ns % every_ns;
    return elapsed_ns - within_ns + share_of(to_ns, least(within_ns, from_ns), from_ns);
}

double rate_curve_records(const struct rate_curve *curve, int64_t time_ns)
{
    const struct producer_spec *spec = curve->spec;
    const struct bursts *bursts = &spec->bursts;
    int64_t elapsed_ns = time_ns - spec->start_ns;
    if (bursts->every_ns)
        elapsed_ns = rescale_period(elapsed_ns, bursts->every_ns, bursts->for_ns, bursts->every_ns);
    if (!spec->rate_shape.point_count)
        return ns_to_s(elapsed_ns) * spec->records_per_s;
    return shaped_records(curve, spec->start_ns + elapsed_ns) - curve->records_before_start;
}

int64_t rate_curve_time_ns(const struct rate_curve *curve, double records)
{
    const struct producer_spec *spec = curve->spec;
    const struct bursts *bursts = &spec->bursts;
    int64_t elapsed_ns = 0;
    if (spec->rate_shape.point_count) {
        double time_ns = shaped_time_ns(curve, curve->records_before_start + records);
        elapsed_ns = greatest(ns_from_double(time_ns) - spec->start_ns, 0);
    } else {
        elapsed_ns = ns_from_double(records / spec->records_per_s * (double)NS_PER_S);
    }
    if (bursts->every_ns)
        elapsed_ns = rescale_period(elapsed_ns, bursts->every_ns, bursts->every_ns, bursts->for_ns);
    return spec->start_ns + elapsed_ns;
}
