#include "analysis/store/delete.h"
#include "analysis/format.h"
#include "cli/output/json.h"
#include "cli/output/terminal.h"
#include "cli/picked_runs.h"
#include "cli/steps.h"

static bool read_experiment(const struct options *options, int64_t *id, GError **error)
{
    return (options->argument_count == 2 &&
            g_ascii_string_to_signed(options->arguments[1], 10, 1, INT64_MAX, id, NULL)) ||
           REFUSE(error, "give one experiment's number, as in `brokersim delete experiment 2`");
}

static json_t *ids_json(const GArray *ids)
{
    json_t *list = json_array();
    for (guint i = 0; i < ids->len; i++)
        json_array_append_new(list, json_integer(g_array_index(ids, int64_t, i)));
    return list;
}

static void print_outcome(const struct deleted *deleted, int64_t freed_bytes, const char *path)
{
    g_autofree char *runs =
        format_ids("run", (int64_t *)deleted->run_ids->data, deleted->run_ids->len);
    g_autofree char *experiments = format_ids(
        "experiment", (int64_t *)deleted->experiment_ids->data, deleted->experiment_ids->len);
    bool has_experiments = deleted->experiment_ids->len > 0;
    print_paragraph(NULL, "Deleted %s%s%s.", runs, has_experiments ? ", and " : "",
                    has_experiments ? experiments : "");
    if (deleted->kept_runs)
        print_paragraph(NULL, "Kept %s that another experiment has too.",
                        format_count((double)deleted->kept_runs, "run").text);
    if (freed_bytes)
        print_paragraph(NULL, "%s is %s smaller.", path, format_bytes((double)freed_bytes).text);
    else
        print_paragraph(NULL, "%s keeps the space for later runs.", path);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(store_handle) reader = open_results(options, &error);
    if (!reader)
        return fail(error);
    bool is_experiment = g_str_equal(options->arguments[0], "experiment");
    g_autoptr(GArray) runs = is_experiment ? NULL : pick_runs(reader, options->arguments, &error);
    struct deletion deletion = {runs, .may_take_experiments = options->force};
    if (is_experiment ? !read_experiment(options, &deletion.experiment_id, &error) : !runs)
        return fail(error);

    g_autoptr(store_handle) store = store_open_to_delete(options->database, &error);
    g_auto(deleted_handle) deleted = {0};
    if (!store || !store_delete(store, &deletion, &deleted, &error))
        return fail(error);
    int64_t freed_bytes = 0;
    if (!store_shrink(store, &freed_bytes, &error) && !options->quiet)
        remark("note: the file could not be made smaller: %s", error->message);
    if (options->json)
        print_json(JSON_OBJECT({"run_ids", ids_json(deleted.run_ids)},
                               {"experiment_ids", ids_json(deleted.experiment_ids)},
                               {"kept_runs", json_integer(deleted.kept_runs)},
                               {"freed_bytes", json_integer(freed_bytes)}));
    else if (!options->quiet)
        print_outcome(&deleted, freed_bytes, options->database);
    return EXIT_DONE;
}

const struct command delete_command = {
    .name = "delete",
    .arguments = "RUN ... | experiment N",
    .summary = "Delete stored runs, and give their space back",
    .examples = "An experiment is one use of a command; `brokersim runs` gives each run's. That\n"
                "of compare, capacity or tune goes only as a whole.\n\n"
                "Examples:\n"
                "  brokersim delete 3 7-12\n"
                "  brokersim delete experiment 2",
    .min_arguments = 1,
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_DATABASE | OPTIONS_DELETE,
    .execute = execute,
};
