/* What a consumer asks of each broker, and when (C2, C4-C6, C10, F9, L5, L6). */
#include "models/consumer/consumer_parts.h"
#include "models/observer/tracer.h"
#include "models/protocol/framing.h"

static void list_cursor(struct pool *requests, struct request *request, const struct cursor *cursor)
{
    struct fetch_part *part = request_add_part(requests, request, sizeof *part);
    *part = (struct fetch_part){.partition = cursor->partition,
                                .slot = cursor->slot,
                                .leader_epoch = cursor->state->leader_epoch,
                                .log = cursor->log,
                                .forget = cursor->buffered || cursor->position == NO_OFFSET,
                                .point = cursor->fetched_to};
}

static void list_changes(struct pool *requests, struct source *source, struct request *request)
{
    for (guint slot = 0; !source->has_session && slot < source->cursors->len; slot++)
        list_cursor(requests, request, cursor_at(source->cursors, slot));
    for (struct cursor *cursor = g_steal_pointer(&source->changed); cursor;
         cursor = cursor->next_changed) {
        cursor->changed = false;
        list_cursor(requests, request, cursor);
    }
}

static void send_fetch(struct consumer *consumer, struct source *source)
{
    const struct group_spec *spec = consumer->spec;
    struct request *request = request_new(&consumer->transport->requests, API_FETCH);
    request->made_ns = consumer->sim->now_ns;
    request->fetch = (struct fetch_header){
        .follower = NO_BROKER,
        .new_session_slots = source->has_session ? 0 : (int32_t)source->cursors->len,
        .min_bytes = spec->fetch_min_bytes,
        .max_bytes = spec->fetch_max_bytes,
        .partition_max_bytes = spec->max_partition_fetch_bytes,
        .max_wait_ns = spec->fetch_max_wait_ns,
        .zone = consumer_rack(consumer),
        .reads_committed = spec->reads_committed,
        .is_sessionless = spec->is_librdkafka,
    };
    list_changes(&consumer->transport->requests, source, request);
    int32_t listed = source->session_is_cached ? request->part_count
                                               : source->positioned_count - source->buffered_count;
    source->fetch_number++;
    source->in_flight = source->has_session = true;
    source->is_answered = false;
    source->bytes_read_early = 0;
    if (!spec->is_librdkafka)
        consumer->fetcher.owed_cpu_ns += consumer->spec->host.costs.send_fetch.fixed_ns;
    connection_send(source_connection(source), request, fetch_request_bytes(listed));
}

/* L6: a full queue holds a broker back for the whole back-off, however soon it empties. */
static bool backs_off(const struct consumer *consumer, struct source *source)
{
    const struct group_spec *spec = consumer->spec;
    if (consumer->fetcher.queued_offsets >= spec->queue_records ||
        consumer->fetcher.queued_bytes >= spec->queue_bytes)
        timer_set_after(&source->backoff, greatest(spec->queue_backoff_ns, NS_PER_MS));
    return timer_is_set(&source->backoff);
}

void fetcher_end_backoff(void *owner)
{
    struct source *source = owner;
    source_reconsider(source);
    if (!source->consumer->spec->is_librdkafka)
        loop_wake(source->consumer);
    else if (!source->consumer->paused)
        fetcher_send_fetches(source->consumer);
}

/* Up to 3.9 a buffered partition is left out of the fetch (C5); from 4.0 its broker waits (C6). */
void fetcher_send_fetches(struct consumer *consumer)
{
    struct source *source = NULL;
    while (!consumer->fetcher.is_paused && (source = fifo_pop(&consumer->fetcher.candidates))) {
        source->is_candidate = false;
        if (source->in_flight || source->positioned_count == source->buffered_count ||
            timer_is_set(&source->backoff) || source->broker == consumer->transport->broker_count)
            continue;
        bool waits =
            consumer->spec->is_librdkafka
                ? backs_off(consumer, source)
                : source->buffered_count && consumer->spec->kafka_version >= KAFKA_VERSION(4, 0);
        if (!waits)
            send_fetch(consumer, source);
    }
}

