#include "analysis/export/rows.h"

#include <jansson.h>
#include <string.h>

#include "analysis/export/number.h"
#include "analysis/printable.h"
#include "analysis/store/connection.h"

/* A spreadsheet would work it out. A negative number, as a setting's value may be, is harmless. */
static bool looks_like_formula(const char *text)
{
    char first = text[strspn(text, " \t\r\n")];
    return first && strchr("=+-@", first) &&
           !g_regex_match_simple("^-\\d+(\\.\\d+)?(e[-+]?\\d+)?\\z", text, G_REGEX_RAW, 0);
}

static void append_csv_text(GString *line, const char *text)
{
    g_autofree char *safe = printable_keeping(text, "\t\r\n");
    /* Spreadsheets may split at semicolons and tabs too. */
    const char *quote = strpbrk(safe, "\",;\t\r\n") ? "\"" : "";
    g_string_append(line, quote);
    if (looks_like_formula(safe))
        g_string_append_c(line, '\'');
    for (const char *at = safe; *at; at++) {
        if (*at == '"')
            g_string_append_c(line, '"');
        g_string_append_c(line, *at);
    }
    g_string_append(line, quote);
}

static int append_bytes(const char *bytes, size_t count, void *line)
{
    g_string_append_len(line, bytes, (gssize)count);
    return 0;
}

static void append_json_text(GString *line, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_auto_t *string = json_string(valid);
    json_dump_callback(string, append_bytes, line, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
}

static void append_cell(GString *line, sqlite3_stmt *query, int column, enum row_format format)
{
    int type = sqlite3_column_type(query, column);
    if (type == SQLITE_INTEGER)
        g_string_append(line, sql_column_text(query, column));
    else if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(query, column)))
        append_number(line, sqlite3_column_double(query, column));
    else if (format == ROWS_AS_CSV)
        append_csv_text(line, sql_column_text(query, column));
    else if (type == SQLITE_NULL || type == SQLITE_FLOAT)
        g_string_append(line, "null");
    else
        append_json_text(line, sql_column_text(query, column));
}

static void write_csv(struct sql *sql, sqlite3_stmt *query, FILE *file)
{
    int count = sqlite3_column_count(query);
    g_autoptr(GString) line = g_string_new(NULL);
    for (int column = 0; column < count; column++) {
        append_csv_text(line, sqlite3_column_name(query, column));
        g_string_append_c(line, column + 1 < count ? ',' : '\n');
    }
    while (fputs(line->str, file) >= 0 && sql_next_row(sql, query)) {
        g_string_truncate(line, 0);
        for (int column = 0; column < count; column++) {
            append_cell(line, query, column, ROWS_AS_CSV);
            g_string_append_c(line, column + 1 < count ? ',' : '\n');
        }
    }
}

/* What stands before each column's value. */
static GPtrArray *json_keys(sqlite3_stmt *query)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    for (int column = 0; column < sqlite3_column_count(query); column++) {
        GString *key = g_string_new(column == 0 ? "\n{" : ", ");
        append_json_text(key, sqlite3_column_name(query, column));
        g_ptr_array_add(keys, g_string_free(g_string_append(key, ": "), FALSE));
    }
    return keys;
}

static void write_json(struct sql *sql, sqlite3_stmt *query, FILE *file)
{
    g_autoptr(GPtrArray) keys = json_keys(query);
    g_autoptr(GString) line = g_string_new("[");
    for (const char *comma = ""; fputs(line->str, file) >= 0 && sql_next_row(sql, query);
         comma = ",") {
        g_string_assign(line, comma);
        for (guint column = 0; column < keys->len; column++) {
            g_string_append(line, keys->pdata[column]);
            append_cell(line, query, (int)column, ROWS_AS_JSON);
        }
        g_string_append_c(line, '}');
    }
    if (!sql->failure)
        fputs("\n]\n", file);
}

GPtrArray *exportable_tables(struct store *store, GError **error)
{
    g_autoptr(GPtrArray) names = sql_texts(
        &store->sql,
        "SELECT name FROM pragma_table_list WHERE name NOT GLOB 'sqlite_*' ORDER BY name", NULL);
    return store_check(store, error) ? g_steal_pointer(&names) : NULL;
}

static char *condition_for(struct sql *sql, const char *table, const GArray *runs)
{
    if (!runs)
        return g_strdup("1");
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < runs->len; i++)
        g_string_append_printf(ids, "%s%" G_GINT64_FORMAT, i ? ", " : "",
                               g_array_index(runs, struct stored_run, i).run_id);
    g_autoptr(GPtrArray) columns =
        sql_texts(sql, "SELECT name FROM pragma_table_info(?)", SQL_VALUES(sql_text(table)));
    if (g_ptr_array_find_with_equal_func(columns, "run_id", g_str_equal, NULL))
        return g_strdup_printf("run_id IN (%s)", ids->str);
    if (g_ptr_array_find_with_equal_func(columns, "experiment_id", g_str_equal, NULL))
        return g_strdup_printf(
            "experiment_id IN (SELECT experiment_id FROM experiment_runs WHERE run_id IN (%s))",
            ids->str);
    return g_strdup("1");
}

bool export_rows(struct store *store, const char *table, const GArray *runs, enum row_format format,
                 FILE *file, GError **error)
{
    struct sql *sql = &store->sql;
    g_autofree char *condition = condition_for(sql, table, runs);
    char *text = sqlite3_mprintf("SELECT * FROM \"%w\" WHERE %s", table, condition);
    g_autoptr(sqlite3_stmt) query = sql_prepare(sql, text, NULL);
    sqlite3_free(text);
    if (query)
        (format == ROWS_AS_CSV ? write_csv : write_json)(sql, query, file);
    return store_check(store, error);
}
