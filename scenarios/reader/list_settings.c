#include "scenarios/reader/describe.h"

#include "scenarios/reader/settings/types.h"

/* These describe the run, and do not shape it. The scenario has a place for each. */
static bool is_label(const struct entry *entry, const char *name)
{
    static const char *const labels[] = {"name", "description", "require", NULL};
    return entry->section == &sections[SECTION_SCENARIO] && g_strv_contains(labels, name);
}

static void add(GArray *settings, const struct entry *entry, const struct given *given,
                const char *value)
{
    struct setting_in_effect setting = {
        .scope = entry->section->scope,
        .entity = entry->name,
        .name = given->name,
        .value = value,
        .source = given->value.source,
        .status = given->standing.status,
        .remark = given->standing.remark,
    };
    if (!is_label(entry, given->name))
        g_array_append_val(settings, setting);
}

/* A shape may have thousands of points. The hash still tells two apart. */
static const char *as_typed(struct arena *arena, const struct given *given)
{
    enum { MOST_LETTERS = 100, LETTERS_KEPT = 40 };
    const char *text = value_show(arena, &given->value);
    const struct setting_type *type = given->row ? given->row->type : NULL;
    if (!type || !type->has_parameters || given->value.kind == VALUE_TEXT ||
        g_utf8_strlen(text, -1) <= MOST_LETTERS)
        return text;
    g_autofree char *start = g_utf8_substring(text, 0, LETTERS_KEPT);
    return arena_printf(arena, "%s... (%08x)", start, g_str_hash(text));
}

/* Applied settings are shown from their fields, which are what the models see. */
static void list_applied(struct arena *arena, const struct entry *entry, GArray *settings)
{
    for (struct row_walk walk = {.section = entry->section}; next_row(&walk);) {
        const struct setting *row = walk.row;
        if (!row->type || row->excuse || !setting_exists_in(row, entry->kafka_version) ||
            !entry_library_has(entry, row))
            continue;
        const struct given fallback = {.name = row->name,
                                       .value = {.source = "default", .text = "derived"}};
        const struct given *given = entry_given(entry, row->name);
        if (given ? given->standing.status != SETTING_APPLIED : !row->fallback && !row->derived)
            continue;
        given = given ? given : &fallback;
        const char *field = (const char *)entry->fields + walk.from->base + row->offset;
        const struct setting own = row_in_library(entry, row);
        const char *shown = own.type->show ? own.type->show(arena, &own, field) : NULL;
        add(settings, entry, given, shown ? shown : as_typed(arena, given));
        if (walk.from->table->is_kafkas && !row->is_quota)
            g_array_index(settings, struct setting_in_effect, settings->len - 1).is_kafkas = true;
    }
}

/* A setting that is not read still has its unit in its name: retention.ms = "7d". */
static const char *in_kafkas_unit(struct arena *arena, const struct given *given)
{
    enum dimension dimension = DIMENSION_NONE;
    if (g_str_has_suffix(given->name, ".ms"))
        dimension = DIMENSION_MILLISECONDS;
    else if (g_str_has_suffix(given->name, ".bytes") || g_str_has_suffix(given->name, ".size"))
        dimension = DIMENSION_BYTES;
    double quantity = 0;
    const char *text = given->value.text;
    bool has_unit = *text && g_ascii_isalpha(text[strlen(text) - 1]);
    if (has_unit && !quantity_parse(text, dimension, &quantity))
        return quantity_show(arena, quantity, dimension);
    return as_typed(arena, given);
}

static void list_others(struct arena *arena, const struct entry *entry, const GPtrArray *givens,
                        GArray *settings)
{
    for (guint i = 0; i < givens->len; i++) {
        const struct given *given = givens->pdata[i];
        if (given->standing.status != SETTING_APPLIED || given->row->excuse)
            add(settings, entry, given, in_kafkas_unit(arena, given));
    }
}

void list_settings(const struct draft *draft, GArray *settings)
{
    struct arena *arena = draft->reading->arena;
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        for (int32_t i = 0; i < draft_count(draft, id); i++) {
            const struct entry *entry = draft_entry(draft, id, i);
            list_applied(arena, entry, settings);
            list_others(arena, entry, entry->givens, settings);
            list_others(arena, entry, entry->strays, settings);
        }
    }
}
