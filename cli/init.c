#include "cli/examples.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "cli/output_file.h"
#include "cli/steps.h"
#include "scenarios/reader/text/names.h"

#define STARTER "starter"

/* "tuning/far.cfg" is "far". The caller frees it. */
static char *short_name(const char *path)
{
    char *name = g_path_get_basename(path);
    if (g_str_has_suffix(name, ".cfg"))
        *strrchr(name, '.') = '\0';
    return name;
}

static const struct example *find_example(const char *typed, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *wanted = short_name(typed);
    struct nearest nearest = {.typed = wanted};
    for (const struct example *example = examples; example->path; example++) {
        char *name = short_name(example->path);
        g_ptr_array_add(names, name);
        if (names_match(name, wanted))
            return example;
        nearest_offer(&nearest, name);
    }
    (void)REFUSE(error, "there is no example \"%s\"; the nearest is %s, and --all lists them",
                 typed, nearest.name);
    return NULL;
}

/* The example that this one extends, or NULL. */
static const struct example *base_of(const struct example *example)
{
    g_auto(GStrv) parts = g_regex_split_simple("(?m)^extends = \"(.+?)\"", example->text, 0, 0);
    return parts[1] ? find_example(parts[1], NULL) : NULL;
}

/* The first sentence of the comment that it starts with. The caller frees it. */
static char *summary_of(const struct example *example)
{
    g_auto(GStrv) comment = g_regex_split_simple("(?<=[.?])\\s|\\n(?!#)", example->text, 0, 0);
    g_auto(GStrv) lines = g_regex_split_simple("\\s*#\\s*", comment[0], 0, 0);
    return g_strstrip(g_strjoinv(" ", lines));
}

static void list_examples(const struct options *options)
{
    json_t *list = json_array();
    for (const struct example *example = examples; example->path; example++) {
        g_autofree char *name = short_name(example->path);
        g_autofree char *summary = summary_of(example);
        json_array_append_new(
            list, JSON_OBJECT({"name", text_json(name)}, {"summary", text_json(summary)}));
    }
    if (options->json) {
        print_json(list);
        return;
    }
    struct table *table = table_new("ll");
    table_add_heading(table, "Example", "Shows", NULL);
    for (size_t i = 0; i < json_array_size(list); i++)
        table_add_row(table, json_string_value(json_object_get(json_array_get(list, i), "name")),
                      json_string_value(json_object_get(json_array_get(list, i), "summary")), NULL);
    table_print_and_free(table);
    json_decref(list);
}

static bool is_already_there(const char *path, const char *text)
{
    g_autofree char *found = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(path, &found, NULL, NULL) && g_str_equal(found, text);
}

/* Adds the path and the text of each file to write: the example's, then those that it extends. */
static bool plan_files(const struct options *options, const struct example *example,
                       GPtrArray *paths, GPtrArray *texts, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(options->output ? options->output : ".");
    g_autofree char *own_name = g_path_get_basename(options->output ? options->output : ".");
    /* An example's name is no input, even if a file has it too. */
    struct options writing = *options;
    writing.arguments = (char *[]){NULL};
    for (; example; example = base_of(example)) {
        g_autofree char *name = g_path_get_basename(example->path);
        g_autofree char *path = paths->len == 0 && options->output ? g_strdup(options->output)
                                : g_str_equal(folder, ".") ? g_strdup(name)
                                                           : g_build_filename(folder, name, NULL);
        if (paths->len > 0 && g_str_equal(own_name, name))
            return REFUSE(error, "the example extends %s; give -o another name", name);
        if (paths->len > 0 && is_already_there(path, example->text))
            continue;
        if (paths->len > 0 && !options->force && g_file_test(path, G_FILE_TEST_EXISTS))
            return REFUSE(error,
                          "the example extends %s, which exists with other text; give -o a file in "
                          "another folder, or add --force",
                          path);
        if (!may_write(&writing, path, error))
            return false;
        g_ptr_array_add(paths, g_steal_pointer(&path));
        g_ptr_array_add(texts, (char *)example->text);
    }
    return true;
}

static void print_written(const GPtrArray *paths)
{
    g_autofree char *quoted = g_shell_quote(paths->pdata[0]);
    for (guint i = 0; i < paths->len; i++)
        print_paragraph(NULL, "Wrote %s%s.", (const char *)paths->pdata[i],
                        i > 0 ? ", which it extends" : "");
    print_paragraph(NULL, "Next: brokersim run %s", quoted);
}

static enum exit_status execute(const struct options *options)
{
    if (options->all_settings) {
        list_examples(options);
        return EXIT_DONE;
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    const struct example *example =
        find_example(options->argument_count ? options->arguments[0] : STARTER, &error);
    if (!example || !plan_files(options, example, paths, texts, &error))
        return fail(error);
    for (guint i = 0; i < paths->len; i++)
        if (write_file(options, paths->pdata[i], texts->pdata[i]) != EXIT_DONE)
            return EXIT_COULD_NOT_RUN;
    if (options->json)
        print_json(JSON_OBJECT({"written", texts_json(paths)}));
    else if (!options->quiet)
        print_written(paths);
    return EXIT_DONE;
}

const struct command init_command = {
    .name = "init",
    .arguments = "[EXAMPLE]",
    .summary = "Write a scenario to start from, or a shipped example",
    .examples = "Examples:\n"
                "  brokersim init -o mine.cfg\n"
                "  brokersim init --all          # lists the examples\n"
                "  brokersim init broker-crash",
    .max_arguments = 1,
    .option_sets = OPTIONS_OUTPUT | OPTIONS_ALL_SETTINGS,
    .execute = execute,
};
