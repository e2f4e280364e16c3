/* Which broker serves each assigned partition, and what its fetch session must be told (C4, F7). */
#include "models/consumer/consumer_parts.h"

void source_reconsider(struct source *source)
{
    if (!source->is_candidate) {
        source->is_candidate = true;
        fifo_push(&source->consumer->fetcher.candidates, &source->link);
    }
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
        .connection = connection_open(consumer->transport, broker, &consumer->socket, consumer),
        .cursors = arena_array(&consumer->sim->arena, sizeof(struct cursor *)),
    };
    timer_init(&source->backoff, consumer->sim, fetcher_end_backoff, source);
    return consumer->fetcher.by_broker[broker] = source;
}

/* Slots are numbered anew, so the next fetch starts a session. One that is in flight stays so, and
 * holds that back. */
static void count_in(struct cursor *cursor, int32_t change)
{
    struct source *source = cursor->source;
    for (struct cursor *changed = g_steal_pointer(&source->changed); changed;
         changed = changed->next_changed)
        changed->changed = false;
    source->has_session = source->session_is_cached = false;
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

void cursor_move_to_leader(struct consumer *consumer, struct cursor *cursor)
{
    int32_t leader = consumer->metadata->partitions[cursor->partition].leader;
    if (!cursor->source || cursor->source->connection->broker != leader)
        cursor_move(consumer, cursor, leader);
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
