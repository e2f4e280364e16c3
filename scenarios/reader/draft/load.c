/* Adds scenario files to a draft, each on top of the one that it extends. */
#include "scenarios/reader/draft/draft.h"

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/syntax.h"

bool is_valid_name(const char *name)
{
    size_t length = name_length(name);
    return length > 0 && length <= LONGEST_NAME && !name[length];
}

/* False after a mistake. */
static bool check_entry_count(struct draft *draft, enum section_id id, size_t count,
                              const char *source)
{
    int most = id == SECTION_BROKERS ? MAX_BROKERS : MAX_ENTRIES;
    if (count > (size_t)most)
        note_mistake(draft->reading, source,
                     "%s is over the limit of %d entries; use count for those that are alike",
                     sections[id].key, most);
    return count <= (size_t)most;
}

/* An entry without a name is the only one that there is. NULL after a mistake. */
static const char *name_of(struct draft *draft, enum section_id id, const struct value *group)
{
    const struct value *name = value_member(group, "name");
    if (name && is_valid_name(name->text))
        return name->text;
    if (name)
        note_mistake(draft->reading, name->source,
                     "\"%s\" cannot be a name; use up to %d letters, digits, dots, dashes and "
                     "underscores",
                     name->text, LONGEST_NAME);
    else if (draft_count(draft, id) > 1)
        note_mistake(draft->reading, group->source, "there are several %s; give this one a name",
                     sections[id].key);
    else
        return draft_count(draft, id) ? draft_entry(draft, id, 0)->name : sections[id].noun;
    return NULL;
}

static struct entry *named_entry(struct draft *draft, enum section_id id, const struct value *group)
{
    const char *name = name_of(draft, id, group);
    if (!name)
        return NULL;
    struct entry *entry = draft_find(draft, id, name);
    if (!entry)
        entry = draft_add(draft, id, name, group->source);
    if (entry->last_file == group->file) {
        note_mistake(draft->reading, group->source,
                     "two %s are named \"%s\"; give each a name of its own", sections[id].key,
                     name);
        return NULL;
    }
    entry->last_file = group->file;
    return entry;
}

static struct entry *entry_for(struct draft *draft, enum section_id id, const struct value *group)
{
    const struct section *section = &sections[id];
    if (group->kind != VALUE_GROUP) {
        note_mistake(draft->reading, group->source,
                     "%s takes settings in braces; write %s = { NAME = VALUE; };", section->key,
                     section->key);
        return NULL;
    }
    if (section->form == FORM_SINGLE)
        return draft_entry(draft, id, 0);
    if (section->form == FORM_NAMED)
        return named_entry(draft, id, group);
    const char *name =
        arena_printf(draft->reading->arena, "%s-%d", section->noun, draft_count(draft, id) + 1);
    return draft_add(draft, id, name, group->source);
}

static bool is_links(enum section_id id, const struct value *member)
{
    return id == SECTION_NETWORK && names_match(member->name, "links");
}

void draft_load_section(struct draft *draft, enum section_id id, const struct value *value)
{
    const struct value *groups = value->kind == VALUE_LIST ? value->items : value;
    size_t count = value->kind == VALUE_LIST ? value->count : 1;
    if (!check_entry_count(draft, id, count, value->source))
        return;
    if (sections[id].form == FORM_NUMBERED || (sections[id].form == FORM_NAMED && count == 0))
        draft_empty_section(draft, id);
    for (size_t i = 0; i < count && !reading_is_over(draft->reading); i++) {
        struct entry *entry = entry_for(draft, id, &groups[i]);
        /* Earlier files may have had others. */
        if (!check_entry_count(draft, id, (size_t)draft_count(draft, id), value->source)) {
            draft->reading->has_stopped = true;
            return;
        }
        tally(draft->reading, TALLY_OWN_SETTINGS, NULL, groups[i].count);
        for (size_t j = 0; entry && j < groups[i].count; j++) {
            const struct value *member = &groups[i].items[j];
            bool is_name = sections[id].form == FORM_NAMED && names_match(member->name, "name");
            if (!is_name && !is_links(id, member))
                entry_give(draft->reading, entry, member->name, member);
        }
    }
}

static void load_member(struct draft *draft, const struct value *member)
{
    enum section_id id = section_with_key(member->name);
    const struct value *links = id == SECTION_NETWORK ? value_member(member, "links") : NULL;
    if (links)
        draft_load_section(draft, SECTION_LINKS, links);
    if (id != SECTION_SCENARIO)
        draft_load_section(draft, id, member);
    else if (section_leading(member->name) != SECTION_SCENARIO)
        draft_assign(draft, member->name, member);
    else if (!names_match(member->name, "extends"))
        entry_give(draft->reading, draft_entry(draft, id, 0), member->name, member);
}

/* `seen` has the full path of each file so far. NULL after a mistake. */
static const struct value *parse_base(struct reading *reading, const struct value *extends,
                                      GHashTable *seen)
{
    const char *path = path_named_by(reading->arena, extends);
    if (!*extends->text) {
        note_mistake(reading, extends->source, "extends takes one path; write it in quotes");
    } else if (!g_hash_table_add(seen, g_canonicalize_filename(path, NULL))) {
        note_mistake(reading, extends->source,
                     "extending %s makes a circle; remove one of the extends", path);
    } else if (g_hash_table_size(seen) > MAX_EXTENDS_DEPTH) {
        note_mistake(reading, extends->source,
                     "over the limit of %d files that extend one another; merge some",
                     MAX_EXTENDS_DEPTH);
    } else {
        g_autofree char *text = read_plain_text(reading, path, extends->source);
        return text ? parse_scenario_syntax(reading, text, path) : NULL;
    }
    return NULL;
}

bool draft_load(struct draft *draft, const char *text, const char *file)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(seen, g_canonicalize_filename(file, NULL));
    const struct value *chain[MAX_EXTENDS_DEPTH + 1] = {
        parse_scenario_syntax(draft->reading, text, file)};
    int depth = 0;
    for (; chain[depth] && value_member(chain[depth], "extends"); depth++)
        chain[depth + 1] = parse_base(draft->reading, value_member(chain[depth], "extends"), seen);
    if (!chain[depth])
        return false;

    for (; depth >= 0; depth--) {
        for (size_t i = 0; i < chain[depth]->count && !reading_is_over(draft->reading); i++) {
            const struct value *member = &chain[depth]->items[i];
            /* A variant that kept its base's name could not be told from it in results. */
            if (depth == 0 || !names_match(member->name, "name"))
                load_member(draft, member);
        }
    }
    return !reading_is_over(draft->reading);
}
