#include "analysis/store/recall.h"

#include <math.h>

#include "analysis/store/connection.h"
#include "analysis/store/report_tables.h"

/* Equal texts are one pointer, as they are in a scenario that was read from a file. */
static const char *keep(struct recalled *recalled, sqlite3_stmt *query, int column)
{
    return g_string_chunk_insert_const(recalled->texts, sql_column_text(query, column));
}

static struct recalled *recalled_new(struct store *store)
{
    struct recalled *recalled = g_new(struct recalled, 1);
    *recalled = (struct recalled){
        .store = store,
        .experiment = experiment_new("run", 1),
        .goals = g_array_new(FALSE, FALSE, sizeof(struct goal)),
        .conclusions = g_array_new(FALSE, FALSE, sizeof(struct conclusion)),
        .texts = g_string_chunk_new(4096),
    };
    if (store->has_tables)
        sql_script(&store->sql, "BEGIN");
    return recalled;
}

void recalled_free(struct recalled *recalled)
{
    if (recalled->store->has_tables)
        sql_script(&recalled->store->sql, "COMMIT");
    experiment_free(recalled->experiment);
    g_array_unref(recalled->goals);
    g_array_unref(recalled->conclusions);
    g_string_chunk_free(recalled->texts);
    g_free(recalled);
}

bool recalled_check(const struct recalled *recalled, GError **error)
{
    return store_check(recalled->store, error);
}

/* The stored ones name the user's own files, and have the defaults of the release that ran. */
static void restore_settings(struct recalled *recalled, int64_t run_id, GArray *settings)
{
    struct sql *sql = &recalled->store->sql;
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        sql,
        "SELECT scope, entity, name, value, source, status FROM settings WHERE run_id = ? "
        "ORDER BY rowid",
        SQL_VALUES(sql_integer(run_id)));
    g_array_set_size(settings, 0);
    while (sql_next_row(sql, query)) {
        struct setting_in_effect setting = {keep(recalled, query, 0), keep(recalled, query, 1),
                                            keep(recalled, query, 2), keep(recalled, query, 3),
                                            .source = keep(recalled, query, 4)};
        while (setting.status < SETTING_NOT_KAFKAS &&
               !g_str_equal(setting_status_name(setting.status), sql_column_text(query, 5)))
            setting.status++;
        g_array_append_val(settings, setting);
    }
}

static struct variant *add_variant(struct recalled *recalled, char *label, int64_t run_id,
                                   GError **error)
{
    struct experiment *experiment = recalled->experiment;
    struct variant *variant = g_new(struct variant, 1);
    *variant = (struct variant){.outcomes = g_ptr_array_new()};
    variant->label = label;
    if (experiment->has_baseline && experiment->variants->len > 0)
        variant->baseline = experiment->variants->pdata[0];
    g_ptr_array_add(experiment->variants, variant);

    g_autofree char *version = NULL;
    g_autofree char *text = store_read_scenario(recalled->store, run_id, &version, error);
    variant->scenario = text ? scenario_read_text(text, "scenario.cfg", NULL, error) : NULL;
    if (!variant->scenario)
        return NULL;
    restore_settings(recalled, run_id, variant->scenario->settings);
    return variant;
}

static bool add_run(struct recalled *recalled, struct variant *variant, int64_t run_id,
                    GError **error)
{
    struct sql *sql = &recalled->store->sql;
    struct trial trial = {recalled->experiment, variant, .replication = variant->outcomes->len + 1};
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql, "SELECT seed, version, created_at FROM runs WHERE run_id = ?",
                    SQL_VALUES(sql_integer(run_id)));
    if (sql_next_row(sql, query)) {
        trial.seed = (uint64_t)sqlite3_column_int64(query, 0);
        if (!recalled->version) {
            recalled->version = keep(recalled, query, 1);
            recalled->created_at = keep(recalled, query, 2);
        }
    }
    store_read_outcome(recalled->store, &trial, run_id, NULL);
    g_array_append_val(recalled->experiment->trials, trial);
    g_ptr_array_add(variant->outcomes, trial.outcome);
    if (!trial.outcome || isnan(outcome_value(trial.outcome, "records_offered")))
        sql_fail(sql, "rows of run %" G_GINT64_FORMAT " have been deleted; run it again", run_id);
    return recalled_check(recalled, error);
}

/* The runs that some experiment has as seeds of one side, with the run ?1 among them. */
#define SEEDS_BESIDE                                                                      \
    "FROM experiment_runs own JOIN experiment_runs other USING (experiment_id, variant) " \
    "JOIN runs r ON r.run_id = other.run_id WHERE own.run_id = ?1 AND status = 'done' "

