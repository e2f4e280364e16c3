/* Rows go with the run or experiment that their table declares a reference to. So a new table needs
 * no change here, and those that users make from queries are left alone. */
#include "analysis/store/delete.h"

#include "analysis/refusal.h"
#include "analysis/store/connection.h"

/* Later runs fill the gaps, so a small one is not worth writing the whole file again. */
#define LEAST_FREE_SHARE 0.1

#define DOOMED_RUNS "(SELECT id FROM doomed_runs)"
#define DOOMED_EXPERIMENTS "(SELECT id FROM doomed_experiments)"
#define TOUCHED "(SELECT experiment_id FROM experiment_runs WHERE run_id IN " DOOMED_RUNS ")"

/* What they conclude rests on all of their runs. A sweep can make a missing one again. */
#define BROKEN_EXPERIMENTS                                                                         \
    "FROM experiments JOIN experiment_runs USING (experiment_id) "                                 \
    "WHERE command IN ('compare', 'capacity', 'tune') AND experiment_id IN " TOUCHED               \
    " AND experiment_id NOT IN " DOOMED_EXPERIMENTS " AND run_id NOT IN " DOOMED_RUNS " GROUP BY " \
    "experiment_id"

static const char begin_lists[] = "CREATE TEMP TABLE doomed_runs (id INTEGER PRIMARY KEY);"
                                  "CREATE TEMP TABLE doomed_experiments (id INTEGER PRIMARY KEY)";

/* An experiment takes its runs with it, except those that another made or still uses. One that is
 * left with no run goes too. */
static const char complete_lists[] =
    "INSERT OR IGNORE INTO doomed_runs SELECT run_id FROM runs"
    "  WHERE experiment_id IN " DOOMED_EXPERIMENTS " AND run_id NOT IN"
    "  (SELECT run_id FROM experiment_runs WHERE experiment_id NOT IN " DOOMED_EXPERIMENTS ");"
    "INSERT OR IGNORE INTO doomed_experiments SELECT experiment_id FROM experiment_runs"
    "  GROUP BY experiment_id HAVING min(run_id IN " DOOMED_RUNS ")";

static const char mend_survivors[] =
    "UPDATE runs SET (experiment_id, variant, replication) ="
    "  (SELECT experiment_id, variant, replication FROM experiment_runs x"
    "    WHERE x.run_id = runs.run_id AND x.experiment_id NOT IN " DOOMED_EXPERIMENTS
    "    ORDER BY 1, 2, 3)"
    "  WHERE experiment_id IN " DOOMED_EXPERIMENTS " AND run_id NOT IN " DOOMED_RUNS ";"
    "DELETE FROM conclusions WHERE experiment_id IN " TOUCHED ";"
    "UPDATE advice SET rerun_id = NULL WHERE rerun_id IN " DOOMED_RUNS ";"
    "DELETE FROM advice_prices WHERE (experiment_id, rank) IN"
    "  (SELECT experiment_id, rank FROM advice WHERE run_id IN " DOOMED_RUNS ")";

static const char list_deletions[] =
    "SELECT format('DELETE FROM \"%w\" WHERE \"%w\" IN (SELECT id FROM doomed_%s)', t.name,"
    "  k.\"from\", k.\"table\") FROM sqlite_master t, pragma_foreign_key_list(t.name) k"
    "  WHERE t.type = 'table' AND k.\"table\" IN ('runs', 'experiments')";

static const char delete_the_rest[] =
    "DELETE FROM runs WHERE run_id IN " DOOMED_RUNS ";"
    "DELETE FROM experiments WHERE experiment_id IN " DOOMED_EXPERIMENTS ";"
    "DELETE FROM point_values WHERE (experiment_id, CAST(point AS TEXT)) NOT IN"
    "  (SELECT experiment_id, variant FROM experiment_runs);"
    "DELETE FROM points WHERE (experiment_id, CAST(point AS TEXT)) NOT IN"
    "  (SELECT experiment_id, variant FROM experiment_runs)";

