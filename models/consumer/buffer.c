/* Fetched records, until poll hands them to the application (C3, C7-C9, L5, L6). */
#include "models/consumer/consumer_parts.h"
#include "models/observer/tracer.h"
#include "sim/prefetch.h"

/* librdkafka hands over one record at a time. A run of them that takes no longer is one step. */
#define RUN_OF_RECORDS_NS NS_PER_MS

static void set_buffered(struct cursor *cursor, bool buffered)
{
    cursor->source->buffered_count += buffered - cursor->buffered;
    cursor->buffered = buffered;
    cursor_note_changed(cursor);
}

void buffer_add(struct consumer *consumer, struct cursor *cursor, const struct fetch_part *part)
{
    struct fetcher *fetcher = &consumer->fetcher;
    struct chunk *chunk = pool_take(&consumer->fleet->chunks);
    *chunk = (struct chunk){
        .cursor = cursor, .end_offset = part->point.offset, .kept_share = part->kept_share};
    if (consumer->spec->is_librdkafka) {
        fetcher->queued_offsets += chunk->offsets =
            (int64_t)((double)(part->point.offset - cursor->fetched_to.offset) * part->kept_share);
        fetcher->queued_bytes += chunk->bytes = part->record_bytes;
    }
    fifo_push(&fetcher->buffer, &chunk->link);
    cursor->fetched_to = part->point;
    cursor->log = part->log;
    PREFETCH(&part->log->runs[part->log->count - 2]);
    PREFETCH(cursor->reading);
    cursor->start_offset = part->start_offset;
    cursor->end_offset =
        consumer->spec->reads_committed ? part->stable_offset : part->high_watermark;
    set_buffered(cursor, !consumer->spec->is_librdkafka);
}

static void dequeue(struct fetcher *fetcher, struct chunk *chunk, int64_t records)
{
    records = least(records, chunk->offsets);
    int64_t bytes =
        records == chunk->offsets ? chunk->bytes : share_of(chunk->bytes, records, chunk->offsets);
    chunk->offsets -= records;
    chunk->bytes -= bytes;
    fetcher->queued_offsets -= records;
    fetcher->queued_bytes -= bytes;
}

static void free_chunk(struct consumer *consumer, struct chunk *chunk)
{
    if (chunk->cursor->buffered)
        set_buffered(chunk->cursor, false);
    else
        dequeue(&consumer->fetcher, chunk, chunk->offsets);
    pool_give(&consumer->fleet->chunks, chunk);
}

void buffer_discard(struct consumer *consumer)
{
    struct fifo kept = {0};
    for (struct chunk *chunk = NULL; (chunk = fifo_pop(&consumer->fetcher.buffer));) {
        if (chunk->cursor->position == NO_OFFSET)
            free_chunk(consumer, chunk);
        else
            fifo_push(&kept, &chunk->link);
    }
    consumer->fetcher.buffer = kept;
}

void buffer_pause(struct consumer *consumer, bool pauses)
{
    consumer->fetcher.is_paused = pauses;
    if (!pauses || !consumer->spec->is_librdkafka)
        return;
    while (!fifo_is_empty(&consumer->fetcher.buffer))
        free_chunk(consumer, fifo_pop(&consumer->fetcher.buffer));
    for (guint i = 0; i < consumer->cursors->len; i++)
        cursor_seek(cursor_at(consumer->cursors, i), cursor_at(consumer->cursors, i)->position);
}

/* That hold at most so many records. Across gaps it is one less, for the sake of rounding. */
static int64_t offsets_for(const struct chunk *chunk, int64_t records)
{
    if (chunk->kept_share == 1)
        return records;
    return (int64_t)fmin(fmax((double)records / chunk->kept_share - 1, 1), (double)SIM_NEVER);
}

static void note_lag(const struct consumer *consumer, const struct cursor *cursor)
{
    int64_t lag_records = cursor->end_offset - cursor->position;
    cursor->reading->own_meter->counts[CLIENT_LAG_RECORDS] = lag_records;
    consumer_peak(consumer, PEAK_CLIENT_LAG_RECORDS, lag_records);
    consumer_peak(consumer, TROUGH_LEAD_RECORDS,
                  as_trough(cursor->position - cursor->start_offset));
}

/* Moves on by at most `room` records, and returns how many the application gets. Markers are never
 * among them, nor with read_committed what was aborted (F1). */
static int64_t take_records(struct consumer *consumer, struct chunk *chunk, int64_t room)
{
    struct cursor *cursor = chunk->cursor;
    struct offset_range taken = {
        cursor->position, least(chunk->end_offset, cursor->position + offsets_for(chunk, room))};
    if (consumer->spec->reads_committed) {
        struct offset_range aborted = record_log_next_aborted(cursor->log, taken.from);
        if (aborted.from <= taken.from) {
            cursor->position = taken.to = least(aborted.to, chunk->end_offset);
            ledger_passed_over(consumer->ledger, cursor->reading, consumer->seat->meter,
                               (struct stretch){cursor->log, taken, 1});
            return 0;
        }
        taken.to = least(taken.to, aborted.from);
    }
    struct stretch stretch = {cursor->log, taken, chunk->kept_share};
    int64_t records =
        ledger_delivered(consumer->ledger, cursor->reading, consumer->seat->meter, stretch);
    if (G_UNLIKELY(consumer->ledger->tracer))
        tracer_delivered(consumer->ledger->tracer, cursor->reading, stretch, &chunk->leg);
    cursor->position = taken.to;
    note_lag(consumer, cursor);
    if (chunk->offsets)
        dequeue(&consumer->fetcher, chunk, records);
    processing_take(consumer, cursor, stretch, records);
    return records;
}

static int64_t most_per_poll(const struct group_spec *spec)
{
    const struct application_spec *application = &spec->application;
    if (!spec->is_librdkafka)
        return spec->max_poll_records;
    if (!application->workers && (spec->commit == COMMIT_SYNC || spec->commit == COMMIT_ASYNC))
        return 1;
    double record_ns = spec->host.costs.hand_over.record_ns + (double)application->poll_ns +
                       distribution_mean(&application->processing_ns);
    if (application->slow_every_records)
        record_ns += (double)application->slow_ns / (double)application->slow_every_records;
    return greatest((int64_t)((double)RUN_OF_RECORDS_NS / record_ns), 1);
}

/* C7. As in Kafka, a chunk that exactly fills a poll is seen to be empty only by the next one. */
int64_t buffer_hand_over(struct consumer *consumer)
{
    int64_t most = most_per_poll(consumer->spec), room = most;
    struct chunk *chunk = NULL;
    while (room && !consumer->fetcher.is_paused &&
           (chunk = fifo_first(&consumer->fetcher.buffer))) {
        if (chunk->cursor->position < chunk->end_offset)
            room -= take_records(consumer, chunk, room);
        else
            free_chunk(consumer, fifo_pop(&consumer->fetcher.buffer));
    }
    return most - room;
}
