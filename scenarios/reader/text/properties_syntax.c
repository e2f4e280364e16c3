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

/* Joins a line with those of `rest` that continue it, and counts them. */
static char *join_continued(const char *line, char **rest, size_t *line_number)
{
    GString *joined = g_string_new(skip_blanks(line));
    while (is_continued(line)) {
        g_string_truncate(joined, joined->len - 1);
        line = strsep(rest, "\n");
        if (!line)
            break;
        ++*line_number;
        g_string_append(joined, skip_blanks(line));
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
    g_autofree char *copy = g_strdup(text);
    g_autoptr(GArray) properties = g_array_new(FALSE, FALSE, sizeof(struct value));
    char *rest = copy;
    for (size_t line_number = first_line; rest; line_number++) {
        const char *start = skip_blanks(strsep(&rest, "\n"));
        if (*start == '\0' || *start == '#' || *start == '!')
            continue;
        struct value property = {.file = file,
                                 .source = source_of_line(reading, file, line_number)};
        if (properties->len == MAX_PROPERTIES) {
            note_mistake(reading, property.source,
                         "over the limit of %d properties; check the path", MAX_PROPERTIES);
            return NULL;
        }
        g_autofree char *line = join_continued(start, &rest, &line_number);
        split_property(reading->arena, line, &property);
        g_array_append_val(properties, property);
    }
    if (!tally(reading, TALLY_PROPERTIES, file, properties->len))
        return NULL;
    const struct value group = {
        .kind = VALUE_GROUP,
        .source = file,
        .text = "",
        .count = properties->len,
        .items = arena_copy(reading->arena, properties->data, properties->len, sizeof group)};
    return ARENA_COPY(reading->arena, &group, 1);
}

const struct value *parse_properties_syntax(struct reading *reading, const char *text,
                                            const char *file)
{
    return parse_properties_within(reading, text, file, 1);
}
