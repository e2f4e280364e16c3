#include "scenarios/reader/secrets.h"

#include "scenarios/reader/settings/sections.h"
#include "scenarios/reader/text/patterns.h"

#define SECRET_WORD "(?:passw(?:or)?d|passphrase|secret|token|credential|api.?key)"
#define OPENING_WORDS "Bearer |Authorization: |--password |-----BEGIN"

/* Each is bounded, or skips a word that it has failed on, so that the time is linear in the text.
 */
static const char *const secret_patterns[] = {
    "://\\K(?:\\S+(?=@)|\\S*+(*SKIP)(*FAIL))",             /* scheme://user:password@host */
    ":\\K(?!//)(?:[^\\s,]+(?=@)|[^\\s,]*+(*SKIP)(*FAIL))", /* user:password@host */
    "://[^\\s?]*+(*SKIP)\\?\\K\\S++",                      /* a query */
    "(?is)(?:" SECRET_WORD "|pwd|username|key(?!s\\b|[_.]size))\\w{0,30}+['\"]?\\s{0,30}+=.*",
    "(?is)" SECRET_WORD "\\w{0,30}+['\"]?:(?!//|\\d+\\b).*", /* but not a listener, or a host */
    "(?is)(?:" OPENING_WORDS ").*",
};
/* Whatever matches one of those has one of these, and little else does. */
static const char secret_sign[] = "(?i)[@?]|" SECRET_WORD "|pwd|username|key|" OPENING_WORDS;

/* Each pattern sees the whole text, so that one secret cannot screen another. A text that is too
 * hard to search, or is full of secrets, is hidden whole. */
static void mark_secrets(const char *pattern, const char *text, bool *is_secret)
{
    enum { MOST_SECRETS = 10000 };
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) regex = regex_for(pattern, text);
    g_autoptr(GMatchInfo) match = NULL;
    bool is_found = g_regex_match_full(regex, text, -1, 0, 0, &match, &error);
    for (int i = 0; is_found && i < MOST_SECRETS; i++) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        memset(is_secret + start, true, (size_t)(end - start));
        is_found = g_match_info_next(match, &error);
    }
    if (is_found || error)
        memset(is_secret, true, strlen(text));
}

char *without_secrets(const char *text)
{
    if (!strpbrk(text, "=: ") || !regex_matches(secret_sign, text))
        return g_strdup(text);
    g_autofree bool *is_secret = g_new0(bool, strlen(text));
    for (size_t i = 0; i < G_N_ELEMENTS(secret_patterns); i++)
        mark_secrets(secret_patterns[i], text, is_secret);
    GString *shown = g_string_new(NULL);
    for (size_t i = 0; text[i]; i++) {
        if (!is_secret[i])
            g_string_append_c(shown, text[i]);
        else if (i == 0 || !is_secret[i - 1])
            g_string_append(shown, HIDDEN_TEXT);
    }
    return g_string_free(shown, FALSE);
}

bool names_a_secret(const char *name)
{
    return regex_matches("(?i)" SECRET_WORD "s?$", name);
}

/* A section and an entry's name may come before the setting's. */
static bool sets_a_secret(const char *key)
{
    for (const char *name = key; name; name = strchr(name, '.') ? strchr(name, '.') + 1 : NULL) {
        for (enum section_id id = 0; id < SECTION_COUNT; id++) {
            const struct setting *row = section_find(&sections[id], name, ANY_ROW);
            if (row && row->excuse == ABOUT_SECURITY)
                return true;
        }
    }
    return names_a_secret(key);
}

void hide_assigned_secrets(char **assignments)
{
    for (char **assignment = assignments; assignment && *assignment; assignment++) {
        g_auto(GStrv) parts = g_strsplit(*assignment, "=", 2);
        if (g_strv_length(parts) != 2)
            continue;
        g_autofree char *value =
            sets_a_secret(g_strstrip(parts[0])) ? g_strdup(HIDDEN_TEXT) : without_secrets(parts[1]);
        if (g_str_equal(value, parts[1]))
            continue;
        /* The closing quote may have gone with the secret. */
        bool is_open = strchr("\"'", *value) && g_str_has_suffix(value, HIDDEN_TEXT);
        g_free(*assignment);
        *assignment = g_strdup_printf("%s=%s%.*s", parts[0], value, is_open, value);
    }
}
