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

static void bind_row(struct reading *reading, struct entry *entry, struct setting own, void *field)
{
    const struct setting *row = &own;
    const struct value fallback = {.source = "default", .text = entry_fallback(entry, row)};
    if (fallback.text)
        row->type->parse(reading, row, &fallback, field);
    struct given *given = entry_given(entry, row->name);
    if (given && setting_exists_in(row, entry->kafka_version))
        given->is_read = !row->type->parse || row->type->parse(reading, row, &given->value, field);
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

    char *fields = entry->fields = arena_alloc(reading->arena, 1, entry->section->fields_bytes);
    for (struct row_walk walk = {.section = entry->section}; next_row(&walk);)
        if (walk.row->type && entry_library_has(entry, walk.row))
            bind_row(reading, entry, row_in_library(entry, walk.row),
                     fields + walk.from->base + walk.row->offset);

    for (guint i = 0; i < entry->givens->len; i++) {
        struct given *given = entry->givens->pdata[i];
        if (given->row)
            given->standing = entry_library_has(entry, given->row)
                                  ? standing_in(reading->arena, given, entry->kafka_version)
                                  : standing_in_other_library(entry, given->row);
    }
}
