#include "analysis/store/schema.h"

#include "analysis/store/explanations.h"
#include "analysis/store/report_tables.h"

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

enum { VIEWED_VALUES = 6 };

static const char *const viewed_metrics[] = {
    "offered_records_per_s",
    "produced_records_per_s",
    "produced_bytes_per_s",
    "consumed_records_per_s",
    "produce_latency_p50_ms",
    "produce_latency_p99_ms",
    "e2e_latency_p50_ms",
    "e2e_latency_p99_ms",
    "produce_requests_per_s",
    "batch_size_avg_bytes",
    "cpu_busy",
    "disk_demand",
    "lag_max_records",
    "records_failed",
    "records_lost",
    "cost_total_usd_per_month",
};

static void create_sweep_view(struct sql *sql)
{
    g_autoptr(GString) text = g_string_new("CREATE VIEW IF NOT EXISTS sweep_points AS\n"
                                           "  SELECT p.experiment_id, point, stage, settings,\n");
    for (int place = 1; place <= VIEWED_VALUES; place++)
        g_string_append_printf(
            text,
            "    (SELECT value FROM point_values v WHERE v.experiment_id = p.experiment_id\n"
            "      AND v.point = p.point AND place = %d) AS value_%d,\n",
            place, place);
    for (size_t i = 0; i < G_N_ELEMENTS(viewed_metrics); i++)
        g_string_append_printf(text, "    avg(value) FILTER (WHERE metric = '%s') AS %s,\n",
                               viewed_metrics[i], viewed_metrics[i]);
    g_string_append(
        text,
        "    count(DISTINCT run_id) AS seeds\n"
        "  FROM points p JOIN experiment_runs r\n"
        "    ON r.experiment_id = p.experiment_id AND r.variant = CAST(point AS TEXT)\n"
        "  JOIN summary USING (run_id) WHERE scope = 'cluster' GROUP BY p.experiment_id, point");
    sql_script(sql, text->str);
}

/* An entity there is GROUP/TOPIC-NUMBER, and no name has a slash. */
static const char views[] =
    "CREATE VIEW IF NOT EXISTS consumer_groups AS\n"
    "  SELECT run_id, time_s, group_name,\n"
    "    substr(stem, length(group_name) + 2, length(stem) - length(group_name) - 2) AS topic,\n"
    "    CAST(substr(entity, length(stem) + 1) AS INTEGER) AS partition,\n"
    "    CAST(committed_offset AS INTEGER) AS current_offset,\n"
    "    CAST(high_watermark AS INTEGER) AS log_end_offset,\n"
    "    CAST(lag_end_records AS INTEGER) AS lag,\n"
    "    group_name || '-' || nullif(CAST(owner_number AS INTEGER), 0) AS consumer_id\n"
    "  FROM (SELECT *, substr(entity, 1, instr(entity, '/') - 1) AS group_name,\n"
    "    rtrim(entity, '0123456789') AS stem FROM group_partition_ticks)";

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
    sql_script(sql, views);
    sql_script(sql, explanation_tables);
    sql_script(sql, search_tables);
    sql_script(sql, report_tables);
    create_sweep_view(sql);
    describe_metrics(sql);
}
