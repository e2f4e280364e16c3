/* Wide rows of measurements: at each of a series of times, one row for every entity. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct metric_table {
    size_t entity_count, column_count;
    size_t time_count, time_capacity;
    int64_t *times_ns;
    double *values; /* NAN where there were no samples */
};

void metric_table_init(struct metric_table *table, size_t entity_count, size_t column_count);
void metric_table_clear(struct metric_table *table);
/* Returns the new time's index. The caller fills its rows. */
size_t metric_table_add_time(struct metric_table *table, int64_t time_ns);

static inline double *metric_table_row(const struct metric_table *table, size_t time, size_t entity)
{
    return table->values + (time * table->entity_count + entity) * table->column_count;
}
