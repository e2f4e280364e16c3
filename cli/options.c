#include "cli/options.h"

#include "cli/command.h"
#include "scenarios/reader/secrets.h"

#define DEFAULT_DATABASE "brokersim.db"

enum { MAX_REPLICATIONS = 10000, MAX_JOBS = 1024, MAX_SHARDS = 10000, MAX_BUDGET = 500 };

/* Text is taken as file names are, because GLib would refuse UTF-8 strings in the C locale. */
#define TEXT(member) G_OPTION_ARG_FILENAME, offsetof(struct options, member)
#define TEXTS(member) G_OPTION_ARG_FILENAME_ARRAY, offsetof(struct options, member)
#define FLAG(member) G_OPTION_ARG_NONE, offsetof(struct options, member)

const struct option_row option_rows[] = {
    {OPTIONS_SEARCH, "vary", 0, TEXTS(varied), "A setting to vary; may be repeated",
     "KEY[=VALUES]"},
    {OPTIONS_SEARCH, "minimize", 0, TEXTS(minimized), "A metric that should be low", "METRIC"},
    {OPTIONS_SEARCH, "maximize", 0, TEXTS(maximized), "A metric that should be high", "METRIC"},
    {OPTIONS_SWEEP, "show", 0, TEXTS(shown), "Another metric to show", "METRIC"},
    {OPTIONS_SWEEP, "shard", 0, TEXT(typed.shard), "Run only the Ith of N equal parts", "I/N"},
    {OPTIONS_TUNE, "budget", 0, TEXT(typed.budget), "How many candidates to screen", "N"},
    {OPTIONS_TUNE, "weaken-durability", 0, FLAG(weaken_durability),
     "Allow fewer acks, replicas and the like", NULL},
    {OPTIONS_CAPACITY, "producer", 0, TEXTS(producers), "Scale only this one; may be repeated",
     "NAME"},
    {OPTIONS_CALIBRATION, "hold-out", 0, TEXTS(held_out),
     "Only predict a file's runs, or runs such as 2,5", "RUNS"},
    {OPTIONS_IMPORT, "profile", 0, TEXTS(profiles), "A Spring or Compose profile to make active",
     "NAME"},
    {OPTIONS_REPORT, "report", 0, TEXT(report), "Write an HTML report too", "FILE"},
    {OPTIONS_MEASURED, "measured", 0, TEXTS(measured),
     "A Grafana CSV to draw over the run; may be repeated", "FILE"},
    {OPTIONS_EXPORT, "format", 0, TEXT(format), "csv (the default), json or openmetrics", "NAME"},
    {OPTIONS_EXPORT, "start", 0, TEXT(start), "When the samples begin, as in 2026-03-01T14:00Z",
     "TIME"},
    {OPTIONS_EXPORT, "label", 0, TEXTS(labels), "A label for every series; may be repeated",
     "NAME=VALUE"},
    {OPTIONS_PLOT, "entity", 0, TEXTS(entities),
     "Such as broker-2, or broker for all; may be repeated", "NAME"},
    {OPTIONS_PLOT, "from", 0, TEXT(from), "Where to begin, such as 90s", "TIME"},
    {OPTIONS_PLOT, "to", 0, TEXT(to), "Where to end", "TIME"},
    {OPTIONS_MARKDOWN, "markdown", 0, FLAG(markdown), "Print Markdown, for a pull request", NULL},
    {OPTIONS_OUTPUT, "output", 'o', TEXT(output), "The file to write", "FILE"},
    {OPTIONS_OUTPUT | OPTIONS_REPORT, "force", 0, FLAG(force), "Replace the file if it exists",
     NULL},
    {OPTIONS_DELETE, "force", 0, FLAG(force), "Also delete experiments that rest on them", NULL},
    {OPTIONS_SETTINGS, "set", 0, TEXTS(sets), "Change a setting; may be repeated", "KEY=VALUE"},
    {OPTIONS_REQUIREMENTS, "require", 0, TEXTS(requirements),
     "Add a requirement, such as 'records_failed == 0'", "TEST"},
    {OPTIONS_SETTINGS, "seed", 0, TEXT(typed.seed), "The first seed, in place of the scenario's",
     "N"},
    {OPTIONS_EXPERIMENT, "replications", 0, TEXT(typed.replications), "How many seeds to run", "N"},
    {OPTIONS_EXPERIMENT, "jobs", 0, TEXT(typed.jobs), "Runs at a time (default: one for each core)",
     "N"},
    {OPTIONS_DATABASE, "db", 0, TEXT(database),
     "The results database (default: " DEFAULT_DATABASE ")", "FILE"},
    {OPTIONS_ALL_SETTINGS, "all", 0, FLAG(all_settings), "Also show what is usually left out",
     NULL},
    {0, "json", 0, FLAG(json), "Print JSON", NULL},
    {0, "quiet", 'q', FLAG(quiet), "Print only errors, and JSON if asked", NULL},
    {0, "help", 'h', FLAG(typed.help), "Show this help", NULL},
    {0, G_OPTION_REMAINING, 0, TEXTS(arguments), NULL, NULL},
    {0},
};

bool takes_option(const struct command *command, const struct option_row *option)
{
    return !option->sets || option->sets & command->option_sets;
}

static void add_entries(GOptionContext *context, const struct command *command,
                        struct options *options)
{
    for (const struct option_row *option = option_rows; option->name; option++) {
        GOptionEntry entry = {option->name,
                              option->letter,
                              0,
                              option->kind,
                              G_STRUCT_MEMBER_P(options, option->offset),
                              option->help,
                              option->placeholder};
        if (takes_option(command, option))
            g_option_context_add_main_entries(context, (GOptionEntry[]){entry, {0}}, NULL);
    }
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

static bool read_numbers(struct options *options, GError **error)
{
    options->has_seed = options->typed.seed != NULL;
    return read_number("seed", options->typed.seed, 0, INT64_MAX - MAX_REPLICATIONS, &options->seed,
                       error) &&
           read_number("replications", options->typed.replications, 1, MAX_REPLICATIONS,
                       &options->replications, error) &&
           read_number("jobs", options->typed.jobs, 1, MAX_JOBS, &options->jobs, error) &&
           read_number("budget", options->typed.budget, 1, MAX_BUDGET, &options->budget, error) &&
           read_shard(options, options->typed.shard, error);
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
    g_autofree char *program = g_strconcat("brokersim ", command->name, NULL);
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    g_option_context_set_help_enabled(context, FALSE); /* GLib's exits without checking the write */
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->examples);
    add_entries(context, command, options);

    g_auto(GStrv) copy = g_strdupv(words);
    bool ok = g_option_context_parse_strv(context, &copy, error);
    hide_assigned_secrets(options->sets);
    hide_assigned_secrets(options->varied);
    if (ok && options->typed.help)
        options->help = g_option_context_get_help(context, TRUE, NULL);
    else if (ok)
        ok = read_numbers(options, error) && count_arguments(options, command, error);
    if (!options->database)
        options->database = g_strdup(DEFAULT_DATABASE);
    return ok;
}

void options_clear(struct options *options)
{
    for (const struct option_row *option = option_rows; option->name; option++) {
        if (option->kind == G_OPTION_ARG_FILENAME)
            g_free(G_STRUCT_MEMBER(char *, options, option->offset));
        else if (option->kind == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(G_STRUCT_MEMBER(char **, options, option->offset));
    }
    g_free(options->help);
}
