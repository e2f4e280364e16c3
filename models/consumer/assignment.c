/* The partitions that a member holds. */
#include <stdlib.h>

#include "models/consumer/consumer_parts.h"

static int by_partition(const void *left, const void *right)
{
    return (*(const struct cursor *const *)left)->partition -
           (*(const struct cursor *const *)right)->partition;
}

/* Among the first so many. */
static struct cursor *find(const GArray *cursors, guint count, int32_t partition)
{
    const struct cursor *key = &(struct cursor){.partition = partition};
    struct cursor **found =
        count ? (struct cursor **)bsearch((const void *)&key, cursors->data, count,
                                          sizeof(struct cursor *), by_partition)
              : NULL;
    return found ? *found : NULL;
}

struct cursor *assignment_find(const struct consumer *consumer, int32_t partition)
{
    return find(consumer->cursors, consumer->cursors->len, partition);
}

bool assignment_mark_outgoing(struct consumer *consumer, const GArray *kept)
{
    guint outgoing = consumer->cursors->len;
    for (guint i = 0; i < consumer->cursors->len; i++)
        cursor_at(consumer->cursors, i)->is_outgoing = true;
    for (guint i = 0; kept && i < kept->len; i++) {
        struct cursor *cursor = assignment_find(consumer, g_array_index(kept, int32_t, i));
        if (cursor) {
            cursor->is_outgoing = false;
            outgoing--;
        }
    }
    return outgoing > 0;
}

void assignment_drop_outgoing(struct consumer *consumer)
{
    GArray *cursors = consumer->cursors;
    for (guint i = 0; i < cursors->len; i++)
        if (cursor_at(cursors, i)->is_outgoing)
            cursor_seek(cursor_at(cursors, i), NO_OFFSET);
    buffer_discard(consumer);
    guint kept = 0;
    for (guint i = 0; i < cursors->len; i++) {
        struct cursor *cursor = cursor_at(cursors, i);
        if (!cursor->is_outgoing) {
            g_array_index(cursors, struct cursor *, kept++) = cursor;
            continue;
        }
        ledger_unassigned(consumer->ledger, cursor->reading, consumer->seat->meter);
        cursor_move(consumer, cursor, NO_BROKER);
        pool_give(&consumer->fleet->cursors, cursor);
    }
    g_array_set_size(cursors, kept);
}

static struct cursor *add(struct consumer *consumer, int32_t partition)
{
    struct cursor *cursor = pool_take(&consumer->fleet->cursors);
    *cursor = (struct cursor){
        .reading = ledger_reading(consumer->ledger, consumer->fleet->group, partition),
        .partition = partition,
        .state = state_of(consumer->metadata, partition),
        .position = NO_OFFSET,
        .lookup = LOOKUP_COMMITTED,
    };
    cursor_move_to_leader(consumer, cursor);
    g_array_append_val(consumer->cursors, cursor);
    return cursor;
}

void assignment_extend(struct consumer *consumer, const GArray *partitions)
{
    const struct owner owner = {consumer->seat->meter, consumer->seat->number,
                                consumer->membership.generation};
    guint count_before = consumer->cursors->len;
    for (guint i = 0; i < partitions->len; i++) {
        int32_t partition = g_array_index(partitions, int32_t, i);
        const struct cursor *held = find(consumer->cursors, count_before, partition);
        ledger_assigned(consumer->ledger, (held ? held : add(consumer, partition))->reading, owner);
    }
    if (consumer->cursors->len == count_before)
        return;
    g_array_sort(consumer->cursors, by_partition);
    offsets_look_up(consumer);
}
