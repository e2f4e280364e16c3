#include "cli/output/terminal.h"

#include <string.h>
#include <unistd.h>

bool is_interactive(FILE *stream)
{
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

char *printable_vprintf(const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return printable(text);
}

static size_t character_columns(const char *at)
{
    if (g_ascii_isprint(*at))
        return 1;
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character))
        return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t columns_of(const char *printable_text)
{
    size_t columns = 0;
    for (const char *at = printable_text; *at; at = g_utf8_next_char(at))
        columns += character_columns(at);
    return columns;
}

/* At the last space that fits, or within a word that is longer than a line. */
static const char *end_of_line(const char *start, size_t columns)
{
    const char *last_space = NULL, *last_joint = NULL, *at = start;
    for (size_t used = 0; *at; at = g_utf8_next_char(at)) {
        if (*at == ' ')
            last_space = at;
        if (at > start && strchr("_.", at[-1]) && g_ascii_isalpha(*at))
            last_joint = at;
        used += character_columns(at);
        const char *last_break = last_space ? last_space : last_joint;
        if (used > columns && at > start)
            return last_break ? last_break : at;
    }
    return at;
}

char **wrap(const char *printable_text, size_t columns)
{
    size_t indent = MIN(strspn(printable_text, " "), columns);
    GPtrArray *lines = g_ptr_array_new();
    const char *rest = printable_text;
    do {
        rest += strspn(rest, " ");
        const char *end = end_of_line(rest, columns - indent);
        char *line = g_strnfill(indent + (size_t)(end - rest), ' ');
        memcpy(line + indent, rest, (size_t)(end - rest));
        g_ptr_array_add(lines, line);
        rest = end;
    } while (*rest);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

void print_styled(enum style style, const char *printable_text)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1", [STYLE_GOOD] = "1;32", [STYLE_CAUTION] = "1;33", [STYLE_BAD] = "1;31"};
    const char *no_color = g_getenv("NO_COLOR");
    if (style == STYLE_PLAIN || !*printable_text || (no_color && *no_color) ||
        !is_interactive(stdout))
        fputs(printable_text, stdout);
    else
        printf("\033[%sm%s\033[0m", codes[style], printable_text);
}

void print_title(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable_vprintf(format, arguments);
    va_end(arguments);

    g_auto(GStrv) lines = wrap(text, SCREEN_COLUMNS);
    for (char **line = lines; *line; line++) {
        print_styled(STYLE_BOLD, *line);
        putchar('\n');
    }
}

void print_label(const char *label)
{
    print_styled(STYLE_BOLD, label);
    printf("%*s", LABEL_COLUMNS - (int)strlen(label), "");
}

void print_paragraph(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable_vprintf(format, arguments);
    va_end(arguments);

    g_auto(GStrv) lines = wrap(text, SCREEN_COLUMNS - (label ? LABEL_COLUMNS : 0));
    for (char **line = lines; *line; line++) {
        if (label)
            print_label(line == lines ? label : "");
        puts(*line);
    }
}

void remark(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = printable_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", text);
}
