#include "scenarios/reader/text/syntax.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"

#define BLANKS " \t\f"

enum { UNICODE_ESCAPE_DIGITS = 4 };

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

static bool is_continued(const char *line)
{
    size_t backslashes = 0;
    for (size_t end = strlen(line); end > 0 && line[end - 1] == '\\'; end--)
        backslashes++;
    return backslashes % 2 == 1;
}

/* Joins lines[*index] with those that continue it, and leaves `index` on the last of them. */
static char *join_continued(char **lines, size_t *index)
{
    GString *joined = g_string_new(skip_blanks(lines[*index]));
    while (is_continued(lines[*index])) {
        g_string_truncate(joined, joined->len - 1);
        if (!lines[*index + 1])
            break;
        g_string_append(joined, skip_blanks(lines[++*index]));
    }
    return g_string_free(joined, FALSE);
}

/* `escape` is just past a backslash. Returns what follows the escape. */
static const char *append_escape(GString *out, const char *escape)
{
    static const char letters[] = "tnrf";
    static const char meanings[] = "\t\n\r\f";
    if (*escape == 'u' && strspn(escape + 1, "0123456789abcdefABCDEF") >= UNICODE_ESCAPE_DIGITS) {
        g_autofree char *digits = g_strndup(escape + 1, UNICODE_ESCAPE_DIGITS);
        gunichar letter = (gunichar)g_ascii_strtoull(digits, NULL, 16);
        g_string_append_unichar(out, g_unichar_validate(letter) ? letter : '?');
        return escape + 1 + UNICODE_ESCAPE_DIGITS;
    }
    const char *known = strchr(letters, *escape);
    g_string_append_c(out, known ? meanings[known - letters] : *escape);
    return escape + 1;
}

/* Takes text up to the first of `stops` that is not escaped. */
static const char *take_until(struct arena *arena, const char **next, const char *stops)
{
    g_autoptr(GString) out = g_string_new(NULL);
    while (**next && !strchr(stops, **next)) {
        if (**next == '\\' && (*next)[1])
            *next = append_escape(out, *next + 1);
        else
            g_string_append_c(out, *(*next)++);
    }
    return clean_text(arena, out->str);
}

static void split_property(struct arena *arena, const char *line, struct value *property)
{
    property->name = take_until(arena, &line, BLANKS "=:");
    line = skip_blanks(line);
    line += *line == '=' || *line == ':';
    property->text = take_until(arena, &line, "");
}

const struct value *parse_properties_within(struct reading *reading, const char *text,
                                            const char *file, size_t first_line)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    size_t room = MIN(g_strv_length(lines), MAX_PROPERTIES);
    struct value *properties = ARENA_NEW(reading->arena, struct value, room);
    struct value *group = ARENA_NEW(reading->arena, struct value, 1);
    *group = (struct value){.kind = VALUE_GROUP, .source = file, .text = "", .items = properties};
    for (size_t i = 0; lines[i]; i++) {
        char first = *skip_blanks(lines[i]);
        if (first == '\0' || first == '#' || first == '!')
            continue;
        const char *source = source_of_line(reading->arena, file, first_line + i);
        if (group->count == room) {
            note_mistake(reading, source, "over the limit of %d properties; check the path",
                         MAX_PROPERTIES);
            return NULL;
        }
        g_autofree char *line = join_continued(lines, &i);
        struct value *property = &properties[group->count++];
        *property = (struct value){.file = file, .source = source};
        split_property(reading->arena, line, property);
    }
    return group;
}

const struct value *parse_properties_syntax(struct reading *reading, const char *text,
                                            const char *file)
{
    return parse_properties_within(reading, text, file, 1);
}
