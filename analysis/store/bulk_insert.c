#include "analysis/store/bulk_insert.h"

#include <string.h>

void bulk_begin(struct bulk_insert *bulk, struct sql *sql, const char *table, const char *columns)
{
    *bulk = (struct bulk_insert){sql, table, columns, .width = 1};
    for (const char *at = columns; *at; at++)
        bulk->width += *at == ',';
    g_assert(bulk->width <= MOST_HELD_VALUES);
}

/* OR FAIL spares the statement a journal of its own. The transaction's undoes it. */
static sqlite3_stmt *prepare_rows(const struct bulk_insert *bulk, size_t row_count)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "INSERT OR FAIL INTO %s (%s) VALUES (?", bulk->table, bulk->columns);
    for (size_t i = 1; i < row_count * bulk->width; i++)
        g_string_append(text, i % bulk->width ? ", ?" : "), (?");
    return sql_prepare(bulk->sql, g_string_append_c(text, ')')->str, NULL);
}

void bulk_add(struct bulk_insert *bulk, const struct sql_value *row)
{
    memcpy(&bulk->held[bulk->held_rows++ * bulk->width], row, bulk->width * sizeof *row);
    if (bulk->held_rows < MOST_HELD_VALUES / bulk->width)
        return;
    if (!bulk->statement)
        bulk->statement = prepare_rows(bulk, bulk->held_rows);
    sql_run(bulk->sql, bulk->statement, bulk->held);
    bulk->held_rows = 0;
}

void bulk_end(struct bulk_insert *bulk)
{
    sqlite3_finalize(bulk->statement);
    g_autoptr(sqlite3_stmt) one = bulk->held_rows ? prepare_rows(bulk, 1) : NULL;
    for (size_t i = 0; i < bulk->held_rows; i++)
        sql_run(bulk->sql, one, &bulk->held[i * bulk->width]);
}
