/* Batches while they wait to be sent, for the first time or again (P2-P6, P12). */
#include "models/producer/producer_parts.h"
#include "models/protocol/compression.h"

/* P6: the margin on the estimated ratio, and its steps down and up. */
#define ESTIMATE_MARGIN 1.05
#define IMPROVING_STEP 0.005
#define WORSENING_STEP 0.05
/* Batches of one size differ by about this much either way, as measured with zlib on JSON. Each
 * that is worse than the estimate sets it back ten steps, so it never quite settles. */
#define RATIO_SPREAD 0.005
/* L1: how often librdkafka's thread wakes between two requests that wait for room in flight. */
#define WAKES_PER_REQUEST 4

/* P18: each round of the Java client's loop looks at every partition of its topics. */
static void scan_topic_too(struct producer *producer, const struct topic_state *topic)
{
    int64_t partitions = producer->scanned_partitions += topic->metadata->partition_count;
    producer->scan_cpu_ns =
        scan_ns(&producer->spec->host.costs.scan_queues, partitions, partitions);
}

struct lane *accumulator_lane(struct producer *producer, struct topic_state *topic, int32_t number)
{
    int32_t partition = topic->metadata->partitions[number];
    struct lane *lane = sparse_map_get(&producer->lanes, partition);
    if (lane)
        return lane;
    lane = SIM_NEW(producer->sim, struct lane, 1);
    lane->partition = partition;
    lane->topic = topic;
    lane->leader_epoch = state_of(producer->metadata, partition)->leader_epoch;
    lane->destination = destination_for(producer, leader_of(producer->metadata, partition));
    if (!topic->lane_count && !producer->spec->is_librdkafka)
        scan_topic_too(producer, topic);
    partitioner_note_lane(producer, topic);
    return sparse_map_add(&producer->lanes, &producer->sim->arena, partition, lane);
}

int64_t accumulator_fit_bytes(const struct lane *lane, int64_t body_bytes, int64_t now_ns)
{
    const struct batch *batch = fifo_last(&lane->batches);
    if (!batch || batch->full)
        return 0;
    int64_t bytes =
        record_bytes(body_bytes, batch->records, (now_ns - batch->created_ns) / NS_PER_MS);
    return batch_estimated_bytes(batch) + bytes <= batch->capacity_bytes ? bytes : 0;
}

int64_t accumulator_try_fit(struct producer *producer, const struct lane *lane, int64_t body_bytes,
                            int64_t now_ns)
{
    int64_t bytes = accumulator_fit_bytes(lane, body_bytes, now_ns);
    if (!bytes && lane->depth) {
        struct batch *batch = fifo_last(&lane->batches);
        if (!batch->full)
            batch->filled_ns = now_ns;
        batch->full = true;
        accumulator_note_change(producer, lane);
    }
    return bytes;
}

static void note_added(struct producer *producer, const struct batch *batch)
{
    struct lane *lane = batch->lane;
    if (!lane->depth)
        fifo_push(&lane->destination->lanes, &lane->link);
    partitioner_note_depth(producer, lane, lane->depth + 1);
    int64_t expiry_ns = batch->created_ns + producer->spec->delivery_timeout_ns;
    if (expiry_ns < producer->expiry.deadline_ns)
        timer_set(&producer->expiry, greatest(expiry_ns, producer->sim->now_ns));
}

/* Nothing can join the batch that it goes behind. */
void accumulator_add_last(struct producer *producer, struct batch *batch)
{
    if (batch->lane->depth)
        ((struct batch *)fifo_last(&batch->lane->batches))->full = true;
    fifo_push(&batch->lane->batches, &batch->link);
    note_added(producer, batch);
}

/* Without idempotence, Java's each goes to the very front, so several that fail together are
 * reversed. */
void accumulator_put_back(struct producer *producer, struct batch *batch)
{
    struct lane *lane = batch->lane;
    struct fifo ahead = {0};
    const struct batch *first = NULL;
    while ((producer->spec->idempotent || producer->spec->is_librdkafka) &&
           (first = fifo_first(&lane->batches)) && first->sequence != UNNUMBERED &&
           first->sequence < batch->sequence)
        fifo_push(&ahead, fifo_pop(&lane->batches));
    fifo_push(&ahead, &batch->link);
    fifo_append(&ahead, &lane->batches);
    lane->batches = ahead;
    note_added(producer, batch);
    accumulator_find_ready_time(lane->destination);
}

