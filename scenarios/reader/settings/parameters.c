#include "scenarios/reader/settings/parameters.h"

#include "scenarios/reader/text/names.h"

bool names_its_kind(const struct value *group)
{
    return value_member(group, "distribution") || value_member(group, "shape") ||
           value_member(group, "list");
}

bool parse_kind(struct reading *reading, const struct setting *setting, const struct value *value,
                const struct setting *row, void *kind)
{
    const struct setting whole = {.name = setting->name, .words = row->words};
    if (value->kind != VALUE_GROUP)
        return choice_type.parse(reading, &whole, value, kind);
    const struct value fallback = {.text = row->fallback};
    const struct value *named = value_member(value, row->name);
    if (!named && !row->fallback)
        return refuse_value(reading, setting, value, "no %s is named; add one of: %s", row->name,
                            show_words(reading->arena, row->words));
    return choice_type.parse(reading, row, named ? named : &fallback, kind);
}

static const char *show_names(struct arena *arena, const struct setting *rows)
{
    GString *out = g_string_new(rows->name ? rows->name : "no parameters");
    for (const struct setting *row = rows; row->name && row[1].name; row++)
        g_string_append_printf(out, "%s%s", row[2].name ? ", " : " and ", row[1].name);
    return keep_text(arena, g_string_free(out, FALSE));
}

static bool is_known(const struct setting *rows, const char *name)
{
    for (const struct setting *row = rows; row->name; row++)
        if (names_match(row->name, name))
            return true;
    return names_match(name, "distribution") || names_match(name, "shape");
}

static bool parse_parameter(struct reading *reading, const struct setting *setting,
                            const struct value *group, struct setting row, void *field)
{
    const struct value fallback = {.source = "default", .text = row.fallback};
    const struct value *member = value_member(group, row.name);
    if (!member && !row.fallback)
        return row.derived ||
               refuse_value(reading, setting, group, "it has no %s; add one", row.name);
    g_autofree char *whole_name = g_strconcat(setting->name, ".", row.name, NULL);
    row.name = whole_name;
    return row.type->parse(reading, &row, member ? member : &fallback, field);
}

bool parse_parameters(struct reading *reading, const struct setting *setting,
                      const struct value *group, const struct setting *rows, void *fields)
{
    for (size_t i = 0; group->kind == VALUE_GROUP && i < group->count; i++) {
        const struct value *member = &group->items[i];
        if (!is_known(rows, member->name)) {
            note_mistake(reading, member->source, "this kind of %s has no \"%s\"; it takes %s",
                         setting->name, member->name, show_names(reading->arena, rows));
            return false;
        }
    }
    for (const struct setting *row = rows; row->name; row++)
        if (!parse_parameter(reading, setting, group, *row, (char *)fields + row->offset))
            return false;
    return true;
}

double *parse_shares(struct reading *reading, const struct setting *row,
                     const struct value *weights, size_t count, const char *things)
{
    if (weights->count > 0 && weights->count != count) {
        note_mistake(reading, weights->source, "there are %zu shares for %zu %s; give one for each",
                     weights->count, count, things);
        return NULL;
    }
    double *shares = ARENA_NEW(reading->arena, double, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        shares[i] = 1;
        if (weights->count > 0 && !parse_quantity(reading, row, &weights->items[i], &shares[i]))
            return NULL;
        sum += shares[i];
    }
    if (count > 0 && sum == 0) {
        refuse_value(reading, row, weights, "all are 0; raise one");
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        shares[i] /= sum;
    return shares;
}

static bool parse_items(struct reading *reading, const struct setting *setting,
                        const struct value *value, void *field)
{
    struct value *list = field;
    *list = value_as_list(reading->arena, value);
    return list->count > 0 || refuse_value(reading, setting, value, "it is empty; add an item");
}

const struct setting_type items_type = {.parse = parse_items};
