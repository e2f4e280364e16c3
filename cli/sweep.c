#include "cli/output/search_reports.h"
#include "cli/output/terminal.h"
#include "cli/search_steps.h"

enum { REFUSALS_NOTED = 3 };

static bool run_all(void *context, GError **error)
{
    struct campaign *campaign = context;
    if (!campaign_run(campaign, error))
        return false;
    sweep_choose_goals(campaign);
    g_autoptr(GPtrArray) front = sweep_front(campaign);
    for (guint i = 0; i < front->len; i++)
        campaign_conclude(campaign, "pareto", front->pdata[i], NULL);
    return true;
}

static enum exit_status execute(const struct options *options)
{
    if (!options->varied) {
        complain("sweep needs something to vary; add it, as in --vary linger.ms=0,5,20");
        return EXIT_BAD_INPUT;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(campaign_handle) campaign = open_campaign("sweep", options, &error);
    g_autoptr(GArray) axes = campaign ? axes_read(options->varied, campaign->base, &error) : NULL;
    g_autoptr(GPtrArray) refusals = g_ptr_array_new_with_free_func(g_free);
    struct shard shard = {options->shard_number, options->shard_count};
    if (!axes || !sweep_plan(campaign, axes, shard, refusals, &error))
        return fail(error);
    for (guint i = 0; !options->quiet && i < MIN(refusals->len, REFUSALS_NOTED); i++)
        remark("note: left out, %s", (const char *)refusals->pdata[i]);
    if (!conduct_campaign(campaign, options, run_all, campaign, &error))
        return fail(error);

    const struct sweep_report report = {campaign, axes, shard, refusals, options->database};
    if (options->json)
        print_json(sweep_json(&report));
    else if (!options->quiet)
        print_sweep_screen(&report);
    return with_report(campaign->experiment, options, conclude(campaign->experiment, options));
}

const struct command sweep_command = {
    .name = "sweep",
    .arguments = "SCENARIO.cfg --vary KEY=VALUES",
    .summary = "Run every combination of some settings' values",
    .examples = "VALUES are a list such as 0,5,20, in which any may be a range: 1..6, 0..100:20\n"
                "or 16KiB..1MiB:x2. Given again, a sweep carries on where it was stopped.\n\n"
                "Examples:\n"
                "  brokersim sweep orders.cfg --vary linger.ms=0,5,20 --vary acks=1,all\n"
                "  brokersim sweep orders.cfg --vary consumers.count=2..8 --show lag_max_records\n"
                "  brokersim sweep orders.cfg --vary batch.size --shard 2/8 --db part-2.db",
    .min_arguments = 1,
    .max_arguments = 1,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_REPORT |
                   OPTIONS_SEARCH | OPTIONS_SWEEP,
    .default_replications = 1,
    .execute = execute,
};
