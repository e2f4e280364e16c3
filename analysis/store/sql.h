/* A SQLite connection that remembers its first error and does nothing after it, so that a caller
 * can issue a series of statements and check once. */
#pragma once

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>

struct sql {
    sqlite3 *connection;
    char *failure;                /* NULL while all is well */
    const char *full_disk_remedy; /* NULL for that of adding runs */
};

struct sql_value {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT or SQLITE_TEXT */
    union {
        int64_t integer;
        double real;
        const char *text;
    };
};

static inline struct sql_value sql_integer(int64_t integer)
{
    return (struct sql_value){SQLITE_INTEGER, .integer = integer};
}

/* NAN is stored as NULL. */
static inline struct sql_value sql_real(double real)
{
    return (struct sql_value){SQLITE_FLOAT, .real = real};
}

/* May be NULL. Must outlive the statement's use of it. */
static inline struct sql_value sql_text(const char *text)
{
    return (struct sql_value){SQLITE_TEXT, .text = text};
}

/* One value for each `?` of a statement. */
#define SQL_VALUES(...) ((const struct sql_value[]){__VA_ARGS__})

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

void sql_open(struct sql *sql, const char *path, int flags);
/* Rolls back what was not committed. */
void sql_close(struct sql *sql);
G_GNUC_PRINTF(2, 3) void sql_fail(struct sql *sql, const char *format, ...);
/* Fails, with the cause and a remedy, if that status of SQLite's is an error. */
void sql_check(struct sql *sql, int status);

/* Makes a connection wait for other processes' locks, which it says with g_message(). */
void sql_share(sqlite3 *connection);
/* A transaction that writes. Always call both: the second undoes it after a failure. Ctrl-C between
 * them is such a failure, and ends the process in the second. */
void sql_begin(struct sql *sql);
void sql_commit(struct sql *sql);
/* A transaction of its own. */
void sql_vacuum(struct sql *sql);

void sql_script(struct sql *sql, const char *statements);
/* `values` may be NULL, to bind them later. NULL after a failure, which the rest accept. */
sqlite3_stmt *sql_prepare(struct sql *sql, const char *text, const struct sql_value *values);
/* Starts a prepared query again, with other values. */
void sql_rebind(struct sql *sql, sqlite3_stmt *query, const struct sql_value *values);
bool sql_next_row(struct sql *sql, sqlite3_stmt *query);
/* Runs a prepared statement that gives no rows, and leaves it ready to run again. */
void sql_run(struct sql *sql, sqlite3_stmt *statement, const struct sql_value *values);
/* Runs a statement once. Returns the first column of its first row, or 0 if it gives none. */
int64_t sql_once(struct sql *sql, const char *text, const struct sql_value *values);
/* The first column of every row. */
GPtrArray *sql_texts(struct sql *sql, const char *text, const struct sql_value *values);
/* Whether the file itself has that table, with that column. */
bool sql_has_column(struct sql *sql, const char *table, const char *column);

/* NAN for NULL. */
double sql_column_real(sqlite3_stmt *query, int column);
/* "" for NULL. Valid until the next row. */
const char *sql_column_text(sqlite3_stmt *query, int column);
