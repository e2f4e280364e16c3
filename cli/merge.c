#include "analysis/format.h"
#include "cli/output/json.h"
#include "cli/output/terminal.h"
#include "cli/output_file.h"
#include "cli/steps.h"

/* Before anything is written. */
static bool can_merge(const char *path, const struct options *options, GError **error)
{
    g_autoptr(store_handle) source = store_open_to_read(path, error);
    g_autoptr(GArray) runs = source ? store_list_runs(source, error) : NULL;
    if (!runs)
        return false;
    if (is_same_file(path, options->database))
        return REFUSE(
            error, "%s is also the database to merge into; leave it out, or name another with --db",
            path);
    return store_has_tables(source) ||
           REFUSE(error, "%s does not exist, or is empty; check its name", path);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    for (char **path = options->arguments; *path; path++) {
        if (!can_merge(*path, options, &error)) {
            fail(error);
            return EXIT_BAD_INPUT;
        }
    }
    g_autoptr(store_handle) store = store_open_to_write(options->database, &error);
    if (!store)
        return fail(error);
    json_auto_t *files = json_array();
    for (char **path = options->arguments; *path; path++) {
        struct merged merged;
        if (!store_merge(store, *path, &merged, &error))
            return fail(error);
        json_array_append_new(files, JSON_OBJECT({"file", text_json(*path)},
                                                 {"added_runs", json_integer(merged.added_runs)},
                                                 {"known_runs", json_integer(merged.known_runs)}));
        if (!options->json && !options->quiet)
            print_paragraph(NULL, "%s: added %s to %s; %s already there", *path,
                            format_count((double)merged.added_runs, "run").text, options->database,
                            format_number((double)merged.known_runs).text);
    }
    if (options->json)
        print_json(JSON_OBJECT({"files", json_incref(files)}));
    return EXIT_DONE;
}

const struct command merge_command = {
    .name = "merge",
    .arguments = "FILE.db ...",
    .summary = "Add the runs of other results databases to this one",
    .examples =
        "Shards of a sweep join into one sweep. Runs that are already there are skipped.\n\n"
        "Examples:\n"
        "  brokersim merge part-*.db --db all.db",
    .min_arguments = 1,
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_DATABASE,
    .execute = execute,
};
