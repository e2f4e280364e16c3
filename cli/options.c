#include "cli/options.h"

#include "cli/command.h"

#define DEFAULT_DATABASE "brokersim.db"

enum { MAX_REPLICATIONS = 10000, MAX_JOBS = 1024, MAX_SHARDS = 10000, MAX_BUDGET = 500 };

/* As typed, until they are checked. */
struct numbers {
    char *seed, *replications, *jobs, *shard, *budget;
};

struct option {
    unsigned set; /* 0 for every command */
    GOptionEntry entry;
};

/* Text is taken as file names are, because GLib would refuse UTF-8 strings in the C locale. */
static void add_entries(GOptionContext *context, unsigned sets, struct options *options,
                        struct numbers *numbers, gboolean *help)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME, texts = G_OPTION_ARG_FILENAME_ARRAY;
    const GOptionArg flag = G_OPTION_ARG_NONE;
    const struct option all[] = {
        {OPTIONS_SEARCH,
         {"vary", 0, 0, texts, &options->varied, "A setting to vary; may be repeated",
          "KEY[=VALUES]"}},
        {OPTIONS_SEARCH,
         {"minimize", 0, 0, texts, &options->minimized, "A metric that should be low", "METRIC"}},
        {OPTIONS_SEARCH,
         {"maximize", 0, 0, texts, &options->maximized, "A metric that should be high", "METRIC"}},
        {OPTIONS_SWEEP, {"show", 0, 0, texts, &options->shown, "Another metric to show", "METRIC"}},
        {OPTIONS_SWEEP,
         {"shard", 0, 0, text, &numbers->shard, "Run only the Ith of N equal parts", "I/N"}},
        {OPTIONS_TUNE,
         {"budget", 0, 0, text, &numbers->budget, "How many candidates to screen", "N"}},
        {OPTIONS_TUNE,
         {"weaken-durability", 0, 0, flag, &options->weaken_durability,
          "Allow fewer acks, replicas and the like", NULL}},
        {OPTIONS_CAPACITY,
         {"producer", 0, 0, texts, &options->producers, "Scale only this one; may be repeated",
          "NAME"}},
        {OPTIONS_CALIBRATION,
         {"hold-out", 0, 0, texts, &options->held_out,
          "Only predict a file's runs, or runs such as 2,5", "RUNS"}},
        {OPTIONS_REPORT,
         {"report", 0, 0, text, &options->report, "Write an HTML report too", "FILE"}},
        {OPTIONS_MEASURED,
         {"measured", 0, 0, texts, &options->measured,
          "A Grafana CSV to draw over the run; may be repeated", "FILE"}},
        {OPTIONS_OUTPUT, {"output", 'o', 0, text, &options->output, "The file to write", "FILE"}},
        {OPTIONS_OUTPUT | OPTIONS_REPORT,
         {"force", 0, 0, flag, &options->force, "Replace the file if it exists", NULL}},
        {OPTIONS_SETTINGS,
         {"set", 0, 0, texts, &options->sets, "Change a setting; may be repeated", "KEY=VALUE"}},
        {OPTIONS_REQUIREMENTS,
         {"require", 0, 0, texts, &options->requirements,
          "Add a requirement, such as 'records_failed == 0'", "TEST"}},
        {OPTIONS_SETTINGS,
         {"seed", 0, 0, text, &numbers->seed, "The first seed, in place of the scenario's", "N"}},
        {OPTIONS_EXPERIMENT,
         {"replications", 0, 0, text, &numbers->replications, "How many seeds to run", "N"}},
        {OPTIONS_EXPERIMENT,
         {"jobs", 0, 0, text, &numbers->jobs, "Runs at a time (default: one for each core)", "N"}},
        {OPTIONS_DATABASE,
         {"db", 0, 0, text, &options->database,
          "The results database (default: " DEFAULT_DATABASE ")", "FILE"}},
        {OPTIONS_ALL_SETTINGS,
         {"all", 0, 0, flag, &options->all_settings, "Also show what is usually left out", NULL}},
        {0, {"json", 0, 0, flag, &options->json, "Print JSON", NULL}},
        {0, {"quiet", 'q', 0, flag, &options->quiet, "Print only errors, and JSON if asked", NULL}},
        {0, {"help", 'h', 0, flag, help, "Show this help", NULL}},
        {0, {G_OPTION_REMAINING, 0, 0, texts, &options->arguments, NULL, NULL}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++)
        if (!all[i].set || all[i].set & sets)
            g_option_context_add_main_entries(context, (GOptionEntry[]){all[i].entry, {0}}, NULL);
}

