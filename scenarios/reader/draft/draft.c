#include "scenarios/reader/draft/draft.h"

static void release_entry(void *item)
{
    entry_clear(item);
}

void draft_init(struct draft *draft, struct reading *reading, const char *label)
{
    *draft = (struct draft){.reading = reading};
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        draft->entries[id] = g_ptr_array_new_with_free_func(release_entry);
        draft->by_name[id] = g_hash_table_new(g_str_hash, g_str_equal);
        if (sections[id].form == FORM_SINGLE)
            draft_add(draft, id, sections[id].noun, label);
    }
}

void draft_clear(struct draft *draft)
{
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        g_ptr_array_unref(draft->entries[id]);
        g_hash_table_unref(draft->by_name[id]);
    }
}

struct entry *draft_add(struct draft *draft, enum section_id id, const char *name,
                        const char *source)
{
    struct entry *entry = ARENA_NEW(draft->reading->arena, struct entry, 1);
    tally(draft->reading, TALLY_ENTRIES, source, 1);
    *entry = (struct entry){
        .section = &sections[id],
        .name = name,
        .source = source,
        .index = draft_count(draft, id),
        .givens = g_ptr_array_new(),
        .strays = g_ptr_array_new(),
    };
    g_ptr_array_add(draft->entries[id], entry);
    g_hash_table_insert(draft->by_name[id], (char *)name, entry);
    return entry;
}

void draft_ensure_brokers(struct draft *draft)
{
    if (draft_count(draft, SECTION_BROKERS) == 0)
        draft_add(draft, SECTION_BROKERS, sections[SECTION_BROKERS].noun,
                  draft_entry(draft, SECTION_SCENARIO, 0)->source);
}

void draft_remove(struct draft *draft, enum section_id id, struct entry *entry)
{
    g_hash_table_remove(draft->by_name[id], entry->name);
    g_ptr_array_remove_index(draft->entries[id], (guint)entry->index);
    for (int32_t i = entry->index; i < draft_count(draft, id); i++)
        draft_entry(draft, id, i)->index = i;
}

void draft_empty_section(struct draft *draft, enum section_id id)
{
    g_hash_table_remove_all(draft->by_name[id]);
    g_ptr_array_set_size(draft->entries[id], 0);
}

struct entry *draft_find(const struct draft *draft, enum section_id id, const char *name)
{
    return g_hash_table_lookup(draft->by_name[id], name);
}

const char *draft_suggest(const struct draft *draft, enum section_id id, const char *typed)
{
    struct reading *reading = draft->reading;
    if (draft_count(draft, id) == 0)
        return arena_printf(reading->arena, "add it to %s", sections[id].key);
    const char **advice =
        reading_memo(reading, sizeof *advice, "entry near %s %s", sections[id].key, typed);
    if (*advice || !may_suggest(reading, (size_t)draft_count(draft, id)))
        return *advice ? *advice : "check its spelling";
    struct nearest nearest = {.typed = typed};
    for (int32_t i = 0; i < draft_count(draft, id); i++)
        nearest_offer(&nearest, draft_entry(draft, id, i)->name);
    return *advice = arena_printf(reading->arena, "did you mean %s?", nearest.name);
}
