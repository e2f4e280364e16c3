#include "analysis/store/connection.h"

#define CLUSTER_VALUE(metric)                                                      \
    "(SELECT value FROM summary WHERE run_id = runs.run_id AND scope = 'cluster' " \
    "AND entity = 'cluster' AND metric = '" metric "')"

static void clear_stored_run(void *item)
{
    struct stored_run *run = item;
    g_free(run->name);
    g_free(run->variant);
    g_free(run->verdict);
    g_free(run->version);
    g_free(run->created_at);
}

GArray *stored_runs_new(void)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct stored_run));
    g_array_set_clear_func(runs, clear_stored_run);
    return runs;
}

static void append_runs(struct sql *sql, int64_t first_id, int64_t last_id, GArray *runs)
{
    static const char text[] =
        "SELECT run_id, experiment_id, replication, seed, name, variant, verdict, version, "
        "created_at, " CLUSTER_VALUE("produced_records_per_s") ", " CLUSTER_VALUE(
            "produce_latency_p99_ms") ", duration_s, warmup_s FROM runs "
                                      "WHERE status = 'done' AND run_id BETWEEN ? AND ? ORDER BY "
                                      "run_id";
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql, text, SQL_VALUES(sql_integer(first_id), sql_integer(last_id)));
    while (sql_next_row(sql, query)) {
        struct stored_run run = {
            .run_id = sqlite3_column_int64(query, 0),
            .experiment_id = sqlite3_column_int64(query, 1),
            .replication = sqlite3_column_int64(query, 2),
            .seed = (uint64_t)sqlite3_column_int64(query, 3),
            .name = g_strdup(sql_column_text(query, 4)),
            .variant = g_strdup(sql_column_text(query, 5)),
            .verdict = g_strdup(sql_column_text(query, 6)),
            .version = g_strdup(sql_column_text(query, 7)),
            .created_at = g_strdup(sql_column_text(query, 8)),
            .produced_records_per_s = sql_column_real(query, 9),
            .produce_latency_p99_ms = sql_column_real(query, 10),
            .duration_s = sql_column_real(query, 11),
            .warmup_s = sql_column_real(query, 12),
        };
        g_array_append_val(runs, run);
    }
}

static void say_no_such_run(const struct store *store, int64_t run_id, GError **error)
{
    if (store_check(store, error))
        g_set_error(error, STORE_ERROR, STORE_ERROR_NO_SUCH_RUN,
                    "%s has no run %" G_GINT64_FORMAT "; `brokersim runs` lists them", store->path,
                    run_id);
}

bool store_append_runs(struct store *store, int64_t first_id, int64_t last_id, GArray *runs,
                       GError **error)
{
    guint count = runs->len;
    if (store->has_tables)
        append_runs(&store->sql, first_id, last_id, runs);
    if (runs->len == count || g_array_index(runs, struct stored_run, count).run_id != first_id)
        say_no_such_run(store, first_id, error);
    else if (g_array_index(runs, struct stored_run, runs->len - 1).run_id != last_id)
        say_no_such_run(store, last_id, error);
    else
        return true;
    return false;
}

GArray *store_list_runs(struct store *store, GError **error)
{
    g_autoptr(GArray) runs = stored_runs_new();
    if (store->has_tables)
        append_runs(&store->sql, 0, INT64_MAX, runs);
    return store_check(store, error) ? g_steal_pointer(&runs) : NULL;
}

int64_t store_last_asked_run(struct store *store, GError **error)
{
    int64_t run_id = 0;
    if (store->has_tables)
        run_id = sql_once(
            &store->sql,
            "SELECT max(run_id) FROM runs JOIN experiments USING (experiment_id) "
            "WHERE status = 'done' AND command IN ('run', 'compare', 'explain', 'calibrate')",
            NULL);
    if (store_check(store, error) && !run_id)
        g_set_error(error, STORE_ERROR, STORE_ERROR_NO_SUCH_RUN,
                    "%s has no run to explain; give a scenario, as in `brokersim explain S.cfg`",
                    store->path);
    return run_id;
}

