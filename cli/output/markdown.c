#include "cli/output/markdown.h"

#include <string.h>

#include "cli/output/terminal.h"

/* A dot or colon is safe unless it makes an address or an emoji, and a star unless it has a pair.
 */
static bool is_plain(const char *text)
{
    return g_regex_match_simple("^([\\p{L}\\p{N} ,;%±+=/'()-]|\\.(?!\\p{L})|:(?!\\S)|\\*$)*$", text,
                                0, 0);
}

char *markdown_literal(const char *text)
{
    g_autofree char *safe = printable(text);
    if (is_plain(safe))
        return g_steal_pointer(&safe);
    g_autoptr(GString) fence = g_string_new("`");
    while (strstr(safe, fence->str))
        g_string_append_c(fence, '`');
    const char *pad = fence->len > 1 ? " " : "";
    return g_strconcat(fence->str, pad, safe, pad, fence->str, NULL);
}

char *markdown_prose(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *whole = *word;
        size_t length = strlen(whole);
        while (length > 0 && strchr(".,:;", whole[length - 1]))
            length--;
        g_autofree char *bare = g_strndup(whole, length), *literal = markdown_literal(bare);
        *word = g_strconcat(literal, whole + length, NULL);
    }
    return g_strjoinv(" ", words);
}