void accumulator_open_batch(struct producer *producer, struct lane *lane, int64_t capacity_bytes,
                            int64_t created_ns)
{
    bool is_java = !producer->spec->is_librdkafka;
    bool compresses = is_java && producer->spec->compression.codec != CODEC_NONE;
    struct batch *batch = pool_take(producer->batches);
    *batch = (struct batch){
        .lane = lane,
        .plain_bytes = BATCH_HEADER_BYTES,
        .capacity_bytes = capacity_bytes,
        .reserved_bytes = is_java ? capacity_bytes : 0,
        .size_factor = compresses ? lane->topic->estimated_ratio * ESTIMATE_MARGIN : 1,
        .created_ns = created_ns,
        .order = UNNUMBERED,
        .sequence = UNNUMBERED,
    };
    producer->free_memory_bytes -= batch->reserved_bytes;
    accumulator_add_last(producer, batch);
    lane->topic->sticky_bytes += BATCH_HEADER_BYTES;
    ledger_batch_opened(producer->ledger, lane->partition);
    transactions_note_batch(producer, lane);
}

/* When the lane's oldest batch may go if it does not linger. An idempotent producer's retries go
 * one at a time, and librdkafka's limit of five counts records (L3). */
static int64_t lane_hurried_ns(const struct producer *producer, const struct lane *lane)
{
    const struct batch *oldest = fifo_first(&lane->batches);
    bool waits_its_turn =
        lane->in_flight && producer->spec->idempotent &&
        (oldest->sequence != UNNUMBERED ||
         (producer->spec->is_librdkafka && lane->in_flight >= MAX_IDEMPOTENT_IN_FLIGHT));
    return waits_its_turn ? SIM_NEVER : greatest(oldest->created_ns, oldest->retry_ns);
}

static int64_t lane_linger_ns(const struct producer *producer, const struct lane *lane)
{
    return ((const struct batch *)fifo_first(&lane->batches))->full ? 0 : producer->spec->linger_ns;
}

/* P4. Returns whether it is sooner than the destination's other lanes. */
static bool note_ready_time(const struct producer *producer, const struct lane *lane)
{
    struct destination *destination = lane->destination;
    int64_t hurried_ns = lane_hurried_ns(producer, lane);
    int64_t ready_ns = hurried_ns + lane_linger_ns(producer, lane);
    bool is_sooner = ready_ns < destination->ready_ns || hurried_ns < destination->hurried_ns;
    destination->ready_ns = least(destination->ready_ns, ready_ns);
    destination->hurried_ns = least(destination->hurried_ns, hurried_ns);
    return is_sooner;
}

void accumulator_note_change(struct producer *producer, const struct lane *lane)
{
    if (note_ready_time(producer, lane))
        sender_consider(lane->destination);
}

void accumulator_find_ready_time(struct destination *destination)
{
    destination->ready_ns = destination->hurried_ns = SIM_NEVER;
    for (const struct lane *lane = fifo_first(&destination->lanes); lane;
         lane = fifo_next(&lane->link))
        note_ready_time(destination->producer, lane);
}

static struct batch *take_oldest(struct producer *producer, struct lane *lane)
{
    partitioner_note_depth(producer, lane, lane->depth - 1);
    return fifo_pop(&lane->batches);
}

static void seal(struct producer *producer, struct batch *batch)
{
    const struct compression_spec *compression = &producer->spec->compression;
    batch->full = true;
    batch->sent_bytes = compressed_batch_bytes(compression, batch->plain_bytes);
    if (compression->codec == CODEC_NONE)
        return;
    double observed = compression_ratio(compression, batch->plain_bytes) *
                      (1 + RATIO_SPREAD * (2 * stream_uniform(&producer->jitter) - 1));
    double *estimate = &batch->lane->topic->estimated_ratio;
    *estimate = observed > *estimate ? fmax(*estimate + WORSENING_STEP, observed)
                                     : fmax(*estimate - IMPROVING_STEP, observed);
}

void accumulator_start_epoch(struct lane *lane)
{
    lane->epoch++;
    lane->next_sequence = lane->acked_sequence = 0;
    for (struct batch *batch = fifo_first(&lane->batches); batch; batch = fifo_next(&batch->link)) {
        batch->sequence = UNNUMBERED;
        batch->met_a_gap = batch->is_stranded = false;
    }
}

