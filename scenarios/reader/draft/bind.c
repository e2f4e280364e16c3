/* Fills an entry's fields with its defaults, and then with what it was given. */
#include "scenarios/reader/draft/entry.h"

#include "scenarios/reader/settings/types.h"
#include "scenarios/reader/text/patterns.h"

const char *entry_fallback(const struct entry *entry, const struct setting *row)
{
    const char *fallback = row->fallback;
    for (size_t i = 0; i < G_N_ELEMENTS(row->later); i++)
        if (row->later[i].fallback && entry->kafka_version >= row->later[i].since)
            fallback = row->later[i].fallback;
    return fallback;
}

/* A row as a library and a version of Kafka have it. */
struct field_row {
    struct setting own;
    size_t offset;
};

/* What becomes of a row that is given. */
struct fate {
    const struct field_row *field; /* NULL if its value is not read */
    struct standing standing;
    const char *simulated; /* a pattern of the values that are applied all the same; or NULL */
};

static struct fate fate_in(struct arena *arena, const struct entry *entry,
                           const struct setting *row)
{
    struct fate fate = {.standing.status = SETTING_REMOVED};
    if (!entry_library_has(entry, row)) {
        fate.standing = standing_in_other_library(entry, row);
    } else if (setting_exists_in(row, entry->kafka_version)) {
        fate.standing = excuses[row->excuse];
        if (row->simulated)
            fate.simulated = arena_printf(arena, "(?i)^(%s)$", row->simulated);
    } else if (entry->kafka_version < row->since) {
        fate.standing.remark =
            arena_printf(arena, "Kafka has it only from %s on", show_version(arena, row->since));
    } else {
        fate.standing.remark = arena_printf(arena, "Kafka %s and later do not have it",
                                            show_version(arena, row->removed));
    }
    return fate;
}

/* What all of a section's entries with one library and version have in common. */
struct blank_form {
    GHashTable *rows;  /* struct field_row by name: those that can be given */
    GHashTable *fates; /* by row, of those given so far */
    char *fields;      /* with their defaults */
};

static const struct blank_form *blank_form_for(struct reading *reading, const struct entry *entry)
{
    struct blank_form *form =
        reading_memo(reading, sizeof *form, "form %s %d %d", entry->section->key,
                     (int)entry->kafka_version, entry_uses_librdkafka(entry));
    if (form->rows)
        return form;
    form->rows = arena_table(reading->arena);
    form->fates = arena_pointer_table(reading->arena);
    form->fields = arena_alloc(reading->arena, 1, entry->section->fields_bytes);
    for (struct row_walk walk = {.section = entry->section}; next_row(&walk);) {
        if (!walk.row->type || !entry_library_has(entry, walk.row))
            continue;
        const struct field_row row = {row_in_library(entry, walk.row),
                                      walk.from->base + walk.row->offset};
        const struct value fallback = {.source = "default",
                                       .text = entry_fallback(entry, &row.own)};
        if (fallback.text)
            row.own.type->parse(reading, &row.own, &fallback, form->fields + row.offset);
        if (setting_exists_in(walk.row, entry->kafka_version))
            g_hash_table_insert(form->rows, (char *)row.own.name,
                                ARENA_COPY(reading->arena, &row, 1));
    }
    return form;
}

static void bind_given(struct reading *reading, const struct blank_form *form, struct entry *entry,
                       struct given *given)
{
    struct arena *arena = reading->arena;
    struct fate *fate = g_hash_table_lookup(form->fates, given->row);
    if (!fate) {
        fate = ARENA_NEW(arena, struct fate, 1);
        *fate = fate_in(arena, entry, given->row);
        fate->field = g_hash_table_lookup(form->rows, given->row->name);
        g_hash_table_insert(form->fates, (void *)given->row, fate);
    }
    const struct setting *own = fate->field ? &fate->field->own : NULL;
    if (own)
        given->is_read =
            !own->type->parse || own->type->parse(reading, own, &given->value,
                                                  (char *)entry->fields + fate->field->offset);
    bool is_simulated =
        fate->simulated && regex_matches(fate->simulated, value_show(arena, &given->value));
    given->standing = is_simulated ? excuses[NO_EXCUSE] : fate->standing;
}

void entry_bind(struct reading *reading, struct entry *entry, int64_t kafka_version)
{
    const struct given *version = entry_given(entry, "kafka_version");
    entry->kafka_version = kafka_version;
    if (version)
        version_type.parse(reading, version->row, &version->value, &entry->kafka_version);
    if (entry_uses_librdkafka(entry))
        entry->kafka_version = NEWEST_KAFKA;
    entry_unify_names(entry);
    const struct blank_form *form = blank_form_for(reading, entry);
    entry->fields = arena_copy(reading->arena, form->fields, 1, entry->section->fields_bytes);
    for (guint i = 0; i < entry->givens->len; i++) {
        struct given *given = entry->givens->pdata[i];
        if (given->row)
            bind_given(reading, form, entry, given);
    }
}