static void count_fetch(const struct consumer *consumer, const struct request *response,
                        int64_t record_bytes)
{
    consumer_count(consumer, FETCH_REQUESTS, 1);
    consumer_count(consumer, FETCH_THROTTLE_NS, response->throttle_ns);
    consumer_count(consumer, FETCH_RESPONSE_NS, consumer->sim->now_ns - response->made_ns);
    consumer_count(consumer, FETCHED_BYTES, record_bytes);
    consumer->ledger->observer->cluster->counts[FETCHED_BYTES] += record_bytes;
}

/* NULL if the partition has since been given up, moved or sought. */
static struct cursor *cursor_for(const struct source *source, const struct fetch_part *part)
{
    struct cursor *cursor = source->has_session
                                ? cursor_at(source->cursors, (guint)part->slot)
                                : assignment_find(source->consumer, part->partition);
    return cursor && cursor->source == source && cursor->stale_fetch != source->fetch_number
               ? cursor
               : NULL;
}

/* C11. */
static void go_back_to_divergence(struct consumer *consumer, struct cursor *cursor,
                                  const struct fetch_part *part)
{
    int64_t offset = least(cursor->position, part->point.offset);
    cursor_seek(cursor, NO_OFFSET);
    buffer_discard(consumer);
    cursor_seek(cursor, offset);
    cursor->log = part->log;
    ledger_positioned(consumer->ledger, cursor->reading, consumer->seat->meter, offset);
}

/* A follower's start says nothing of the leader's, so that is asked before any reset. */
static void follow_advice(struct consumer *consumer, struct cursor *cursor,
                          const struct fetch_part *part)
{
    struct source *source = cursor->source;
    if (part->is_redirect) {
        cursor_move(consumer, cursor, part->preferred_broker);
    } else if (part->has_diverged) {
        go_back_to_divergence(consumer, cursor, part);
    } else if (part->error == ERROR_OFFSET_OUT_OF_RANGE) {
        cursor_move_to_leader(consumer, cursor);
        if (cursor->source == source) {
            cursor_seek(cursor, NO_OFFSET);
            cursor->lookup = LOOKUP_RESET;
        }
    } else if (!part->hint || consumer->spec->kafka_version < KAFKA_VERSION(3, 7) ||
               !cursor_follow(consumer, cursor, part->hint)) {
        cursor_move_to_leader(consumer, cursor);
        source_back_off(source, consumer->spec->retry_backoff_ns);
        discovery_want(consumer, NO_BROKER);
    }
}

static void buffer_response(struct consumer *consumer, struct request *response)
{
    struct source *source = consumer->fetcher.by_broker[response->connection->broker];
    source->in_flight = false;
    source->failures = 0;
    source->session_is_cached = source->has_session && response->fetch.session_is_cached;
    source_reconsider(source);
    int64_t record_bytes = 0;
    bool has_errors = false;
    for (int32_t i = 0; i < response->part_count; i++) {
        const struct fetch_part *part = &response->fetch_parts[i];
        struct cursor *cursor = cursor_for(source, part);
        if (cursor && !part->sent_bytes) {
            follow_advice(consumer, cursor, part);
            has_errors = true;
        } else if (cursor) {
            buffer_add(consumer, cursor, part);
            if (G_UNLIKELY(consumer->ledger->tracer))
                ((struct chunk *)fifo_last(&consumer->fetcher.buffer))->leg =
                    tracer_fetch_leg(response);
            record_bytes += part->record_bytes;
        }
    }
    count_fetch(consumer, response, record_bytes);
    pool_give(&consumer->transport->requests, response);
    if (has_errors)
        offsets_list(consumer, LOOKUP_RESET);
}

/* The same code reads a broker's requests. */
static double reading_ns(const struct consumer *consumer, const struct connection *connection,
                         int64_t bytes)
{
    return (consumer->spec->host.costs.network_read.byte_ns + connection->client_tls_byte_ns) *
           (double)bytes;
}