/* 0 for none. */
static int64_t run_with_seed(struct store *store, const struct stored_run *run, int64_t seed)
{
    if ((uint64_t)seed == run->seed)
        return run->run_id;
    return sql_once(&store->sql, "SELECT r.run_id " SEEDS_BESIDE "AND seed = ?2 ORDER BY 1",
                    SQL_VALUES(sql_integer(run->run_id), sql_integer(seed)));
}

/* Rising, the seeds that all of several runs are stored with. Runs that differ in their own seeds
 * have none, for that difference may be what is asked about. */
static GArray *shared_seeds(struct store *store, const struct stored_run *runs, guint count)
{
    GArray *seeds = g_array_new(FALSE, FALSE, sizeof(int64_t));
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(&store->sql, "SELECT DISTINCT seed " SEEDS_BESIDE "ORDER BY 1",
                    SQL_VALUES(sql_integer(runs->run_id)));
    while (count > 1 && sql_next_row(&store->sql, query)) {
        int64_t seed = sqlite3_column_int64(query, 0);
        bool is_shared = true;
        for (guint i = 1; i < count; i++)
            is_shared &= runs[i].seed == runs->seed && run_with_seed(store, &runs[i], seed);
        if (is_shared)
            g_array_append_val(seeds, seed);
    }
    return seeds;
}

struct recalled *recall_runs(struct store *store, const GArray *picked, GError **error)
{
    const struct stored_run *runs = &g_array_index(picked, struct stored_run, 0);
    g_autoptr(recalled_handle) recalled = recalled_new(store);
    g_autoptr(GArray) seeds = shared_seeds(store, runs, picked->len);
    recalled->experiment->has_baseline = picked->len > 1;
    recalled->experiment->command = picked->len > 1 ? "compare" : "run";
    recalled->experiment->replications = MAX(seeds->len, 1);
    for (guint i = 0; i < picked->len; i++) {
        struct variant *variant = NULL;
        for (guint k = 0; k < recalled->experiment->replications; k++) {
            int64_t run_id = seeds->len
                                 ? run_with_seed(store, &runs[i], g_array_index(seeds, int64_t, k))
                                 : runs[i].run_id;
            if (k == 0)
                variant = add_variant(recalled, variant_label_for(i), run_id, error);
            if (!variant || !add_run(recalled, variant, run_id, error))
                return NULL;
            variant->stored_run_id = runs[i].run_id;
        }
    }
    return g_steal_pointer(&recalled);
}

static void restore_point(struct recalled *recalled, struct variant *variant)
{
    struct sql *sql = &recalled->store->sql;
    const struct sql_value key[] = {sql_integer(recalled->experiment->id),
                                    sql_text(variant->label)};
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        sql, "SELECT point, stage, settings FROM points WHERE experiment_id = ? AND point = ?",
        key);
    if (!sql_next_row(sql, query))
        return;
    GPtrArray *assignments = sql_texts(sql,
                                       "SELECT name || '=' || value FROM point_values "
                                       "WHERE experiment_id = ? AND point = ? ORDER BY place",
                                       key);
    g_ptr_array_add(assignments, NULL);
    variant->origin = g_strdup(sql_column_text(query, 2));
    variant->point = (struct point){sqlite3_column_int64(query, 0), keep(recalled, query, 1),
                                    .assignments = (char **)g_ptr_array_free(assignments, FALSE)};
}

static bool add_variants(struct recalled *recalled, GError **error)
{
    struct sql *sql = &recalled->store->sql;
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql,
                    "SELECT variant, run_id FROM experiment_runs WHERE experiment_id = ? "
                    "ORDER BY length(variant), variant, replication",
                    SQL_VALUES(sql_integer(recalled->experiment->id)));
    struct variant *variant = NULL;
    while (sql_next_row(sql, query)) {
        const char *label = sql_column_text(query, 0);
        int64_t run_id = sqlite3_column_int64(query, 1);
        if (!variant || !g_str_equal(variant->label, label)) {
            variant = add_variant(recalled, g_strdup(label), run_id, error);
            if (variant && g_ascii_isdigit(*label))
                restore_point(recalled, variant);
        }
        if (!variant || !add_run(recalled, variant, run_id, error))
            return false;
    }
    return recalled_check(recalled, error);
}

/* A comparison that was cut short has fewer seeds of its last side, and they are taken in pairs. */
static void count_seeds(struct experiment *experiment)
{
    guint fewest = G_MAXUINT;
    for (guint i = 0; i < experiment->variants->len; i++)
        fewest = MIN(fewest, variant_at(experiment, i)->outcomes->len);
    for (guint i = 0; experiment->has_baseline && i < experiment->variants->len; i++)
        g_ptr_array_set_size(variant_at(experiment, i)->outcomes, (int)fewest);
    experiment->replications = fewest;
}

