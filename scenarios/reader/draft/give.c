/* Decides what each name that is given to an entry means. Secrets go no further than this. */
#include "scenarios/reader/draft/entry.h"

#include "scenarios/reader/settings/parameters.h"

void given_hide(struct given *given)
{
    given->is_hidden = true;
    given->value = (struct value){
        .file = given->value.file, .source = given->value.source, .text = HIDDEN_TEXT};
}

bool given_identify(struct arena *arena, const struct entry *entry, enum row_filter filter,
                    struct given *given)
{
    const struct setting *row = given->row = section_find(entry->section, given->name, filter);
    for (enum section_id id = 0; !row && id < SECTION_COUNT; id++) {
        row = section_find(&sections[id], given->name, KAFKAS_ROWS);
        if (row)
            given->standing = (struct standing){
                SETTING_MISPLACED, arena_printf(arena, "it has no effect on %s; it belongs to %s",
                                                entry->section->key, sections[id].key)};
    }
    if (!row)
        return false;
    if (!g_str_has_suffix(row->name, "*"))
        given->name = row->name;
    if (row->excuse == ABOUT_SECURITY)
        given_hide(given);
    return true;
}

static const char *nearest_name(const struct entry *entry, const char *name)
{
    struct nearest nearest = {.typed = name};
    section_offer_names(entry->section, ANY_ROW, &nearest);
    if (entry->section->form == FORM_NAMED)
        nearest_offer(&nearest, "name");
    if (entry->section == &sections[SECTION_SCENARIO]) {
        nearest_offer(&nearest, "extends");
        for (enum section_id id = SECTION_NETWORK; id < SECTION_COUNT; id++)
            nearest_offer(&nearest, sections[id].key);
    }
    return nearest.name;
}

/* NULL if no section has the setting. */
static const struct section *first_section_with(const char *name)
{
    for (enum section_id id = 0; id < SECTION_COUNT; id++)
        if (section_find(&sections[id], name, ANY_ROW))
            return &sections[id];
    return NULL;
}

static void refuse_name(struct reading *reading, const struct entry *entry, const char *name,
                        const char *source)
{
    const char *key = entry->section->key;
    const char *nearest = nearest_name(entry, name);
    const struct section *home = first_section_with(name);
    bool is_cut_short = g_str_has_prefix(nearest, name); /* "consumer" for "consumers" */
    if (home && !is_cut_short)
        note_mistake(reading, source, "\"%s\" is not a setting of %s; move it to %s", name, key,
                     home == &sections[SECTION_SCENARIO] ? "the top level" : home->key);
    else
        note_mistake(reading, source, "\"%s\" is not a setting of %s; did you mean %s?", name, key,
                     nearest);
}

/* Parameters alone adjust a distribution or a shape. Naming one starts afresh. */
static bool adjusts(const struct value *newer, const struct value *older)
{
    return newer->kind == VALUE_GROUP && older->kind == VALUE_GROUP && !names_its_kind(newer);
}

static void put(struct reading *reading, struct entry *entry, struct given given)
{
    struct given *earlier = entry_given(entry, given.name);
    if (!earlier) {
        entry_insert(reading->arena, entry, -1, &given);
        return;
    }
    /* Merging compares each member of one with each of the other. */
    if (adjusts(&given.value, &earlier->value) &&
        add_values(reading, given.value.source, given.value.count * earlier->value.count))
        given.value = value_merge(reading->arena, &earlier->value, &given.value);
    else if (given.value.file && given.value.file == earlier->value.file)
        note_mistake(reading, given.value.source, "%s is also given at %s; keep one", given.name,
                     earlier->value.source);
    *earlier = given;
}

/* Turns "keys.skew = 1" into "keys = { skew = 1; }". */
static struct given as_parameter(struct arena *arena, const struct setting *parent,
                                 const char *name, const struct value *value)
{
    struct value *parameter = ARENA_NEW(arena, struct value, 1);
    *parameter = *value;
    parameter->name = name_after(name, parent->name);
    struct value group = {VALUE_GROUP, parent->name, value->file, value->source, "", 1, parameter};
    return (struct given){.name = parent->name, .row = parent, .value = group};
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
void entries_give(struct reading *reading, struct entry *const *entries, size_t count,
                  const char *name, const struct value *value)
{
    struct arena *arena = reading->arena;
    const struct entry *first = entries[0];
    struct given given = {.name = name, .value = *value};
    bool is_known = given_identify(arena, first, ANY_ROW, &given) &&
                    (given.row || first->section->form == FORM_NAMED);
    const struct setting *parent = is_known ? NULL : section_find_parent(first->section, name);
    if (parent)
        given = as_parameter(arena, parent, name, value);
    if (is_known || parent) {
        for (size_t i = 0; i < count; i++)
            put(reading, entries[i], given);
    } else if (value->kind == VALUE_GROUP && section_has_group(first->section, name)) {
        for (size_t i = 0; i < value->count; i++)
            entries_give(reading, entries, count,
                         arena_printf(arena, "%s.%s", name, value->items[i].name),
                         &value->items[i]);
    } else if (!reading_is_over(reading)) {
        refuse_name(reading, first, name, value->source);
    }
}

void entry_give(struct reading *reading, struct entry *entry, const char *name,
                const struct value *value)
{
    entries_give(reading, &entry, 1, name, value);
}

void entry_imply(struct reading *reading, struct entry *entry, const char *name,
                 const struct value *value)
{
    if (entry_given(entry, name))
        return;
    entry_give(reading, entry, name, value);
    entry_given(entry, name)->is_implied = true;
}
