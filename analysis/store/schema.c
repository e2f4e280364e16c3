#include "analysis/store/schema.h"

#include "analysis/store/explanations.h"
#include "analysis/store/report_tables.h"
#include "analysis/store/views.h"

enum {
    APPLICATION_ID = 0x4253494d, /* "BSIM" */
    /* Rises when an older release could no longer add to a file; new metrics do not need it to. */
    FORMAT = 1,
};

static const char fixed_tables[] =
    "CREATE TABLE IF NOT EXISTS experiments (\n"
    "  experiment_id INTEGER PRIMARY KEY AUTOINCREMENT, command TEXT, created_at TEXT);"

    "CREATE TABLE IF NOT EXISTS runs (\n"
    "  run_id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, status TEXT, seed INTEGER,\n"
    "  version TEXT, scenario TEXT, experiment_id INTEGER REFERENCES experiments, variant TEXT,\n"
    "  replication INTEGER, verdict TEXT, duration_s REAL, warmup_s REAL, tick_s REAL,\n"
    "  kernel_events INTEGER, created_at TEXT);"

    "CREATE TABLE IF NOT EXISTS experiment_runs (\n"
    "  experiment_id INTEGER REFERENCES experiments, variant TEXT, replication INTEGER,\n"
    "  run_id INTEGER REFERENCES runs, PRIMARY KEY (experiment_id, variant, replication));"

    "CREATE TABLE IF NOT EXISTS comparisons (\n"
    "  experiment_id INTEGER REFERENCES experiments, variant TEXT, metric TEXT,\n"
    "  baseline_mean REAL, variant_mean REAL, change REAL, change_low REAL, change_high REAL,\n"
    "  reading TEXT, PRIMARY KEY (experiment_id, variant, metric));"

    "CREATE TABLE IF NOT EXISTS settings (\n"
    "  run_id INTEGER REFERENCES runs, scope TEXT, entity TEXT, name TEXT, value TEXT,\n"
    "  source TEXT, status TEXT);"
    "CREATE INDEX IF NOT EXISTS settings_by_run ON settings (run_id);"

    "CREATE TABLE IF NOT EXISTS summary (\n"
    "  run_id INTEGER REFERENCES runs, scope TEXT, entity TEXT, metric TEXT, value REAL,\n"
    "  PRIMARY KEY (run_id, scope, entity, metric)) WITHOUT ROWID;"

    "CREATE TABLE IF NOT EXISTS events (\n"
    "  run_id INTEGER REFERENCES runs, time_s REAL, kind TEXT, entity TEXT, detail TEXT);"
    "CREATE INDEX IF NOT EXISTS events_by_run ON events (run_id);"

    "CREATE TABLE IF NOT EXISTS findings (\n"
    "  run_id INTEGER REFERENCES runs, rank INTEGER, severity TEXT, code TEXT, entity TEXT,\n"
    "  message TEXT, PRIMARY KEY (run_id, rank));"

    "CREATE TABLE IF NOT EXISTS measures (\n"
    "  run_id INTEGER REFERENCES runs, measure TEXT, value REAL, is_reliable INTEGER,\n"
    "  PRIMARY KEY (run_id, measure));"

    "CREATE TABLE IF NOT EXISTS thinned_tables (\n"
    "  run_id INTEGER REFERENCES runs, name TEXT, ticks_per_row INTEGER,\n"
    "  PRIMARY KEY (run_id, name));"

    "CREATE TABLE IF NOT EXISTS metrics (\n"
    "  name TEXT PRIMARY KEY, unit TEXT, meaning TEXT, jmx_name TEXT);";

