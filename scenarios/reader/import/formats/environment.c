#include "scenarios/reader/import/formats/environment.h"

#include "scenarios/reader/text/files.h"

struct environment environment_new(struct arena *arena)
{
    return (struct environment){arena_pointers(arena), arena_table(arena)};
}

static void add_variable(struct survey *survey, struct environment *environment,
                         struct value variable)
{
    struct value *kept = ARENA_COPY(survey->arena, &variable, 1);
    g_ptr_array_add(environment->variables, kept);
    g_hash_table_insert(environment->by_name, (char *)kept->name, kept);
}

/* "NAME=VALUE". A bare name takes its value from outside. */
static struct value split_assignment(struct arena *arena, struct value line)
{
    size_t length = strcspn(line.text, "=");
    line.name = g_strstrip(arena_printf(arena, "%.*s", (int)length, line.text));
    line.text = line.text[length] ? arena_printf(arena, "%s", line.text + length + 1)
                                  : arena_printf(arena, "${%s}", line.name);
    return line;
}

void environment_add(struct survey *survey, struct environment *environment,
                     const struct value *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        add_variable(survey, environment,
                     variables->kind == VALUE_LIST
                         ? split_assignment(survey->arena, variables->items[i])
                         : variables->items[i]);
}

void environment_add_file(struct survey *survey, struct environment *environment, const char *path,
                          const char *source)
{
    g_autofree char *text = read_plain_text(survey->reading, path, source);
    const struct input input = {text ? text : "", path, .first_line = 1};
    struct lines lines = {survey, .input = &input};
    while (next_line(&lines)) {
        const char *line = lines.line->str;
        if (*line == '#' || !strchr(line, '='))
            continue;
        line += g_str_has_prefix(line, "export ") ? strlen("export ") : 0;
        struct value variable = split_assignment(
            survey->arena,
            (struct value){.file = path, .source = line_source(&lines), .text = line});
        variable.text = capture(survey->arena, "\\A\\s*(?|\"([^\"]*)\"|'([^']*)'|(.*?)( #|\\z))",
                                variable.text);
        if (variable.text)
            add_variable(survey, environment, variable);
    }
}
