#include "models/producer/arrivals.h"

#include <glib.h>
#include <gsl/gsl_randist.h>

#define STEPS_PER_GAP 0x1p20

static int64_t time_after_gaps_ns(const struct arrival_times *arrivals, double gaps)
{
    if (arrivals->steady_gap_ns > 0)
        return arrivals->start_ns + ns_from_double(gaps * arrivals->steady_gap_ns);
    return rate_curve_time_ns(arrivals->curve, gaps * (double)arrivals->curve->spec->count);
}

static int64_t block_length(const struct arrival_times *arrivals, int64_t index)
{
    struct stream stream = stream_at(arrivals->key, 2 * (uint64_t)index);
    gsl_rng generator = stream_as_gsl(&stream);
    return (int64_t)(gsl_ran_gamma(&generator, BLOCK_RECORDS, STEPS_PER_GAP));
}

static void place_block(const struct arrival_times *arrivals, struct arrival_block *block,
                        int64_t index, int64_t start, int64_t end)
{
    block->index = index;
    block->start = start;
    block->end = end;
    block->start_ns = time_after_gaps_ns(arrivals, (double)start / STEPS_PER_GAP);
    block->end_ns = time_after_gaps_ns(arrivals, (double)end / STEPS_PER_GAP);
    block->is_drawn = false;
}

static void step_block(const struct arrival_times *arrivals, struct arrival_block *block,
                       bool forwards)
{
    int64_t index = block->index + (forwards ? 1 : -1);
    int64_t length = block_length(arrivals, index);
    int64_t start = forwards ? block->end : block->start - length;
    place_block(arrivals, block, index, start, start + length);
}

/* Exponential gaps, scaled to the block's length, are Poisson arrivals given that length. */
static void draw_block(const struct arrival_times *arrivals, struct arrival_block *block)
{
    struct stream stream = stream_at(arrivals->key, 2 * (uint64_t)block->index + 1);
    double sums[BLOCK_RECORDS], sum = 0;
    for (int i = 0; i < BLOCK_RECORDS; i++)
        sums[i] = sum += stream_exponential(&stream);
    double first_gaps = (double)block->start / STEPS_PER_GAP;
    double gaps_per_sum = (double)(block->end - block->start) / sum / STEPS_PER_GAP;
    int64_t *restrict times_ns = block->times_ns;
    /* The first loop is the second without its checks. */
    if (arrivals->steady_gap_ns > 0 && block->end_ns < SIM_NEVER / 2)
        for (int i = 0; i < BLOCK_RECORDS; i++)
            times_ns[i] = arrivals->start_ns + (int64_t)((first_gaps + sums[i] * gaps_per_sum) *
                                                         arrivals->steady_gap_ns);
    else
        for (int i = 0; i < BLOCK_RECORDS; i++)
            times_ns[i] = time_after_gaps_ns(arrivals, first_gaps + sums[i] * gaps_per_sum);
    /* Rounding may have put the last few past the block's end. */
    for (int i = BLOCK_RECORDS - 1; i >= 0 && times_ns[i] > block->end_ns; i--)
        times_ns[i] = block->end_ns;
    for (int i = BLOCK_RECORDS - 1; i >= 0 && times_ns[i] >= arrivals->stop_ns; i--)
        times_ns[i] = SIM_NEVER;
    block->is_drawn = true;
}

static const int64_t *take_in_hand(struct arrival_times *arrivals, struct arrival_block *block)
{
    if (!block->is_drawn)
        draw_block(arrivals, block);
    arrivals->first_at_hand = block->index * BLOCK_RECORDS;
    return arrivals->at_hand_ns = block->times_ns;
}

/* Leaves the recent block as it is, and starts the other one from the same place. */
static struct arrival_block *branch(struct arrival_times *arrivals)
{
    const struct arrival_block *from = &arrivals->blocks[arrivals->recent];
    arrivals->recent = !arrivals->recent;
    struct arrival_block *block = &arrivals->blocks[arrivals->recent];
    place_block(arrivals, block, from->index, from->start, from->end);
    return block;
}

static struct arrival_block *block_with_index(struct arrival_times *arrivals, int64_t index)
{
    for (int i = 0; i < 2; i++)
        if (arrivals->blocks[i].index == index)
            return &arrivals->blocks[arrivals->recent = i];
    struct arrival_block *block = branch(arrivals);
    while (block->index != index)
        step_block(arrivals, block, block->index < index);
    return block;
}

static bool spans(const struct arrival_block *block, int64_t time_ns)
{
    return block->start_ns <= time_ns && time_ns < block->end_ns;
}

static struct arrival_block *block_at_time(struct arrival_times *arrivals, int64_t time_ns)
{
    for (int i = 0; i < 2; i++)
        if (spans(&arrivals->blocks[i], time_ns))
            return &arrivals->blocks[arrivals->recent = i];
    struct arrival_block *block = branch(arrivals);
    while (!spans(block, time_ns))
        step_block(arrivals, block, block->end_ns <= time_ns);
    return block;
}

void arrivals_init(struct arrival_times *arrivals, const struct rate_curve *curve, int64_t instance,
                   uint64_t key)
{
    const struct producer_spec *spec = curve->spec;
    bool is_steady = !spec->rate_shape.point_count && !spec->bursts.every_ns;
    *arrivals = (struct arrival_times){
        .kind = spec->arrivals,
        .first_at_hand = SIM_NEVER,
        .key = key,
        .start_ns = spec->start_ns,
        .stop_ns = spec->stop_ns,
        .curve = curve,
        .steady_gap_ns =
            is_steady ? (double)NS_PER_S * (double)spec->count / spec->records_per_s : 0,
        .phase = (double)(instance + 1) / (double)spec->count, /* so that the entry's sum is even */
    };
    for (int i = 0; i < 2; i++)
        place_block(arrivals, &arrivals->blocks[i], 0, 0, block_length(arrivals, 0));
}

static int64_t even_time_ns(const struct arrival_times *arrivals, int64_t record)
{
    return time_after_gaps_ns(arrivals, (double)record + arrivals->phase);
}

int64_t arrivals_find_time_ns(struct arrival_times *arrivals, int64_t record)
{
    if (arrivals->kind != ARRIVALS_EVEN)
        return take_in_hand(
            arrivals, block_with_index(arrivals, record / BLOCK_RECORDS))[record % BLOCK_RECORDS];
    int64_t time_ns = even_time_ns(arrivals, record);
    return time_ns < arrivals->stop_ns ? time_ns : SIM_NEVER;
}

int64_t arrivals_count_by(struct arrival_times *arrivals, int64_t time_ns)
{
    time_ns = least(time_ns, arrivals->stop_ns - 1);
    if (time_ns < arrivals->start_ns)
        return 0;
    if (arrivals->kind == ARRIVALS_EVEN) {
        /* From just below, so that rounding cannot disagree with arrivals_time_ns(). */
        double gaps =
            rate_curve_records(arrivals->curve, time_ns) / (double)arrivals->curve->spec->count;
        int64_t count = greatest((int64_t)gaps - 1, 0);
        while (even_time_ns(arrivals, count) <= time_ns)
            count++;
        return count;
    }
    const int64_t *times_ns = take_in_hand(arrivals, block_at_time(arrivals, time_ns));
    int64_t count = 0;
    for (int64_t half = BLOCK_RECORDS / 2; half; half /= 2)
        count += half * (times_ns[count + half - 1] <= time_ns);
    return arrivals->first_at_hand + count + (times_ns[count] <= time_ns);
}
