/* What a consumer asks of each broker, and the buffer that poll takes records from (C2-C8). */
#include <stdlib.h>

#include "models/consumer/consumer_parts.h"
#include "models/protocol/framing.h"

static int compare_partitions(const void *left, const void *right)
{
    return ((const struct cursor *)left)->partition - ((const struct cursor *)right)->partition;
}

static struct source *source_for(struct consumer *consumer, int32_t partition)
{
    struct fetcher *fetcher = &consumer->fetcher;
    int32_t broker = consumer->metadata->partitions[partition].leader;
    if (!fetcher->by_broker[broker]) {
        fetcher->by_broker[broker] = SIM_NEW(consumer->sim, struct source, 1);
        fetcher->by_broker[broker]->connection =
            connection_open(consumer->transport, broker, &consumer->socket, consumer);
    }
    struct source *source = fetcher->by_broker[broker];
    if (!source->cursor_count)
        fetcher->sources[fetcher->source_count++] = source;
    return source;
}

void fetcher_assign(struct consumer *consumer, const struct request *assignment)
{
    struct fetcher *fetcher = &consumer->fetcher;
    fetcher->cursor_count = assignment->part_count;
    fetcher->cursors = SIM_NEW(consumer->sim, struct cursor, fetcher->cursor_count);
    for (int32_t i = 0; i < fetcher->cursor_count; i++) {
        int32_t partition = assignment->group_parts[i].partition;
        struct source *source = source_for(consumer, partition);
        fetcher->cursors[i] = (struct cursor){.source = source,
                                              .partition = partition,
                                              .slot = source->cursor_count++,
                                              .position = NO_OFFSET};
    }
    qsort(fetcher->cursors, (size_t)fetcher->cursor_count, sizeof(struct cursor),
          compare_partitions);
    for (int32_t i = 0; i < fetcher->cursor_count; i++) {
        struct source *source = fetcher->cursors[i].source;
        if (!source->cursors)
            source->cursors = SIM_NEW(consumer->sim, struct cursor *, source->cursor_count);
        source->cursors[fetcher->cursors[i].slot] = &fetcher->cursors[i];
    }
}

/* A fetch that is in flight stays so, and holds back the next one to its broker (C4). */
void fetcher_unassign(struct consumer *consumer)
{
    struct fetcher *fetcher = &consumer->fetcher;
    for (int32_t i = 0; i < fetcher->source_count; i++) {
        struct source *source = fetcher->sources[i];
        arena_free((void *)source->cursors);
        *source = (struct source){.connection = source->connection, .in_flight = source->in_flight};
    }
    arena_free(fetcher->cursors);
    fetcher->cursors = NULL;
    fetcher->cursor_count = fetcher->source_count = 0;
    fetcher->buffer = fetcher->candidates = (struct fifo){0};
    fetcher->assignment_number++;
}

struct cursor *fetcher_cursor(const struct fetcher *fetcher, int32_t partition)
{
    struct cursor key = {.partition = partition};
    return bsearch(&key, fetcher->cursors, (size_t)fetcher->cursor_count, sizeof key,
                   compare_partitions);
}

static void reconsider(struct fetcher *fetcher, struct source *source)
{
    if (!source->is_candidate) {
        source->is_candidate = true;
        fifo_push(&fetcher->candidates, &source->link);
    }
}

static void note_changed(struct fetcher *fetcher, struct cursor *cursor)
{
    reconsider(fetcher, cursor->source);
    if (!cursor->changed) {
        cursor->changed = true;
        cursor->next_changed = cursor->source->changed;
        cursor->source->changed = cursor;
    }
}

static void set_buffered(struct fetcher *fetcher, struct cursor *cursor, bool buffered)
{
    cursor->buffered = buffered;
    cursor->source->buffered_count += buffered ? 1 : -1;
    note_changed(fetcher, cursor);
}

