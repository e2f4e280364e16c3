#include "cli/help/completion.h"

#include <stdio.h>

#include "cli/command.h"
#include "cli/examples.h"
#include "models/observer/metrics.h"
#include "scenarios/reader/presets/machines.h"
#include "scenarios/reader/presets/volumes.h"
#include "scenarios/reader/settings/sections.h"
#include "scenarios/reader/settings/types.h"

/* `description` may be NULL. */
static void offer(const char *typed, const char *word, const char *description)
{
    if (g_str_has_prefix(word, typed))
        printf("%s%s%s\n", word, description ? "\t" : "", description ? description : "");
}

static void offer_commands(const char *typed)
{
    for (size_t i = 0; commands[i]; i++)
        offer(typed, commands[i]->name, commands[i]->summary);
    if (typed[0] == '-') {
        offer(typed, "--help", NULL);
        offer(typed, "--version", NULL);
    }
}

static void offer_options(const struct command *command, const char *typed)
{
    for (const struct option_row *option = option_rows; option->name; option++) {
        g_autofree char *word = g_strconcat("--", option->name, NULL);
        if (option->help && takes_option(command, option))
            offer(typed, word, option->help);
    }
}

static void offer_metrics(const char *typed)
{
    for (size_t i = 0; i < metric_count; i++)
        offer(typed, metrics[i].name, metrics[i].meaning);
}

static void offer_examples(const char *typed)
{
    for (const struct example *example = examples; example->path; example++) {
        g_autofree char *file = g_path_get_basename(example->path);
        offer(typed, g_strdelimit(file, ".", '\0'), NULL);
    }
}

static void offer_machines(const char *typed)
{
    for (size_t i = 0; i < machine_count; i++)
        offer(typed, machines[i].name, NULL);
}

static void offer_volumes(const char *typed)
{
    for (size_t i = 0; i < volume_count; i++)
        offer(typed, volumes[i].name, volumes[i].summary);
}

static void offer_presets(const char *typed)
{
    offer_machines(typed);
    offer_volumes(typed);
}

static void offer_values(const struct setting *setting, const char *typed)
{
    for (const struct word *word = setting->words; word && word->text; word++)
        if (!strchr(word->text, '*'))
            offer(typed, word->text, NULL);
    if (setting->type == &boolean_type) {
        offer(typed, "true", NULL);
        offer(typed, "false", NULL);
    }
    if (g_str_equal(setting->name, "machine"))
        offer_machines(typed);
    if (g_str_equal(setting->name, "disks.type"))
        offer_volumes(typed);
}

/* Of the settings that have an effect, each named with `prefix` before it. */
static void offer_settings_of(const struct section *section, const char *prefix, const char *typed)
{
    for (struct row_walk walk = {.section = section}; next_row(&walk);) {
        if (walk.row->excuse || strchr(walk.row->name, '*'))
            continue;
        g_autofree char *key = g_strconcat(prefix, walk.row->name, "=", NULL);
        if (g_str_has_prefix(typed, key))
            offer_values(walk.row, typed + strlen(key));
        else
            offer(typed, key, walk.row->help);
    }
}

/* A section's settings are listed under its name only once that has been typed. */
static void offer_settings(const char *typed)
{
    offer_settings_of(&sections[SECTION_SCENARIO], "", typed);
    for (enum section_id id = SECTION_SCENARIO + 1; id < SECTION_COUNT; id++) {
        g_autofree char *prefix = g_strconcat(sections[id].key, ".", NULL);
        offer_settings_of(&sections[id], "", typed);
        if (g_str_has_prefix(typed, prefix))
            offer_settings_of(&sections[id], prefix, typed);
        else
            offer(typed, prefix, NULL);
    }
}

/* `placeholder` is an option's, or a command's arguments, as the help shows them. */
static void offer_for(const char *placeholder, const char *typed)
{
    static const struct {
        const char *start;
        void (*offer)(const char *typed);
    } kinds[] = {{"KEY", offer_settings},
                 {"METRIC", offer_metrics},
                 {"TEST", offer_metrics},
                 {"[EXAMPLE]", offer_examples},
                 {"[NAME]", offer_presets}};
    for (size_t i = 0; placeholder && i < G_N_ELEMENTS(kinds); i++)
        if (g_str_has_prefix(placeholder, kinds[i].start))
            kinds[i].offer(typed);
}

/* NULL unless the word is an option that takes a value. */
static const char *placeholder_of(const struct command *command, const char *word)
{
    for (const struct option_row *option = option_rows; option->name; option++) {
        g_autofree char *long_form = g_strconcat("--", option->name, NULL);
        const char short_form[] = {'-', option->letter, '\0'};
        if (takes_option(command, option) &&
            (g_str_equal(word, long_form) || g_str_equal(word, short_form)))
            return option->placeholder;
    }
    return NULL;
}

static void complete_in(const struct command *command, char **words)
{
    const char *first_argument = command->arguments; /* NULL once it has been given */
    const char *awaited = NULL;                      /* the value of the option before */
    for (; words[1]; words++) {
        if (!awaited && words[0][0] != '-')
            first_argument = NULL;
        awaited = awaited ? NULL : placeholder_of(command, words[0]);
    }
    const char *typed = words[0];
    g_auto(GStrv) name_and_value = g_strsplit(typed, "=", 2);
    if (awaited || typed[0] != '-')
        offer_for(awaited ? awaited : first_argument, typed);
    else if (name_and_value[1])
        offer_for(placeholder_of(command, name_and_value[0]), name_and_value[1]);
    else
        offer_options(command, typed);
}

void print_completions(char **words)
{
    if (!words[0] || !words[1])
        offer_commands(words[0] ? words[0] : "");
    else if (command_find(words[0]))
        complete_in(command_find(words[0]), words + 1);
}
