/* Decides what each name that is given to an entry means. Secrets go no further than this. */
#include "scenarios/reader/draft/entry.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/settings/parameters.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/syntax.h"

static void hide(struct given *given)
{
    given->is_hidden = true;
    given->value = (struct value){
        .file = given->value.file, .source = given->value.source, .text = HIDDEN_TEXT};
}

/* Finds the name among the entry's own rows, or else among Kafka's settings of other sections. */
static bool identify(struct arena *arena, const struct entry *entry, enum row_filter filter,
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
        hide(given);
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

static struct given *keep_given(struct arena *arena, const struct given *given)
{
    struct given *copy = ARENA_NEW(arena, struct given, 1);
    *copy = *given;
    return copy;
}

static void put(struct reading *reading, struct entry *entry, struct given given)
{
    struct given *earlier = entry_given(entry, given.name);
    if (!earlier) {
        g_ptr_array_add(entry->givens, keep_given(reading->arena, &given));
        return;
    }
    if (adjusts(&given.value, &earlier->value))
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
void entry_give(struct reading *reading, struct entry *entry, const char *name,
                const struct value *value)
{
    struct arena *arena = reading->arena;
    struct given given = {.name = name, .value = *value};
    const struct setting *parent = section_find_parent(entry->section, name);
    if (identify(arena, entry, ANY_ROW, &given) &&
        (given.row || entry->section->form == FORM_NAMED)) {
        put(reading, entry, given);
    } else if (parent) {
        put(reading, entry, as_parameter(arena, parent, name, value));
    } else if (value->kind == VALUE_GROUP && section_has_group(entry->section, name)) {
        for (size_t i = 0; i < value->count; i++)
            entry_give(reading, entry, arena_printf(arena, "%s.%s", name, value->items[i].name),
                       &value->items[i]);
    } else if (reading->mistakes->len < MAX_MISTAKES_SHOWN) {
        refuse_name(reading, entry, name, value->source);
    }
}

void entry_imply(struct reading *reading, struct entry *entry, const char *name,
                 const struct value *value)
{
    if (entry_given(entry, name))
        return;
    entry_give(reading, entry, name, value);
    entry_given(entry, name)->is_implied = true;
}

/* Properties files */

/* The entry's own section comes first, and so wins a tie. */
static const char *nearest_of_kafkas(const struct entry *entry, const char *name)
{
    struct nearest nearest = {.typed = name};
    section_offer_names(entry->section, KAFKAS_ROWS, &nearest);
    for (enum section_id id = 0; id < SECTION_COUNT; id++)
        section_offer_names(&sections[id], KAFKAS_ROWS, &nearest);
    return nearest.name;
}

/* Kafka matches names exactly, so "Linger_ms" in its own files does nothing. */
static struct given identify_property(struct arena *arena, const struct entry *entry,
                                      const struct value *property)
{
    struct given given = {.name = property->name, .value = *property};
    if (identify(arena, entry, KAFKAS_ROWS, &given) && g_str_equal(given.name, property->name))
        return given;
    given = (struct given){.name = HIDDEN_TEXT, .value = *property};
    given.standing = (struct standing){SETTING_NOT_KAFKAS, "this line is not a setting"};
    if (is_safe_to_show(property->name)) {
        given.name = property->name;
        given.standing.remark = arena_printf(arena, "Kafka has no such setting; the nearest is %s",
                                             nearest_of_kafkas(entry, given.name));
    }
    hide(&given);
    return given;
}

static bool check_property(struct reading *reading, const struct given *given)
{
    const char *text = given->value.text;
    const char *problem = NULL;
    if (given->row && regex_matches("^(\\d+|\\S+\\s+)#", text))
        problem = "has a comment after it, which Kafka reads as part of the value; move the "
                  "comment to a line of its own";
    else if (given->row && given->row->type && regex_matches("^[${]\\{", text))
        problem = "is a placeholder; fill it in, or give the setting in the scenario";
    else if (given->row && given->row->type && given->row->type != &text_type && *text == '"')
        problem = "is in quotes, which Kafka reads as part of the value; remove them";
    if (problem)
        note_mistake(reading, given->value.source, "%s %s", given->name, problem);
    return !problem;
}

static const struct value *read_properties(struct reading *reading, const struct value *path_value)
{
    if (!*path_value->text) {
        note_mistake(reading, path_value->source, "properties takes one path; write it in quotes");
        return NULL;
    }
    const char *path = path_named_by(reading->arena, path_value);
    g_autofree char *text = read_plain_text(reading, path, path_value->source);
    return text ? parse_properties_syntax(reading, text, path) : NULL;
}

void entry_give_listed_properties(struct reading *reading, struct entry *entry,
                                  const struct value *properties, size_t count)
{
    gint first = (gint)entry->givens->len;
    /* Backwards, because the last line with a name wins. */
    for (size_t i = count; i-- > 0;) {
        struct given given = identify_property(reading->arena, entry, &properties[i]);
        if (given.standing.status == SETTING_NOT_KAFKAS)
            g_ptr_array_insert(entry->strays, 0, keep_given(reading->arena, &given));
        else if (!entry_given(entry, given.name) && check_property(reading, &given))
            g_ptr_array_insert(entry->givens, first, keep_given(reading->arena, &given));
    }
}

void entry_give_properties(struct reading *reading, struct entry *entry)
{
    const struct given *path = entry_given(entry, "properties");
    const struct value *properties = path ? read_properties(reading, &path->value) : NULL;
    if (properties)
        entry_give_listed_properties(reading, entry, properties->items, properties->count);
}
