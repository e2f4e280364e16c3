/* A series as one line of block characters, from 0 up to a given top. */
#pragma once

#include "analysis/charting/thin.h"
#include "models/observer/metrics.h"

enum { EIGHTHS = 8 };

/* A cell filled from the bottom, by 0 to 8 eighths. */
const char *block_of(int eighths);

/* Where a column covers several ticks, it shows the highest if high is bad, and else the one
 * furthest from the usual, be it spike or dip. A gap is a dot. Free the result with g_free(). */
char *sparkline(struct series series, struct time_window window, double top, enum preference prefer,
                size_t column_count);
