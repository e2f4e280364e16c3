#include "scenarios/reader/import/import.h"

#include "scenarios/reader/import/formats/formats.h"
#include "scenarios/reader/import/scenario_text.h"
#include "scenarios/reader/import/settle/settle.h"
#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

void imported_free(struct imported *imported)
{
    scenario_free(imported->scenario);
    g_ptr_array_unref(imported->notes);
    g_ptr_array_unref(imported->warnings);
    arena_clear(&imported->arena);
    g_free(imported);
}

/* Returns its kind, or NULL after a mistake. A pipe cannot be referred to. */
static const char *read_file(struct survey *survey, const char *path, GString *text)
{
    struct reading *reading = survey->reading;
    guint mistakes = reading->mistakes->len;
    reading->text_read = (struct text_size){0};
    if (!read_text_up_to(reading, path, path, MAX_IMPORT_MIB, text) ||
        !tally(reading, TALLY_IMPORTED_BYTES, path, text->len))
        return NULL;
    tidy_pasted(text->str);
    bool is_on_disk = g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
                      !g_str_has_prefix(path, "/dev/") && path_from_output(survey, path);
    const struct input input = {text->str, arena_printf(survey->arena, "%s", path), 1, is_on_disk,
                                false};
    const char *kind = read_input(survey, &input);
    if (!kind && reading->mistakes->len == mistakes)
        note_mistake(reading, path,
                     "nothing in it describes Kafka's brokers, topics or clients; leave it out, or "
                     "see `brokersim import --help`");
    return kind;
}

/* They share one buffer, as fresh memory costs more than reading into it. */
static void read_files(struct survey *survey, GPtrArray *kinds)
{
    char *const *paths = survey->request->paths;
    size_t largest_bytes =
        check_files_on_disk(survey->reading, paths, MAX_IMPORT_MIB, TALLY_IMPORTED_BYTES);
    g_autoptr(GString) text = g_string_sized_new(largest_bytes);
    for (; *paths && !survey_is_over(survey); paths++) {
        const char *kind = read_file(survey, *paths, text);
        g_ptr_array_add(kinds, (char *)(kind ? kind : ""));
    }
}

struct tracer {
    const char *output;
    const GPtrArray *origins;
    GHashTable *referred; /* each path as it was given, by what the scenario makes of it */
};

/* Puts the place that a line of the scenario is from in place of that line's own. */
static char *traced(const struct tracer *tracer, const char *message)
{
    size_t length = strlen(tracer->output);
    char *rest = NULL;
    if (strncmp(message, tracer->output, length) == 0 && message[length] == ':') {
        guint64 line = g_ascii_strtoull(message + length + 1, &rest, 10);
        if (line > 0 && line <= tracer->origins->len)
            return g_strconcat(tracer->origins->pdata[line - 1], rest, NULL);
    }
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        g_autofree char *path = g_strndup(message, (size_t)(colon - message));
        const char *given = g_hash_table_lookup(tracer->referred, path);
        if (given)
            return g_strconcat(given, colon, NULL);
    }
    return g_strdup(message);
}

static GHashTable *referred_files(struct survey *survey)
{
    GHashTable *paths = arena_table(survey->arena);
    for (size_t i = 0; survey->request->paths[i]; i++) {
        char *path = survey->request->paths[i];
        const struct value named = {.file = survey->request->output,
                                    .text = path_from_output(survey, path)};
        if (named.text)
            g_hash_table_insert(paths, (char *)path_named_by(survey->arena, &named), path);
    }
    return paths;
}

static void add_traced(GPtrArray *notes, const struct tracer *tracer, const char *message)
{
    g_autofree char *note = traced(tracer, message);
    if (notes->len < MAX_MISTAKES_SHOWN &&
        !g_ptr_array_find_with_equal_func(notes, note, g_str_equal, NULL))
        g_ptr_array_add(notes, g_steal_pointer(&note));
}

