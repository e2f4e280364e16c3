/* One series of a dashboard's export. */
#pragma once

#include "scenarios/reader/measured/measured_parts.h"

struct reading_at {
    double us, value; /* in the metric's unit */
};

struct column {
    const struct metric *metric; /* NULL if it is of no use */
    const char *heading, *file;
    GArray *readings; /* struct reading_at, in order of time once the file has been read */
};

void order_readings(struct reading *reading, struct column *column);
/* The cluster's value at each time: the sum of rates or partitions, the lowest idle share, the
 * highest lag, or else the mean. */
GArray *series_of(const GArray *columns, const struct metric *metric);