static const char search_tables[] =
    "CREATE TABLE IF NOT EXISTS sweeps (\n"
    "  experiment_id INTEGER PRIMARY KEY REFERENCES experiments, fingerprint TEXT UNIQUE);"

    "CREATE TABLE IF NOT EXISTS points (\n"
    "  experiment_id INTEGER REFERENCES experiments, point INTEGER, stage TEXT, settings TEXT,\n"
    "  PRIMARY KEY (experiment_id, point));"

    "CREATE TABLE IF NOT EXISTS point_values (\n"
    "  experiment_id INTEGER REFERENCES experiments, point INTEGER, place INTEGER, name TEXT,\n"
    "  value NUMERIC, PRIMARY KEY (experiment_id, point, place));"

    "CREATE TABLE IF NOT EXISTS conclusions (\n"
    "  experiment_id INTEGER REFERENCES experiments, kind TEXT, point INTEGER, detail TEXT);"

    "CREATE VIEW IF NOT EXISTS point_summary AS\n"
    "  SELECT p.experiment_id, point, scope, entity, metric, avg(value) AS value, count(*) AS "
    "seeds\n"
    "  FROM points p JOIN experiment_runs r\n"
    "    ON r.experiment_id = p.experiment_id AND r.variant = CAST(point AS TEXT)\n"
    "  JOIN summary USING (run_id) GROUP BY p.experiment_id, point, scope, entity, metric";

bool schema_recognise(struct sql *sql)
{
    int64_t application_id = sql_once(sql, "PRAGMA application_id", NULL);
    int64_t format = sql_once(sql, "PRAGMA user_version", NULL);
    bool has_tables = sql_once(sql, "SELECT count(*) FROM sqlite_master", NULL) > 0;
    bool is_blank = !has_tables && application_id == 0 && format == 0;
    if (!is_blank && application_id != APPLICATION_ID)
        sql_fail(sql, "this is another program's database; name another file with --db");
    else if (format > FORMAT)
        sql_fail(sql,
                 "a newer brokersim wrote this database (format %" G_GINT64_FORMAT
                 ", not %d); upgrade, or name another file with --db",
                 format, FORMAT);
    return has_tables;
}

static void create_tick_table(struct sql *sql, const char *table, enum scope scope)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "CREATE TABLE IF NOT EXISTS %s (\n"
                    "  run_id INTEGER REFERENCES runs, time_s REAL, entity TEXT,\n",
                    table);
    for (size_t i = 0; i < metric_count; i++)
        if (is_tick_column(&metrics[i], scope))
            g_string_append_printf(text, "  %s REAL,\n", metrics[i].name);
    g_string_append(text, "  PRIMARY KEY (run_id, time_s, entity)) WITHOUT ROWID");
    sql_script(sql, text->str);
}

static void add_missing_columns(struct sql *sql, const char *table, enum scope scope)
{
    for (size_t i = 0; i < metric_count && !sql->failure; i++) {
        if (!is_tick_column(&metrics[i], scope) || sql_has_column(sql, table, metrics[i].name))
            continue;
        g_autofree char *text =
            g_strdup_printf("ALTER TABLE %s ADD COLUMN %s REAL", table, metrics[i].name);
        sql_script(sql, text);
    }
}

static void describe_metrics(struct sql *sql)
{
    g_autoptr(sqlite3_stmt) insert = sql_prepare(
        sql, "REPLACE INTO metrics (name, unit, meaning, jmx_name) VALUES (?, ?, ?, ?)", NULL);
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++)
        sql_run(sql, insert,
                SQL_VALUES(sql_text(metric->name), sql_text(metric->unit),
                           sql_text(metric->meaning), sql_text(metric->jmx_name)));
}

void schema_complete(struct sql *sql)
{
    g_autofree char *identity = g_strdup_printf(
        "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, FORMAT);
    sql_script(sql, identity);
    sql_script(sql, fixed_tables);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        g_autofree char *table = tick_table_name(scope);
        create_tick_table(sql, table, scope);
        add_missing_columns(sql, table, scope);
    }
    sql_script(sql, explanation_tables);
    sql_script(sql, search_tables);
    sql_script(sql, report_tables);
    create_views(sql);
    describe_metrics(sql);
}

void schema_stand_in(struct sql *sql)
{
    struct sql model = {0};
    sqlite3_open(":memory:", &model.connection);
    schema_complete(&model);
    sqlite3_stmt *parts = sql_prepare(
        &model,
        "SELECT name, 'CREATE TEMP' || substr(sql, length('CREATE ')) FROM sqlite_master "
        "WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*'",
        NULL);
    while (sql_next_row(&model, parts))
        if (!sql_once(sql, "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE",
                      SQL_VALUES(sql_text(sql_column_text(parts, 0)))))
            sql_script(sql, sql_column_text(parts, 1));
    sqlite3_finalize(parts);
    if (model.failure)
        sql_fail(sql, "%s", model.failure);
    sql_close(&model);
}