/* P12. A gap that no retry will fill was left by a batch that was given up or lost. The leader has
 * none of the batches after it, so they can safely be numbered afresh. */
static void number_oldest(struct lane *lane)
{
    struct batch *batch = fifo_first(&lane->batches);
    if (batch->is_stranded || (batch->met_a_gap && batch->sequence > lane->acked_sequence))
        accumulator_start_epoch(lane);
    if (batch->sequence == UNNUMBERED) {
        batch->sequence = lane->next_sequence;
        lane->next_sequence += batch->records;
    }
    if (batch->order == UNNUMBERED) {
        batch->order = lane->next_order;
        lane->next_order += batch->records;
    }
}

static void board(struct producer *producer, struct lane *lane, struct flight *flight)
{
    number_oldest(lane);
    struct batch *batch = take_oldest(producer, lane);
    if (!batch->sent_bytes)
        seal(producer, batch);
    lane->in_flight += batch->records;
    fifo_push(&flight->batches, &batch->link);
    flight->work.batches++;
    flight->work.records += batch->records;
    flight->work.bytes += batch->sent_bytes;
}

static bool is_ripe(const struct producer *producer, const struct lane *lane)
{
    int64_t linger_ns = producer_is_hurried(producer) ? 0 : lane_linger_ns(producer, lane);
    return lane_hurried_ns(producer, lane) + linger_ns <= producer->sim->now_ns;
}

/* L1. The turn moves on with each wake, and once a second, whether or not a batch can be made. So
 * a stride that divides the number of partitions passes most of them over for seconds. */
static const struct lane *lane_in_turn(struct destination *destination)
{
    const struct producer *producer = destination->producer;
    destination->turn += WAKES_PER_REQUEST;
    int64_t turn = destination->turn + producer->sim->now_ns / NS_PER_S;
    const struct lane *nearest = NULL;
    int64_t least_steps = INT64_MAX;
    for (struct lane *lane = fifo_first(&destination->lanes); lane; lane = fifo_next(&lane->link)) {
        if (lane->seated_at != destination)
            lane->seat = destination->seats++;
        lane->seated_at = destination;
        int64_t seats = destination->seats, steps = (lane->seat + seats - turn % seats) % seats;
        if (steps < least_steps && is_ripe(producer, lane)) {
            least_steps = steps;
            nearest = lane;
        }
    }
    return nearest;
}

/* One of the lanes must be ripe. While there is room in flight, each is served as it ripens. */
static void drain_one(struct destination *destination, struct flight *flight)
{
    struct producer *producer = destination->producer;
    const struct lane *chosen = destination->in_flight >= producer->spec->max_in_flight_requests
                                    ? lane_in_turn(destination)
                                    : NULL;
    struct lane *lane = fifo_pop(&destination->lanes);
    for (; chosen ? lane != chosen : !is_ripe(producer, lane); lane = fifo_pop(&destination->lanes))
        fifo_push(&destination->lanes, &lane->link);
    board(producer, lane, flight);
    if (lane->depth)
        fifo_push(&destination->lanes, &lane->link);
    /* While lanes queue for their turn, there is no need to look at them all. */
    const struct lane *next = fifo_first(&destination->lanes);
    if (!next || producer_is_hurried(producer) || !is_ripe(producer, next))
        accumulator_find_ready_time(destination);
}

static bool shares_scan(const struct producer *producer)
{
    return producer->spec->kafka_version < KAFKA_VERSION(3, 3);
}

static int32_t *scan_start(struct destination *destination)
{
    struct producer *producer = destination->producer;
    return shares_scan(producer) ? &producer->scan_from : &destination->scan_from;
}

static uint32_t distance_to(gconstpointer lane, const int32_t *start)
{
    return (uint32_t)((*(struct lane *const *)lane)->partition - *start);
}

static int by_distance(gconstpointer one, gconstpointer other, gpointer start)
{
    return distance_to(one, start) < distance_to(other, start) ? -1 : 1;
}

/* P19: a drain goes round the partitions, whatever their batches' ages. The order tells only while
 * requests cannot take them all, so only then is it worked out. */
static void order_as_scanned(struct destination *destination)
{
    g_autoptr(GPtrArray) lanes = g_ptr_array_new();
    while (!fifo_is_empty(&destination->lanes))
        g_ptr_array_add(lanes, fifo_pop(&destination->lanes));
    g_ptr_array_sort_with_data(lanes, by_distance, scan_start(destination));
    for (guint i = 0; i < lanes->len; i++)
        fifo_push(&destination->lanes, lanes->pdata[i]);
}

