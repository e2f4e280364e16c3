/* A value as it was typed. Numbers stay text until a setting gives them a meaning. */
#pragma once

#include "scenarios/reader/reading.h"
#include "scenarios/reader/secrets.h"

enum value_kind { VALUE_TEXT, VALUE_LIST, VALUE_GROUP };

struct value {
    enum value_kind kind;
    const char *name;   /* as a member of a group; else NULL */
    const char *file;   /* NULL from the command line */
    const char *source; /* "FILE:LINE" or "--set" */
    const char *text;   /* "" unless VALUE_TEXT */
    size_t count;
    const struct value *items;
};

/* A copy in valid UTF-8, without secrets or surrounding spaces. */
const char *clean_text(struct arena *arena, const char *text);

/* Whether an unknown name looks like one. A line of a key or a password that lost its backslash
 * reads as a name too. */
bool is_safe_to_show(const char *name);

/* NULL if the group has no such member. */
const struct value *value_member(const struct value *group, const char *name);
/* A list or a group of items that outlast it, from where the first of them is. There is one. */
struct value value_around(enum value_kind kind, const char *name, const struct value *items,
                          size_t count);
/* The same with a copy of the items. */
struct value value_of_items(struct arena *arena, enum value_kind kind, const char *name,
                            const struct value *items, size_t count);
/* The members of both groups, `newer` winning. */
struct value value_merge(struct arena *arena, const struct value *older, const struct value *newer);
/* Text is split at commas, as Kafka does, and a group becomes a list of one. */
struct value value_as_list(struct arena *arena, const struct value *value);
/* How many values it counts as. A text counts more if it is long, or could be split. */
size_t value_weight(const struct value *value);

/* On one line, in the syntax of a scenario. */
void value_write(const struct value *value, GString *out);
/* For people: text has no quotes, and a list no brackets. */
const char *value_show(struct arena *arena, const struct value *value);
/* Empty, or "null": Kafka prints an unset value so, and people paste it back. */
bool value_is_unset(const struct value *value);
