#include "scenarios/reader/text/patterns.h"

/* By default, a byte within letters such as "Å" would end a line. */
#define OVER_BYTES (G_REGEX_RAW | G_REGEX_NEWLINE_LF)

const GRegex *regex_of(const char *pattern)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_mutex_lock(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    GRegex *regex = g_hash_table_lookup(compiled, pattern);
    if (!regex) {
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
        regex = g_regex_new(pattern, OVER_BYTES, 0, NULL);
        g_hash_table_insert(compiled, g_strdup(pattern), regex);
    }
    g_mutex_unlock(&lock);
    return regex;
}

GRegex *regex_for(const char *pattern, const char *text)
{
    /* Machine code repays its making only on a long text, and threads cannot share it. */
    enum { LONG_TEXT_BYTES = 65536 };
    if (strnlen(text, LONG_TEXT_BYTES) < LONG_TEXT_BYTES)
        return g_regex_ref((GRegex *)regex_of(pattern));
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
    return g_regex_new(pattern, OVER_BYTES | G_REGEX_OPTIMIZE, 0, NULL);
}

bool regex_matches(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = regex_for(pattern, text);
    return g_regex_match(regex, text, 0, NULL);
}

GStrv regex_split(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = regex_for(pattern, text);
    return g_regex_split(regex, text, 0);
}
