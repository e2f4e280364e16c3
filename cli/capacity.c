#include "cli/output/search_reports.h"
#include "cli/output/terminal.h"
#include "cli/search_steps.h"

static bool search(void *capacity, GError **error)
{
    if (!capacity_find(capacity, error))
        return false;
    conclude_capacity(capacity);
    return true;
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(campaign_handle) campaign = open_campaign("capacity", options, &error);
    if (!campaign)
        return fail(error);
    __attribute__((cleanup(capacity_clear))) struct capacity capacity = {0};
    if (!capacity_plan(&capacity, campaign, options->producers, &error) ||
        !conduct_campaign(campaign, options, search, &capacity, &error))
        return fail(error);

    if (options->json)
        print_json(capacity_json(&capacity));
    else if (!options->quiet)
        print_capacity_screen(&capacity, options->database);
    if (limit_under(&capacity, CONDITION_WHOLE)->held.variant)
        return with_report(campaign->experiment, options, EXIT_DONE);
    if (options->json || options->quiet)
        complain("no rate holds");
    return with_report(campaign->experiment, options, EXIT_REQUIREMENT_MISSED);
}

const struct command capacity_command = {
    .name = "capacity",
    .arguments = "SCENARIO.cfg",
    .summary = "Find the highest rate that can be kept up, and what gives way",
    .examples = "It scales steady traffic, with no events, burst credit or spare page cache.\n\n"
                "Examples:\n"
                "  brokersim capacity orders.cfg\n"
                "  brokersim capacity orders.cfg --require 'e2e_latency_p99_ms < 100'\n"
                "  brokersim capacity shop.cfg --producer clicks",
    .min_arguments = 1,
    .max_arguments = 1,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_REPORT |
                   OPTIONS_CAPACITY,
    .default_replications = 1,
    .execute = execute,
};
