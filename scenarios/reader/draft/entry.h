/* One entry of a section: what the user gave it, and the fields that this fills. */
#pragma once

#include "scenarios/reader/settings/sections.h"

struct given {
    const char *name;
    const struct setting *row; /* NULL unless the name is of the entry's own section */
    struct value value;
    const struct value *inlined; /* if the value names a file: the same, without the file */
    struct standing standing;
    bool is_hidden;  /* the value may be a secret, and was dropped */
    bool is_read;    /* it was valid, and its field holds it */
    bool is_implied; /* by a preset or another entry, so a scenario's text need not say it */
};

struct entry {
    const struct section *section;
    const char *name;
    const char *source;
    const char *last_file; /* the last that had an entry of this name */
    int32_t index;         /* in its section */
    GPtrArray *givens;
    wchar_t *hashes;       /* of their names */
    GPtrArray *strays;     /* lines of its properties file that Kafka takes from no file */
    int64_t kafka_version; /* these two are set by entry_bind() */
    void *fields;
};

/* Finds the name among the entry's own rows, or else among Kafka's settings of other sections. */
bool given_identify(struct arena *arena, const struct entry *entry, enum row_filter filter,
                    struct given *given);
void given_hide(struct given *given);

/* Replaces what an earlier file gave. */
void entry_give(struct reading *reading, struct entry *entry, const char *name,
                const struct value *value);
/* The same for one or more entries of a section. */
void entries_give(struct reading *reading, struct entry *const *entries, size_t count,
                  const char *name, const struct value *value);
/* Gives a value that another setting implies, unless the entry has its own. */
void entry_imply(struct reading *reading, struct entry *entry, const char *name,
                 const struct value *value);
/* Adds what the entry's properties file has, and the entry has not. */
void entry_give_properties(struct reading *reading, struct entry *entry);
void entry_give_listed_properties(struct reading *reading, struct entry *entry,
                                  const struct value *properties, size_t count);
/* Makes the fields, from the given values and the defaults of the entry's Kafka version. */
void entry_bind(struct reading *reading, struct entry *entry, int64_t kafka_version);

/* The default in the entry's Kafka version, or NULL. */
const char *entry_fallback(const struct entry *entry, const struct setting *row);

/* Puts a copy at that place among the givens, or last for -1. */
void entry_insert(struct arena *arena, struct entry *entry, gint place, const struct given *given);
void entry_rename(struct entry *entry, struct given *given, const struct setting *row);
void entry_forget(struct entry *entry, const char *name);
void entry_clear(struct entry *entry);

/* NULL if it was not given. */
struct given *entry_given(const struct entry *entry, const char *name);
/* Whether it was given, and is valid. */
bool entry_has(const struct entry *entry, const char *name);
/* Empty if it was not given. */
struct value entry_list(struct reading *reading, const struct entry *entry, const char *name);
/* Where it was given, or else where the entry begins. */
const char *entry_source(const struct entry *entry, const char *name);
/* For two settings that conflict: where the first was given, or else the second. */
const char *entry_blame(const struct entry *entry, const char *first, const char *second);
/* Reports that a setting, if it was given, has no effect because of another. */
void entry_overrule(struct entry *entry, const char *name, const char *remark);

/* dialect.c */
bool is_only_librdkafkas(const struct setting *row);
bool entry_uses_librdkafka(const struct entry *entry);
bool entry_library_has(const struct entry *entry, const struct setting *row);
/* With that library's default and type. */
struct setting row_in_library(const struct entry *entry, const struct setting *row);
struct standing standing_in_other_library(const struct entry *entry, const struct setting *row);
/* By either of librdkafka's names for it. NULL if there is none. */
const struct setting *entry_find_row(const struct entry *entry, const char *name);
/* Renames what was given by librdkafka's other name for it. */
void entry_unify_names(struct entry *entry);
