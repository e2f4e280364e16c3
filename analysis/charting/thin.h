/* Fits a series to the columns of a chart. Each column keeps its lowest and highest value, so that
 * no spike is lost. */
#pragma once

#include <stddef.h>

/* values[i] is for the time from times_s[i - 1], or from 0, up to times_s[i]. NAN is a gap. */
struct series {
    size_t count;
    const double *times_s, *values;
};

struct time_window {
    double from_s, to_s;
};

struct column {
    double low, high;               /* NAN if the column has only gaps */
    double low_time_s, high_time_s; /* when each was first reached */
};

/* Divides the window evenly. A column takes the values whose time ends in it, or failing that the
 * one whose time spans it. */
void thin(struct series series, struct time_window window, size_t column_count,
          struct column columns[]);
/* The whole window as one column. */
struct column series_range(struct series series, struct time_window window);
/* The column that a time in the window falls in. One on a border is in the earlier column. */
size_t thin_column_of(double time_s, struct time_window window, size_t column_count);
