#include "scenarios/reader/secrets.h"

#include "scenarios/reader/settings/sections.h"
#include "scenarios/reader/text/patterns.h"

#define SECRET_WORD "(?:passw(?:or)?d|passphrase|secret|token|credential|api.?key)"

/* Each possessive or bounded, so that the time is linear in the text. */
static const char secret_pattern[] =
    "(?is)(?<=://)\\S{0,500}(?=@)"     /* scheme://user:password@host */
    "|(?<=:)(?!//)[^\\s,]{1,500}(?=@)" /* user:password@host */
    "|://[^\\s?]{1,500}+\\?\\K\\S++"   /* a query */
    "|(?:" SECRET_WORD "|pwd|username|key(?!s\\b|[_.]size))\\w{0,30}+['\"]?\\s{0,30}+=.*"
    "|" SECRET_WORD "\\w{0,30}+['\"]?:(?!//|\\d+\\b).*" /* but not a listener's name, or a host's */
    "|\\bBearer .*|-----BEGIN.*";

char *without_secrets(const char *text)
{
    if (!strpbrk(text, "@=: "))
        return g_strdup(text);
    const GRegex *secrets = regex_of(secret_pattern);
    char *hidden = g_regex_replace_literal(secrets, text, -1, 0, HIDDEN_TEXT, 0, NULL);
    return hidden ? hidden : g_strdup(HIDDEN_TEXT);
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
