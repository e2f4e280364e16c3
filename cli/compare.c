#include "cli/output/comparison_markdown.h"
#include "cli/output/comparison_screen.h"
#include "cli/output/json.h"
#include "cli/sides.h"
#include "cli/steps.h"

static bool add_sides(struct experiment *experiment, const struct options *options, GError **error)
{
    if (options->json && options->markdown)
        return REFUSE(error, "give --json or --markdown, not both");
    bool is_alone = options->argument_count == 1;
    if (is_alone && !options->sets)
        return REFUSE(error, "compare needs a second side: another scenario, a stored run, or "
                             "--set KEY=VALUE");
    if (is_alone && (!can_read_again(options->arguments[0], error) ||
                     !add_side(experiment, options, options->arguments[0], NULL, error)))
        return false;
    for (size_t i = 0; i < options->argument_count; i++)
        if (!add_side(experiment, options, options->arguments[i], options->sets, error))
            return false;
    return true;
}

static enum exit_status execute(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(experiment_handle) experiment =
        experiment_new("compare", (int64_t)options->replications);
    experiment->has_baseline = true;
    if (!add_sides(experiment, options, &error))
        return fail(error);
    g_autoptr(store_handle) store = conduct(experiment, options, &error);
    g_autoptr(trends_handle) trends =
        store ? trends_of_sides(store, experiment->variants, &error) : NULL;
    if (!trends)
        return fail(error);

    struct comparison comparison = comparison_make(experiment);
    bool stored = store_add_comparison(store, &comparison, &error);
    if (options->json)
        print_json(comparison_json(&comparison));
    else if (options->markdown)
        print_comparison_markdown(&comparison, trends);
    else if (!options->quiet)
        print_comparison_screen(&comparison, trends, options->database);
    comparison_clear(&comparison);
    return stored ? with_report(experiment, options, conclude(experiment, options)) : fail(error);
}

const struct command compare_command = {
    .name = "compare",
    .arguments = "A [B ...]",
    .summary = "Run scenarios on the same traffic and show what changes",
    .examples = "A side is a scenario file or the number of a stored run. Each runs with five\n"
                "seeds. With one side, B is A with --set; with more, --set changes them all.\n\n"
                "Examples:\n"
                "  brokersim compare orders.cfg orders-static.cfg\n"
                "  brokersim compare orders.cfg --set linger.ms=20\n"
                "  brokersim compare 3 4 --markdown > comment.md",
    .min_arguments = 1,
    .max_arguments = SIZE_MAX,
    .option_sets = OPTIONS_SCENARIO | OPTIONS_EXPERIMENT | OPTIONS_DATABASE | OPTIONS_REPORT |
                   OPTIONS_MARKDOWN,
    .default_replications = 5,
    .execute = execute,
};
