#include <string.h>

#include "analysis/export/openmetrics.h"
#include "analysis/export/rows.h"
#include "analysis/format.h"
#include "cli/output/terminal.h"
#include "cli/output_file.h"
#include "cli/picked_runs.h"
#include "cli/steps.h"
#include "scenarios/reader/text/names.h"

/* Prometheus holds the latest three hours in memory, and blocks must not reach into them. */
enum { HEAD_BLOCK_S = 3 * 3600 };

enum format { FORMAT_CSV, FORMAT_JSON, FORMAT_OPENMETRICS, FORMAT_COUNT };

static const struct {
    const char *name, *ending;
} formats[FORMAT_COUNT] = {{"csv", ".csv"}, {"json", ".json"}, {"openmetrics", ".om"}};

static bool choose_format(const struct options *options, enum format *format, GError **error)
{
    const char *name = options->json && !options->format ? "json" : options->format;
    g_autofree char *path = g_ascii_strdown(options->output ? options->output : "", -1);
    *format = name ? FORMAT_COUNT : FORMAT_CSV;
    for (enum format each = 0; each < FORMAT_COUNT; each++)
        if (name ? names_match(name, formats[each].name)
                 : g_str_has_suffix(path, formats[each].ending))
            *format = each;
    if (*format == FORMAT_COUNT)
        return REFUSE(error, "--format takes csv, json or openmetrics, not \"%s\"", name);
    if (options->json && *format != FORMAT_JSON)
        return REFUSE(error, "--json and --format %s disagree; give one of them", name);
    if ((options->start || options->labels) && *format != FORMAT_OPENMETRICS)
        return REFUSE(error, "--start and --label are for --format openmetrics");
    return true;
}

/* The file that -o names, or standard output. */
static bool open_output(struct output_file *file, const struct options *options)
{
    *file = (struct output_file){.stream = stdout};
    return !options->output || output_file_open(file, options, options->output);
}

/* `error` is NULL if all was read. */
static enum exit_status close_output(struct output_file *file, const GError *error)
{
    enum exit_status status = file->path ? output_file_close(file, !error) : EXIT_DONE;
    return error ? fail(error) : status;
}

/* Its name, as the database spells it. */
static char *find_table(struct store *store, const char *typed, GError **error)
{
    g_autoptr(GPtrArray) names = exportable_tables(store, error);
    if (!names)
        return NULL;
    struct nearest nearest = {.typed = typed ? typed : ""};
    for (guint i = 0; i < names->len; i++)
        nearest_offer(&nearest, names->pdata[i]);
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    if (!typed || g_ascii_isdigit(typed[0]))
        (void)REFUSE(error, "name a table first, or give --format openmetrics. There are: %s",
                     list);
    else if (names_match(nearest.name, typed))
        return g_strdup(nearest.name);
    else if (names_match(typed, formats[FORMAT_OPENMETRICS].name))
        (void)REFUSE(error, "that is a format: write --format openmetrics");
    else
        (void)REFUSE(error, "there is no table \"%s\"; the nearest is \"%s\"", typed, nearest.name);
    return NULL;
}

static enum exit_status export_table(struct store *store, const struct options *options,
                                     enum row_format format)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *table =
        find_table(store, options->arguments ? options->arguments[0] : NULL, &error);
    g_autoptr(GArray) runs = table && options->argument_count > 1
                                 ? pick_runs(store, options->arguments + 1, &error)
                                 : NULL;
    if (error)
        return fail(error);
    struct output_file file;
    if (!open_output(&file, options))
        return EXIT_COULD_NOT_RUN;
    export_rows(store, table, runs, format, file.stream, &error);
    return close_output(&file, error);
}

static bool choose_start(const char *text, struct backfill *backfill, GError **error)
{
    if (!text) {
        int64_t latest_s =
            g_get_real_time() / G_USEC_PER_SEC - HEAD_BLOCK_S - backfill_length_s(backfill->runs);
        backfill->start_s = latest_s - latest_s % 60;
        return true;
    }
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    /* GLib insists on seconds. */
    g_autoptr(GRegex) to_the_minute =
        g_regex_new("[T ]\\d\\d:\\d\\d\\K(?!:)", G_REGEX_RAW, 0, NULL);
    g_autofree char *whole =
        strchr(text, ':') ? g_regex_replace_literal(to_the_minute, text, -1, 0, ":00", 0, NULL)
                          : g_strconcat(text, "T00:00:00", NULL);
    g_autoptr(GDateTime) start = g_date_time_new_from_iso8601(whole, utc);
    backfill->start_s = start ? g_date_time_to_unix(start) : -1;
    return backfill->start_s >= 0 ||
           REFUSE(error, "--start takes a time such as 2026-03-01T14:00Z, not \"%s\"", text);
}

static bool check_labels(char **labels, GError **error)
{
    for (char **label = labels; label && *label; label++) {
        const char *problem = backfill_label_problem(*label);
        if (problem)
            return REFUSE(error, "--label %s: %s", *label, problem);
    }
    return true;
}

static void note_times(const struct backfill *backfill)
{
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(backfill->start_s);
    g_autofree char *text = g_date_time_format_iso8601(start);
    remark("note: the samples begin at %s and cover %s", text,
           format_duration((double)backfill_length_s(backfill->runs)).text);
}

static enum exit_status export_series(struct store *store, const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) runs = pick_runs(store, options->arguments, &error);
    struct backfill backfill = {runs, .labels = options->labels};
    if (!runs || !choose_start(options->start, &backfill, &error) ||
        !check_labels(options->labels, &error))
        return fail(error);
    struct output_file file;
    if (!open_output(&file, options))
        return EXIT_COULD_NOT_RUN;
    if (export_openmetrics(store, &backfill, file.stream, &error) && !options->quiet)
        note_times(&backfill);
    return close_output(&file, error);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    enum format format = FORMAT_CSV;
    if (!choose_format(options, &format, &error) ||
        (options->output && !may_write(options, options->output, &error)))
        return fail(error);
    g_autoptr(store_handle) store = open_results(options, &error);
    if (!store)
        return fail(error);
    if (format == FORMAT_OPENMETRICS)
        return export_series(store, options);
    return export_table(store, options, format == FORMAT_JSON ? ROWS_AS_JSON : ROWS_AS_CSV);
}

const struct command export_command = {
    .name = "export",
    .arguments = "[TABLE] [RUN...]",
    .summary = "Write a table as CSV or JSON, or runs as OpenMetrics",
    .examples = "A table has the rows of all runs, unless some are named. OpenMetrics takes no\n"
                "table, and has the last run that you asked for, unless some are named.\n\n"
                "Examples:\n"
                "  brokersim export run_summary -o runs.csv\n"
                "  brokersim export broker_ticks 3 5-7 --json\n"
                "  brokersim export 3 --format openmetrics --label env=test -o run.om",
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_DATABASE | OPTIONS_OUTPUT | OPTIONS_EXPORT,
    .execute = execute,
};
