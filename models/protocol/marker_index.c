#include "models/protocol/marker_index.h"

#include "sim/units.h"

#define MOST_KNOTS 16384

struct knot {
    int64_t offset, markers_before;
};

static struct knot *knot_at(const GArray *index, guint place)
{
    return &g_array_index(index, struct knot, place);
}

static void thin_older_half(GArray *index)
{
    for (guint i = 1; i < MOST_KNOTS / 4; i++)
        *knot_at(index, i) = *knot_at(index, 2 * i);
    g_array_remove_range(index, MOST_KNOTS / 4, MOST_KNOTS / 4);
}

void marker_index_add(GArray **index, struct arena *arena, int64_t offset)
{
    if (!*index)
        *index =
            g_array_append_vals(arena_array(arena, sizeof(struct knot)), &(struct knot){0, 0}, 1);
    if ((*index)->len == MOST_KNOTS)
        thin_older_half(*index);
    struct knot knot = {offset + 1, knot_at(*index, (*index)->len - 1)->markers_before + 1};
    g_array_append_val(*index, knot);
}

int64_t marker_index_count_before(const GArray *index, int64_t offset)
{
    const struct knot *before = knot_at(index, 0), *after = knot_at(index, index->len - 1);
    if (offset >= after->offset)
        return after->markers_before;
    while (after - before > 1) {
        const struct knot *middle = before + (after - before) / 2;
        *(middle->offset > offset ? &after : &before) = middle;
    }
    return before->markers_before + share_of(after->markers_before - before->markers_before,
                                             offset - before->offset,
                                             after->offset - before->offset);
}

GArray *marker_index_copy(const GArray *index, struct arena *arena, int64_t end_offset)
{
    if (!index)
        return NULL;
    guint count = index->len;
    while (knot_at(index, count - 1)->offset > end_offset)
        count--;
    return g_array_append_vals(arena_array(arena, sizeof(struct knot)), index->data, count);
}
