/* A scenario while it is being gathered from its files and the command line. */
#pragma once

#include "scenarios/reader/draft/entry.h"

/* Kafka's rule for topics serves for every entry. */
enum { LONGEST_NAME = 249 };
bool is_valid_name(const char *name);

struct draft {
    struct reading *reading;
    GPtrArray *entries[SECTION_COUNT]; /* a section of FORM_SINGLE always has its one */
    GHashTable *by_name[SECTION_COUNT];
};

/* `label` stands for the scenario as a whole in messages. */
void draft_init(struct draft *draft, struct reading *reading, const char *label);
void draft_clear(struct draft *draft);

struct entry *draft_add(struct draft *draft, enum section_id id, const char *name,
                        const char *source);
/* Adds the default entry if there is none. */
void draft_ensure_brokers(struct draft *draft);
void draft_remove(struct draft *draft, enum section_id id, struct entry *entry);
void draft_empty_section(struct draft *draft, enum section_id id);
/* NULL if there is none. */
struct entry *draft_find(const struct draft *draft, enum section_id id, const char *name);
/* The fix for a name that no entry has: mostly "did you mean NAME?" */
const char *draft_suggest(const struct draft *draft, enum section_id id, const char *typed);

/* Adds a scenario's text, after the files that it extends. False if there is no going on. */
bool draft_load(struct draft *draft, const char *text, const char *file);
void draft_load_section(struct draft *draft, enum section_id id, const struct value *value);
/* Gives a value to whichever entries a key such as "producers.web.linger.ms" picks. */
void draft_assign(struct draft *draft, const char *key, const struct value *value);
/* Applies one "KEY=VALUE" of --set. */
void draft_override(struct draft *draft, const char *assignment);

static inline int32_t draft_count(const struct draft *draft, enum section_id id)
{
    return (int32_t)draft->entries[id]->len;
}

static inline struct entry *draft_entry(const struct draft *draft, enum section_id id,
                                        int32_t index)
{
    return draft->entries[id]->pdata[index];
}