void fetcher_seek(struct fetcher *fetcher, struct cursor *cursor, int64_t offset)
{
    cursor->position = offset;
    cursor->fetched_to = (struct log_point){.offset = offset, .bytes = -1};
    cursor->source->positioned_count++;
    note_changed(fetcher, cursor);
}

static void list_changes(struct pool *requests, struct source *source, struct request *request)
{
    for (struct cursor *cursor = g_steal_pointer(&source->changed); cursor;
         cursor = cursor->next_changed) {
        cursor->changed = false;
        struct fetch_part *part = request_add_part(requests, request, sizeof *part);
        *part = (struct fetch_part){.partition = cursor->partition,
                                    .slot = cursor->slot,
                                    .forget = cursor->buffered || cursor->position == NO_OFFSET,
                                    .point = cursor->fetched_to};
    }
}

static void send_fetch(struct consumer *consumer, struct source *source)
{
    const struct group_spec *spec = consumer->spec;
    struct request *request = request_new(&consumer->transport->requests, API_FETCH);
    request->client_tag = consumer->fetcher.assignment_number;
    request->fetch = (struct fetch_header){
        .follower = NO_BROKER,
        .new_session_slots = source->has_session ? 0 : source->cursor_count,
        .min_bytes = spec->fetch_min_bytes,
        .max_bytes = spec->fetch_max_bytes,
        .partition_max_bytes = spec->max_partition_fetch_bytes,
        .max_wait_ns = spec->fetch_max_wait_ns,
        .reads_committed = spec->reads_committed,
    };
    list_changes(&consumer->transport->requests, source, request);
    int32_t listed = source->session_is_cached ? request->part_count
                                               : source->positioned_count - source->buffered_count;
    source->in_flight = source->has_session = true;
    consumer->fetcher.owed_cpu_ns += unit_costs.send_fetch.fixed_ns;
    connection_send(source->connection, request, fetch_request_bytes(listed));
}

/* Up to 3.9 a buffered partition is left out of the fetch (C5); from 4.0 its broker waits (C6). */
void fetcher_send_fetches(struct consumer *consumer)
{
    bool waits_for_buffer = consumer->spec->kafka_version >= KAFKA_VERSION(4, 0);
    for (struct source *source = NULL; (source = fifo_pop(&consumer->fetcher.candidates));) {
        source->is_candidate = false;
        if (!source->in_flight && source->positioned_count > source->buffered_count &&
            !(waits_for_buffer && source->buffered_count))
            send_fetch(consumer, source);
    }
}

static void count_fetch(const struct consumer *consumer, const struct request *response,
                        int64_t record_bytes)
{
    struct observer *observer = consumer->ledger->observer;
    struct meter *group = observer_meter(observer, SCOPE_GROUP, consumer->group);
    group->counts[FETCH_REQUESTS]++;
    group->counts[FETCH_THROTTLE_NS] += response->throttle_ns;
    consumer->seat->meter->counts[FETCH_REQUESTS]++;
    consumer->seat->meter->counts[FETCHED_BYTES] += record_bytes;
    observer_count(observer, group, FETCHED_BYTES, record_bytes);
}

static void lose_position(struct consumer *consumer, struct cursor *cursor)
{
    cursor->position = NO_OFFSET;
    cursor->source->positioned_count--;
    note_changed(&consumer->fetcher, cursor);
}

