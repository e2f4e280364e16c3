/* Fills an entry's fields, row by row. */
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

static bool is_what_is_simulated(struct arena *arena, const struct given *given)
{
    if (!given->row->simulated)
        return false;
    g_autofree char *whole = g_strdup_printf("(?i)^(%s)$", given->row->simulated);
    return regex_matches(whole, value_show(arena, &given->value));
}

static struct standing standing_in(struct arena *arena, const struct given *given,
                                   int64_t kafka_version)
{
    const struct setting *row = given->row;
    if (setting_exists_in(row, kafka_version))
        return excuses[is_what_is_simulated(arena, given) ? NO_EXCUSE : row->excuse];
    struct standing standing = {.status = SETTING_REMOVED};
    if (kafka_version < row->since)
        standing.remark =
            arena_printf(arena, "Kafka has it only from %s on", show_version(arena, row->since));
    else
        standing.remark = arena_printf(arena, "Kafka %s and later do not have it",
                                       show_version(arena, row->removed));
    return standing;
}

/* A row as a library and a version of Kafka have it. */
struct field_row {
    struct setting own;
    size_t offset;
};

/* What all of a section's entries with one library and version have in common. */
struct blank_form {
    GArray *rows; /* struct field_row: those that can be given */
    char *fields; /* with their defaults */
};

static const struct blank_form *blank_form_for(struct reading *reading, const struct entry *entry)
{
    struct blank_form *form =
        reading_memo(reading, sizeof *form, "form %s %d %d", entry->section->key,
                     (int)entry->kafka_version, entry_uses_librdkafka(entry));
    if (form->rows)
        return form;
    form->rows = arena_array(reading->arena, sizeof(struct field_row));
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
            g_array_append_val(form->rows, row);
    }
    return form;
}

static void fill_fields(struct reading *reading, struct entry *entry)
{
    const struct blank_form *form = blank_form_for(reading, entry);
    char *fields = entry->fields =
        arena_copy(reading->arena, form->fields, 1, entry->section->fields_bytes);
    for (guint i = 0; i < form->rows->len; i++) {
        const struct field_row *row = &g_array_index(form->rows, struct field_row, i);
        struct given *given = entry_given(entry, row->own.name);
        if (given)
            given->is_read =
                !row->own.type->parse ||
                row->own.type->parse(reading, &row->own, &given->value, fields + row->offset);
    }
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
    fill_fields(reading, entry);
    for (guint i = 0; i < entry->givens->len; i++) {
        struct given *given = entry->givens->pdata[i];
        if (given->row)
            given->standing = entry_library_has(entry, given->row)
                                  ? standing_in(reading->arena, given, entry->kafka_version)
                                  : standing_in_other_library(entry, given->row);
    }
}