static bool list_experiment(struct store *store, int64_t experiment_id, GError **error)
{
    return sql_once(&store->sql,
                    "INSERT INTO doomed_experiments SELECT experiment_id FROM experiments "
                    "WHERE experiment_id = ? RETURNING id",
                    SQL_VALUES(sql_integer(experiment_id))) ||
           (store_check(store, error) &&
            REFUSE(error,
                   "%s has no experiment %" G_GINT64_FORMAT "; `brokersim runs` gives each run's",
                   store->path, experiment_id));
}

static bool list_runs(struct sql *sql, const struct deletion *deletion, GError **error)
{
    for (guint i = 0; i < deletion->runs->len; i++)
        sql_once(
            sql, "INSERT INTO doomed_runs SELECT run_id FROM runs WHERE run_id = ?",
            SQL_VALUES(sql_integer(g_array_index(deletion->runs, struct stored_run, i).run_id)));
    if (deletion->may_take_experiments) {
        sql_script(sql, "INSERT INTO doomed_experiments SELECT experiment_id " BROKEN_EXPERIMENTS);
        return true;
    }
    g_autoptr(GPtrArray) lines = sql_texts(
        sql,
        "SELECT format('experiment %d (%s) rests on what you name and on other runs (%d); "
        "delete `experiment %d` first, or add --force to delete it too', experiment_id, "
        "command, count(DISTINCT run_id), experiment_id) " BROKEN_EXPERIMENTS,
        NULL);
    g_ptr_array_add(lines, NULL);
    g_autofree char *message = g_strjoinv("\n", (char **)lines->pdata);
    return !*message || REFUSE(error, "%s", message);
}

static GArray *ids_in(struct sql *sql, const char *text)
{
    GArray *ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(sqlite3_stmt) query = sql_prepare(sql, text, NULL);
    while (sql_next_row(sql, query))
        g_array_append_vals(ids, &(int64_t){sqlite3_column_int64(query, 0)}, 1);
    return ids;
}

static void delete_listed(struct sql *sql, struct deleted *deleted)
{
    sql_script(sql, complete_lists);
    deleted->run_ids = ids_in(sql, "SELECT id FROM doomed_runs");
    deleted->experiment_ids = ids_in(sql, "SELECT id FROM doomed_experiments");
    deleted->kept_runs =
        sql_once(sql,
                 "SELECT count(DISTINCT run_id) FROM experiment_runs WHERE "
                 "experiment_id IN " DOOMED_EXPERIMENTS " AND run_id NOT IN " DOOMED_RUNS,
                 NULL);
    sql_script(sql, mend_survivors);
    g_autoptr(GPtrArray) deletions = sql_texts(sql, list_deletions, NULL);
    for (guint i = 0; i < deletions->len; i++)
        sql_script(sql, deletions->pdata[i]);
    sql_script(sql, delete_the_rest);
}

bool store_delete(struct store *store, const struct deletion *deletion, struct deleted *deleted,
                  GError **error)
{
    struct sql *sql = &store->sql;
    store_begin(store, 0);
    sql_script(sql, begin_lists);
    bool may = deletion->runs ? list_runs(sql, deletion, error)
                              : list_experiment(store, deletion->experiment_id, error);
    if (may)
        delete_listed(sql, deleted);
    sql_script(sql, "DROP TABLE doomed_runs; DROP TABLE doomed_experiments");
    return store_commit(store, may ? error : NULL) && may;
}

void deleted_clear(struct deleted *deleted)
{
    g_clear_pointer(&deleted->run_ids, g_array_unref);
    g_clear_pointer(&deleted->experiment_ids, g_array_unref);
}

bool store_shrink(struct store *store, int64_t *freed_bytes, GError **error)
{
    struct sql *sql = &store->sql;
    sql->full_disk_remedy = "; that needs free space for the runs that stay";
    int64_t pages = sql_once(sql, "PRAGMA page_count", NULL);
    if ((double)sql_once(sql, "PRAGMA freelist_count", NULL) >= LEAST_FREE_SHARE * (double)pages)
        sql_vacuum(sql);
    int64_t freed_pages = MAX(0, pages - sql_once(sql, "PRAGMA page_count", NULL));
    *freed_bytes = freed_pages * sql_once(sql, "PRAGMA page_size", NULL);
    return store_check(store, error);
}
