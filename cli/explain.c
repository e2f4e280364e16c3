#include "analysis/store/explanations.h"
#include "cli/output/explanation_json.h"
#include "cli/output/explanation_screen.h"
#include "cli/output/progress_bar.h"
#include "cli/sides.h"
#include "cli/steps.h"

static char *last_run(const struct options *options, GError **error)
{
    g_autoptr(store_handle) store = store_open_to_read(options->database, error);
    int64_t run_id = store ? store_last_asked_run(store, error) : 0;
    return run_id ? g_strdup_printf("%" G_GINT64_FORMAT, run_id) : NULL;
}

static bool add_subject(struct experiment *experiment, const struct options *options,
                        GError **error)
{
    if (options->replications < 2)
        return REFUSE(error,
                      "--replications: one seed cannot tell advice from chance; give 2 or more");
    g_autofree char *argument =
        options->argument_count ? g_strdup(options->arguments[0]) : last_run(options, error);
    return argument && add_side(experiment, options, argument, options->sets, error);
}

struct session {
    struct store *store;
    const struct options *options;
};

static bool run_reruns(void *context, struct experiment *experiment, GError **error)
{
    const struct session *session = context;
    return run_with_progress(experiment, session->store, session->options, error);
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(experiment_handle) experiment = experiment_new("explain", 1);
    if (!add_subject(experiment, options, &error))
        return fail(error);
    g_autoptr(store_handle) store = conduct(experiment, options, &error);
    if (!store)
        return fail(error);

    const struct variant *variant = experiment->variants->pdata[0];
    struct progress_bar bar = progress_bar_start(!options->quiet, 1);
    g_auto(explanation_value) explanation =
        explanation_make(variant, &(struct progress){progress_bar_report, &bar});
    progress_bar_erase(&bar);
    const struct rerun_plan plan = {(int64_t)options->replications, run_reruns,
                                    &(struct session){store, options}};
    explanation.advice = advice_try(variant, explanation.proposals, &plan, &error);
    if (!explanation.advice || !store_add_explanation(store, experiment->id, &explanation, &error))
        return fail(error);

    if (options->json)
        print_json(explanation_json(&explanation));
    else if (!options->quiet)
        print_explanation_screen(&explanation, options->database, options->all_settings);
    return conclude(experiment, options);
}

const struct command explain_command = {
    .name = "explain",
    .arguments = "[RUN | SCENARIO.cfg]",
    .summary = "Show where the time goes, what limits it and what to change",
    .examples = "Without an argument, it explains the last run that you asked for. Each change\n"
                "that it suggests has been rerun on the same traffic, with three seeds.\n\n"
                "Examples:\n"
                "  brokersim explain\n"
                "  brokersim explain 3\n"
                "  brokersim explain orders.cfg --set processing_time=2ms\n"
                "  brokersim explain orders.cfg --require 'produce_latency_p99_ms < 5'",
    .max_arguments = 1,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_ALL_SETTINGS,
    .default_replications = 3,
    .execute = execute,
};
