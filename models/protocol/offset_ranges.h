/* A set of offsets, as an array of ranges that are in order and do not touch. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct offset_range {
    int64_t from, to;
};

/* The range must not be empty, or overlap the set. */
void offset_ranges_add(GArray *ranges, struct offset_range range);
/* The first that ends after `offset`, or one that lies beyond every log. `ranges` may be NULL. */
struct offset_range offset_ranges_next(const GArray *ranges, int64_t offset);
/* The first part of `range` that is not in the set; empty if there is none. */
struct offset_range offset_ranges_first_gap(const GArray *ranges, struct offset_range range);
/* Drops all from `offset` on. `ranges` may be NULL. */
void offset_ranges_truncate(GArray *ranges, int64_t offset);
