/* Copies another database's experiments and runs in, under new ids. Tables are found by their
 * columns, so a new one needs no change here. */
#include "analysis/store/connection.h"

/* An experiment is already here if it is the same sweep, or else began at the same time and agrees
 * on the runs that both have. Either may have more: it was still going, or some were deleted. */
static const char match_experiments[] =
    "CREATE TEMP TABLE own_experiments AS SELECT * FROM main.experiments;"
    "CREATE INDEX temp.own_experiments_by_time ON own_experiments (created_at);"
    "CREATE TEMP TABLE experiment_ids AS SELECT e.experiment_id AS old, coalesce("
    "  (SELECT m.experiment_id FROM main.sweeps m JOIN source_sweeps s USING (fingerprint)"
    "    WHERE s.experiment_id = e.experiment_id),"
    "  (SELECT m.experiment_id FROM own_experiments m"
    "    WHERE m.command = e.command AND m.created_at = e.created_at"
    "    AND e.experiment_id NOT IN (SELECT experiment_id FROM source_sweeps)"
    "    AND coalesce((SELECT min(a.version = b.version AND a.scenario = b.scenario)"
    "      FROM main.experiment_runs x JOIN source.experiment_runs y USING (variant, replication)"
    "      JOIN main.runs a ON a.run_id = x.run_id JOIN source.runs b ON b.run_id = y.run_id"
    "      WHERE x.experiment_id = m.experiment_id AND y.experiment_id = e.experiment_id),"
    "      m.experiment_id NOT IN (SELECT experiment_id FROM main.experiment_runs)"
    "      AND e.experiment_id NOT IN (SELECT experiment_id FROM source.experiment_runs)))) AS new"
    "  FROM source.experiments e;"
    "DROP TABLE own_experiments;"
    "CREATE INDEX temp.experiment_ids_by_old ON experiment_ids (old);"

    "CREATE TEMP TABLE run_ids AS SELECT r.run_id AS old,"
    "  (SELECT m.run_id FROM main.experiment_runs m JOIN experiment_ids ON m.experiment_id = new"
    "    WHERE old = r.experiment_id AND m.variant = r.variant"
    "    AND m.replication = r.replication) AS new"
    "  FROM source.runs r;"
    "CREATE INDEX temp.run_ids_by_old ON run_ids (old, new)";

static void number_new_ones(struct sql *sql, const char *kind)
{
    g_autofree char *text = g_strdup_printf(
        "UPDATE %s_ids SET new = rank + coalesce("
        "  (SELECT seq FROM main.sqlite_sequence WHERE name = '%ss'), 0)"
        "FROM (SELECT old AS id, row_number() OVER (ORDER BY old) AS rank FROM %s_ids"
        "  WHERE new IS NULL) WHERE old = id",
        kind, kind, kind);
    sql_script(sql, text);
}

/* A known run or experiment may have gained rows, as from `explain` or by finishing. Those that
 * list an experiment's runs and points are added one by one. Returns a condition.
 * The ids are listed ahead, since SQLite would copy every row twice if the INSERT read its own
 * table. */
static const char *choose_rows(struct sql *sql, const char *table, bool has_experiment)
{
    if (g_str_equal(table, "experiment_runs") || g_str_has_prefix(table, "point"))
        return "1";
    bool is_by_run = !has_experiment || g_str_equal(table, "runs");
    const char *kind = is_by_run ? "run" : "experiment";
    char *text = sqlite3_mprintf("DELETE FROM wanted; INSERT INTO wanted SELECT old FROM %s_ids "
                                 "WHERE NOT EXISTS (SELECT 1 FROM main.\"%w\" WHERE %s_id = new)",
                                 kind, table, kind);
    sql_script(sql, text);
    sqlite3_free(text);
    return is_by_run ? "run_id IN wanted" : "experiment_id IN wanted";
}

static void copy_table(struct sql *sql, const char *table, const char *path)
{
    g_autoptr(GPtrArray) columns = sql_texts(sql, "SELECT name FROM pragma_table_info(?, 'source')",
                                             SQL_VALUES(sql_text(table)));
    g_autoptr(GString) names = g_string_new(NULL), values = g_string_new(NULL);
    bool has_run = false, has_experiment = false, is_known = true;
    for (guint i = 0; i < columns->len; i++) {
        const char *column = columns->pdata[i], *comma = i ? ", " : "";
        bool is_run = g_str_equal(column, "run_id"),
             is_experiment = g_str_equal(column, "experiment_id");
        has_run |= is_run;
        has_experiment |= is_experiment;
        is_known &= sql_has_column(sql, table, column);
        char *quoted = sqlite3_mprintf("\"%w\"", column);
        g_string_append_printf(names, "%s%s", comma, quoted);
        if (is_run || is_experiment || g_str_equal(column, "rerun_id"))
            g_string_append_printf(values, "%s(SELECT new FROM %s_ids WHERE old = %s)", comma,
                                   is_experiment ? "experiment" : "run", column);
        else
            g_string_append_printf(values, "%s%s", comma, quoted);
        sqlite3_free(quoted);
    }
    if (!has_run && !has_experiment)
        return;
    if (!is_known)
        sql_fail(sql,
                 "%s has more in its table %s than this brokersim knows; upgrade, or remove that",
                 path, table);
    char *text = sqlite3_mprintf(
        "INSERT OR IGNORE INTO main.\"%w\" (%s) SELECT %s FROM source.\"%w\" WHERE %s", table,
        names->str, values->str, table, choose_rows(sql, table, has_experiment));
    sql_script(sql, text);
    sqlite3_free(text);
}

bool store_merge(struct store *store, const char *path, struct merged *merged, GError **error)
{
    struct sql *sql = &store->sql;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL); /* as in sql_open() */
    sql_once(sql, "ATTACH ? AS source", SQL_VALUES(sql_text(absolute)));
    store_begin(store, 0);
    g_autoptr(GPtrArray) tables =
        sql_texts(sql, "SELECT name FROM source.sqlite_master WHERE type = 'table'", NULL);
    sql_script(sql, g_ptr_array_find_with_equal_func(tables, "sweeps", g_str_equal, NULL)
                        ? "CREATE TEMP TABLE source_sweeps AS SELECT * FROM source.sweeps"
                        : "CREATE TEMP TABLE source_sweeps (experiment_id, fingerprint)");
    sql_script(sql, match_experiments);
    merged->known_runs = sql_once(sql, "SELECT count(new) FROM run_ids", NULL);
    merged->added_runs = sql_once(sql, "SELECT count(*) FROM run_ids WHERE new IS NULL", NULL);
    number_new_ones(sql, "experiment");
    number_new_ones(sql, "run");
    sql_script(sql, "CREATE TEMP TABLE wanted (id INTEGER PRIMARY KEY)");
    for (guint i = 0; i < tables->len; i++)
        copy_table(sql, tables->pdata[i], path);
    sql_script(sql, "DROP TABLE source_sweeps; DROP TABLE experiment_ids; DROP TABLE run_ids;"
                    "DROP TABLE wanted");
    sql_commit(sql);
    sql_script(sql, "DETACH source");
    return store_check(store, error);
}
