/* Which of a log's offsets are transaction markers. The index is NULL until it has one. */
#pragma once

#include "sim/arena.h"

void marker_index_add(GArray **index, struct arena *arena, int64_t offset);
/* Exact among the latest 8,192 markers. Older ones count as evenly spread, ever more coarsely. */
int64_t marker_index_count_before(const GArray *index, int64_t offset);
/* Of those below an offset. */
GArray *marker_index_copy(const GArray *index, struct arena *arena, int64_t end_offset);
