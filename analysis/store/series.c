/* A tick table's key is (run_id, time_s, entity), and every entity has a row at every time. So
 * times are found by hopping from one to the next, and entities from the first time alone. */
#define _GNU_SOURCE /* NOLINT: for strverscmp */
#include "analysis/store/series.h"

#include <math.h>
#include <string.h>

#include "analysis/store/connection.h"
#include "analysis/store/schema.h"

static int in_counting_order(const void *left, const void *right)
{
    return strverscmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *read_entities(struct sql *sql, const char *table, int64_t run_id,
                                const char *only)
{
    if (!sql_has_column(sql, table, "entity"))
        return g_ptr_array_new();
    g_autofree char *text =
        g_strdup_printf("SELECT entity FROM %s WHERE run_id = ?1 AND (?2 IS NULL OR entity = ?2) "
                        "AND time_s = (SELECT min(time_s) FROM %s WHERE run_id = ?1)",
                        table, table);
    GPtrArray *entities = sql_texts(sql, text, SQL_VALUES(sql_integer(run_id), sql_text(only)));
    g_ptr_array_sort(entities, in_counting_order);
    return entities;
}

GPtrArray *store_read_entities(struct store *store, int64_t run_id, enum scope scope,
                               GError **error)
{
    g_autofree char *table = tick_table_name(scope);
    g_autoptr(GPtrArray) entities = read_entities(&store->sql, table, run_id, NULL);
    return store_check(store, error) ? g_steal_pointer(&entities) : NULL;
}

static void read_times(struct sql *sql, const char *table, int64_t run_id, GArray *times_s)
{
    g_autofree char *text = g_strdup_printf(
        "WITH RECURSIVE times (t) AS (SELECT 0 UNION ALL SELECT"
        "  (SELECT min(time_s) FROM %s WHERE run_id = ? AND time_s > t) FROM times WHERE t NOTNULL)"
        "SELECT t FROM times WHERE t > 0",
        table);
    g_autoptr(sqlite3_stmt) query = sql_prepare(sql, text, SQL_VALUES(sql_integer(run_id)));
    while (sql_next_row(sql, query)) {
        double time_s = sql_column_real(query, 0);
        g_array_append_val(times_s, time_s);
    }
}

static void read_values(struct sql *sql, const char *table, struct series_query wanted,
                        struct series_set *set)
{
    g_autoptr(GHashTable) values_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < set->entities->len; i++)
        g_hash_table_insert(values_of, set->entities->pdata[i], set->values->pdata[i]);
    g_autofree char *text =
        g_strdup_printf("SELECT entity, %s FROM %s WHERE run_id = ? AND time_s = ?%s",
                        wanted.metric->name, table, wanted.entity ? " AND entity = ?" : "");
    g_autoptr(sqlite3_stmt) query = sql_prepare(sql, text, NULL);
    for (guint time = 0; time < set->times_s->len; time++) {
        sql_rebind(sql, query,
                   SQL_VALUES(sql_integer(wanted.run_id),
                              sql_real(g_array_index(set->times_s, double, time)),
                              sql_text(wanted.entity)));
        while (sql_next_row(sql, query)) {
            double *values = g_hash_table_lookup(values_of, sql_column_text(query, 0));
            if (values)
                values[time] = sql_column_real(query, 1);
        }
    }
}

static double *new_gaps(size_t count)
{
    double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = NAN;
    return values;
}

struct series_set *store_read_series(struct store *store, struct series_query query, GError **error)
{
    struct sql *sql = &store->sql;
    g_autofree char *table = tick_table_name(query.scope);
    struct series_set *set = g_new(struct series_set, 1);
    *set = (struct series_set){g_array_new(FALSE, FALSE, sizeof(double)),
                               read_entities(sql, table, query.run_id, query.entity),
                               g_ptr_array_new_with_free_func(g_free)};
    if (set->entities->len)
        read_times(sql, table, query.run_id, set->times_s);
    for (guint i = 0; i < set->entities->len; i++)
        g_ptr_array_add(set->values, new_gaps(set->times_s->len));
    if (sql_has_column(sql, table, query.metric->name))
        read_values(sql, table, query, set);
    if (store_check(store, error))
        return set;
    series_set_free(set);
    return NULL;
}

void series_set_free(struct series_set *set)
{
    g_array_unref(set->times_s);
    g_ptr_array_unref(set->entities);
    g_ptr_array_unref(set->values);
    g_free(set);
}

bool store_read_timeline(struct store *store, int64_t run_id, GArray *timeline, GError **error)
{
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        &store->sql,
        "SELECT time_s, kind, entity, detail FROM events WHERE run_id = ? ORDER BY rowid",
        SQL_VALUES(sql_integer(run_id)));
    while (sql_next_row(&store->sql, query)) {
        struct timeline_event event = {llround(sql_column_real(query, 0) * NS_PER_S),
                                       g_intern_string(sql_column_text(query, 1)),
                                       g_strdup(sql_column_text(query, 2)),
                                       g_strdup(sql_column_text(query, 3))};
        g_array_append_val(timeline, event);
    }
    return store_check(store, error);
}
