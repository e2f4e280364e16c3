#include "scenarios/reader/measured/command_line.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/quantity.h"

/* A quote without its partner, as `sh -c "..."` leaves one, is dropped like the others. */
static char *take_word(const char **next)
{
    GString *word = g_string_new(NULL);
    for (; **next && !strchr(" \t;|>&", **next); ++*next) {
        const char *closing = strchr("\"'", **next) ? strchr(*next + 1, **next) : NULL;
        if (closing) {
            g_string_append_len(word, *next + 1, closing - *next - 1);
            *next = closing;
        } else if (!strchr("\"'", **next)) {
            g_string_append_c(word, **next);
        }
    }
    return g_string_free(word, FALSE);
}

static void add_word(struct arena *arena, struct command_line *command, char *word)
{
    struct value option = {.source = command->source, .text = ""};
    if (g_str_has_prefix(word, "--")) {
        char *equals = strchr(word, '=');
        if (equals) {
            *equals = '\0';
            option.text = arena_text(arena, equals + 1);
        }
        option.name = arena_text(arena, word + 2);
    } else {
        struct value *last =
            &g_array_index(command->options, struct value, command->options->len - 1);
        option.name = last->name;
        option.text = arena_text(arena, word);
        option.count = 1; /* one of the further words */
        if (!*last->text) {
            last->text = option.text;
            return;
        }
    }
    g_array_append_val(command->options, option);
}

struct command_line command_line_parse(struct arena *arena, const char *text, const char *file,
                                       const char *source)
{
    struct command_line command = {source, file, arena_array(arena, sizeof(struct value))};
    while (*text && !strchr("#;|>&", *text) && command.options->len < MAX_PROPERTIES) {
        g_autofree char *word = take_word(&text);
        add_word(arena, &command, word);
        text += strspn(text, " \t");
    }
    return command;
}

const char *command_option(const struct command_line *command, const char *name)
{
    for (guint i = command->source ? command->options->len : 0; i-- > 0;) {
        const struct value *option = &g_array_index(command->options, struct value, i);
        if (option->count == 0 && g_str_equal(option->name, name))
            return option->text;
    }
    return NULL;
}

double command_number(struct reading *reading, const struct command_line *command, const char *name)
{
    const char *text = command_option(command, name);
    double number = NAN;
    if (text && quantity_parse(text, DIMENSION_NONE, &number))
        note_mistake(reading, command->source,
                     "--%s is not followed by a number; paste the command with its variables "
                     "filled in, as `set -x` prints it",
                     name);
    return number;
}

const char *command_file(struct reading *reading, const struct command_line *command,
                         const char *name, const char *consequence)
{
    const char *path = command_option(command, name);
    if (!path)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(command->file);
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *beside = g_build_filename(folder, base, NULL);
    g_autofree char *as_named =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
    const char *found = g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? beside : as_named;
    if (g_file_test(found, G_FILE_TEST_IS_REGULAR))
        return arena_printf(reading->arena, "%s", found);
    note_assumption(reading, command->file,
                    "the file of --%s is missing, so %s; put it beside this one", name,
                    consequence);
    return NULL;
}

void command_add_properties(struct arena *arena, const struct command_line *command,
                            const char *name, GArray *properties)
{
    for (guint i = 0; command->source && i < command->options->len; i++) {
        struct value property = g_array_index(command->options, struct value, i);
        g_auto(GStrv) parts = g_strsplit(property.text, "=", 2);
        if (!g_str_equal(property.name, name) || g_strv_length(parts) != 2)
            continue;
        property = (struct value){.name = clean_text(arena, parts[0]),
                                  .source = command->source,
                                  .text = clean_text(arena, parts[1])};
        g_array_append_val(properties, property);
    }
}
