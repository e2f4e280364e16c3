#include "analysis/store/explanations.h"

#include "analysis/store/connection.h"

const char explanation_tables[] =
    "CREATE TABLE IF NOT EXISTS breakdowns (\n"
    "  run_id INTEGER REFERENCES runs, path TEXT, scope TEXT, entity TEXT, records REAL,\n"
    "  average_ms REAL, slowest_ms REAL, buffer_share REAL,\n"
    "  PRIMARY KEY (run_id, path, scope, entity));"

    "CREATE TABLE IF NOT EXISTS stages (\n"
    "  run_id INTEGER REFERENCES runs, path TEXT, scope TEXT, entity TEXT, position INTEGER,\n"
    "  stage TEXT, average_ms REAL, slowest_ms REAL,\n"
    "  PRIMARY KEY (run_id, path, scope, entity, position));"

    "CREATE TABLE IF NOT EXISTS forecasts (\n"
    "  run_id INTEGER REFERENCES runs, kind TEXT, entity TEXT, value REAL, message TEXT,\n"
    "  PRIMARY KEY (run_id, kind, entity));"

    "CREATE TABLE IF NOT EXISTS advice (\n"
    "  experiment_id INTEGER REFERENCES experiments, rank INTEGER,\n"
    "  run_id INTEGER REFERENCES runs, finding_rank INTEGER, code TEXT, summary TEXT, sets TEXT,\n"
    "  status TEXT, symptom TEXT, value_before REAL, value_after REAL, clears_finding INTEGER,\n"
    "  weakens_durability INTEGER, caveat TEXT, verdict TEXT, seeds INTEGER,\n"
    "  rerun_id INTEGER REFERENCES runs, PRIMARY KEY (experiment_id, rank));"

    "CREATE TABLE IF NOT EXISTS advice_prices (\n"
    "  experiment_id INTEGER REFERENCES experiments, rank INTEGER, metric TEXT,\n"
    "  value_before REAL, value_after REAL, PRIMARY KEY (experiment_id, rank, metric));";

/* A run that is explained again gives the same rows. */
void insert_breakdowns(struct sql *sql, int64_t run_id, const GArray *breakdowns)
{
    g_autoptr(sqlite3_stmt) insert_total =
        sql_prepare(sql, "INSERT OR IGNORE INTO breakdowns VALUES (?, ?, ?, ?, ?, ?, ?, ?)", NULL);
    g_autoptr(sqlite3_stmt) insert_stage =
        sql_prepare(sql, "INSERT OR IGNORE INTO stages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", NULL);
    for (guint i = 0; i < breakdowns->len; i++) {
        const struct breakdown *each = &g_array_index(breakdowns, struct breakdown, i);
        struct sql_value path = sql_text(path_names[each->path]);
        struct sql_value scope = sql_text(scope_names[each->scope]);
        sql_run(sql, insert_total,
                SQL_VALUES(sql_integer(run_id), path, scope, sql_text(each->entity),
                           sql_real(each->records), sql_real(stages_total_ms(each->average_ms)),
                           sql_real(stages_total_ms(each->slowest_ms)),
                           sql_real(each->buffer_share)));
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
            if (each->average_ms[stage] > 0)
                sql_run(sql, insert_stage,
                        SQL_VALUES(sql_integer(run_id), path, scope, sql_text(each->entity),
                                   sql_integer(stage + 1), sql_text(stage_words[stage].name),
                                   sql_real(each->average_ms[stage]),
                                   sql_real(each->slowest_ms[stage])));
    }
}

static void insert_forecasts(struct sql *sql, int64_t run_id, const GArray *forecasts)
{
    for (guint i = 0; i < forecasts->len; i++) {
        const struct forecast *forecast = &g_array_index(forecasts, struct forecast, i);
        sql_once(sql, "INSERT OR IGNORE INTO forecasts VALUES (?, ?, ?, ?, ?)",
                 SQL_VALUES(sql_integer(run_id), sql_text(forecast->kind),
                            sql_text(forecast->entity), sql_real(forecast->value),
                            sql_text(forecast->message)));
    }
}

static void insert_advice(struct sql *sql, int64_t experiment_id,
                          const struct explanation *explanation, guint index)
{
    const struct advice *advice = &g_array_index(explanation->advice, struct advice, index);
    const struct proposal *proposal = advice->proposal;
    g_autofree char *sets = g_strjoinv("\n", (char **)proposal->sets->pdata);
    sql_once(
        sql,
        "INSERT INTO advice VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(sql_integer(experiment_id), sql_integer(index + 1),
                   sql_integer(explained_run(explanation)->run_id),
                   sql_integer(finding_rank_of(explanation, advice)),
                   sql_text(proposal_code(proposal)), sql_text(proposal->action), sql_text(sets),
                   sql_text(advice_status_name(advice->status)), sql_text(proposal->symptom.name),
                   sql_real(advice->effect.before), sql_real(advice->effect.after),
                   sql_integer(advice->clears_finding), sql_integer(advice->weakens_durability),
                   sql_text(proposal->caveat), sql_text(severities[advice->severity].verdict),
                   sql_integer(advice->seeds), sql_integer(advice->run_id)));
    for (guint i = 0; i < advice->prices->len; i++) {
        const struct price *price = &g_array_index(advice->prices, struct price, i);
        sql_once(sql, "INSERT INTO advice_prices VALUES (?, ?, ?, ?, ?)",
                 SQL_VALUES(sql_integer(experiment_id), sql_integer(index + 1),
                            sql_text(price->metric->name), sql_real(price->before),
                            sql_real(price->after)));
    }
}

bool store_add_explanation(struct store *store, int64_t experiment_id,
                           const struct explanation *explanation, GError **error)
{
    struct sql *sql = &store->sql;
    int64_t run_id = explained_run(explanation)->run_id;
    store_begin(store, experiment_id);
    insert_breakdowns(sql, run_id, explanation->breakdowns);
    insert_forecasts(sql, run_id, explanation->forecasts);
    for (guint i = 0; i < explanation->advice->len; i++)
        insert_advice(sql, experiment_id, explanation, i);
    return store_commit(store, error);
}
