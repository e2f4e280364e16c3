/* What keeps a scenario short: parts that run alike share an entry. */
#include "scenarios/reader/import/settle/settle.h"

#include "scenarios/reader/input_limits.h"

/* For the work to come. Logs may give many parts one long list, which is read once but split for
 * each. */
static void tally_part(struct survey *survey, const struct part *part)
{
    size_t items = 0;
    for (guint i = 0; i < part->facts->len; i++)
        items += fact_at(part, i)->is_kafkas ? value_weight(&fact_at(part, i)->value) - 1 : 0;
    tally(survey->reading, TALLY_LIST_ITEMS, part->source, items);
    tally(survey->reading, TALLY_SETTLED_FACTS, NULL, part->facts->len);
}

void share_common(struct survey *survey, enum section_id section)
{
    const GPtrArray *parts = survey->parts[section];
    for (guint i = 0; i < parts->len; i++)
        part_share(survey, parts->pdata[i], survey->common[section], false);
    for (guint i = 0; i < parts->len && !survey_is_over(survey); i++)
        tally_part(survey, parts->pdata[i]);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* applied_row() is slow for a hundred thousand topics, and those share their names' memory. */
static const struct setting *remembered_row(GHashTable *rows, const struct part *part,
                                            const char *name)
{
    void *row = NULL;
    if (!g_hash_table_lookup_extended(rows, name, NULL, &row)) {
        row = (void *)applied_row(part->section, name);
        g_hash_table_insert(rows, (char *)name, row);
    }
    return row;
}

/* Of a list such as `listeners`, only the length is simulated. */
static char *signature_of(struct arena *arena, const struct part *part, const char *const *ignored,
                          GHashTable *rows)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < part->facts->len; i++) {
        const struct fact *fact = fact_at(part, i);
        const char *name = fact->value.name;
        const struct setting *row = fact->is_kafkas ? remembered_row(rows, part, name) : NULL;
        if ((fact->is_kafkas && !row) || g_strv_contains(ignored, name))
            continue;
        g_ptr_array_add(
            lines, row && !row->type->parse
                       ? g_strdup_printf("%s#%zu", name, value_as_list(arena, &fact->value).count)
                       : g_strconcat(name, "=", value_show(arena, &fact->value), NULL));
    }
    g_ptr_array_sort(lines, compare_texts);
    g_ptr_array_add(lines, g_strdup(part->properties ? part->properties : ""));
    g_ptr_array_add(lines, NULL);
    return g_strjoinv("\n", (char **)lines->pdata);
}

/* A misspelt name is reported, whichever of them has it. */
static void take_strays(struct part *first, const struct part *part, const char *const *ignored)
{
    for (guint i = 0; i < part->facts->len && first->facts->len < MAX_PROPERTIES; i++) {
        const struct fact *fact = fact_at(part, i);
        if (fact->is_kafkas && !part_fact(first, fact->value.name) &&
            !g_strv_contains(ignored, fact->value.name))
            part_append(first, fact);
    }
}

void fold_alike(struct survey *survey, enum section_id section, const char *const *ignored)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    GPtrArray *entries = arena_pointers(survey->arena);
    for (guint i = 0; i < survey->parts[section]->len; i++) {
        struct part *part = survey->parts[section]->pdata[i];
        g_autofree char *signature =
            part->is_singled_out ? NULL : signature_of(survey->arena, part, ignored, rows);
        struct part *first = signature ? g_hash_table_lookup(firsts, signature) : NULL;
        if (first) {
            take_strays(first, part, ignored);
        } else {
            first = part;
            first->alike = arena_pointers(survey->arena);
            g_ptr_array_add(entries, first);
            if (signature)
                g_hash_table_insert(firsts, g_steal_pointer(&signature), first);
        }
        g_ptr_array_add(first->alike, part);
    }
    survey->parts[section] = entries;
}

void name_entries(struct survey *survey, enum section_id section)
{
    enum { ROOM_FOR_NUMBERS = 20 };
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < survey->parts[section]->len; i++) {
        struct part *part = survey->parts[section]->pdata[i];
        char *base = arena_printf(survey->arena, "%.*s", LONGEST_NAME - ROOM_FOR_NUMBERS,
                                  *part->name ? part->name : sections[section].noun);
        part->name = g_strcanon(base, NAME_LETTERS, '_');
        int number = GPOINTER_TO_INT(g_hash_table_lookup(uses, base));
        while (g_hash_table_contains(uses, part->name))
            part->name = arena_printf(survey->arena, "%s_%d", base, ++number);
        g_hash_table_insert(uses, (char *)part->name, GINT_TO_POINTER(1));
        g_hash_table_insert(uses, base, GINT_TO_POINTER(MAX(number, 1)));
    }
}

struct value number_list(struct arena *arena, const double *numbers, size_t count)
{
    struct value *items = ARENA_NEW(arena, struct value, count);
    for (size_t i = 0; i < count; i++)
        items[i].text = quantity_show(arena, numbers[i], DIMENSION_NONE);
    return (struct value){.kind = VALUE_LIST, .text = "", .count = count, .items = items};
}

struct fact holding(struct fact fact, struct value value)
{
    value.name = fact.value.name;
    value.source = fact.value.source;
    fact.value = value;
    return fact;
}
