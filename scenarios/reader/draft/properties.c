/* What an entry takes from a properties file, where Kafka's stricter rules hold. */
#include "scenarios/reader/draft/entry.h"

#include "scenarios/reader/settings/types.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/patterns.h"
#include "scenarios/reader/text/syntax.h"

/* A line of a file, as any entry of one section takes it. */
struct property {
    struct given given;
    const char *problem; /* "cause; fix", after its name; or NULL */
    bool is_stray;
};

struct properties {
    bool was_opened;
    size_t count, weight;
    struct property *lines;
};

/* The entry's own section comes first, and so wins a tie. */
static const char *remark_on_stray(struct reading *reading, const struct entry *entry,
                                   const char *name)
{
    enum { KAFKAS_NAMES = 1000 }; /* roughly */
    const char **remark =
        reading_memo(reading, sizeof *remark, "setting near %s %s", entry->section->key, name);
    if (*remark)
        return *remark;
    if (!may_suggest(reading, KAFKAS_NAMES))
        return *remark = "Kafka has no such setting";
    struct nearest nearest = {.typed = name};
    section_offer_names(entry->section, KAFKAS_ROWS, &nearest);
    for (enum section_id id = 0; id < SECTION_COUNT; id++)
        section_offer_names(&sections[id], KAFKAS_ROWS, &nearest);
    return *remark = arena_printf(reading->arena, "Kafka has no such setting; the nearest is %s",
                                  nearest.name);
}

/* Kafka matches names exactly, so "Linger_ms" in its own files does nothing. */
static struct given identify_property(struct reading *reading, const struct entry *entry,
                                      const struct value *property)
{
    struct given given = {.name = property->name, .value = *property};
    if (given_identify(reading->arena, entry, KAFKAS_ROWS, &given) &&
        g_str_equal(given.name, property->name))
        return given;
    given = (struct given){.name = HIDDEN_TEXT, .value = *property};
    given.standing = (struct standing){SETTING_NOT_KAFKAS, "this line is not a setting"};
    if (is_safe_to_show(property->name)) {
        given.name = property->name;
        given.standing.remark = remark_on_stray(reading, entry, given.name);
    }
    given_hide(&given);
    return given;
}

static const char *find_problem(const struct given *given)
{
    const char *text = given->value.text;
    if (given->row && strchr(text, '#') && regex_matches("^(\\d+|[^ \t]+[ \t]+)#", text))
        return "has a comment after it, which Kafka reads as part of the value; move the comment "
               "to a line of its own";
    if (given->row && given->row->type &&
        (g_str_has_prefix(text, "${") || g_str_has_prefix(text, "{{")))
        return "is a placeholder; fill it in, or give the setting in the scenario";
    if (given->row && given->row->type && given->row->type != &text_type && *text == '"')
        return "is in quotes, which Kafka reads as part of the value; remove them";
    return NULL;
}

static struct property property_from(struct reading *reading, const struct entry *entry,
                                     const struct value *value)
{
    struct given given = identify_property(reading, entry, value);
    if (given.standing.status == SETTING_NOT_KAFKAS)
        return (struct property){given, .is_stray = true};
    const struct setting *row = section_find(&sections[SECTION_BROKERS], given.name, KAFKAS_ROWS);
    if (!row || !row->is_quota)
        return (struct property){given, .problem = find_problem(&given)};
    given.standing = (struct standing){
        SETTING_MISPLACED, "Kafka takes quotas only from kafka-configs; give it in the scenario"};
    return (struct property){given, .is_stray = true};
}

static struct properties identify_all(struct reading *reading, const struct entry *entry,
                                      const struct value *values, size_t count)
{
    struct properties properties = {
        .was_opened = true,
        .count = count,
        .lines = ARENA_NEW(reading->arena, struct property, count),
    };
    for (size_t i = 0; i < count; i++) {
        properties.lines[i] = property_from(reading, entry, &values[i]);
        properties.weight += value_weight(&values[i]);
    }
    return properties;
}

static void give_all(struct reading *reading, struct entry *entry, struct properties properties)
{
    gint first = (gint)entry->givens->len;
    /* Backwards, because the last line with a name wins. */
    for (size_t i = properties.count; i-- > 0;) {
        struct property *line = &properties.lines[i];
        if (line->is_stray)
            g_ptr_array_insert(entry->strays, 0, &line->given);
        else if (entry_given(entry, line->given.name))
            continue;
        else if (line->problem)
            note_mistake(reading, line->given.value.source, "%s %s", line->given.name,
                         line->problem);
        else
            entry_insert(reading->arena, entry, first, &line->given);
    }
}

void entry_give_listed_properties(struct reading *reading, struct entry *entry,
                                  const struct value *properties, size_t count)
{
    give_all(reading, entry, identify_all(reading, entry, properties, count));
}

/* A file with a mistake has none. */
static struct properties properties_in(struct reading *reading, const struct entry *entry,
                                       const struct value *file)
{
    const char *path = path_named_by(reading->arena, file);
    struct properties *known =
        reading_memo(reading, sizeof *known, "properties %s %s", entry->section->key, path);
    if (known->was_opened)
        return *known;
    known->was_opened = true;
    g_autofree char *text = read_plain_text(reading, path, file->source);
    const struct value *group = text ? parse_properties_syntax(reading, text, path) : NULL;
    if (group)
        *known = identify_all(reading, entry, group->items, group->count);
    add_values(reading, file->source, known->weight);
    return *known;
}

void entry_give_properties(struct reading *reading, struct entry *entry)
{
    const struct given *file = entry_given(entry, "properties");
    if (!file || reading_is_over(reading))
        return;
    if (!*file->value.text) {
        note_mistake(reading, file->value.source, "properties takes one path; write it in quotes");
        return;
    }
    struct properties properties = properties_in(reading, entry, &file->value);
    if (add_values(reading, file->value.source, properties.weight))
        give_all(reading, entry, properties);
}