static void buffer_response(struct consumer *consumer, const struct request *response)
{
    struct fetcher *fetcher = &consumer->fetcher;
    struct source *source = fetcher->by_broker[response->connection->broker];
    bool is_current = response->client_tag == fetcher->assignment_number;
    source->in_flight = false;
    if (source->cursor_count)
        reconsider(fetcher, source);
    source->session_is_cached = is_current && response->fetch.session_is_cached;
    int32_t positioned_before = source->positioned_count;
    int64_t record_bytes = 0;
    for (int32_t i = 0; is_current && i < response->part_count; i++) {
        const struct fetch_part *part = &response->fetch_parts[i];
        struct cursor *cursor = source->cursors[part->slot];
        if (part->out_of_range) {
            lose_position(consumer, cursor);
            continue;
        }
        cursor->fetched_to = part->point;
        cursor->log = part->log;
        cursor->kept_share = part->kept_share;
        set_buffered(fetcher, cursor, true);
        fifo_push(&fetcher->buffer, &cursor->link);
        record_bytes += part->record_bytes;
        fetcher->owed_cpu_ns += part->decompress_ns;
    }
    count_fetch(consumer, response, record_bytes);
    if (is_current && source->positioned_count < positioned_before)
        offsets_reset(consumer, source);
    struct work work = {.partitions = response->part_count, .bytes = response->bytes};
    fetcher->owed_cpu_ns += cost_ns(&unit_costs.handle_fetch_response, work) +
                            source->connection->client_tls_byte_ns * (double)response->bytes;
}

void fetcher_read_responses(struct consumer *consumer, int64_t arrived_by_ns)
{
    struct fifo *responses = &consumer->fetcher.responses;
    const struct request *response = NULL;
    while ((response = fifo_first(responses)) && response->answered_ns <= arrived_by_ns) {
        buffer_response(consumer, response);
        pool_give(&consumer->transport->requests, fifo_pop(responses));
    }
}

/* That hold at most so many records. Across gaps it is one less, for the sake of rounding. */
static int64_t offsets_for(const struct cursor *cursor, int64_t records)
{
    if (cursor->kept_share == 1)
        return records;
    return (int64_t)fmin(fmax((double)records / cursor->kept_share - 1, 1), (double)SIM_NEVER);
}

/* Moves on by at most `room` records, and returns how many the application gets. Markers are never
 * among them, nor with read_committed what was aborted (F1). */
static int64_t take_records(struct consumer *consumer, struct cursor *cursor, int64_t room)
{
    struct offset_range taken = {
        cursor->position,
        least(cursor->fetched_to.offset, cursor->position + offsets_for(cursor, room))};
    if (consumer->spec->reads_committed) {
        struct offset_range aborted = record_log_next_aborted(cursor->log, taken.from);
        if (aborted.from <= taken.from) {
            cursor->position = taken.to = least(aborted.to, cursor->fetched_to.offset);
            ledger_passed_over(consumer->ledger, consumer->group, cursor->partition, taken);
            return 0;
        }
        taken.to = least(taken.to, aborted.from);
    }
    ledger_delivered(consumer->ledger, consumer->group, consumer->seat->meter, cursor->partition,
                     taken, cursor->kept_share);
    cursor->position = taken.to;
    return record_log_count_records(cursor->log, taken, cursor->kept_share);
}

/* C7. As in Kafka, a chunk that exactly fills a poll is seen to be empty only by the next one. */
int64_t fetcher_hand_over(struct consumer *consumer)
{
    struct fifo *buffer = &consumer->fetcher.buffer;
    int64_t room = consumer->spec->max_poll_records;
    struct cursor *cursor = NULL;
    while (room && (cursor = fifo_first(buffer))) {
        if (cursor->position < cursor->fetched_to.offset)
            room -= take_records(consumer, cursor, room);
        else
            set_buffered(&consumer->fetcher, fifo_pop(buffer), false);
    }
    return consumer->spec->max_poll_records - room;
}

void fetcher_init(struct consumer *consumer)
{
    int32_t broker_count = consumer->transport->broker_count;
    consumer->fetcher.by_broker = SIM_NEW(consumer->sim, struct source *, broker_count);
    consumer->fetcher.sources = SIM_NEW(consumer->sim, struct source *, broker_count);
}

void fetcher_close(struct consumer *consumer)
{
    fetcher_unassign(consumer);
    for (int32_t broker = 0; broker < consumer->transport->broker_count; broker++)
        if (consumer->fetcher.by_broker[broker])
            connection_close(consumer->fetcher.by_broker[broker]->connection);
}
