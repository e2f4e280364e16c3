/* The shell's ${NAME:-DEFAULT}, which Compose follows, and Spring's ${NAME:DEFAULT}. The
 * environment of this program is never asked: it is not that of the cluster. */
#include "scenarios/reader/import/formats/formats.h"

enum { MOST_PLACEHOLDERS = 64, LONGEST_FILLED = 16384 };

struct filling {
    struct arena *arena;
    GHashTable *variables;
    const char *note, *missing;
};

/* Kafka's own ${provider:path:key} has no default. */
static bool is_provider(const char *name)
{
    static const char *const providers[] = {"file",    "env",        "dir",   "directory",
                                            "secrets", "configmaps", "vault", "secretsmanager"};
    for (size_t i = 0; i < G_N_ELEMENTS(providers); i++)
        if (g_ascii_strcasecmp(name, providers[i]) == 0)
            return true;
    return false;
}

/* What stands for the inside of "${...}". */
static const char *resolve(struct filling *filling, char *inside)
{
    size_t length = strcspn(inside, ":?+");
    const char *dash = strchr(inside, '-');
    /* ${NAME-DEFAULT} has a name in capitals, which Spring's dashed names are not. */
    if (dash && dash < inside + length &&
        strspn(inside, G_CSET_A_2_Z G_CSET_DIGITS "_") == (size_t)(dash - inside))
        length = (size_t)(dash - inside);
    const char *name = arena_printf(filling->arena, "%.*s", (int)length, inside);
    const char *rest = inside + length;
    const struct value *variable =
        filling->variables ? g_hash_table_lookup(filling->variables, name) : NULL;
    if (variable && *variable->text) {
        filling->note = arena_printf(filling->arena, "filled in from %s", variable->source);
        return variable->text;
    }
    if (*rest && !is_provider(name) && strspn(rest + (*rest == ':'), "?+") == 0) {
        filling->note = "the default of a placeholder";
        return rest + (g_str_has_prefix(rest, ":-") ? 2 : 1);
    }
    filling->missing =
        is_safe_to_show(name) ? arena_printf(filling->arena, "${%s}", name) : "a placeholder";
    return "?";
}

struct fact filled(struct survey *survey, struct fact fact, GHashTable *variables)
{
    struct filling filling = {.arena = survey->arena, .variables = variables};
    const char *text = fact.value.text;
    if (!strpbrk(text, "$<{"))
        return fact;
    if (matches("\\A<[^<>]*>\\z|\\{\\{", text))
        filling.missing = "a placeholder";
    const char *bare = capture(survey->arena, "\\A\\$(\\w+)\\z", text);
    g_autoptr(GString) out = g_string_new(bare ? arena_printf(survey->arena, "${%s}", bare) : text);
    /* The last is the innermost. One that is missing does no harm in a default that is not used. */
    for (int round = 0;; round++) {
        const char *start = g_strrstr(out->str, "${");
        const char *end = start ? strchr(start, '}') : NULL;
        if (!end)
            break;
        if (round == MOST_PLACEHOLDERS || out->len > LONGEST_FILLED) {
            filling.missing = "a placeholder that never ends";
            break;
        }
        g_autofree char *inside = g_strndup(start + 2, (size_t)(end - start - 2));
        gssize at = start - out->str;
        const char *replacement = resolve(&filling, inside);
        g_string_insert(g_string_erase(out, at, end + 1 - start), at, replacement);
        if (!tally(survey->reading, TALLY_COPIED_VALUES, fact.value.source,
                   value_weight(&(struct value){.text = out->str})))
            return fact;
    }
    if (filling.missing && (!filling.note || strpbrk(out->str, "?{"))) {
        fact.missing = filling.missing;
    } else if (filling.note) {
        fact.value.text = arena_printf(survey->arena, "%s", out->str);
        fact.note = filling.note;
        fact.was_rewritten = true;
    }
    return fact;
}
