#include "cli/output/json.h"
#include "cli/output/pages/html_report.h"
#include "cli/output/terminal.h"
#include "cli/output_file.h"
#include "cli/picked_runs.h"
#include "cli/steps.h"

enum { MOST_RUNS = 26 };

static struct recalled *recall_arguments(struct store *store, const struct options *options,
                                         GError **error)
{
    if (options->argument_count == 0)
        return recall_experiment(store, 0, error);
    if (g_str_equal(options->arguments[0], "experiment")) {
        int64_t id = 0;
        if (options->argument_count == 2 &&
            g_ascii_string_to_signed(options->arguments[1], 10, 1, INT64_MAX, &id, NULL))
            return recall_experiment(store, id, error);
        (void)REFUSE(error, "give one number after \"experiment\"; `brokersim runs` lists them");
        return NULL;
    }
    g_autoptr(GArray) runs = pick_runs(store, options->arguments, error);
    if (!runs || runs->len <= MOST_RUNS)
        return runs ? recall_runs(store, runs, error) : NULL;
    (void)REFUSE(error, "a report compares up to %d runs, not %u; name fewer, or their experiment",
                 MOST_RUNS, runs->len);
    return NULL;
}

/* "run-3.html", "comparison-3-4.html" for two runs, or "sweep-2.html" by its experiment. */
static char *usual_path(const struct recalled *recalled)
{
    const struct experiment *experiment = recalled->experiment;
    GString *path = g_string_new(report_kind(recalled));
    for (guint i = 0; !experiment->id && i < experiment->variants->len; i++) {
        const struct variant *named = experiment->variants->pdata[i];
        g_string_append_printf(path, "-%" G_GINT64_FORMAT, named->stored_run_id);
    }
    if (experiment->id)
        g_string_append_printf(path, "-%" G_GINT64_FORMAT,
                               g_str_equal(path->str, "run")
                                   ? variant_worst_outcome(experiment->variants->pdata[0])->run_id
                                   : experiment->id);
    return g_string_free(g_string_append(path, ".html"), FALSE);
}

static bool read_measured(const struct recalled *recalled, const struct options *options,
                          struct dashboard **measured, GError **error)
{
    const struct variant *first = recalled->experiment->variants->pdata[0];
    if (first->point.number)
        return REFUSE(error, "--measured is drawn over a run, not a search; name one, as in "
                             "`brokersim report 3`");
    *measured = dashboard_read(options->measured, error);
    for (guint i = 0; *measured && !options->quiet && i < (*measured)->notes->len; i++)
        remark("note: %s", (const char *)(*measured)->notes->pdata[i]);
    return *measured;
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(store_handle) store = open_results(options, &error);
    g_autoptr(recalled_handle) recalled = store ? recall_arguments(store, options, &error) : NULL;
    g_autoptr(dashboard_handle) measured = NULL;
    if (!recalled || (options->measured && !read_measured(recalled, options, &measured, &error)))
        return fail(error);
    g_autofree char *path = options->output ? g_strdup(options->output) : usual_path(recalled);
    g_autofree char *html =
        may_write(options, path, &error) ? html_report(recalled, measured, &error) : NULL;
    if (!html)
        return fail(error);

    enum exit_status status = write_file(options, path, html);
    if (status == EXIT_DONE && options->json)
        print_json(
            JSON_OBJECT({"kind", text_json(report_kind(recalled))}, {"file", text_json(path)}));
    else if (status == EXIT_DONE && !options->quiet)
        print_paragraph(NULL, "Wrote %s", path);
    return status;
}

const struct command report_command = {
    .name = "report",
    .arguments = "[RUN... | experiment N]",
    .summary = "Write stored results as one HTML file with charts",
    .examples = "Without an argument, it takes the last run, comparison or search that you\n"
                "asked for. Several runs are compared. Nothing is simulated.\n\n"
                "Examples:\n"
                "  brokersim report -o orders.html\n"
                "  brokersim report 3 --measured grafana.csv\n"
                "  brokersim report 3 5-7\n"
                "  brokersim report experiment 2",
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_DATABASE | OPTIONS_OUTPUT | OPTIONS_MEASURED,
    .execute = execute,
};
