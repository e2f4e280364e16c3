#include "analysis/calibration/test_plan.h"
#include "cli/output/calibration_report.h"
#include "cli/output/json.h"
#include "cli/output/progress_bar.h"
#include "cli/output/sections.h"
#include "cli/output_file.h"
#include "cli/steps.h"

static bool is_setting(const char *word)
{
    return g_regex_match_simple("^[\\w.-]+=", word, 0, 0) && !g_file_test(word, G_FILE_TEST_EXISTS);
}

static bool is_run_list(const char *word)
{
    return g_regex_match_simple("^\\d+(,\\d+)*$", word, 0, 0);
}

static void hold_out_file(GArray *files, const char *path)
{
    bool is_listed = false;
    for (guint i = 0; i < files->len; i++) {
        struct result_file *file = &g_array_index(files, struct result_file, i);
        if (is_same_file(file->path, path))
            is_listed = file->is_held_out = true;
    }
    struct result_file file = {path, g_new0(char *, 1), true};
    if (is_listed)
        g_free(file.sets);
    else
        g_array_append_val(files, file);
}

static void clear_file(void *file)
{
    g_free(((struct result_file *)file)->sets);
}

/* Words of KEY=VALUE belong to the file before them. */
static bool list_files(const struct options *options, GArray *files, GError **error)
{
    for (char **word = options->arguments + 1; *word;) {
        if (is_setting(*word))
            return REFUSE(error, "a KEY=VALUE describes the result file before it; to change the "
                                 "scenario, use --set");
        struct result_file file = {.path = *word++};
        size_t count = 0;
        while (word[count] && is_setting(word[count]))
            count++;
        file.sets = memcpy(g_new0(char *, count + 1), word, count * sizeof *word);
        word += count;
        g_array_append_val(files, file);
    }
    for (char **word = options->held_out; word && *word; word++)
        if (!is_run_list(*word))
            hold_out_file(files, *word);
    return files->len > 0 || !options->requirements ||
           REFUSE(error,
                  "--require: with no result there is no fit to check; give one, or use run");
}

static bool hold_out_runs(const struct options *options, const struct measured_runs *measured,
                          GError **error)
{
    for (char **word = options->held_out; word && *word; word++) {
        g_auto(GStrv) numbers = g_strsplit(is_run_list(*word) ? *word : "", ",", -1);
        for (char **text = numbers; *text; text++) {
            guint64 number = 0;
            if (!g_ascii_string_to_unsigned(*text, 10, 1, measured->runs->len, &number, NULL))
                return REFUSE(error, "--hold-out: there is no run %s; they count from 1 to %u",
                              *text, measured->runs->len);
            measured_run_at(measured, number - 1)->is_held_out = true;
        }
    }
    for (size_t i = 0; i < measured->runs->len; i++)
        if (!measured_run_at(measured, i)->is_held_out)
            return true;
    return REFUSE(error, "every run is held out; leave some to fit");
}

static bool check_output(const struct options *options, GError **error)
{
    for (char **input = options->held_out; options->output && input && *input; input++)
        if (is_same_file(*input, options->output))
            return REFUSE(error, "%s is held out; give -o a new file", *input);
    return !options->output || may_write(options, options->output, error);
}

static enum exit_status plan_tests(const struct options *options, const struct scenario *cluster)
{
    g_autofree char *script = test_plan_for(cluster, options->jobs);
    if (options->json)
        print_json(JSON_OBJECT({"script", text_json(script)}));
    else if (!options->output)
        fputs(script, stdout);
    return options->output ? write_file(options, options->output, script) : EXIT_DONE;
}

/* The scenario's own traffic, with the fitted numbers unless `calibration` is NULL. */
static struct experiment *plan_prediction(const struct options *options,
                                          const struct calibration *calibration, GError **error)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (char **set = options->sets; set && *set; set++)
        g_ptr_array_add(sets, g_strdup(*set));
    for (enum number_id id = 0; calibration && id < NUMBER_COUNT; id++)
        if (is_changed(&calibration->numbers[id]))
            number_add_sets(calibration->cluster, id, calibration->hardware.shifts[id], sets);
    struct scenario_overrides overrides = overrides_from(options);
    overrides.sets = (char **)sets->pdata;
    g_autoptr(experiment_handle) experiment =
        experiment_new("calibrate", (int64_t)options->replications);
    struct scenario *scenario = scenario_read_file(options->arguments[0], &overrides, error);
    return scenario && experiment_add(experiment, scenario, options->arguments[0], 0, error)
               ? g_steal_pointer(&experiment)
               : NULL;
}

