/* A setting is one row of one table. Parsing, defaults, ranges, `check` and docs/settings.md all
 * come from that row. */
#pragma once

#include "scenarios/reader/scenario.h"
#include "scenarios/reader/settings/excuses.h"
#include "scenarios/reader/text/quantity.h"
#include "scenarios/reader/text/value.h"

enum { OLDEST_KAFKA = KAFKA_VERSION(2, 6), NEWEST_KAFKA = KAFKA_VERSION(4, 4) };

struct setting;

struct setting_type {
    const char *takes; /* for the docs */
    enum dimension dimension;
    bool has_parameters; /* it may be a group, whose members can be set one by one */
    /* On a mistake, notes it and leaves the field alone. Without `parse` and `show`, a setting has
     * no field, and whoever needs it asks the entry for its value. */
    bool (*parse)(struct reading *reading, const struct setting *setting, const struct value *value,
                  void *field);
    /* May return NULL for a value that was given, which is then shown as it was typed. */
    const char *(*show)(struct arena *arena, const struct setting *setting, const void *field);
};

/* One of a choice, or a word that stands for a number. A list ends with a NULL `text`. */
struct word {
    const char *text; /* matched in any case; it may end with "*" */
    int64_t value;
};

struct later_default {
    int64_t since;
    const char *fallback;
};

struct setting {
    const char *name; /* may end with "*" */
    const char *alias;
    const struct setting_type *type; /* NULL if the value is never read */
    size_t offset;

    const char *fallback;
    struct later_default later[2];
    const char *derived; /* describes a default that is worked out from other settings */
    const char *min, *max;
    const struct word *words;

    int64_t since, removed;   /* Kafka versions; 0 if before the oldest, or not yet */
    bool is_live;             /* a `set` event can change it */
    bool yields_to_producers; /* without a section, its name means theirs */
    bool is_quota;            /* Kafka takes it from kafka-configs, and from no file */
    bool is_assumed;          /* no measurement backs the default */
    enum excuse excuse;
    const char *simulated; /* a regular expression for the values that need no excuse */
    const char *help;
};

struct setting_table {
    const struct setting *rows;
    size_t count;
    bool is_kafkas; /* so a properties file may set it */
};

#define SCENARIO_TABLE(rows) {rows, G_N_ELEMENTS(rows), false}
#define KAFKA_TABLE(rows) {rows, G_N_ELEMENTS(rows), true}