/* Leaves `value` alone if the option was not given. */
static bool read_number(const char *name, const char *text, uint64_t min, uint64_t max,
                        uint64_t *value, GError **error)
{
    if (!text || g_ascii_string_to_unsigned(text, 10, min, max, value, NULL))
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT
                ", not \"%s\"",
                name, min, max, text);
    return false;
}

static bool read_shard(struct options *options, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", 2);
    if (g_strv_length(parts) == 2 &&
        g_ascii_string_to_unsigned(parts[1], 10, 1, MAX_SHARDS, &options->shard_count, NULL) &&
        g_ascii_string_to_unsigned(parts[0], 10, 1, options->shard_count, &options->shard_number,
                                   NULL))
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--shard takes I/N, with I from 1 to N and N up to %d, not \"%s\"", MAX_SHARDS,
                text);
    return false;
}

static bool read_numbers(struct options *options, const struct numbers *numbers, GError **error)
{
    options->has_seed = numbers->seed != NULL;
    return read_number("seed", numbers->seed, 0, INT64_MAX - MAX_REPLICATIONS, &options->seed,
                       error) &&
           read_number("replications", numbers->replications, 1, MAX_REPLICATIONS,
                       &options->replications, error) &&
           read_number("jobs", numbers->jobs, 1, MAX_JOBS, &options->jobs, error) &&
           read_number("budget", numbers->budget, 1, MAX_BUDGET, &options->budget, error) &&
           read_shard(options, numbers->shard, error);
}

static bool count_arguments(struct options *options, const struct command *command, GError **error)
{
    size_t count = options->arguments ? g_strv_length(options->arguments) : 0;
    options->argument_count = count;
    if (count < command->min_arguments)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "%s needs %s", command->name,
                    command->arguments);
    else if (count > command->max_arguments)
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "%s does not take \"%s\"",
                    command->name, options->arguments[command->max_arguments]);
    else
        return true;
    return false;
}

bool options_parse(struct options *options, const struct command *command, char **words,
                   GError **error)
{
    *options = (struct options){
        .replications = command->default_replications,
        .jobs = g_get_num_processors(),
    };
    struct numbers numbers = {0};
    gboolean help = FALSE;
    g_autofree char *program = g_strconcat("brokersim ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_help_enabled(context, FALSE); /* GLib's exits without checking the write */
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->examples);
    add_entries(context, command->option_sets, options, &numbers, &help);

    g_auto(GStrv) copy = g_strdupv(words);
    bool ok = g_option_context_parse_strv(context, &copy, error);
    if (ok && help)
        options->help = g_option_context_get_help(context, TRUE, NULL);
    else if (ok)
        ok = read_numbers(options, &numbers, error) && count_arguments(options, command, error);
    if (!options->database)
        options->database = g_strdup(DEFAULT_DATABASE);
    g_free(numbers.seed);
    g_free(numbers.replications);
    g_free(numbers.jobs);
    g_free(numbers.shard);
    g_free(numbers.budget);
    return ok;
}

void options_clear(struct options *options)
{
    g_strfreev(options->arguments);
    g_free(options->database);
    g_strfreev(options->sets);
    g_strfreev(options->requirements);
    g_free(options->output);
    g_strfreev(options->varied);
    g_strfreev(options->minimized);
    g_strfreev(options->maximized);
    g_strfreev(options->shown);
    g_strfreev(options->producers);
    g_strfreev(options->held_out);
    g_free(options->report);
    g_strfreev(options->measured);
    g_free(options->help);
}
