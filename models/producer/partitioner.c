/* Which partition a record goes to (P8-P10, L4). */
#include <string.h>

#include "models/producer/producer_parts.h"

static bool switches_by_bytes(const struct producer *producer)
{
    return producer->spec->partitioner == PARTITIONER_STICKY_BY_BYTES;
}

static void make_room_for_depth(struct producer *producer, struct topic_state *topic, int32_t depth)
{
    if (depth < topic->depth_capacity)
        return;
    size_t old_capacity = (size_t)topic->depth_capacity;
    size_t capacity = 2 * (size_t)depth + 2;
    topic->lanes_of_depth =
        arena_resize(&producer->sim->arena, topic->lanes_of_depth, capacity, sizeof(int32_t));
    memset(topic->lanes_of_depth + old_capacity, 0, (capacity - old_capacity) * sizeof(int32_t));
    topic->depth_capacity = (int32_t)capacity;
}

void partitioner_note_lane(struct producer *producer, struct topic_state *topic)
{
    make_room_for_depth(producer, topic, 0);
    topic->lane_count++;
    topic->lanes_of_depth[0]++;
    topic->least_depth = 0;
}

/* Depths change by one, so the least and the greatest move by at most one. */
void partitioner_note_depth(struct producer *producer, struct lane *lane, int32_t depth)
{
    struct topic_state *topic = lane->topic;
    make_room_for_depth(producer, topic, depth);
    topic->lanes_of_depth[lane->depth]--;
    topic->lanes_of_depth[depth]++;
    lane->depth = depth;
    if (depth < topic->least_depth || !topic->lanes_of_depth[topic->least_depth])
        topic->least_depth = depth;
    if (depth > topic->greatest_depth || !topic->lanes_of_depth[topic->greatest_depth])
        topic->greatest_depth = depth;
}

/* One that has a leader, unless nearly none has. */
struct lane *partitioner_random_lane(struct producer *producer, struct topic_state *topic)
{
    for (int patience = 64;; patience--) {
        struct lane *lane = accumulator_lane(
            producer, topic,
            stream_below(&producer->partitioning, topic->metadata->partition_count));
        if (!is_nowhere(lane->destination) || !patience)
            return lane;
    }
}

static bool is_unavailable(const struct producer *producer, const struct destination *destination)
{
    int64_t timeout_ns = producer->spec->partitioner_availability_timeout_ns;
    return timeout_ns &&
           producer->sim->now_ns - greatest(destination->ready_ns, destination->drained_ns) >
               timeout_ns;
}

/* Draws by rejection, which gives Kafka's weights without going through every partition. */
static struct lane *pick_adaptively(struct producer *producer, struct topic_state *topic)
{
    bool adapts = producer->spec->adaptive_partitioning &&
                  topic->lane_count == topic->metadata->partition_count;
    int32_t greatest_weight = topic->greatest_depth + 1 - topic->least_depth;
    /* Enough draws to find one available partition, if there is any. */
    for (int64_t patience = INT64_C(16) * topic->lane_count;; patience--) {
        struct lane *lane = partitioner_random_lane(producer, topic);
        if (adapts && patience > 0 && is_unavailable(producer, lane->destination))
            continue;
        int32_t weight = topic->greatest_depth + 1 - lane->depth;
        if (!adapts || stream_below(&producer->partitioning, greatest_weight) < weight)
            return lane;
    }
}

static struct lane *pick_another(struct producer *producer, struct topic_state *topic)
{
    struct lane *lane = partitioner_random_lane(producer, topic);
    for (int patience = 64;
         patience && lane == topic->sticky && topic->metadata->partition_count > 1; patience--)
        lane = partitioner_random_lane(producer, topic);
    return lane;
}

/* Past batch.size it goes on only to fill the batch that is open, and never past twice that. */
int64_t partitioner_sticky_room_bytes(const struct producer *producer,
                                      const struct topic_state *topic)
{
    if (!switches_by_bytes(producer))
        return INT32_MAX;
    const struct batch *newest = fifo_last(&topic->sticky->batches);
    bool is_filling = newest && !newest->full;
    int64_t batch_size_bytes = MAX(producer->spec->batch_size_bytes, 1);
    return (is_filling ? 2 : 1) * batch_size_bytes - topic->sticky_bytes;
}

static struct lane *take_turn(struct producer *producer, struct topic_state *topic)
{
    return accumulator_lane(producer, topic,
                            (int32_t)(topic->turns++ % topic->metadata->partition_count));
}

/* P10: up to 3.9 it is asked again for each new batch, and so skips a partition. */
static struct lane *pick_in_turn(struct producer *producer, struct topic_state *topic,
                                 int64_t body_bytes, int64_t now_ns)
{
    struct lane *lane = take_turn(producer, topic);
    if (producer->spec->kafka_version >= KAFKA_VERSION(4, 0) ||
        accumulator_try_fit(producer, lane, body_bytes, now_ns))
        return lane;
    return take_turn(producer, topic);
}

static bool has_had_its_share(const struct producer *producer, const struct topic_state *topic)
{
    return !topic->sticky || partitioner_sticky_room_bytes(producer, topic) <= 0;
}

static struct lane *pick_by_time(struct producer *producer, struct topic_state *topic,
                                 int64_t now_ns)
{
    if (now_ns >= topic->sticky_until_ns) {
        topic->sticky = partitioner_random_lane(producer, topic);
        topic->sticky_until_ns = now_ns + producer->spec->sticky_ns;
    }
    return topic->sticky;
}

struct lane *partitioner_choose(struct producer *producer, struct record record, int64_t body_bytes,
                                int64_t now_ns)
{
    struct topic_state *topic = &producer->topics[record.topic_slot];
    if (record.partition_number != UNKEYED)
        return accumulator_lane(producer, topic, record.partition_number);
    if (producer->spec->partitioner == PARTITIONER_ROUND_ROBIN)
        return pick_in_turn(producer, topic, body_bytes, now_ns);
    if (producer->spec->partitioner == PARTITIONER_STICKY_BY_TIME)
        return pick_by_time(producer, topic, now_ns);
    if (!has_had_its_share(producer, topic) &&
        accumulator_try_fit(producer, topic->sticky, body_bytes, now_ns))
        return topic->sticky;
    if (!switches_by_bytes(producer)) {
        topic->sticky = pick_another(producer, topic);
    } else if (has_had_its_share(producer,
                                 topic)) { /* asked again, since the batch may have closed */
        topic->sticky = pick_adaptively(producer, topic);
        topic->sticky_bytes = 0;
    }
    return topic->sticky;
}
