#include <string.h>

#include "cli/output/search_reports.h"
#include "cli/output/terminal.h"
#include "cli/output_file.h"
#include "cli/search_steps.h"

static bool search(void *tuning, GError **error)
{
    return tuning_find(tuning, error);
}

static char *properties_path_for(const char *output)
{
    size_t stem = strlen(output) - (g_str_has_suffix(output, ".cfg") ? strlen(".cfg") : 0);
    return g_strdup_printf("%.*s.properties", (int)stem, output);
}

static bool can_start(const struct campaign *campaign, const struct options *options,
                      GError **error)
{
    if (campaign->goals->len != 1)
        return REFUSE(error, "tune needs one objective; give --minimize METRIC or --maximize "
                             "METRIC, and bound others with --require");
    if (options->replications < 2)
        return REFUSE(error,
                      "one seed cannot tell a win from noise; give --replications 2 or more");
    g_autofree char *properties = options->output ? properties_path_for(options->output) : NULL;
    return !properties || (may_replace(campaign->base, options, options->output, error) &&
                           may_replace(campaign->base, options, properties, error));
}

static enum exit_status write_winner(const struct tuning *tuning, const struct options *options)
{
    g_autofree char *scenario = tuned_scenario(tuning), *properties = tuned_properties(tuning);
    g_autofree char *properties_path = properties_path_for(options->output);
    enum exit_status status = write_file(options, options->output, scenario);
    /* An earlier winner's lines must not stay beside this one. */
    bool has_properties = *properties || g_file_test(properties_path, G_FILE_TEST_EXISTS);
    if (status == EXIT_DONE && has_properties)
        status = write_file(options, properties_path,
                            *properties ? properties : "# No Kafka setting changes.\n");
    if (status == EXIT_DONE && !options->quiet && !options->json)
        print_paragraph("Wrote", "%s%s%s", options->output, has_properties ? " and " : "",
                        has_properties ? properties_path : "");
    return status;
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(campaign_handle) campaign = open_campaign("tune", options, &error);
    if (!campaign || !can_start(campaign, options, &error))
        return fail(error);
    g_auto(GStrv) usual = usual_keys(campaign->base, goal_at(campaign, 0)->measure.metric);
    g_autoptr(GArray) axes =
        axes_read(options->varied ? options->varied : usual, campaign->base, &error);
    if (!axes)
        return fail(error);
    __attribute__((cleanup(tuning_clear))) struct tuning tuning = {
        .campaign = campaign,
        .axes = axes,
        .may_weaken = options->weaken_durability,
        .budget = (int64_t)options->budget};
    if (!tuning_plan(&tuning, &error) ||
        !conduct_campaign(campaign, options, search, &tuning, &error))
        return fail(error);

    if (options->json)
        print_json(tuning_json(&tuning));
    else if (!options->quiet)
        print_tuning_screen(&tuning, options->database);
    if (tuning_choice(&tuning))
        return with_report(campaign->experiment, options,
                           options->output ? write_winner(&tuning, options) : EXIT_DONE);
    if (options->json || options->quiet)
        complain("no candidate holds");
    return with_report(campaign->experiment, options, EXIT_REQUIREMENT_MISSED);
}

const struct command tune_command = {
    .name = "tune",
    .arguments = "SCENARIO.cfg --minimize METRIC",
    .summary = "Search settings for the best value of a metric",
    .examples = "--vary takes values as sweep does, or a key alone for its usual ones. Without\n"
                "it, batching and fetching are varied, and for a cost the brokers too.\n\n"
                "Examples:\n"
                "  brokersim tune orders.cfg --minimize e2e_latency_p99_ms -o tuned.cfg\n"
                "  brokersim tune shop.cfg --minimize cost_total_usd_per_month \\\n"
                "    --vary brokers.count=3..9 --vary brokers.machine \\\n"
                "    --require 'produce_latency_p99_ms < 50'",
    .min_arguments = 1,
    .max_arguments = 1,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_REPORT |
                   OPTIONS_SEARCH | OPTIONS_TUNE | OPTIONS_OUTPUT,
    .default_replications = 3,
    .execute = execute,
};
