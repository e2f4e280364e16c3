/* Batches from their first record until they are sent or expire (P2-P5). */
#include "models/producer/producer_parts.h"

static struct lane **map_slot(const struct lane_map *map, int32_t partition)
{
    uint32_t slot = (uint32_t)partition;
    for (uint32_t step = 1; map->slots[slot & map->mask]; slot += step++)
        if (map->slots[slot & map->mask]->partition == partition)
            break;
    return &map->slots[slot & map->mask];
}

static void resize_map(struct lane_map *map, struct sim *sim, uint32_t slot_count)
{
    struct lane_map old = *map;
    *map = (struct lane_map){SIM_NEW(sim, struct lane *, slot_count), slot_count - 1, old.count};
    for (uint32_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i])
            *map_slot(map, old.slots[i]->partition) = old.slots[i];
    arena_free((void *)old.slots);
}

static struct lane *new_lane(struct producer *producer, struct topic_state *topic,
                             int32_t partition)
{
    struct lane_map *map = &producer->lanes;
    if (2 * ++map->count > map->mask)
        resize_map(map, producer->sim, 2 * (map->mask + 1));
    struct lane *lane = SIM_NEW(producer->sim, struct lane, 1);
    lane->partition = partition;
    lane->topic = topic;
    lane->destination =
        sender_destination(producer, producer->metadata->partitions[partition].leader);
    partitioner_note_lane(producer, topic);
    return *map_slot(map, partition) = lane;
}

struct lane *accumulator_lane(struct producer *producer, struct topic_state *topic, int32_t number)
{
    int32_t partition = topic->metadata->partitions[number];
    struct lane *lane = *map_slot(&producer->lanes, partition);
    return lane ? lane : new_lane(producer, topic, partition);
}

int64_t accumulator_fit_bytes(const struct lane *lane, int64_t body_bytes, int64_t now_ns)
{
    const struct open_batch *batch = fifo_last(&lane->batches);
    if (!batch || batch->full)
        return 0;
    int64_t bytes =
        record_bytes(body_bytes, batch->records, (now_ns - batch->created_ns) / NS_PER_MS);
    return batch->bytes + bytes <= batch->capacity_bytes ? bytes : 0;
}

int64_t accumulator_try_fit(struct producer *producer, const struct lane *lane, int64_t body_bytes,
                            int64_t now_ns)
{
    int64_t bytes = accumulator_fit_bytes(lane, body_bytes, now_ns);
    if (!bytes && lane->depth) {
        ((struct open_batch *)fifo_last(&lane->batches))->full = true;
        accumulator_note_change(producer, lane);
    }
    return bytes;
}

void accumulator_open_batch(struct producer *producer, struct lane *lane, int64_t capacity_bytes,
                            int64_t created_ns)
{
    struct open_batch *batch = pool_take(producer->batches);
    *batch = (struct open_batch){
        .bytes = BATCH_HEADER_BYTES, .capacity_bytes = capacity_bytes, .created_ns = created_ns};
    producer->free_memory_bytes -= capacity_bytes;
    if (!lane->depth)
        fifo_push(&lane->destination->lanes, &lane->link);
    fifo_push(&lane->batches, &batch->link);
    partitioner_note_depth(producer, lane, lane->depth + 1);
    lane->topic->sticky_bytes += BATCH_HEADER_BYTES;
    ledger_batch_opened(producer->ledger, lane->partition);
    if (!timer_is_set(&producer->expiry))
        timer_set_after(&producer->expiry, producer->spec->delivery_timeout_ns);
}

/* P4. */
static int64_t lane_ready_ns(const struct producer *producer, const struct lane *lane)
{
    const struct open_batch *oldest = fifo_first(&lane->batches);
    return oldest->created_ns + (oldest->full ? 0 : producer->spec->linger_ns);
}

void accumulator_note_change(struct producer *producer, const struct lane *lane)
{
    int64_t ready_ns = lane_ready_ns(producer, lane);
    if (ready_ns < lane->destination->ready_ns) {
        lane->destination->ready_ns = ready_ns;
        sender_consider(lane->destination);
    }
}

