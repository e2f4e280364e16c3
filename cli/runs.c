#include "analysis/format.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "cli/steps.h"

static void print_as_json(const GArray *runs)
{
    json_t *list = json_array();
    for (size_t i = 0; i < runs->len; i++) {
        const struct stored_run *run = &g_array_index(runs, struct stored_run, i);
        json_array_append_new(
            list, JSON_OBJECT({"run_id", json_integer(run->run_id)}, {"name", text_json(run->name)},
                              {"seed", json_integer((json_int_t)run->seed)},
                              {"experiment_id", json_integer(run->experiment_id)},
                              {"variant", text_json(run->variant)},
                              {"replication", json_integer(run->replication)},
                              {"verdict", text_json(run->verdict)},
                              {"produced_records_per_s", number_json(run->produced_records_per_s)},
                              {"produce_latency_p99_ms", number_json(run->produce_latency_p99_ms)},
                              {"version", text_json(run->version)},
                              {"created_at", text_json(run->created_at)}));
    }
    print_json(JSON_OBJECT({"runs", list}));
}

static void print_as_table(const GArray *runs)
{
    struct table *table = table_new("rllrrrll");
    table_add_heading(table, "Run", "Name", "Exp.", "Seed", "Records/s", "p99 ms", "Verdict",
                      "Made, UTC", NULL);
    for (size_t i = 0; i < runs->len; i++) {
        const struct stored_run *run = &g_array_index(runs, struct stored_run, i);
        g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, run->run_id);
        g_autofree char *side =
            g_strdup_printf("%" G_GINT64_FORMAT "/%s", run->experiment_id, run->variant);
        g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, run->seed);
        table_add_row(table, id, run->name, side, seed,
                      format_number(to_digits(run->produced_records_per_s, PLAIN_DIGITS)).text,
                      format_number(to_digits(run->produce_latency_p99_ms, PREDICTED_DIGITS)).text,
                      run->verdict, format_minute(run->created_at).text, NULL);
    }
    table_print_and_free(table);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(store_handle) store = store_open_to_read(options->database, &error);
    g_autoptr(GArray) runs = store ? store_list_runs(store, &error) : NULL;
    if (!runs)
        return fail(error);

    if (options->json)
        print_as_json(runs);
    else if (!options->quiet && runs->len == 0)
        remark("note: there are no runs in %s; `brokersim run` makes one", options->database);
    else if (!options->quiet)
        print_as_table(runs);
    return EXIT_DONE;
}

const struct command runs_command = {
    .name = "runs",
    .summary = "List the stored runs",
    .examples = "Examples:\n"
                "  brokersim runs\n"
                "  brokersim runs --db sizing.db --json",
    .option_sets = OPTIONS_DATABASE,
    .execute = execute,
};
