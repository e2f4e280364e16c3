/* Which broker serves each assigned partition, and what its fetch session must be told (C4, F7). */
#include "models/consumer/consumer_parts.h"

/* The default of reconnect.backoff.ms. */
#define RECONNECT_BACKOFF_NS (50 * NS_PER_MS)

void source_reconsider(struct source *source)
{
    if (!source->is_candidate) {
        source->is_candidate = true;
        fifo_push(&source->consumer->fetcher.candidates, &source->link);
    }
}

struct connection *source_connection(struct source *source)
{
    struct consumer *consumer = source->consumer;
    if (!source->connection)
        source->connection =
            connection_open(consumer->transport, source->broker, &consumer->socket, consumer);
    return source->connection;
}

void cursor_note_changed(struct cursor *cursor)
{
    struct source *source = cursor->source;
    source_reconsider(source);
    if (source->has_session && !cursor->changed) {
        cursor->changed = true;
        cursor->next_changed = source->changed;
        source->changed = cursor;
    }
}

static struct source *source_at(struct consumer *consumer, int32_t broker)
{
    if (consumer->fetcher.by_broker[broker])
        return consumer->fetcher.by_broker[broker];
    struct source *source = SIM_NEW(consumer->sim, struct source, 1);
    *source = (struct source){
        .consumer = consumer,
        .broker = broker,
        .cursors = arena_array(&consumer->sim->arena, sizeof(struct cursor *)),
    };
    timer_init(&source->backoff, consumer->sim, fetcher_end_backoff, source);
    return consumer->fetcher.by_broker[broker] = source;
}

/* Slots are numbered anew, so the next fetch starts a session. One that is in flight stays so, and
 * holds that back. */
static void end_session(struct source *source)
{
    for (struct cursor *changed = g_steal_pointer(&source->changed); changed;
         changed = changed->next_changed)
        changed->changed = false;
    source->has_session = source->session_is_cached = false;
}

void source_back_off(struct source *source, int64_t first_ns)
{
    end_session(source);
    if (!timer_is_set(&source->backoff))
        timer_set_after(&source->backoff,
                        discovery_backoff_ns(source->consumer, first_ns, ++source->failures));
}

/* A response that has arrived is still to be read. */
void source_lose_connection(struct source *source)
{
    struct consumer *consumer = source->consumer;
    consumer_count(consumer, REQUEST_TIMEOUTS, source->connection->was_cut_short);
    source->connection = NULL;
    source->in_flight &= source->is_answered;
    if (!source->cursors->len)
        return;
    source_back_off(source, RECONNECT_BACKOFF_NS);
    discovery_want(consumer, source->broker);
    timer_set(&consumer->lookup_retry, source->backoff.deadline_ns);
    for (guint i = source->cursors->len; i-- > 0;)
        cursor_move_to_leader(consumer, cursor_at(source->cursors, i));
}

static void count_in(struct cursor *cursor, int32_t change)
{
    struct source *source = cursor->source;
    end_session(source);
    source->positioned_count += change * (cursor->position != NO_OFFSET);
    source->buffered_count += change * cursor->buffered;
    source_reconsider(source);
}

void cursor_move(struct consumer *consumer, struct cursor *cursor, int32_t broker)
{
    if (cursor->source) {
        GArray *neighbours = cursor->source->cursors;
        count_in(cursor, -1);
        cursor_at(neighbours, neighbours->len - 1)->slot = cursor->slot;
        g_array_remove_index_fast(neighbours, (guint)cursor->slot);
    }
    cursor->source = broker == NO_BROKER ? NULL : source_at(consumer, broker);
    if (!cursor->source)
        return;
    cursor->slot = (int32_t)cursor->source->cursors->len;
    cursor->stale_fetch = cursor->source->fetch_number;
    cursor->fetched_to.bytes = -1; /* this broker has yet to find the offset */
    g_array_append_val(cursor->source->cursors, cursor);
    count_in(cursor, 1);
}

static int32_t place_of_leader(const struct consumer *consumer, const struct cursor *cursor)
{
    return cursor->state->leader == NO_BROKER ? consumer->transport->broker_count
                                              : cursor->state->leader;
}

void cursor_move_to_leader(struct consumer *consumer, struct cursor *cursor)
{
    if (!cursor->source || cursor->source->broker != place_of_leader(consumer, cursor))
        cursor_move(consumer, cursor, place_of_leader(consumer, cursor));
    if (cursor->state->leader == NO_BROKER)
        discovery_want(consumer, NO_BROKER);
}

bool cursor_follow(struct consumer *consumer, struct cursor *cursor,
                   const struct partition_state *state)
{
    if (state->leader_epoch <= cursor->state->leader_epoch)
        return false;
    cursor->state = state;
    cursor_move(consumer, cursor, place_of_leader(consumer, cursor));
    return true;
}

void cursor_seek(struct cursor *cursor, int64_t offset)
{
    cursor->source->positioned_count += (offset != NO_OFFSET) - (cursor->position != NO_OFFSET);
    cursor->position = offset;
    cursor->stale_fetch = cursor->source->fetch_number;
    if (offset != NO_OFFSET)
        cursor->fetched_to = (struct log_point){.offset = offset, .bytes = -1};
    cursor_note_changed(cursor);
}

void sources_close(struct consumer *consumer)
{
    for (int32_t broker = 0; broker < consumer->transport->broker_count; broker++)
        if (consumer->fetcher.by_broker[broker])
            connection_close(consumer->fetcher.by_broker[broker]->connection);
}
