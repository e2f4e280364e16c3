#include "analysis/store/bulk_insert.h"
#include "analysis/store/connection.h"
#include "analysis/store/schema.h"

enum { TICK_KEY_COLUMNS = 3 };

bool store_add_experiment(struct store *store, struct experiment *experiment, GError **error)
{
    struct sql *sql = &store->sql;
    store_begin(store, 0);
    experiment->id = sql_once(sql, "SELECT experiment_id FROM sweeps WHERE fingerprint = ?",
                              SQL_VALUES(sql_text(experiment->fingerprint)));
    if (!experiment->id)
        experiment->id = sql_once(sql,
                                  "INSERT INTO experiments (command, created_at) "
                                  "VALUES (?, " NOW ") RETURNING experiment_id",
                                  SQL_VALUES(sql_text(experiment->command)));
    if (experiment->fingerprint)
        sql_once(sql, "INSERT OR IGNORE INTO sweeps (experiment_id, fingerprint) VALUES (?, ?)",
                 SQL_VALUES(sql_integer(experiment->id), sql_text(experiment->fingerprint)));
    return store_commit(store, error);
}

static void insert_point(struct sql *sql, const struct trial *trial)
{
    const struct point *point = &trial->variant->point;
    struct sql_value id = sql_integer(trial->experiment->id), number = sql_integer(point->number);
    sql_once(
        sql,
        "INSERT OR IGNORE INTO points (experiment_id, point, stage, settings) VALUES (?, ?, ?, ?)",
        SQL_VALUES(id, number, sql_text(point->stage), sql_text(trial->variant->origin)));
    for (int place = 0; point->assignments[place]; place++) {
        g_auto(GStrv) parts = g_strsplit(point->assignments[place], "=", 2);
        sql_once(
            sql,
            "INSERT OR IGNORE INTO point_values (experiment_id, point, place, name, value) VALUES "
            "(?, ?, ?, ?, ?)",
            SQL_VALUES(id, number, sql_integer(place + 1), sql_text(parts[0]), sql_text(parts[1])));
    }
}

static void insert_measures(struct sql *sql, const struct outcome *outcome)
{
    for (guint i = 0; i < outcome->measured->len; i++) {
        const struct measured *each = &g_array_index(outcome->measured, struct measured, i);
        sql_once(sql,
                 "INSERT INTO measures (run_id, measure, value, is_reliable) VALUES (?, ?, ?, ?)",
                 SQL_VALUES(sql_integer(outcome->run_id), sql_text(each->text),
                            sql_real(each->value), sql_integer(each->is_trusted)));
    }
}

static int64_t insert_run(struct sql *sql, const struct trial *trial, const struct results *results)
{
    const struct spec *spec = &trial->variant->scenario->spec;
    return sql_once(
        sql,
        "INSERT INTO runs (name, status, seed, version, scenario, experiment_id, variant, "
        "replication, verdict, duration_s, warmup_s, tick_s, kernel_events, created_at) "
        "VALUES (?, 'done', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, " NOW ") RETURNING run_id",
        SQL_VALUES(sql_text(spec->name), sql_integer((int64_t)trial->seed),
                   sql_text(BROKERSIM_VERSION), sql_text(trial->scenario_text),
                   sql_integer(trial->experiment->id), sql_text(trial->variant->label),
                   sql_integer(trial->replication), sql_text(outcome_verdict(trial->outcome)),
                   sql_real(ns_to_s(spec->duration_ns)), sql_real(ns_to_s(spec->warmup_ns)),
                   sql_real(ns_to_s(spec->tick_ns)), sql_integer(results->kernel_events)));
}

static void insert_experiment_run(struct sql *sql, const struct trial *trial)
{
    sql_once(sql,
             "INSERT INTO experiment_runs (experiment_id, variant, replication, run_id) "
             "VALUES (?, ?, ?, ?)",
             SQL_VALUES(sql_integer(trial->experiment->id), sql_text(trial->variant->label),
                        sql_integer(trial->replication), sql_integer(trial->outcome->run_id)));
}

static void insert_settings(struct sql *sql, const struct trial *trial)
{
    const struct scenario *scenario = trial->variant->scenario;
    struct sql_value run_id = sql_integer(trial->outcome->run_id);
    struct bulk_insert bulk;
    bulk_begin(&bulk, sql, "settings", "run_id, scope, entity, name, value, source, status");
    for (size_t i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        bulk_add(&bulk, SQL_VALUES(run_id, sql_text(setting->scope), sql_text(setting->entity),
                                   sql_text(setting->name), sql_text(setting->value),
                                   sql_text(setting->source),
                                   sql_text(setting_status_name(setting->status))));
    }
    bulk_end(&bulk);
    if (trial->seed != scenario->spec.seed)
        sql_once(sql,
                 "UPDATE settings SET value = ?, source = 'replication' "
                 "WHERE run_id = ? AND scope = 'scenario' AND name = 'seed'",
                 SQL_VALUES(sql_integer((int64_t)trial->seed), run_id));
}

