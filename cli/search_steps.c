#include "cli/search_steps.h"

#include "analysis/printable.h"
#include "analysis/store/report_tables.h"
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
    if (!can_read_again(options->arguments[0], error))
        return NULL;
    g_autoptr(campaign_handle) campaign =
        campaign_new(command, options->arguments[0], overrides_from(options),
                     (int64_t)options->replications, error);
    for (size_t i = 0; campaign && i < G_N_ELEMENTS(goals); i++)
        for (char **text = goals[i].texts; text && *text; text++)
            if (!campaign_add_goal(campaign, *text, goals[i].option, goals[i].prefer, error))
                return NULL;
    return g_steal_pointer(&campaign);
}

static void append_option(GString *line, const char *name, const char *value)
{
    g_autofree char *word = shell_word(value);
    g_string_append_printf(line, "--%s %s ", name, word);
}

/* Those that the resolved scenario does not hold. It has --set, without any secret. */
static char *search_options(const struct options *options)
{
    const struct {
        const char *name;
        char **values;
    } lists[] = {{"vary", options->varied},
                 {"minimize", options->minimized},
                 {"maximize", options->maximized},
                 {"show", options->shown},
                 {"producer", options->producers}};
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **value = lists[i].values; value && *value; value++)
            append_option(line, lists[i].name, *value);
    /* Only a duration that was typed overrides that of capacity's probes. */
    for (char **set = options->sets; set && *set; set++)
        if (g_str_has_prefix(*set, "duration="))
            append_option(line, "set", *set);
    if (options->budget)
        g_string_append_printf(line, "--budget %" G_GUINT64_FORMAT " ", options->budget);
    g_string_append_printf(line, "%s--replications %" G_GUINT64_FORMAT,
                           options->weaken_durability ? "--weaken-durability " : "",
                           options->replications);
    return g_string_free(line, FALSE);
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
    g_autofree char *repeat = search_options(options);
    return ok &&
           store_set_search(campaign->store, campaign->experiment, campaign->base->resolved_text,
                            campaign->goals, repeat, error) &&
           (options->shard_count > 1 || store_set_conclusions(campaign->store, campaign->experiment,
                                                              campaign->conclusions, error));
}