/* So that a fit of minutes does not end at a mistake in the requirements or the database. */
static bool can_predict(const struct options *options, GError **error)
{
    if (!can_read_again(options->arguments[0], error))
        return false;
    struct options silent = *options;
    silent.quiet = TRUE;
    g_autoptr(experiment_handle) experiment = plan_prediction(options, NULL, error);
    g_autoptr(store_handle) store = experiment ? prepare(experiment, &silent, error) : NULL;
    return store != NULL;
}

static struct experiment *predict(const struct options *options,
                                  const struct calibration *calibration, GError **error)
{
    g_autoptr(experiment_handle) experiment = plan_prediction(options, calibration, error);
    g_autoptr(store_handle) store = experiment ? conduct(experiment, options, error) : NULL;
    return store ? g_steal_pointer(&experiment) : NULL;
}

/* `written` is the file that holds the calibration, or NULL. */
static enum exit_status report(const struct options *options, const struct calibration *calibration,
                               const GPtrArray *notes, const char *written)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(experiment_handle) prediction =
        calibration->cluster->requirements->len ? predict(options, calibration, &error) : NULL;
    const struct variant *variant = prediction ? prediction->variants->pdata[0] : NULL;
    if (options->json) {
        json_t *document = calibration_json(calibration, notes, written);
        json_object_set_new(document, "prediction", variant ? variant_json(variant) : json_null());
        print_json(document);
    } else if (!options->quiet) {
        print_calibration_screen(calibration, written);
        if (variant)
            print_stored_verdict(variant, " on the fitted hardware", options->database);
    }
    if (error)
        return fail(error);
    return prediction ? conclude(prediction, options) : EXIT_DONE;
}

static enum exit_status fit(const struct options *options, const struct scenario *cluster,
                            const struct measured_runs *measured)
{
    for (guint i = 0; !options->quiet && i < measured->notes->len; i++)
        remark("note: %s", (const char *)measured->notes->pdata[i]);
    struct progress_bar bar = progress_bar_start(!options->quiet, measured->runs->len);
    struct calibration calibration =
        calibrate(cluster, measured,
                  (struct calibration_effort){options->replications, options->jobs,
                                              &(struct progress){progress_bar_report, &bar}});
    progress_bar_erase(&bar);

    enum exit_status status = EXIT_DONE;
    if (options->output) {
        g_autofree char *text =
            calibrated_file(&calibration, options->arguments[0], options->output);
        status = write_file(options, options->output, text);
    }
    enum exit_status checked = report(options, &calibration, measured->notes,
                                      status == EXIT_DONE ? options->output : NULL);
    calibration_clear(&calibration);
    return status == EXIT_DONE ? checked : status;
}

static enum exit_status calibrate_cluster(const struct options *options,
                                          const struct scenario *cluster)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(struct result_file));
    g_array_set_clear_func(files, clear_file);
    if (!list_files(options, files, &error) || !check_output(options, &error))
        return fail(error);
    if (files->len == 0)
        return plan_tests(options, cluster);
    g_autoptr(measured_runs_handle) measured =
        measured_runs_read(cluster, (const struct result_file *)files->data, files->len, &error);
    if (!measured || !hold_out_runs(options, measured, &error) ||
        (cluster->requirements->len > 0 && !can_predict(options, &error)))
        return fail(error);
    return fit(options, cluster, measured);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    struct scenario_overrides overrides = overrides_from(options);
    struct scenario *cluster = scenario_read_file(options->arguments[0], &overrides, &error);
    enum exit_status status = cluster ? calibrate_cluster(options, cluster) : fail(error);
    scenario_free(cluster);
    return status;
}

const struct command calibrate_command = {
    .name = "calibrate",
    .arguments = "SCENARIO.cfg [RESULT [KEY=VALUE...]]...",
    .summary = "Fit a scenario's hardware to results from your own cluster",
    .examples = "A result is a terminal log of kafka-producer-perf-test and\n"
                "kafka-consumer-perf-test with their command lines, an OpenMessaging Benchmark's\n"
                "JSON, or a Grafana CSV of metrics under their JMX names. KEY=VALUE after a file\n"
                "says what it does not. Hardware that --set gives is not fitted.\n"
                "Requirements are checked on runs of the scenario with the fitted hardware.\n"
                "With no result, it prints the perf-test commands that are worth running.\n\n"
                "Examples:\n"
                "  brokersim calibrate orders.cfg > perf-tests.sh\n"
                "  brokersim calibrate orders.cfg results.txt -o calibrated.cfg\n"
                "  brokersim calibrate orders.cfg monday.txt --hold-out friday.txt\n"
                "  brokersim calibrate orders.cfg results.txt --require 'cpu_busy < 0.7'\n"
                "  brokersim calibrate orders.cfg omb.json rate=max linger.ms=1",
    .min_arguments = 1,
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_OUTPUT |
                   OPTIONS_CALIBRATION,
    .default_replications = 3,
    .execute = execute,
};
