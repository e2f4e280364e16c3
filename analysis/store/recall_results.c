#include <math.h>

#include "analysis/store/connection.h"
#include "analysis/store/recall.h"
#include "models/observer/percentiles.h"

struct series_set *recall_series(const struct recalled *recalled, int64_t run_id, enum scope scope,
                                 const char *metric_name)
{
    g_autoptr(series_set_handle) set = store_read_series(
        recalled->store, (struct series_query){run_id, scope, .metric = metric_find(metric_name)},
        NULL);
    return set && set->entities->len > 0 ? g_steal_pointer(&set) : NULL;
}

/* Metrics that the run lacks are NAN, and those that this release lacks are passed over. */
static void read_summary(struct sql *sql, int64_t run_id, enum scope scope,
                         struct scope_results *part)
{
    const struct sql_value key[] = {sql_integer(run_id), sql_text(scope_names[scope])};
    g_ptr_array_extend_and_steal(
        part->entities,
        sql_texts(sql,
                  "SELECT DISTINCT entity FROM summary WHERE run_id = ? AND scope = ? ORDER BY 1",
                  key));
    metric_table_init(&part->summary, part->entities->len, part->columns->len);
    metric_table_add_time(&part->summary, 0);
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint column = 0; column < part->columns->len; column++) {
        const struct metric *metric = part->columns->pdata[column];
        g_hash_table_insert(columns, (void *)metric->name, GUINT_TO_POINTER(column));
        for (guint entity = 0; entity < part->entities->len; entity++)
            metric_table_row(&part->summary, 0, entity)[column] = NAN;
    }
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        sql, "SELECT entity, metric, value FROM summary WHERE run_id = ? AND scope = ? ORDER BY 1",
        key);
    for (guint entity = 0; sql_next_row(sql, query);) {
        void *column = NULL;
        entity += !g_str_equal(part->entities->pdata[entity], sql_column_text(query, 0));
        if (g_hash_table_lookup_extended(columns, sql_column_text(query, 1), NULL, &column))
            metric_table_row(&part->summary, 0, entity)[GPOINTER_TO_UINT(column)] =
                sql_column_real(query, 2);
    }
}

static void read_breakdown(struct sql *sql, int64_t run_id, enum path path, GArray *breakdowns)
{
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql,
                    "SELECT stage, average_ms, slowest_ms FROM stages "
                    "WHERE run_id = ? AND path = ? AND scope = 'cluster'",
                    SQL_VALUES(sql_integer(run_id), sql_text(path_names[path])));
    struct breakdown breakdown = {.path = path, .scope = SCOPE_CLUSTER};
    while (sql_next_row(sql, query)) {
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (g_str_equal(stage_words[stage].name, sql_column_text(query, 0))) {
                breakdown.average_ms[stage] = sql_column_real(query, 1);
                breakdown.slowest_ms[stage] = sql_column_real(query, 2);
            }
        }
    }
    if (stages_total_ms(breakdown.average_ms) > 0)
        g_array_append_val(breakdowns, breakdown);
}

static void read_percentiles(struct sql *sql, int64_t run_id, enum path path, GArray *percentiles)
{
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql,
                    "SELECT percentile, latency_ms FROM percentiles WHERE run_id = ? AND path = ? "
                    "ORDER BY percentile",
                    SQL_VALUES(sql_integer(run_id), sql_text(path_names[path])));
    while (sql_next_row(sql, query)) {
        struct percentile each = {path, sql_column_real(query, 0), sql_column_real(query, 1)};
        g_array_append_val(percentiles, each);
    }
}

struct results *recall_results(const struct recalled *recalled, int64_t run_id)
{
    static const enum scope scopes[] = {SCOPE_CLUSTER, SCOPE_BROKER, SCOPE_TOPIC, SCOPE_PRODUCER,
                                        SCOPE_GROUP};
    struct sql *sql = &recalled->store->sql;
    struct results *results = results_new(0);
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++)
        read_summary(sql, run_id, scopes[i], &results->scopes[scopes[i]]);
    store_read_timeline(recalled->store, run_id, results->timeline, NULL);
    for (enum path path = 0; path < PATH_COUNT; path++) {
        if (sql_has_column(sql, "stages", "stage"))
            read_breakdown(sql, run_id, path, results->breakdowns);
        if (sql_has_column(sql, "percentiles", "percentile"))
            read_percentiles(sql, run_id, path, results->percentiles);
    }
    return results;
}
