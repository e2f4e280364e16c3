#include "sim/metric_table.h"

#include <glib.h>

void metric_table_init(struct metric_table *table, size_t entity_count, size_t column_count)
{
    *table = (struct metric_table){.entity_count = entity_count, .column_count = column_count};
}

void metric_table_clear(struct metric_table *table)
{
    g_free(table->times_ns);
    g_free(table->values);
    *table = (struct metric_table){0};
}

size_t metric_table_add_time(struct metric_table *table, int64_t time_ns)
{
    if (table->time_count == table->time_capacity) {
        table->time_capacity = MAX(1, 2 * table->time_capacity);
        size_t rows = table->time_capacity * table->entity_count;
        table->times_ns = g_renew(int64_t, table->times_ns, table->time_capacity);
        table->values = g_renew(double, table->values, rows * table->column_count);
    }
    table->times_ns[table->time_count] = time_ns;
    return table->time_count++;
}
