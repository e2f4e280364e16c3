#include "analysis/store/report_tables.h"

#include "analysis/store/connection.h"
#include "models/observer/percentiles.h"

const char report_tables[] =
    "CREATE TABLE IF NOT EXISTS percentiles (\n"
    "  run_id INTEGER REFERENCES runs, path TEXT, percentile REAL, latency_ms REAL,\n"
    "  PRIMARY KEY (run_id, path, percentile)) WITHOUT ROWID;"

    "CREATE TABLE IF NOT EXISTS searches (\n"
    "  experiment_id INTEGER PRIMARY KEY REFERENCES experiments, scenario TEXT, options TEXT,\n"
    "  finished_at TEXT);"

    "CREATE TABLE IF NOT EXISTS goals (\n"
    "  experiment_id INTEGER REFERENCES experiments, place INTEGER, measure TEXT, aim TEXT,\n"
    "  PRIMARY KEY (experiment_id, place));";

const char *const aim_names[PREFER_HIGHER + 1] = {
    [PREFER_NEITHER] = "show", [PREFER_LOWER] = "minimize", [PREFER_HIGHER] = "maximize"};

void insert_percentiles(struct sql *sql, int64_t run_id, const GArray *percentiles)
{
    g_autoptr(sqlite3_stmt) insert =
        sql_prepare(sql, "INSERT INTO percentiles VALUES (?, ?, ?, ?)", NULL);
    for (guint i = 0; i < percentiles->len; i++) {
        const struct percentile *each = &g_array_index(percentiles, struct percentile, i);
        sql_run(sql, insert,
                SQL_VALUES(sql_integer(run_id), sql_text(path_names[each->path]),
                           sql_real(each->percent), sql_real(each->latency_ms)));
    }
}

/* A sweep that is given again may have other goals. */
bool store_set_search(struct store *store, const struct experiment *experiment,
                      const char *base_text, const GArray *goals, const char *options,
                      GError **error)
{
    struct sql *sql = &store->sql;
    struct sql_value id = sql_integer(experiment->id);
    store_begin(store, experiment->id);
    sql_once(sql, "REPLACE INTO searches VALUES (?, ?, ?, " NOW ")",
             SQL_VALUES(id, sql_text(base_text), sql_text(options)));
    sql_once(sql, "DELETE FROM goals WHERE experiment_id = ?", &id);
    for (guint i = 0; i < goals->len; i++) {
        const struct goal *goal = &g_array_index(goals, struct goal, i);
        sql_once(sql, "INSERT INTO goals VALUES (?, ?, ?, ?)",
                 SQL_VALUES(id, sql_integer(i + 1), sql_text(goal->measure.text),
                            sql_text(aim_names[goal->prefer])));
    }
    return store_commit(store, error);
}
