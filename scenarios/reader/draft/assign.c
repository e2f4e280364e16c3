/* Keys that pick their own entries: those of --set, and dotted ones at the top of a file. */
#include "scenarios/reader/draft/draft.h"

#include "scenarios/reader/text/syntax.h"

static bool section_takes(const struct section *section, const char *name)
{
    return section_find(section, name, ANY_ROW) || section_find_parent(section, name);
}

static void give_to_all(struct draft *draft, enum section_id id, const char *name,
                        const struct value *value)
{
    if (id == SECTION_BROKERS)
        draft_ensure_brokers(draft);
    size_t count = (size_t)draft_count(draft, id);
    if (count == 0)
        note_mistake(draft->reading, value->source,
                     "%s cannot be set, as the scenario has no %s; add an entry to the file", name,
                     sections[id].key);
    else if (add_values(draft->reading, value->source, value_weight(value) * (count - 1)))
        entries_give(draft->reading, (struct entry **)draft->entries[id]->pdata, count, name,
                     value);
}

/* The entry with the longest name that leads the key, since names may have dots. Or NULL. */
static struct entry *entry_leading(struct draft *draft, enum section_id id, const char *key)
{
    g_autofree char *name = g_strndup(key, LONGEST_NAME + 1);
    for (char *dot = strrchr(name, '.'); dot; dot = strrchr(name, '.')) {
        *dot = '\0';
        struct entry *entry = draft_find(draft, id, name);
        if (entry)
            return entry;
    }
    return NULL;
}

/* `key` is "SETTING" or "ENTRY.SETTING". */
static void assign_in(struct draft *draft, enum section_id id, const char *key,
                      const struct value *value)
{
    struct entry *entry = entry_leading(draft, id, key);
    const char *dot = strchr(key, '.');
    g_autofree char *typed = g_strndup(key, strcspn(key, "."));
    bool is_setting = section_takes(&sections[id], key);
    if (entry && (!is_setting || section_takes(&sections[id], name_after(key, entry->name)))) {
        entry_give(draft->reading, entry, name_after(key, entry->name), value);
    } else if (!is_setting && dot && !section_has_group(&sections[id], typed) &&
               section_takes(&sections[id], dot + 1)) {
        note_mistake(draft->reading, value->source, "%s has no entry \"%s\"; %s", sections[id].key,
                     typed, draft_suggest(draft, id, typed));
    } else {
        give_to_all(draft, id, key, value);
    }
}

/* The key may be an entry's without its section, or have a mistake in its section or its setting.
 */
static const char *nearest_key(struct draft *draft, const char *key)
{
    struct arena *arena = draft->reading->arena;
    g_autofree char *head = g_strndup(key, strcspn(key, "."));
    struct nearest whole = {.typed = key}, section = {.typed = head};
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        const struct entry *entry =
            sections[id].form == FORM_NAMED ? entry_leading(draft, id, key) : NULL;
        if (entry && section_takes(&sections[id], name_after(key, entry->name)))
            return arena_printf(arena, "%s.%s", sections[id].key, key);
        section_offer_names(&sections[id], ANY_ROW, &whole);
        if (id != SECTION_SCENARIO)
            nearest_offer(&section, sections[id].key);
    }
    struct nearest rest = {.typed = name_after(key, head)};
    if (rest.typed) {
        section_offer_names(&sections[section_with_key(section.name)], ANY_ROW, &rest);
        nearest_offer(&whole, arena_printf(arena, "%s.%s", section.name, rest.name));
    }
    return whole.name;
}

static void refuse_unknown(struct draft *draft, const char *key, const char *source)
{
    if (section_with_key(key) != SECTION_SCENARIO)
        note_mistake(draft->reading, source,
                     "%s is a section; name one of its settings, as in %s.SETTING", key, key);
    else
        note_mistake(draft->reading, source, "there is no setting \"%s\"; did you mean %s?", key,
                     nearest_key(draft, key));
}