void accumulator_drain(struct destination *destination, struct flight *flight)
{
    struct producer *producer = destination->producer;
    if (producer->spec->is_librdkafka) {
        drain_one(destination, flight);
        return;
    }
    if (destination->has_leftovers)
        order_as_scanned(destination);
    struct fifo examined = {0};
    for (struct lane *lane = NULL; (lane = fifo_first(&destination->lanes));) {
        const struct batch *batch = fifo_first(&lane->batches);
        int64_t bytes = batch->sent_bytes ? batch->sent_bytes : batch_estimated_bytes(batch);
        if (flight->work.bytes + bytes > producer->spec->max_request_size_bytes &&
            flight->work.batches)
            break;
        fifo_pop(&destination->lanes);
        if (lane_hurried_ns(producer, lane) <= producer->sim->now_ns)
            board(producer, lane, flight);
        if (lane->depth)
            fifo_push(&examined, &lane->link);
    }
    const struct lane *leftover = fifo_first(&destination->lanes);
    destination->has_leftovers = leftover != NULL;
    if (leftover) /* KAFKA-13834: the shared scan also passed over the batch that did not fit. */
        *scan_start(destination) = leftover->partition + shares_scan(producer);
    fifo_append(&destination->lanes, &examined);
    destination->drained_ns = producer->sim->now_ns;
    accumulator_find_ready_time(destination);
}

/* Returns when the oldest batch that is left was created. */
static int64_t take_older(struct destination *destination, int64_t created_by_ns,
                          struct fifo *taken)
{
    int64_t oldest_ns = SIM_NEVER;
    struct fifo kept = {0};
    for (struct lane *lane = NULL; (lane = fifo_pop(&destination->lanes));) {
        const struct batch *oldest = NULL;
        while ((oldest = fifo_first(&lane->batches)) && oldest->created_ns <= created_by_ns)
            fifo_push(taken, &take_oldest(destination->producer, lane)->link);
        if (oldest) {
            oldest_ns = least(oldest_ns, oldest->created_ns);
            fifo_push(&kept, &lane->link);
        }
    }
    destination->lanes = kept;
    accumulator_find_ready_time(destination);
    return oldest_ns;
}

struct fifo accumulator_take_older(struct producer *producer, int64_t created_by_ns)
{
    struct fifo taken = {0};
    int64_t oldest_ns = SIM_NEVER;
    for (int32_t broker = 0; broker <= producer->transport->broker_count; broker++)
        if (producer->destinations[broker])
            oldest_ns =
                least(oldest_ns, take_older(producer->destinations[broker], created_by_ns, &taken));
    timer_set(&producer->expiry, oldest_ns + producer->spec->delivery_timeout_ns);
    return taken;
}

/* P16. */
void accumulator_expire(void *owner)
{
    struct producer *producer = owner;
    if (producer->paused)
        return;
    application_catch_up(producer);
    struct fifo expired = accumulator_take_older(producer, producer->sim->now_ns -
                                                               producer->spec->delivery_timeout_ns);
    if (!fifo_is_empty(&expired)) {
        while (!fifo_is_empty(&expired))
            settle_give_up(producer, fifo_pop(&expired));
        application_note_settled(producer);
        destinations_visit(producer, sender_consider);
    }
    application_replan(producer);
}

void accumulator_init(struct producer *producer)
{
    const struct producer_spec *spec = producer->spec;
    producer->topics = SIM_NEW(producer->sim, struct topic_state, spec->topic_count + 1);
    for (int32_t slot = 0; slot <= spec->topic_count; slot++)
        producer->topics[slot].estimated_ratio = 1;
    for (int32_t slot = 0; spec->recompressions && slot <= spec->topic_count; slot++)
        producer->topics[slot].recompression = spec->recompressions[slot];
    producer->free_memory_bytes = spec->buffer_memory_bytes;
    timer_init(&producer->expiry, producer->sim, accumulator_expire, producer);
}

int64_t accumulator_count_records(const struct producer *producer)
{
    int64_t records = 0;
    for (uint32_t i = 0; i < producer->lanes.capacity; i++) {
        const struct lane *lane = producer->lanes.slots[i].value;
        for (const struct batch *batch = lane ? fifo_first(&lane->batches) : NULL; batch;
             batch = fifo_next(&batch->link))
            records += batch->records;
    }
    return records;
}
