/* Defaults are left out, because Kafka treats a value that was given differently from the same
 * value by default, and so that the text can be run again on another version's defaults. */
#include "scenarios/reader/describe.h"

#include <inttypes.h>

#include "scenarios/reader/settings/types.h"

static void write_setting(GString *out, const char *indent, const char *name,
                          const struct value *value)
{
    g_string_append_printf(out, "%s%s = ", indent, name);
    value_write(value, out);
    g_string_append(out, ";\n");
}

static void write_text(GString *out, const char *indent, const char *name, const char *text)
{
    write_setting(out, indent, name, &(struct value){.text = text});
}

static void write_givens(GString *out, const char *indent, const struct entry *entry)
{
    static const char *const written_apart[] = {"name", "seed", "kafka_version", "require", NULL};
    bool is_top = entry->section == &sections[SECTION_SCENARIO];
    for (guint i = 0; i < entry->givens->len; i++) {
        const struct given *given = entry->givens->pdata[i];
        bool is_file = given->row && given->row->type == &file_type;
        if (!given->is_hidden && !given->is_implied && !is_file &&
            !(is_top && g_strv_contains(written_apart, given->name)))
            write_setting(out, indent, given->name,
                          given->inlined ? given->inlined : &given->value);
    }
}

static void write_section(GString *out, const struct draft *draft, enum section_id id)
{
    const struct section *section = &sections[id];
    if (section->form == FORM_SINGLE) {
        g_string_append_printf(out, "\n%s = {\n", section->key);
        write_givens(out, "  ", draft_entry(draft, id, 0));
        g_string_append(out, "};\n");
        return;
    }
    g_string_append_printf(out, "\n%s = (", section->key);
    for (int32_t i = 0; i < draft_count(draft, id); i++) {
        const struct entry *entry = draft_entry(draft, id, i);
        g_string_append(out, i ? ", {\n" : "{\n");
        if (section->form == FORM_NAMED)
            write_text(out, "  ", "name", entry->name);
        write_givens(out, "  ", entry);
        g_string_append(out, "}");
    }
    g_string_append(out, ");\n");
}

static void write_requirements(GString *out, const GArray *requirements)
{
    g_autofree struct value *items = g_new0(struct value, requirements->len);
    for (guint i = 0; i < requirements->len; i++)
        items[i].text = g_array_index(requirements, struct requirement, i).text;
    const struct value list = {.kind = VALUE_LIST, .count = requirements->len, .items = items};
    if (list.count > 0)
        write_setting(out, "", "require", &list);
}

const char *write_resolved_text(const struct draft *draft, const struct scenario *scenario)
{
    struct arena *arena = draft->reading->arena;
    GString *out = g_string_new(NULL);
    write_text(out, "", "name", scenario->spec.name);
    g_string_append_printf(out, "seed = %" PRIu64 ";\n", scenario->spec.seed);
    write_text(out, "", "kafka_version", show_version(arena, scenario->spec.kafka_version));
    write_givens(out, "", draft_entry(draft, SECTION_SCENARIO, 0));
    write_requirements(out, scenario->requirements);
    for (enum section_id id = SECTION_NETWORK; id < SECTION_COUNT; id++)
        if (draft_count(draft, id) > 0)
            write_section(out, draft, id);
    return keep_text(arena, g_string_free(out, FALSE));
}

static void write_sets(GString *out, const struct entry *entry)
{
    const struct section *section = entry->section;
    for (guint i = 0; i < entry->givens->len; i++) {
        const struct given *given = entry->givens->pdata[i];
        if (given->is_hidden || given->is_implied || !g_str_equal(given->value.source, "--set"))
            continue;
        if (section != &sections[SECTION_SCENARIO])
            g_string_append_printf(out, "%s.", section->key);
        if (section->form != FORM_SINGLE)
            g_string_append_printf(out, "%s.", entry->name);
        write_setting(out, "", given->name, given->inlined ? given->inlined : &given->value);
    }
}

const char *write_set_text(const struct draft *draft)
{
    GString *out = g_string_new(NULL);
    for (enum section_id id = 0; id < SECTION_COUNT; id++)
        for (int32_t i = 0; i < draft_count(draft, id); i++)
            write_sets(out, draft_entry(draft, id, i));
    return keep_text(draft->reading->arena, g_string_free(out, FALSE));
}