/* A file that several entries share is counted once, and as applied if any of them applies it. */
static void add_setting(struct imported *imported, GHashTable *places,
                        struct setting_in_effect setting)
{
    bool is_assumed = g_str_equal(setting.source, ASSUMED_SOURCE);
    GArray *list = is_assumed ? imported->assumed : imported->settings;
    char *key = g_strjoin("\n", setting.source, setting.name, is_assumed ? setting.scope : NULL,
                          setting.entity, NULL);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
    if (place == 0)
        place = g_array_append_val(list, setting)->len;
    else if (setting.status == SETTING_APPLIED)
        g_array_index(list, struct setting_in_effect, place - 1) = setting;
    g_hash_table_insert(places, key, GUINT_TO_POINTER(place));
}

static void gather_settings(struct imported *imported, const struct survey *survey,
                            const struct tracer *tracer)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const GArray *written = imported->scenario->settings;
    for (guint i = 0; i < written->len; i++) {
        struct setting_in_effect setting = g_array_index(written, struct setting_in_effect, i);
        g_autofree char *key = g_strconcat(setting.scope, ".", setting.name, NULL);
        if (g_str_equal(setting.source, "default") &&
            g_hash_table_contains(survey->assumed_defaults, key))
            setting.source = ASSUMED_SOURCE;
        if (g_str_equal(setting.source, "default") || g_str_equal(setting.name, "properties") ||
            g_str_has_prefix(setting.source, PRESET_SOURCE))
            continue;
        setting.source = keep_text(&imported->arena, traced(tracer, setting.source));
        add_setting(imported, places, setting);
    }
    for (guint i = 0; i < survey->settings->len; i++)
        add_setting(imported, places, g_array_index(survey->settings, struct setting_in_effect, i));
}

static void read_back(struct imported *imported, struct survey *survey, const GPtrArray *origins)
{
    const struct tracer tracer = {survey->request->output, origins, referred_files(survey)};
    g_autoptr(GError) error = NULL;
    const struct scenario_overrides overrides = {.steps_before = survey->reading->steps};
    imported->scenario = scenario_read_text(imported->text, tracer.output, &overrides, &error);
    if (!imported->scenario) {
        g_auto(GStrv) mistakes = g_strsplit(error->message, "\n", MAX_MISTAKES_SHOWN + 1);
        for (char **mistake = mistakes; *mistake; mistake++)
            add_traced(survey->reading->mistakes, &tracer, *mistake);
        return;
    }
    for (guint i = 0; i < imported->scenario->warnings->len; i++)
        add_traced(imported->warnings, &tracer, imported->scenario->warnings->pdata[i]);
    for (guint i = 0; i < imported->scenario->assumptions->len; i++)
        add_traced(imported->notes, &tracer, imported->scenario->assumptions->pdata[i]);
    gather_settings(imported, survey, &tracer);
}

static void settle(struct survey *survey)
{
    static void (*const steps[])(struct survey *) = {
        read_spring,    deal_columns,   settle_brokers, settle_topics,
        settle_clients, settle_traffic, apply_sets,     sift};
    for (size_t i = 0; i < G_N_ELEMENTS(steps) && !survey_is_over(survey); i++)
        steps[i](survey);
}

struct imported *import_files(const struct import_request *request, GError **error)
{
    g_autoptr(imported_handle) imported = g_new0(struct imported, 1);
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) origins = g_ptr_array_new();
    struct arena *arena = &imported->arena;
    imported->kinds = arena_pointers(arena);
    imported->settings = arena_array(arena, sizeof(struct setting_in_effect));
    imported->assumed = arena_array(arena, sizeof(struct setting_in_effect));
    imported->notes = g_ptr_array_new_with_free_func(g_free);
    imported->warnings = g_ptr_array_new_with_free_func(g_free);
    struct reading reading = {arena, mistakes, imported->warnings, imported->notes,
                              .assumed_names = arena_pointers(arena)};
    struct survey survey;
    survey_init(&survey, &reading, request);
    read_files(&survey, imported->kinds);
    /* Mistakes so far stop nothing, so that the others are found too; but a limit does. */
    settle(&survey);
    if (!reading_is_over(&reading))
        imported->text = write_scenario_text(&survey, imported->kinds, origins);
    if (!reading_is_over(&reading))
        read_back(imported, &survey, origins);
    if (mistakes->len == 0)
        return g_steal_pointer(&imported);
    report_mistakes(&reading, error);
    return NULL;
}
