#include "models/protocol/offset_ranges.h"

#include "sim/units.h"

static struct offset_range *range_at(const GArray *ranges, guint place)
{
    return &g_array_index(ranges, struct offset_range, place);
}

static guint count_ended_by(const GArray *ranges, int64_t offset)
{
    guint ended = 0;
    for (guint rest = ranges->len; ended < rest;) {
        guint middle = (ended + rest) / 2;
        if (range_at(ranges, middle)->to <= offset)
            ended = middle + 1;
        else
            rest = middle;
    }
    return ended;
}

void offset_ranges_add(GArray *ranges, struct offset_range range)
{
    guint place = count_ended_by(ranges, range.from);
    if (place < ranges->len && range_at(ranges, place)->from == range.to) {
        range.to = range_at(ranges, place)->to;
        g_array_remove_index(ranges, place);
    }
    if (place > 0 && range_at(ranges, place - 1)->to == range.from)
        range_at(ranges, place - 1)->to = range.to;
    else
        g_array_insert_val(ranges, place, range);
}

struct offset_range offset_ranges_next(const GArray *ranges, int64_t offset)
{
    guint place = ranges ? count_ended_by(ranges, offset) : 0;
    return ranges && place < ranges->len ? *range_at(ranges, place)
                                         : (struct offset_range){INT64_MAX, INT64_MAX};
}

struct offset_range offset_ranges_first_gap(const GArray *ranges, struct offset_range range)
{
    struct offset_range next = offset_ranges_next(ranges, range.from);
    if (next.from <= range.from) {
        range.from = least(next.to, range.to);
        next = offset_ranges_next(ranges, next.to);
    }
    return (struct offset_range){range.from, least(range.to, next.from)};
}

void offset_ranges_truncate(GArray *ranges, int64_t offset)
{
    if (!ranges)
        return;
    guint kept = count_ended_by(ranges, offset);
    if (kept < ranges->len && range_at(ranges, kept)->from < offset)
        range_at(ranges, kept++)->to = offset;
    g_array_set_size(ranges, kept);
}
