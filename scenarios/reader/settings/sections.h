/* The parts of a scenario, and the tables of settings that each takes. */
#pragma once

#include "scenarios/reader/settings/setting.h"
#include "scenarios/reader/text/names.h"

enum section_id {
    SECTION_SCENARIO,
    SECTION_NETWORK,
    SECTION_LINKS,
    SECTION_BROKERS,
    SECTION_TOPICS,
    SECTION_PRODUCERS,
    SECTION_CONSUMERS,
    SECTION_EVENTS,
    SECTION_COUNT
};

enum section_form {
    FORM_SINGLE,
    FORM_NAMED,    /* a list whose entries are merged by name */
    FORM_NUMBERED, /* a list that is replaced as a whole */
};

struct section_table {
    const struct setting_table *table;
    size_t base; /* added to the offsets of its rows */
};

struct section {
    const char *key;   /* in a file and in --set */
    const char *scope; /* in results */
    const char *noun;  /* for one entry, and its name if it is given none */
    enum section_form form;
    size_t fields_bytes;
    struct section_table tables[24]; /* ends with a NULL table */
};

extern const struct section sections[SECTION_COUNT];

/* Walks a section's rows. Set `section`, then call next_row() until it returns false. */
struct row_walk {
    const struct section *section;
    const struct setting *row;
    const struct section_table *from;
};

bool next_row(struct row_walk *walk);

enum row_filter { ANY_ROW, KAFKAS_ROWS };

/* For "brokers", and for "brokers.count". Both give SECTION_SCENARIO for any other key. */
enum section_id section_with_key(const char *key);
enum section_id section_leading(const char *key);

/* These return NULL if there is none. */
const struct setting *section_find(const struct section *section, const char *name,
                                   enum row_filter filter);
/* The row that "keys.skew" is a parameter of. */
const struct setting *section_find_parent(const struct section *section, const char *name);

/* Whether it is a name like "disks", which stands for a group of rows. */
bool section_has_group(const struct section *section, const char *name);
void section_offer_names(const struct section *section, enum row_filter filter,
                         struct nearest *nearest);

static inline bool setting_exists_in(const struct setting *setting, int64_t kafka_version)
{
    return kafka_version >= setting->since &&
           (!setting->removed || kafka_version < setting->removed);
}
