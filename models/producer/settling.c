/* What becomes of a batch that has been answered, or will not be (P7, P15, P16). */
#include "models/producer/producer_parts.h"

static void release(struct producer *producer, struct batch *batch)
{
    if (G_UNLIKELY(producer->ledger->tracer))
        tracing_note_memory(batch);
    producer->free_memory_bytes += batch->reserved_bytes;
    producer->buffered_records -= batch->records;
    pool_give(producer->batches, batch);
}

static void count_as_failed(struct producer *producer, struct batch *batch)
{
    ledger_batch_failed(producer->ledger, producer->meter, batch->lane->partition, batch->records);
    if (G_UNLIKELY(producer->ledger->tracer))
        tracing_note_failed(producer, batch);
}

void settle_as_failed(struct producer *producer, struct batch *batch)
{
    count_as_failed(producer, batch);
    release(producer, batch);
    transactions_note_failure(producer);
    relay_note_failure(producer);
}

/* The application's new send. Its records keep their memory and the times when they were wanted. */
static void send_anew(struct producer *producer, struct batch *batch)
{
    application_catch_up(producer);
    tracing_note_attempt(producer, batch);
    batch->created_ns = producer->sim->now_ns;
    batch->sequence = UNNUMBERED;
    batch->attempts = batch->retry_ns = 0;
    batch->full = true;
    batch->met_a_gap = batch->is_stranded = false;
    accumulator_add_last(producer, batch);
    accumulator_note_change(producer, batch->lane);
    application_replan(producer);
}

static bool has_dead_letter_way(const struct producer *producer, const struct batch *batch)
{
    const struct producer_spec *spec = producer->spec;
    return spec->on_failure == ON_FAILURE_DEAD_LETTER &&
           batch->lane->topic != &producer->topics[spec->topic_count];
}

static void send_as_dead_letter(struct producer *producer, struct batch *batch)
{
    const struct producer_spec *spec = producer->spec;
    count_as_failed(producer, batch);
    ledger_offered(producer->ledger, producer->meter, spec->dead_letter_topic, batch->records,
                   batch->payload_bytes);
    batch->lane = partitioner_random_lane(producer, &producer->topics[spec->topic_count]);
    batch->order = UNNUMBERED;
    ledger_batch_opened(producer->ledger, batch->lane->partition);
    send_anew(producer, batch);
}

static void give_up_for_good(struct producer *producer, struct batch *batch)
{
    (has_dead_letter_way(producer, batch) ? send_as_dead_letter : settle_as_failed)(producer,
                                                                                    batch);
}

void settle_give_up(struct producer *producer, struct batch *batch)
{
    if (producer->spec->on_failure != ON_FAILURE_RESEND) {
        give_up_for_good(producer, batch);
        return;
    }
    producer_count(producer, RESENT_RECORDS, batch->records);
    send_anew(producer, batch);
}

static void retry(struct producer *producer, struct batch *batch)
{
    const struct producer_spec *spec = producer->spec;
    if (++batch->attempts > spec->retries) {
        settle_give_up(producer, batch);
        return;
    }
    producer_count(producer, RETRIED_RECORDS, batch->records);
    batch->retry_ns =
        producer->sim->now_ns + backoff_ns(&producer->jitter, spec->retry_backoff_ns,
                                           spec->retry_backoff_max_ns, batch->attempts);
    accumulator_put_back(producer, batch);
}

/* Records `from` to `to` of a batch. The first piece keeps all of its memory. */
static struct batch *cut_piece(struct producer *producer, const struct batch *whole, int64_t from,
                               int64_t to)
{
    struct batch *piece = pool_take(producer->batches);
    int64_t records = whole->records;
    int64_t record_bytes = whole->plain_bytes - BATCH_HEADER_BYTES;
    *piece = *whole;
    piece->records = to - from;
    piece->plain_bytes = BATCH_HEADER_BYTES + share_of(record_bytes, to, records) -
                         share_of(record_bytes, from, records);
    piece->payload_bytes =
        share_of(whole->payload_bytes, to, records) - share_of(whole->payload_bytes, from, records);
    piece->reserved_bytes = from == 0 ? whole->reserved_bytes : 0;
    piece->wanted = time_span_part(whole->wanted, from, to, records);
    piece->called = time_span_part(whole->called, from, to, records);
    piece->order += from;
    piece->sequence += from;
    piece->sent_bytes = 0;
    piece->is_a_piece = true;
    return piece;
}