static void restore_conclusions(struct recalled *recalled)
{
    struct sql *sql = &recalled->store->sql;
    const GPtrArray *variants = recalled->experiment->variants;
    g_autoptr(sqlite3_stmt) query = sql_prepare(
        sql, "SELECT kind, point, detail FROM conclusions WHERE experiment_id = ? ORDER BY rowid",
        SQL_VALUES(sql_integer(recalled->experiment->id)));
    while (sql_next_row(sql, query)) {
        int64_t number = sqlite3_column_int64(query, 1);
        for (guint i = 0; i < variants->len; i++) {
            const struct variant *variant = variants->pdata[i];
            if (variant->point.number != number)
                continue;
            struct conclusion each = {keep(recalled, query, 0), variant, keep(recalled, query, 2)};
            g_array_append_val(recalled->conclusions, each);
        }
    }
}

static bool restore_search(struct recalled *recalled, GError **error)
{
    struct sql *sql = &recalled->store->sql;
    const struct variant *first = recalled->experiment->variants->pdata[0];
    g_autoptr(sqlite3_stmt) query =
        sql_prepare(sql,
                    "SELECT scenario, options, measure, aim FROM searches "
                    "LEFT JOIN goals USING (experiment_id) WHERE experiment_id = ? ORDER BY place",
                    SQL_VALUES(sql_integer(recalled->experiment->id)));
    while (sql_next_row(sql, query)) {
        recalled->base_text = keep(recalled, query, 0);
        recalled->options = keep(recalled, query, 1);
        if (!*sql_column_text(query, 2))
            continue;
        struct goal goal = {.prefer = PREFER_HIGHER};
        while (goal.prefer > 0 && !g_str_equal(aim_names[goal.prefer], sql_column_text(query, 3)))
            goal.prefer--;
        if (!scenario_add_measure(first->scenario, sql_column_text(query, 2), recalled->store->path,
                                  &goal.measure, error))
            return false;
        g_array_append_val(recalled->goals, goal);
    }
    return true;
}

/* A sweep that is carried on keeps its id, so the last is told by its time. */
static bool find_experiment(struct recalled *recalled, int64_t id, bool has_searches)
{
    struct sql *sql = &recalled->store->sql;
    g_autofree char *text = g_strdup_printf(
        "SELECT experiment_id, command FROM experiments e "
        "WHERE (experiment_id = ?1 OR ?1 = 0 AND command <> 'advice') "
        "AND experiment_id IN (SELECT experiment_id FROM experiment_runs) "
        "ORDER BY coalesce(%s, created_at) DESC, experiment_id DESC LIMIT 1",
        has_searches ? "(SELECT finished_at FROM searches WHERE experiment_id = e.experiment_id)"
                     : "NULL");
    g_autoptr(sqlite3_stmt) query = sql_prepare(sql, text, SQL_VALUES(sql_integer(id)));
    if (!sql_next_row(sql, query))
        return false;
    recalled->experiment->id = sqlite3_column_int64(query, 0);
    recalled->experiment->command = keep(recalled, query, 1);
    recalled->experiment->has_baseline = g_str_equal(recalled->experiment->command, "compare");
    return true;
}

static bool restore_experiment(struct recalled *recalled, int64_t experiment_id, GError **error)
{
    struct store *store = recalled->store;
    bool has_searches = store->has_tables && sql_has_column(&store->sql, "searches", "options");
    if (!store->has_tables || !find_experiment(recalled, experiment_id, has_searches)) {
        if (!store_check(store, error))
            return false;
        if (experiment_id)
            g_set_error(error, STORE_ERROR, STORE_ERROR_NO_SUCH_RUN,
                        "%s has no experiment %" G_GINT64_FORMAT "; `brokersim runs` lists them",
                        store->path, experiment_id);
        else
            g_set_error(error, STORE_ERROR, STORE_ERROR_NO_SUCH_RUN,
                        "%s has no run yet; make one, as with `brokersim run S.cfg`", store->path);
        return false;
    }
    if (!add_variants(recalled, error) || (has_searches && !restore_search(recalled, error)))
        return false;
    count_seeds(recalled->experiment);
    if (variant_at(recalled->experiment, 0)->point.number)
        restore_conclusions(recalled);
    return recalled_check(recalled, error);
}

struct recalled *recall_experiment(struct store *store, int64_t experiment_id, GError **error)
{
    struct recalled *recalled = recalled_new(store);
    if (!restore_experiment(recalled, experiment_id, error))
        g_clear_pointer(&recalled, recalled_free);
    return recalled;
}