/* A batch that was cut off is read, but not checked or copied. */
static double parsing_ns(const struct consumer *consumer, const struct request *response)
{
    const struct source *source = consumer->fetcher.by_broker[response->connection->broker];
    struct work work = {.partitions = response->part_count};
    double cpu_ns =
        reading_ns(consumer, response->connection, response->bytes - source->bytes_read_early);
    for (int32_t i = 0; i < response->part_count; i++) {
        work.bytes += response->fetch_parts[i].whole_bytes;
        cpu_ns += response->fetch_parts[i].decompress_ns / consumer->spec->host.cpu_speed;
    }
    return cpu_ns + cost_ns(&consumer->spec->host.costs.handle_fetch_response, work);
}

bool fetcher_read_parts(struct consumer *consumer)
{
    bool has_read = false;
    for (struct source *source = g_steal_pointer(&consumer->fetcher.readable); source;
         source = source->next_readable) {
        source->is_readable = false;
        int64_t bytes = source->connection ? connection_read_part(source->connection) : 0;
        if (!bytes)
            continue;
        has_read = true;
        source->bytes_read_early += bytes;
        consumer->fetcher.owed_cpu_ns += reading_ns(consumer, source->connection, bytes);
    }
    return has_read;
}

static void plan_look(struct consumer *consumer)
{
    int64_t interval_ns = consumer->spec->retry_backoff_ns;
    timer_set_after(&consumer->fetcher.look, interval_ns - consumer->sim->now_ns % interval_ns);
}

void fetcher_look_at_sockets(void *owner)
{
    struct consumer *consumer = owner;
    if (!consumer->paused)
        fetcher_read_parts(consumer);
    else if (consumer->state != LOOP_EXITED)
        plan_look(consumer);
}

/* C10. A synchronous commit reads all sockets while it waits. */
void fetcher_note_part(void *owner, struct connection *connection)
{
    struct consumer *consumer = owner;
    struct source *source = consumer->fetcher.by_broker[connection->broker];
    if (!source || source->connection != connection) {
        connection_read_part(connection);
        return;
    }
    if (!source->is_readable) {
        source->is_readable = true;
        source->next_readable = consumer->fetcher.readable;
        consumer->fetcher.readable = source;
    }
    if (!timer_is_set(&consumer->fetcher.look))
        plan_look(consumer);
    if (consumer->awaited_commit && !consumer->paused)
        fetcher_read_parts(consumer);
    else if (consumer->state == LOOP_WAITING)
        loop_wake(consumer);
}

bool fetcher_read_responses(struct consumer *consumer, int64_t arrived_by_ns)
{
    struct fifo *responses = &consumer->fetcher.responses;
    const struct request *response = NULL;
    bool has_read = false;
    while ((response = fifo_first(responses)) && response->answered_ns <= arrived_by_ns) {
        consumer->fetcher.owed_cpu_ns += parsing_ns(consumer, response);
        buffer_response(consumer, fifo_pop(responses));
        has_read = true;
    }
    return has_read;
}

static void finish_parsing(void *owner)
{
    struct source *source = owner;
    struct consumer *consumer = source->consumer;
    if (consumer->paused || consumer->state == LOOP_EXITED) {
        fifo_push(&consumer->held_responses, &source->parsing->message.link);
        return;
    }
    buffer_response(consumer, source->parsing);
    fetcher_send_fetches(consumer);
    loop_wake(consumer);
}

/* In librdkafka each broker has a thread, which does not wait for poll. */
void fetcher_take_response(struct consumer *consumer, struct request *response)
{
    struct source *source = consumer->fetcher.by_broker[response->connection->broker];
    source->is_answered = true;
    if (!consumer->spec->is_librdkafka) {
        fifo_push(&consumer->fetcher.responses, &response->message.link);
        return;
    }
    source->parsing = response;
    sim_after(
        consumer->sim,
        (int64_t)(parsing_ns(consumer, response) + consumer->spec->host.costs.send_fetch.fixed_ns),
        finish_parsing, source);
}
