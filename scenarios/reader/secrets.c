#include "scenarios/reader/secrets.h"

#include "scenarios/reader/settings/sections.h"
#include "scenarios/reader/text/quantity.h"

/* How far "=" may be from a word. It also keeps the time linear in the text. */
enum { LONGEST_GAP = 30 };
enum { START_LETTERS = 3, LETTER_BITS = 5 }; /* a capital has the same low bits */

static const char *const secret_words[] = {"password", "passwd",     "passphrase", "secret",
                                           "token",    "credential", "apikey",     NULL};
static const char *const login_words[] = {"pwd", "username", "key", NULL};
static const char *const openings[] = {"bearer ", "authorization: ", "--password ", "-----begin",
                                       NULL};

/* What follows the word, which is in lower case, if the text begins with it in any. Or NULL. */
static const char *after_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if ((g_ascii_isupper(*text) ? *text - 'A' + 'a' : *text) != *word)
            return NULL;
    return text;
}

static const char *after_any(const char *text, const char *const *words)
{
    const char *after = NULL;
    for (; *words && !after; words++)
        after = after_word(text, *words);
    return after;
}

static const char *after_secret_word(const char *text)
{
    const char *after_api = after_word(text, "api");
    const char *after_key = after_api && *after_api ? after_word(after_api + 1, "key") : NULL;
    return after_key ? after_key : after_any(text, secret_words);
}

static bool is_word_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_' || (guchar)letter > 127;
}

/* Past the rest of a name, and its closing quote. */
static const char *end_of_name(const char *text)
{
    for (int i = 0; i < LONGEST_GAP && is_word_letter(*text); i++)
        text++;
    return text + (*text == '"' || *text == '\'');
}

static bool is_assigned(const char *after_name)
{
    for (int i = 0; i < LONGEST_GAP && g_ascii_isspace(*after_name); i++)
        after_name++;
    return *after_name == '=';
}

/* As in "token: abc", but not in a listener's "token://" or a host's "token:9092". */
static bool is_labelled(const char *after_name)
{
    if (*after_name != ':' || after_word(after_name, "://"))
        return false;
    size_t digits = count_digits(after_name + 1);
    return digits == 0 || is_word_letter(after_name[1 + digits]);
}

/* A scenario's own "keys" and "key_size" are no secret. */
static const char *after_login_word(const char *text)
{
    static const char *const sizes[] = {"key_size", "key.size", NULL};
    const char *after = after_any(text, login_words);
    if (!after || after_any(text, sizes))
        return NULL;
    return after_word(text, "keys") && !is_word_letter(after[1]) ? NULL : after;
}

/* Nothing tells where such a secret ends, so it takes the rest of the text. */
static bool begins_a_secret(const char *text)
{
    const char *secret = after_secret_word(text), *word = secret ? secret : after_login_word(text);
    return (word && is_assigned(end_of_name(word))) ||
           (secret && is_labelled(end_of_name(secret))) || after_any(text, openings);
}

/* Of the first three letters, in any case. Other texts may have the same. */
static size_t start_code(const char *text)
{
    size_t code = 0;
    for (size_t i = 0; i < START_LETTERS; i++)
        code = code << LETTER_BITS | (guchar)text[i] % (1U << LETTER_BITS);
    return code;
}

static void *list_starts(G_GNUC_UNUSED void *unused)
{
    static bool is_start[1 << START_LETTERS * LETTER_BITS];
    const char *const *const lists[] = {secret_words, login_words, openings};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *word = lists[i]; *word; word++)
            is_start[start_code(*word)] = true;
    return is_start;
}

/* NULL if there is none. */
static const char *find_secret(const char *text, size_t length)
{
    static GOnce listed = G_ONCE_INIT;
    const bool *is_start = g_once(&listed, list_starts, NULL);
    for (size_t i = 0; i + strlen("pwd=") <= length; i++) /* none is shorter */
        if (is_start[start_code(text + i)] && begins_a_secret(text + i))
            return text + i;
    return NULL;
}

static void mark(bool *is_secret, const char *text, const char *from, const char *to)
{
    if (from && from < to)
        memset(is_secret + (from - text), true, (size_t)(to - from));
}

/* Hides up to the last "@" in "scheme://user:password@host" and in "user:password@host", and
 * an address's query. A blank ends an address, and a comma one with no scheme. */
static void mark_addresses(const char *text, bool *is_secret)
{
    const char *login = NULL, *password = NULL, *query = NULL;
    for (const char *next = text; *next; next++) {
        if (g_ascii_isspace(*next)) {
            login = password = query = NULL;
            continue;
        }
        mark(is_secret, text, query ? next : NULL, next + 1);
        if (*next == '@') {
            mark(is_secret, text, login, next);
            mark(is_secret, text, password, next);
            login = login ? next : NULL;
            password = password ? next : NULL;
        } else if (after_word(next, "://")) {
            login = login ? login : next + strlen("://");
        } else if (*next == ':' && !password) {
            password = next + 1;
        } else if (*next == ',') {
            password = NULL;
        } else if (*next == '?' && login) {
            query = next;
        }
    }
}

bool may_have_secrets(const char *text)
{
    return strpbrk(text, "=: ") != NULL;
}

/* Each kind is looked for in the whole text, so that one secret cannot screen another. */
char *without_secrets(const char *text)
{
    if (!may_have_secrets(text))
        return g_strdup(text);
    size_t length = strlen(text);
    const char *secret = find_secret(text, length);
    if (!secret && !strpbrk(text, "@?")) /* what mark_addresses() goes by */
        return g_strdup(text);
    bool *is_secret = g_new0(bool, length);
    mark_addresses(text, is_secret);
    mark(is_secret, text, secret, text + length);
    GString *shown = g_string_sized_new(length);
    for (size_t i = 0; text[i]; i++) {
        if (!is_secret[i])
            g_string_append_c(shown, text[i]);
        else if (i == 0 || !is_secret[i - 1])
            g_string_append(shown, HIDDEN_TEXT);
    }
    g_free(is_secret);
    return g_string_free(shown, FALSE);
}

bool names_a_secret(const char *name)
{
    enum { SHORTEST = sizeof "token" - 1, LONGEST = sizeof "credentials" - 1 };
    size_t length = strlen(name);
    for (size_t letters = SHORTEST; letters <= MIN(length, LONGEST); letters++) {
        const char *after = after_secret_word(name + length - letters);
        if (after && (!*after || g_ascii_strcasecmp(after, "s") == 0))
            return true;
    }
    return false;
}

/* A section and an entry's name may come before the setting's. */
static bool sets_a_secret(const char *key)
{
    if (names_a_secret(key))
        return true;
    for (const char *name = key; name; name = strchr(name, '.') ? strchr(name, '.') + 1 : NULL) {
        for (enum section_id id = 0; id < SECTION_COUNT; id++) {
            const struct setting *row = section_find(&sections[id], name, ANY_ROW);
            if (row && row->excuse == ABOUT_SECURITY)
                return true;
        }
    }
    return false;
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
