/* Adds rows to a table many to a statement, which SQLite stores faster than one at a time. */
#pragma once

#include "analysis/store/sql.h"

enum { MOST_HELD_VALUES = 512 };

struct bulk_insert {
    struct sql *sql;
    const char *table, *columns;
    size_t width, held_rows;
    sqlite3_stmt *statement; /* for as many rows as it can hold; NULL until that is needed */
    struct sql_value held[MOST_HELD_VALUES];
};

/* `columns` are parted by commas. They, and every text in a row, must last until the end. */
void bulk_begin(struct bulk_insert *bulk, struct sql *sql, const char *table, const char *columns);
void bulk_add(struct bulk_insert *bulk, const struct sql_value *row);
void bulk_end(struct bulk_insert *bulk);