char *store_read_scenario(struct store *store, int64_t run_id, char **version, GError **error)
{
    if (store->has_tables) {
        g_autoptr(sqlite3_stmt) query = sql_prepare(
            &store->sql, "SELECT scenario, version FROM runs WHERE run_id = ? AND status = 'done'",
            SQL_VALUES(sql_integer(run_id)));
        if (sql_next_row(&store->sql, query)) {
            *version = g_strdup(sql_column_text(query, 1));
            return g_strdup(sql_column_text(query, 0));
        }
    }
    say_no_such_run(store, run_id, error);
    return NULL;
}

static void read_summary(struct sql *sql, struct outcome *outcome)
{
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql, "SELECT metric, value FROM summary WHERE run_id = ? AND scope = 'cluster'",
                    SQL_VALUES(sql_integer(outcome->run_id)));
    while (sql_next_row(sql, query)) {
        const struct metric *metric = metric_find(sql_column_text(query, 0));
        if (metric)
            outcome->cluster[metric - metrics] = sql_column_real(query, 1);
    }
}

static void read_findings(struct sql *sql, struct outcome *outcome)
{
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        sql, "SELECT code, entity, message, severity FROM findings WHERE run_id = ? ORDER BY rank",
        SQL_VALUES(sql_integer(outcome->run_id)));
    while (sql_next_row(sql, query)) {
        enum finding_code code = finding_code_find(sql_column_text(query, 0));
        if (code < FINDING_CODE_COUNT)
            finding_restore_severity(findings_add(outcome->findings, code,
                                                  sql_column_text(query, 1), "%s",
                                                  sql_column_text(query, 2)),
                                     sql_column_text(query, 3));
    }
}

static void read_measures(struct sql *sql, struct outcome *outcome)
{
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql, "SELECT measure, value, is_reliable FROM measures WHERE run_id = ?",
                    SQL_VALUES(sql_integer(outcome->run_id)));
    while (sql_next_row(sql, query)) {
        struct measured measured = {g_strdup(sql_column_text(query, 0)), sql_column_real(query, 1),
                                    sqlite3_column_int(query, 2)};
        g_array_append_val(outcome->measured, measured);
    }
}

static bool has_measures(struct sql *sql, int64_t run_id, const GArray *measures)
{
    for (guint i = 0; i < measures->len; i++)
        if (!sql_once(sql, "SELECT 1 FROM measures WHERE run_id = ? AND measure = ?",
                      SQL_VALUES(sql_integer(run_id),
                                 sql_text(g_array_index(measures, struct measure, i).text))))
            return false;
    return true;
}

bool store_read_outcome(struct store *store, struct trial *trial, int64_t run_id, GError **error)
{
    if (run_id && has_measures(&store->sql, run_id, trial->variant->scenario->measures)) {
        trial->outcome = outcome_new(&trial->variant->scenario->spec, trial->seed);
        trial->outcome->run_id = run_id;
        read_summary(&store->sql, trial->outcome);
        read_findings(&store->sql, trial->outcome);
        read_measures(&store->sql, trial->outcome);
    }
    return store_check(store, error);
}

int64_t store_run_of(struct store *store, const struct trial *trial)
{
    return sql_once(&store->sql,
                    "SELECT run_id FROM experiment_runs WHERE experiment_id = ? AND variant = ? "
                    "AND replication = ?",
                    SQL_VALUES(sql_integer(trial->experiment->id), sql_text(trial->variant->label),
                               sql_integer(trial->replication)));
}

bool store_find_own_outcome(struct store *store, struct trial *trial, GError **error)
{
    return store_read_outcome(store, trial, store_run_of(store, trial), error);
}

bool store_find_outcome(struct store *store, struct trial *trial, GError **error)
{
    /* Of several equal runs, the one that the user named. */
    int64_t run_id = sql_once(
        &store->sql,
        "SELECT run_id FROM runs WHERE status = 'done' AND version = ? AND seed = ? "
        "AND scenario = ? ORDER BY run_id = ? DESC, run_id",
        SQL_VALUES(sql_text(BROKERSIM_VERSION), sql_integer((int64_t)trial->seed),
                   sql_text(trial->scenario_text), sql_integer(trial->variant->stored_run_id)));
    return store_read_outcome(store, trial, run_id, error);
}
