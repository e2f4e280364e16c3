#include "scenarios/reader/text/patterns.h"

/* By default, a byte within letters such as "Å" would end a line. */
#define OVER_BYTES (G_REGEX_RAW | G_REGEX_NEWLINE_LF)

struct compiled {
    GRegex *plain, *machine_code; /* each is NULL until it is needed */
    size_t bytes_matched;
};

static void compiled_free(void *memory)
{
    struct compiled *compiled = memory;
    g_clear_pointer(&compiled->plain, g_regex_unref);
    g_clear_pointer(&compiled->machine_code, g_regex_unref);
    g_free(compiled);
}

/* Patterns are long, few and our own, so their length and middle tell them apart well enough. */
static guint hash_of_pattern(const void *pattern)
{
    size_t length = strlen(pattern);
    return (guint)length << CHAR_BIT | ((const guchar *)pattern)[length / 2];
}

/* Threads cannot share machine code, so each has its own. */
static struct compiled *compiled_for(const char *pattern)
{
    static GPrivate of_thread = G_PRIVATE_INIT((GDestroyNotify)g_hash_table_unref);
    if (!g_private_get(&of_thread))
        g_private_set(&of_thread,
                      g_hash_table_new_full(hash_of_pattern, g_str_equal, g_free, compiled_free));
    struct compiled *compiled = g_hash_table_lookup(g_private_get(&of_thread), pattern);
    if (!compiled) {
        compiled = g_new0(struct compiled, 1);
        g_hash_table_insert(g_private_get(&of_thread), g_strdup(pattern), compiled);
    }
    return compiled;
}

const GRegex *regex_for(const char *pattern, const char *text)
{
    enum { BYTES_THAT_REPAY_MACHINE_CODE = 65536 };
    struct compiled *compiled = compiled_for(pattern);
    if (!compiled->machine_code)
        compiled->bytes_matched += strnlen(text, BYTES_THAT_REPAY_MACHINE_CODE);
    bool repays = compiled->bytes_matched >= BYTES_THAT_REPAY_MACHINE_CODE;
    GRegex **regex = repays ? &compiled->machine_code : &compiled->plain;
    if (!*regex)
        /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): they are flags */
        *regex = g_regex_new(pattern, OVER_BYTES | (repays ? G_REGEX_OPTIMIZE : 0), 0, NULL);
    return *regex;
}

bool regex_matches_within(const char *pattern, const char *text, size_t length)
{
    return g_regex_match_full(regex_for(pattern, text), text, (gssize)length, 0, 0, NULL, NULL);
}

bool regex_matches(const char *pattern, const char *text)
{
    return regex_matches_within(pattern, text, strlen(text));
}

GStrv regex_split(const char *pattern, const char *text)
{
    return g_regex_split(regex_for(pattern, text), text, 0);
}
