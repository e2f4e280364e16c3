#include "analysis/printable.h"

#include <glib.h>
#include <string.h>

char *printable_keeping(const char *text, const char *kept)
{
    const char *end = text;
    while (g_ascii_isprint(*end))
        end++;
    if (!*end)
        return g_strdup(text);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *result = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_iscntrl(character) && !strchr(kept, *at))
            g_string_append_printf(result, "\\x%02x", character);
        else if (overrides_direction(character))
            g_string_append_printf(result, "\\u%04x", character);
        else
            g_string_append_unichar(result, character);
    }
    return g_string_free(result, FALSE);
}

char *shell_word(const char *text)
{
    bool is_plain =
        *text && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.,:=/+-")];
    return is_plain ? g_strdup(text) : g_shell_quote(text);
}