static int by_name(const void *left, const void *right, void *all)
{
    const GPtrArray *names = all;
    return g_strcmp0(names->pdata[*(const size_t *)left], names->pdata[*(const size_t *)right]);
}

/* Indexes of the names. Rows that arrive in the order of their key are stored several times faster.
 */
static GArray *in_key_order(GPtrArray *names)
{
    GArray *order = g_array_sized_new(FALSE, FALSE, sizeof(size_t), names->len);
    for (size_t i = 0; i < names->len; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, by_name, names);
    return order;
}

static void add_summary(struct bulk_insert *bulk, int64_t run_id, enum scope scope,
                        const struct scope_results *part)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < part->columns->len; i++)
        g_ptr_array_add(names, (void *)((const struct metric *)part->columns->pdata[i])->name);
    g_autoptr(GArray) entities = in_key_order(part->entities), columns = in_key_order(names);
    for (guint i = 0; i < entities->len; i++) {
        size_t entity = g_array_index(entities, size_t, i);
        const double *row = metric_table_row(&part->summary, 0, entity);
        for (guint k = 0; k < columns->len; k++) {
            size_t column = g_array_index(columns, size_t, k);
            bulk_add(bulk, SQL_VALUES(sql_integer(run_id), sql_text(scope_names[scope]),
                                      sql_text(part->entities->pdata[entity]),
                                      sql_text(names->pdata[column]), sql_real(row[column])));
        }
    }
}

static void insert_summary(struct sql *sql, int64_t run_id, const struct results *results)
{
    static const enum scope in_order_of_name[] = {SCOPE_BROKER,   SCOPE_CLUSTER, SCOPE_GROUP,
                                                  SCOPE_PRODUCER, SCOPE_ROUTE,   SCOPE_TOPIC};
    struct bulk_insert bulk;
    bulk_begin(&bulk, sql, "summary", "run_id, scope, entity, metric, value");
    for (size_t i = 0; i < G_N_ELEMENTS(in_order_of_name); i++)
        add_summary(&bulk, run_id, in_order_of_name[i], &results->scopes[in_order_of_name[i]]);
    bulk_end(&bulk);
}

static char *tick_columns(enum scope scope)
{
    GString *columns = g_string_new("run_id, time_s, entity");
    for (size_t i = 0; i < metric_count; i++)
        if (is_tick_column(&metrics[i], scope))
            g_string_append_printf(columns, ", %s", metrics[i].name);
    return g_string_free(columns, FALSE);
}

static void copy_tick_values(struct sql_value *to, const GPtrArray *columns, const double *row)
{
    for (size_t column = 0; column < columns->len; column++)
        if (metric_is_per_tick(columns->pdata[column]))
            *to++ = sql_real(row[column]);
}

static void insert_ticks(struct sql *sql, int64_t run_id, enum scope scope,
                         const struct scope_results *part)
{
    g_autofree char *table = tick_table_name(scope), *columns = tick_columns(scope);
    struct bulk_insert bulk;
    bulk_begin(&bulk, sql, table, columns);
    g_autoptr(GArray) order = in_key_order(part->entities);
    struct sql_value *values = g_new(struct sql_value, TICK_KEY_COLUMNS + part->columns->len);
    for (size_t time = 0; time < part->ticks.time_count; time++) {
        for (size_t i = 0; i < order->len; i++) {
            size_t entity = g_array_index(order, size_t, i);
            values[0] = sql_integer(run_id);
            values[1] = sql_real(ns_to_s(part->ticks.times_ns[time]));
            values[2] = sql_text(part->entities->pdata[entity]);
            copy_tick_values(values + TICK_KEY_COLUMNS, part->columns,
                             metric_table_row(&part->ticks, time, entity));
            bulk_add(&bulk, values);
        }
    }
    bulk_end(&bulk);
    g_free(values);
    if (part->ticks_per_row > 1)
        sql_once(
            sql, "INSERT INTO thinned_tables (run_id, name, ticks_per_row) VALUES (?, ?, ?)",
            SQL_VALUES(sql_integer(run_id), sql_text(table), sql_integer(part->ticks_per_row)));
}

