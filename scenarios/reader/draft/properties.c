/* What an entry takes from a properties file, where Kafka's stricter rules hold. */
#include "scenarios/reader/draft/entry.h"

#include "scenarios/reader/settings/types.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/syntax.h"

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
    if (given_identify(arena, entry, KAFKAS_ROWS, &given) &&
        g_str_equal(given.name, property->name))
        return given;
    given = (struct given){.name = HIDDEN_TEXT, .value = *property};
    given.standing = (struct standing){SETTING_NOT_KAFKAS, "this line is not a setting"};
    if (is_safe_to_show(property->name)) {
        given.name = property->name;
        given.standing.remark = arena_printf(arena, "Kafka has no such setting; the nearest is %s",
                                             nearest_of_kafkas(entry, given.name));
    }
    given_hide(&given);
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
            g_ptr_array_insert(entry->strays, 0, given_keep(reading->arena, &given));
        else if (!entry_given(entry, given.name) && check_property(reading, &given))
            g_ptr_array_insert(entry->givens, first, given_keep(reading->arena, &given));
    }
}

void entry_give_properties(struct reading *reading, struct entry *entry)
{
    const struct given *path = entry_given(entry, "properties");
    const struct value *properties = path ? read_properties(reading, &path->value) : NULL;
    if (properties)
        entry_give_listed_properties(reading, entry, properties->items, properties->count);
}