/* Clients know the settings of a broker's Linux and JVM only to say that they ignore them. A name
 * that librdkafka shares with an earlier section is that one's alone, unless librdkafka is used. */
static bool is_meant_by_bare(struct draft *draft, enum section_id id, const char *key)
{
    const struct setting *row = section_find(&sections[id], key, ANY_ROW);
    if (row && row->yields_to_producers && draft_count(draft, SECTION_PRODUCERS) > 0)
        return false;
    if (!row || !is_only_librdkafkas(row))
        return row ? row->excuse != NO_CLIENT_SYSTEM : section_takes(&sections[id], key);
    for (int32_t i = 0; i < draft_count(draft, id); i++)
        if (entry_uses_librdkafka(draft_entry(draft, id, i)))
            return true;
    return !section_takes(&sections[SECTION_BROKERS], key) &&
           (id == SECTION_PRODUCERS || !section_takes(&sections[SECTION_PRODUCERS], key));
}

static bool has_effect_in(struct draft *draft, enum section_id id, const char *key)
{
    const struct setting *row = section_find(&sections[id], key, ANY_ROW);
    return draft_count(draft, id) > 0 && is_meant_by_bare(draft, id, key) && !(row && row->excuse);
}

/* Sections without entries do not make a key ambiguous, nor do those where it has no effect. */
static void assign_bare(struct draft *draft, const char *key, const struct value *value)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    enum section_id home = SECTION_COUNT;
    int homes = 0;
    bool has_effect = false;
    for (enum section_id id = SECTION_NETWORK; id < SECTION_COUNT; id++)
        has_effect |= has_effect_in(draft, id, key);
    for (enum section_id id = SECTION_NETWORK; id < SECTION_COUNT; id++) {
        if (has_effect ? !has_effect_in(draft, id, key) : !is_meant_by_bare(draft, id, key))
            continue;
        bool has_entries = draft_count(draft, id) > 0;
        if (has_entries || homes == 0)
            home = id;
        if (has_entries)
            g_string_append_printf(choices, "%s%s.%s", homes++ ? " or " : "", sections[id].key,
                                   key);
    }
    if (homes > 1)
        note_mistake(draft->reading, value->source, "several sections have %s; write %s", key,
                     choices->str);
    else if (home != SECTION_COUNT)
        give_to_all(draft, home, key, value);
    else
        refuse_unknown(draft, key, value->source);
}

void draft_assign(struct draft *draft, const char *key, const struct value *value)
{
    enum section_id id = section_leading(key);
    if (id != SECTION_SCENARIO)
        assign_in(draft, id, name_after(key, sections[id].key), value);
    else if (section_takes(&sections[id], key))
        give_to_all(draft, id, key, value);
    else
        assign_bare(draft, key, value);
}

/* Quotes and brackets mean what they do in a file. NULL after a mistake. */
static const struct value *parse_override(struct reading *reading, const char *text)
{
    text += strspn(text, " ");
    if (*text && strchr("\"'[({", *text)) {
        g_autofree char *setting = g_strconcat("value = ", text, NULL);
        const struct value *group = parse_scenario_syntax(reading, setting, NULL);
        return group ? value_member(group, "value") : NULL;
    }
    struct value *value = ARENA_NEW(reading->arena, struct value, 1);
    *value = (struct value){.source = "--set", .text = clean_text(reading->arena, text)};
    return value;
}

void draft_override(struct draft *draft, const char *assignment)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    if (g_strv_length(parts) != 2 || !*parts[0]) {
        note_mistake(draft->reading, "--set", "a name or its value is missing; write KEY=VALUE");
        return;
    }
    const struct value *value = parse_override(draft->reading, parts[1]);
    if (value && value->kind != VALUE_TEXT && section_with_key(parts[0]) == SECTION_EVENTS)
        draft_load_section(draft, SECTION_EVENTS, value);
    else if (value)
        draft_assign(draft, clean_text(draft->reading->arena, parts[0]), value);
}
