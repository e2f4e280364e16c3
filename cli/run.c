#include "cli/output/json.h"
#include "cli/output/run_screen.h"
#include "cli/steps.h"

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(experiment_handle) experiment = experiment_new("run", (int64_t)options->replications);
    const char *path = options->arguments[0];
    struct scenario_overrides overrides = overrides_from(options);
    struct scenario *scenario = scenario_read_file(path, &overrides, &error);
    if (!scenario || !experiment_add(experiment, scenario, path, 0, &error))
        return fail(error);

    g_autoptr(store_handle) store = conduct(experiment, options, &error);
    if (!store)
        return fail(error);

    const struct variant *variant = experiment->variants->pdata[0];
    g_autoptr(trends_handle) trends =
        trends_of_run(store, variant, run_screen_trend_columns(variant), &error);
    if (!trends)
        return fail(error);
    if (options->json)
        print_json(variant_json(variant));
    else if (!options->quiet)
        print_run_screen(variant, trends, options->database);
    return with_report(experiment, options, conclude(experiment, options));
}

const struct command run_command = {
    .name = "run",
    .arguments = "SCENARIO.cfg",
    .summary = "Simulate a scenario, store the results and print a summary",
    .examples = "Examples:\n"
                "  brokersim run orders.cfg\n"
                "  brokersim run orders.cfg --set linger.ms=20 --replications 5\n"
                "  brokersim run orders.cfg --require 'produce_latency_p99_ms < 50'",
    .min_arguments = 1,
    .max_arguments = 1,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_REPORT,
    .default_replications = 1,
    .execute = execute,
};
