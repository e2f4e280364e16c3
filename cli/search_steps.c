#include "cli/search_steps.h"

#include "cli/output/progress_bar.h"

struct campaign *open_campaign(const char *command, const struct options *options, GError **error)
{
    const struct {
        const char *option;
        char **texts;
        enum preference prefer;
    } goals[] = {{"--minimize", options->minimized, PREFER_LOWER},
                 {"--maximize", options->maximized, PREFER_HIGHER},
                 {"--show", options->shown, PREFER_NEITHER}};
    g_autoptr(campaign_handle) campaign =
        campaign_new(command, options->arguments[0], overrides_from(options),
                     (int64_t)options->replications, error);
    for (size_t i = 0; campaign && i < G_N_ELEMENTS(goals); i++)
        for (char **text = goals[i].texts; text && *text; text++)
            if (!campaign_add_goal(campaign, *text, goals[i].option, goals[i].prefer, error))
                return NULL;
    return g_steal_pointer(&campaign);
}

bool conduct_campaign(struct campaign *campaign, const struct options *options,
                      bool (*search)(void *context, GError **error), void *context, GError **error)
{
    campaign->store = prepare(campaign->experiment, options, error);
    if (!campaign->store)
        return false;
    struct progress_bar bar = progress_bar_start(
        !options->quiet, MAX(campaign->expected_trials, campaign->experiment->trials->len));
    campaign->jobs = (int64_t)options->jobs;
    campaign->progress = (struct progress){progress_bar_report, &bar};
    bool ok = search(context, error);
    progress_bar_erase(&bar);
    campaign->progress = (struct progress){0};
    return ok &&
           (options->shard_count > 1 || store_set_conclusions(campaign->store, campaign->experiment,
                                                              campaign->conclusions, error));
}