/* P7. Before 4.2, pieces are always cut to batch.size, so one that is still too large loops. */
static void split(struct producer *producer, struct batch *whole)
{
    const struct producer_spec *spec = producer->spec;
    int64_t limit_bytes = spec->batch_size_bytes;
    if (whole->is_a_piece && spec->kafka_version >= KAFKA_VERSION(4, 2))
        limit_bytes = whole->plain_bytes / 2;
    int64_t fitting = share_of(whole->records, limit_bytes - BATCH_HEADER_BYTES,
                               whole->plain_bytes - BATCH_HEADER_BYTES);
    int64_t each = greatest(fitting, 1);
    whole->lane->topic->estimated_ratio = fmax(whole->lane->topic->estimated_ratio, 1);
    producer_count(producer, BATCH_SPLITS, 1);
    for (int64_t from = (whole->records - 1) / each * each; from >= 0; from -= each) {
        accumulator_put_back(producer,
                             cut_piece(producer, whole, from, least(from + each, whole->records)));
        if (from > 0)
            ledger_batch_opened(producer->ledger, whole->lane->partition);
    }
    pool_give(producer->batches, whole);
}

static void acknowledge(struct producer *producer, const struct flight *flight, struct batch *batch,
                        const struct produce_part *answer)
{
    if (answer->log)
        ledger_placed(
            producer->ledger, batch->lane->partition, answer->log,
            (struct offset_range){answer->end_offset - batch->records, answer->end_offset});
    struct acknowledged acknowledged = {
        .partition = batch->lane->partition,
        .records = batch->records,
        .payload_bytes = batch->payload_bytes,
        .wanted = batch->wanted,
        .called = batch->called,

    };
    ledger_batch_acked(producer->ledger, producer->meter, &acknowledged);
    if (G_UNLIKELY(producer->ledger->tracer))
        tracing_note_acknowledged(flight, batch);
    release(producer, batch);
}

/* A batch that outlived delivery.timeout.ms in flight has failed, even if it is in the log. */
static void settle_batch(struct producer *producer, const struct flight *flight,
                         struct batch *batch, const struct produce_part *answer)
{
    struct lane *lane = batch->lane;
    enum kafka_error error = answer->error;
    if (G_UNLIKELY(producer->ledger->tracer))
        tracing_note_attempt_over(producer, batch);
    lane->in_flight -= batch->records;
    batch->met_a_gap = error == ERROR_OUT_OF_ORDER_SEQUENCE_NUMBER;
    batch->is_stranded = batch->met_a_gap && batch->sequence == lane->acked_sequence;
    producer->transactions.is_fenced |= error == ERROR_PRODUCER_FENCED;
    if (error == ERROR_NONE)
        lane->acked_sequence = greatest(lane->acked_sequence, batch->sequence + batch->records);
    if (producer->sim->now_ns - batch->created_ns > producer->spec->delivery_timeout_ns)
        (error == ERROR_MESSAGE_TOO_LARGE ? give_up_for_good : settle_give_up)(producer, batch);
    else if (error == ERROR_NONE)
        acknowledge(producer, flight, batch, answer);
    else if (error == ERROR_PRODUCER_FENCED)
        settle_as_failed(producer, batch);
    else if (error != ERROR_MESSAGE_TOO_LARGE)
        retry(producer, batch);
    else if (batch->records > 1 && !producer->spec->is_librdkafka)
        split(producer, batch);
    else
        give_up_for_good(producer, batch);
    if (is_about_leader(error))
        routing_want_metadata(producer);
    if (answer->hint && producer->spec->kafka_version >= KAFKA_VERSION(3, 7))
        routing_follow(producer, lane, answer->hint);
    if (lane->depth)
        accumulator_note_change(producer, lane);
    if (error) /* the lane may have moved, and its new leader have waited for just this answer */
        sender_consider(lane->destination);
}

static void count_response(struct producer *producer, const struct flight *flight)
{
    int64_t latency_ns = producer->sim->now_ns - flight->sent_ns;
    producer_count(producer, PRODUCE_RESPONSES, 1);
    producer_count(producer, PRODUCE_RESPONSE_NS, latency_ns);
    meter_peak(producer->meter, PEAK_PRODUCE_RESPONSE_NS, latency_ns);
    meter_peak(producer->ledger->observer->cluster, PEAK_PRODUCE_RESPONSE_NS, latency_ns);
}

void settle_flight(struct producer *producer, struct flight *flight)
{
    const struct request *response = flight->request;
    static const struct produce_part taken = {0}, disconnected = {.error = ERROR_DISCONNECTED};
    const struct produce_part *unanswered = flight->disconnected ? &disconnected : &taken;
    producer->meter->counts[PRODUCE_REQUESTS] += !flight->disconnected;
    if (response)
        count_response(producer, flight);
    for (int32_t i = 0; !fifo_is_empty(&flight->batches); i++)
        settle_batch(producer, flight, fifo_pop(&flight->batches),
                     response ? &response->produce_parts[i] : unanswered);
    application_note_settled(producer);
}
