#include <math.h>
#include <string.h>

#include "analysis/format.h"
#include "cli/output/plot.h"
#include "cli/picked_runs.h"
#include "cli/steps.h"
#include "scenarios/reader/text/names.h"
#include "scenarios/reader/text/quantity.h"
#include "sim/units.h"

#define SHORTEST_WINDOW_S 0.001

enum { MOST_SUGGESTIONS = 8 };

static const struct metric *find_metric(const char *typed, GError **error)
{
    struct nearest nearest = {.typed = typed};
    g_autoptr(GString) alike = g_string_new(NULL);
    for (size_t i = 0, count = 0; i < metric_count; i++) {
        nearest_offer(&nearest, metrics[i].name);
        if (strstr(metrics[i].name, typed) && metric_is_per_tick(&metrics[i]) &&
            count++ < MOST_SUGGESTIONS)
            g_string_append_printf(alike, "%s%s", alike->len ? ", " : "", metrics[i].name);
    }
    const struct metric *metric = metric_find(nearest.name);
    if (!names_match(nearest.name, typed))
        (void)REFUSE(error,
                     "there is no metric \"%s\"; try %s. `brokersim export metrics` lists them",
                     typed, alike->len ? alike->str : nearest.name);
    else if (!metric_is_per_tick(metric))
        (void)REFUSE(error, "%s has one value for a whole run; `brokersim export summary` has it",
                     metric->name);
    else
        return metric;
    return NULL;
}

static bool read_time(const char *option, const char *text, double *time_s, GError **error)
{
    if (!text)
        return true;
    double time_ns = 0;
    const char *problem = quantity_parse(text, DIMENSION_TIME, &time_ns);
    *time_s = time_ns / NS_PER_S;
    return !problem || REFUSE(error, "%s %s: %s", option, text, problem);
}

static bool choose_window(struct plot *plot, const struct options *options, GError **error)
{
    double end_s = 0;
    for (guint i = 0; i < plot->runs->len; i++)
        end_s = fmax(end_s, g_array_index(plot->runs, struct stored_run, i).duration_s);
    struct time_window window = {0, end_s};
    if (!read_time("--from", options->from, &window.from_s, error) ||
        !read_time("--to", options->to, &window.to_s, error))
        return false;
    plot->window = (struct time_window){fmax(window.from_s, 0), fmin(window.to_s, end_s)};
    return plot->window.to_s - plot->window.from_s >= SHORTEST_WINDOW_S ||
           REFUSE(error, "no time is left to plot; give --from before --to, within the run's %s",
                  format_duration(end_s).text);
}

/* An empty set adds nothing. */
static bool add_curves(struct plot *plot, struct store *store, guint run, enum scope scope,
                       const char *entity, GError **error)
{
    struct series_query query = {g_array_index(plot->runs, struct stored_run, run).run_id, scope,
                                 plot->metric, entity};
    struct series_set *set = store_read_series(store, query, error);
    if (!set)
        return false;
    g_ptr_array_add(plot->sets, set);
    for (guint i = 0; i < set->entities->len; i++) {
        struct curve curve = {run, scope, set->entities->pdata[i], series_at(set, i)};
        g_array_append_val(plot->curves, curve);
    }
    return true;
}

static bool names_scope(const char *word, enum scope scope)
{
    g_autofree char *plural = g_strconcat(scope_names[scope], "s", NULL);
    return names_match(word, scope_names[scope]) || names_match(word, plural);
}

static bool refuse_entity(const struct plot *plot, struct store *store, int64_t run_id,
                          const char *word, GError **error)
{
    struct nearest nearest = {.typed = word};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) scopes = g_string_new(NULL);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        if (!metric_has_scope(plot->metric, scope))
            continue;
        if (names_scope(word, scope))
            return REFUSE(error, "run %" G_GINT64_FORMAT " has no %s", run_id, scope_names[scope]);
        GPtrArray *entities = store_read_entities(store, run_id, scope, error);
        if (!entities)
            return false;
        g_ptr_array_extend_and_steal(candidates, entities);
        g_string_append_printf(scopes, "%s%s", scopes->len ? ", " : "", scope_names[scope]);
    }
    for (guint i = 0; i < candidates->len; i++)
        nearest_offer(&nearest, candidates->pdata[i]);
    if (!nearest.name)
        return REFUSE(error, "nothing in run %" G_GINT64_FORMAT " has %s", run_id,
                      plot->metric->name);
    return REFUSE(error,
                  "nothing called \"%s\" has %s in run %" G_GINT64_FORMAT
                  "; the nearest is \"%s\". It is kept for: %s",
                  word, plot->metric->name, run_id, nearest.name, scopes->str);
}

/* The word names a scope, or entities of any scope that has the metric. */
static bool add_named(struct plot *plot, struct store *store, guint run, const char *word,
                      GError **error)
{
    guint count = plot->curves->len;
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (metric_has_scope(plot->metric, scope) &&
            !add_curves(plot, store, run, scope, names_scope(word, scope) ? NULL : word, error))
            return false;
    return plot->curves->len > count ||
           refuse_entity(plot, store, g_array_index(plot->runs, struct stored_run, run).run_id,
                         word, error);
}

static bool read_plot(struct plot *plot, struct store *store, char **entities, GError **error)
{
    const char *widest[] = {scope_names[g_bit_nth_lsf(plot->metric->scopes, -1)], NULL};
    for (const char *const *word = entities ? (const char *const *)entities : widest; *word; word++)
        for (guint run = 0; run < plot->runs->len; run++)
            if (!add_named(plot, store, run, *word, error))
                return false;
    for (guint run = 0; run < plot->runs->len; run++) {
        g_ptr_array_add(plot->timelines, timeline_new());
        if (!store_read_timeline(store, g_array_index(plot->runs, struct stored_run, run).run_id,
                                 plot->timelines->pdata[run], error))
            return false;
    }
    return true;
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    const struct metric *metric = find_metric(options->arguments[0], &error);
    g_autoptr(store_handle) store = metric ? open_results(options, &error) : NULL;
    g_autoptr(GArray) runs = store ? pick_runs(store, options->arguments + 1, &error) : NULL;
    g_autoptr(GArray) curves = g_array_new(FALSE, FALSE, sizeof(struct curve));
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func((GDestroyNotify)series_set_free),
                         timelines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct plot plot = {metric, runs, timelines, curves, sets, {0, 0}};
    if (!runs || !choose_window(&plot, options, &error) ||
        !read_plot(&plot, store, options->entities, &error))
        return fail(error);

    if (options->json)
        print_json(plot_json(&plot));
    else if (!options->quiet)
        print_plot(&plot);
    return EXIT_DONE;
}

const struct command plot_command = {
    .name = "plot",
    .arguments = "METRIC [RUN...]",
    .summary = "Chart a metric of stored runs over time",
    .examples = "Without a run, it takes the last that you asked for. All charts share a scale.\n\n"
                "Examples:\n"
                "  brokersim plot lag_end_records\n"
                "  brokersim plot e2e_latency_p99_ms 3 4 --from 50s --to 2m\n"
                "  brokersim plot disk_busy --entity broker\n"
                "  brokersim plot lag_end_records --entity billing-2 --entity orders-0",
    .min_arguments = 1,
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_DATABASE | OPTIONS_PLOT,
    .execute = execute,
};