static void insert_events(struct sql *sql, int64_t run_id, const GArray *timeline)
{
    g_autoptr(sqlite3_stmt) insert = sql_prepare(
        sql, "INSERT INTO events (run_id, time_s, kind, entity, detail) VALUES (?, ?, ?, ?, ?)",
        NULL);
    for (size_t i = 0; i < timeline->len; i++) {
        const struct timeline_event *event = &g_array_index(timeline, struct timeline_event, i);
        sql_run(sql, insert,
                SQL_VALUES(sql_integer(run_id), sql_real(ns_to_s(event->time_ns)),
                           sql_text(event->kind), sql_text(event->entity),
                           sql_text(event->detail)));
    }
}

static void insert_findings(struct sql *sql, int64_t run_id, const GArray *findings)
{
    g_autoptr(sqlite3_stmt) insert =
        sql_prepare(sql,
                    "INSERT INTO findings (run_id, rank, severity, code, entity, message) "
                    "VALUES (?, ?, ?, ?, ?, ?)",
                    NULL);
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        sql_run(sql, insert,
                SQL_VALUES(sql_integer(run_id), sql_integer(i + 1),
                           sql_text(severities[finding_severity(finding)].name),
                           sql_text(finding_kinds[finding->code].code), sql_text(finding->entity),
                           sql_text(finding->message)));
    }
}

bool store_add_run(struct store *store, const struct trial *trial, const struct results *results,
                   GError **error)
{
    struct sql *sql = &store->sql;
    store_begin(store, trial->experiment->id);
    /* Another process may be at work on the same sweep. */
    trial->outcome->run_id = store_run_of(store, trial);
    if (trial->outcome->run_id)
        return store_commit(store, error);
    int64_t run_id = trial->outcome->run_id = insert_run(sql, trial, results);
    if (trial->variant->point.number)
        insert_point(sql, trial);
    insert_measures(sql, trial->outcome);
    insert_experiment_run(sql, trial);
    insert_settings(sql, trial);
    insert_summary(sql, run_id, results);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        insert_ticks(sql, run_id, scope, &results->scopes[scope]);
    insert_events(sql, run_id, results->timeline);
    insert_percentiles(sql, run_id, results->percentiles);
    insert_breakdowns(sql, run_id, results->breakdowns);
    insert_findings(sql, run_id, trial->outcome->findings);
    return store_commit(store, error);
}

bool store_add_reused_run(struct store *store, const struct trial *trial, GError **error)
{
    struct sql *sql = &store->sql;
    store_begin(store, trial->experiment->id);
    if (!sql_once(sql, "SELECT 1 FROM runs WHERE run_id = ?",
                  SQL_VALUES(sql_integer(trial->outcome->run_id))))
        sql_fail(sql, "a run was deleted just as it was reused; give the command again");
    insert_experiment_run(sql, trial);
    return store_commit(store, error);
}

bool store_add_comparison(struct store *store, const struct comparison *comparison, GError **error)
{
    store_begin(store, comparison->experiment->id);
    for (size_t i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        struct estimate difference = change->difference;
        sql_once(&store->sql,
                 "INSERT INTO comparisons (experiment_id, variant, metric, baseline_mean, "
                 "variant_mean, change, change_low, change_high, reading) "
                 "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                 SQL_VALUES(sql_integer(comparison->experiment->id),
                            sql_text(change->variant->label), sql_text(change->metric->name),
                            sql_real(change->baseline.mean), sql_real(change->changed.mean),
                            sql_real(difference.mean),
                            sql_real(difference.mean - difference.margin),
                            sql_real(difference.mean + difference.margin),
                            sql_text(reading_name(change->reading))));
    }
    return store_commit(store, error);
}

bool store_set_conclusions(struct store *store, const struct experiment *experiment,
                           const GArray *conclusions, GError **error)
{
    struct sql_value id = sql_integer(experiment->id);
    store_begin(store, experiment->id);
    sql_once(&store->sql, "DELETE FROM conclusions WHERE experiment_id = ?", &id);
    for (guint i = 0; i < conclusions->len; i++) {
        const struct conclusion *each = &g_array_index(conclusions, struct conclusion, i);
        sql_once(&store->sql,
                 "INSERT INTO conclusions (experiment_id, kind, point, detail) VALUES (?, ?, ?, ?)",
                 SQL_VALUES(id, sql_text(each->kind), sql_integer(each->variant->point.number),
                            sql_text(each->detail)));
    }
    return store_commit(store, error);
}
