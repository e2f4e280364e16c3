#include "analysis/store/sql.h"

#include <math.h>

void sql_fail(struct sql *sql, const char *format, ...)
{
    if (sql->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    sql->failure = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static const char *remedy_for(const struct sql *sql, int status)
{
    switch (status) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return sql->full_disk_remedy ? sql->full_disk_remedy
                                     : "; earlier runs are intact, so check the disk's free space "
                                       "and any quota, or name a file elsewhere with --db";
    case SQLITE_READONLY:
        return "; make the file and its folder writable, or name another file with --db";
    case SQLITE_CANTOPEN:
        return "; check the path, and that its folder exists and is writable";
    case SQLITE_NOTADB:
        return "; check the path";
    case SQLITE_CORRUPT:
        return "; copy it again if it is a copy, or save what is left with sqlite3's .recover";
    case SQLITE_BUSY:
        return "; close the program that is using it, or name another file with --db";
    default:
        return "";
    }
}

void sql_check(struct sql *sql, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return;
    if (sqlite3_extended_errcode(sql->connection) == SQLITE_READONLY_DBMOVED)
        sql_fail(sql, "the file was moved or removed while in use; give the command again");
    else
        sql_fail(sql, "%s%s", sqlite3_errmsg(sql->connection), remedy_for(sql, status));
}

void sql_open(struct sql *sql, const char *path, int flags)
{
    /* SQLite reads "", ":memory:" and "file:..." as instructions, but no absolute path. */
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    *sql = (struct sql){0};
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        sql_fail(sql, "a database cannot be a folder, a pipe or a device; name a file");
        return;
    }
    sql_check(sql, sqlite3_open_v2(absolute, &sql->connection, flags | SQLITE_OPEN_NOMUTEX, NULL));
    if (!sql->failure)
        sql_share(sql->connection);
}

void sql_close(struct sql *sql)
{
    sqlite3_close(sql->connection);
    g_free(sql->failure);
}

void sql_script(struct sql *sql, const char *statements)
{
    if (!sql->failure)
        sql_check(sql, sqlite3_exec(sql->connection, statements, NULL, NULL, NULL));
}

static int bind_value(sqlite3_stmt *statement, int place, struct sql_value value)
{
    switch (value.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, value.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, place, value.real);
    default:
        return sqlite3_bind_text(statement, place, value.text, -1, SQLITE_STATIC);
    }
}

static void bind_values(struct sql *sql, sqlite3_stmt *statement, const struct sql_value *values)
{
    int count = sqlite3_bind_parameter_count(statement);
    for (int i = 0; i < count && !sql->failure; i++)
        sql_check(sql, bind_value(statement, i + 1, values[i]));
}

sqlite3_stmt *sql_prepare(struct sql *sql, const char *text, const struct sql_value *values)
{
    sqlite3_stmt *statement = NULL;
    if (!sql->failure)
        sql_check(sql, sqlite3_prepare_v2(sql->connection, text, -1, &statement, NULL));
    if (values)
        bind_values(sql, statement, values);
    return statement;
}

void sql_rebind(struct sql *sql, sqlite3_stmt *query, const struct sql_value *values)
{
    sqlite3_reset(query);
    bind_values(sql, query, values);
}

bool sql_next_row(struct sql *sql, sqlite3_stmt *query)
{
    if (sql->failure)
        return false;
    int status = sqlite3_step(query);
    sql_check(sql, status);
    return status == SQLITE_ROW;
}

void sql_run(struct sql *sql, sqlite3_stmt *statement, const struct sql_value *values)
{
    bind_values(sql, statement, values);
    sql_next_row(sql, statement);
    sqlite3_reset(statement);
}

int64_t sql_once(struct sql *sql, const char *text, const struct sql_value *values)
{
    g_autoptr(sqlite3_stmt) statement = sql_prepare(sql, text, values);
    return sql_next_row(sql, statement) ? sqlite3_column_int64(statement, 0) : 0;
}

GPtrArray *sql_texts(struct sql *sql, const char *text, const struct sql_value *values)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(sqlite3_stmt) query = sql_prepare(sql, text, values);
    while (sql_next_row(sql, query))
        g_ptr_array_add(texts, g_strdup(sql_column_text(query, 0)));
    return texts;
}

bool sql_has_column(struct sql *sql, const char *table, const char *column)
{
    return sql->connection &&
           sqlite3_table_column_metadata(sql->connection, "main", table, column, NULL, NULL, NULL,
                                         NULL, NULL) == SQLITE_OK;
}

double sql_column_real(sqlite3_stmt *query, int column)
{
    bool is_null = sqlite3_column_type(query, column) == SQLITE_NULL;
    return is_null ? NAN : sqlite3_column_double(query, column);
}

const char *sql_column_text(sqlite3_stmt *query, int column)
{
    const unsigned char *text = sqlite3_column_text(query, column);
    return text ? (const char *)text : "";
}
