#include "scenarios/reader/import/formats/environment.h"

#include "scenarios/reader/text/files.h"

/* "NAME=VALUE". A bare name takes its value from outside. */
static struct value *split_assignment(struct arena *arena, struct value line)
{
    size_t length = strcspn(line.text, "=");
    char *name = arena_text(arena, line.text);
    bool is_bare = !name[length];
    name[length] = '\0';
    line.name = g_strstrip(name);
    line.text = is_bare ? arena_printf(arena, "${%s}", name) : name + length + 1;
    return ARENA_COPY(arena, &line, 1);
}

void environment_add(struct arena *arena, GPtrArray *environment, const struct value *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        g_ptr_array_add(environment, variables->kind == VALUE_LIST
                                         ? split_assignment(arena, variables->items[i])
                                         : (struct value *)&variables->items[i]);
}

/* Cuts a value out of its quotes, or off its comment. */
static char *bare_value(char *text)
{
    text += strspn(text, " \t");
    char *closing = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
    char *end = closing ? closing : strstr(text, " #");
    if (end)
        *end = '\0';
    return closing ? text + 1 : text;
}

static void read_env_file(struct survey *survey, struct env_file *file, const char *path,
                          const char *source)
{
    g_autofree char *text = read_plain_text(survey->reading, path, source);
    const struct input input = {text ? text : "", path, .first_line = 1};
    *file = (struct env_file){arena_pointers(survey->arena), arena_table(survey->arena),
                              strlen(input.text)};
    for (struct lines lines = {survey, .input = &input}; next_line(&lines);) {
        const char *line = lines.line->str;
        if (*line == '#' || !strchr(line, '='))
            continue;
        line += g_str_has_prefix(line, "export ") ? strlen("export ") : 0;
        struct value *variable = split_assignment(
            survey->arena,
            (struct value){.file = path, .source = line_source(&lines), .text = line});
        variable->text = bare_value((char *)variable->text);
        g_ptr_array_add(file->variables, variable);
        g_hash_table_insert(file->by_name, (char *)variable->name, variable);
    }
}

const struct env_file *env_file_at(struct survey *survey, const char *path, const char *source)
{
    struct env_file *file = reading_memo(survey->reading, sizeof *file, "env_file %s", path);
    if (!file->variables && g_file_test(path, G_FILE_TEST_IS_REGULAR))
        read_env_file(survey, file, path, source);
    return file->variables ? file : NULL;
}