/* Frees the lane's oldest batch, and returns it in the form that is sent. */
static struct produce_part close_oldest(struct producer *producer, struct lane *lane)
{
    struct open_batch *batch = fifo_pop(&lane->batches);
    partitioner_note_depth(producer, lane, lane->depth - 1);
    struct produce_part part = {
        .batch = {.partition = lane->partition,
                  .leader_epoch = producer->metadata->partitions[lane->partition].leader_epoch,
                  .records = batch->records,
                  .bytes = batch->bytes,
                  .payload_bytes = batch->payload_bytes,
                  .first_sequence = lane->next_sequence,
                  .wanted = batch->wanted,
                  .witness = &lane->witness},
        .called = batch->called,
        .created_ns = batch->created_ns,
        .reserved_bytes = batch->capacity_bytes,
    };
    pool_give(producer->batches, batch);
    return part;
}

static void find_ready_time(struct destination *destination)
{
    destination->ready_ns = SIM_NEVER;
    for (const struct lane *lane = fifo_first(&destination->lanes); lane;
         lane = fifo_next(&lane->link))
        destination->ready_ns =
            least(destination->ready_ns, lane_ready_ns(destination->producer, lane));
}

void accumulator_drain(struct destination *destination, struct request *request)
{
    struct producer *producer = destination->producer;
    struct fifo drained = {0};
    int64_t bytes = 0;
    for (struct lane *lane = NULL; (lane = fifo_first(&destination->lanes));) {
        bytes += ((const struct open_batch *)fifo_first(&lane->batches))->bytes;
        if (bytes > producer->spec->max_request_size_bytes && request->part_count)
            break;
        fifo_pop(&destination->lanes);
        struct produce_part *part =
            request_add_part(&producer->transport->requests, request, sizeof *part);
        *part = close_oldest(producer, lane);
        lane->next_sequence += part->batch.records;
        if (lane->depth)
            fifo_push(&drained, &lane->link);
    }
    fifo_append(&destination->lanes, &drained);
    find_ready_time(destination);
}

/* P16. Returns the memory that it freed, and lowers `oldest_ns` to the oldest batch left. */
static int64_t expire_lanes(struct destination *destination, int64_t *oldest_ns)
{
    struct producer *producer = destination->producer;
    int64_t cutoff_ns = producer->sim->now_ns - producer->spec->delivery_timeout_ns;
    int64_t freed_bytes = 0;
    struct fifo kept = {0};
    for (struct lane *lane = NULL; (lane = fifo_pop(&destination->lanes));) {
        const struct open_batch *oldest = NULL;
        while ((oldest = fifo_first(&lane->batches)) && oldest->created_ns <= cutoff_ns) {
            struct produce_part part = close_oldest(producer, lane);
            ledger_batch_failed(producer->ledger, producer->meter, &part.batch);
            freed_bytes += part.reserved_bytes;
        }
        if (oldest) {
            *oldest_ns = least(*oldest_ns, oldest->created_ns);
            fifo_push(&kept, &lane->link);
        }
    }
    destination->lanes = kept;
    find_ready_time(destination);
    return freed_bytes;
}

static void expire_batches(void *owner)
{
    struct producer *producer = owner;
    application_catch_up(producer);
    int64_t oldest_ns = SIM_NEVER;
    int64_t freed_bytes = 0;
    for (int32_t broker = 0; broker < producer->transport->broker_count; broker++)
        if (producer->destinations[broker])
            freed_bytes += expire_lanes(producer->destinations[broker], &oldest_ns);
    timer_set(&producer->expiry, oldest_ns + producer->spec->delivery_timeout_ns);
    if (freed_bytes)
        application_release(producer, freed_bytes);
    application_replan(producer);
}

void accumulator_init(struct producer *producer)
{
    struct sim *sim = producer->sim;
    resize_map(&producer->lanes, sim, 8);
    producer->topics = SIM_NEW(sim, struct topic_state, producer->spec->topic_count);
    producer->destinations = SIM_NEW(sim, struct destination *, producer->transport->broker_count);
    producer->free_memory_bytes = producer->spec->buffer_memory_bytes;
    timer_init(&producer->expiry, sim, expire_batches, producer);
}

int64_t accumulator_count_records(const struct producer *producer)
{
    int64_t records = 0;
    for (uint32_t i = 0; i <= producer->lanes.mask; i++) {
        const struct lane *lane = producer->lanes.slots[i];
        for (const struct open_batch *batch = lane ? fifo_first(&lane->batches) : NULL; batch;
             batch = fifo_next(&batch->link))
            records += batch->records;
    }
    return records;
}
