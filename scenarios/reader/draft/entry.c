#include "scenarios/reader/draft/entry.h"

void entry_insert(struct arena *arena, struct entry *entry, gint place, const struct given *given)
{
    enum { MANY_GIVENS = 24 };
    struct given *copy = ARENA_COPY(arena, given, 1);
    g_ptr_array_insert(entry->givens, place, copy);
    if (entry->by_name) {
        g_hash_table_insert(entry->by_name, (char *)copy->name, copy);
    } else if (entry->givens->len == MANY_GIVENS) {
        entry->by_name = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < entry->givens->len; i++) {
            struct given *each = entry->givens->pdata[i];
            g_hash_table_insert(entry->by_name, (char *)each->name, each);
        }
    }
}

void entry_rename(struct entry *entry, struct given *given, const struct setting *row)
{
    if (entry->by_name) {
        g_hash_table_remove(entry->by_name, given->name);
        g_hash_table_insert(entry->by_name, (char *)row->name, given);
    }
    given->row = row;
    given->name = row->name;
}

void entry_forget(struct entry *entry, const char *name)
{
    g_ptr_array_remove(entry->givens, entry_given(entry, name));
    if (entry->by_name)
        g_hash_table_remove(entry->by_name, name);
}

void entry_clear(struct entry *entry)
{
    g_ptr_array_unref(entry->givens);
    g_ptr_array_unref(entry->strays);
    g_clear_pointer(&entry->by_name, g_hash_table_unref);
}

struct given *entry_given(const struct entry *entry, const char *name)
{
    if (entry->by_name)
        return g_hash_table_lookup(entry->by_name, name);
    for (guint i = 0; i < entry->givens->len; i++) {
        struct given *given = entry->givens->pdata[i];
        if (*given->name == *name && g_str_equal(given->name, name))
            return given;
    }
    return NULL;
}

bool entry_has(const struct entry *entry, const char *name)
{
    const struct given *given = entry_given(entry, name);
    return given && given->is_read;
}

struct value entry_list(struct reading *reading, const struct entry *entry, const char *name)
{
    const struct given *given = entry_given(entry, name);
    return given ? value_as_list(reading->arena, &given->value)
                 : (struct value){.kind = VALUE_LIST, .source = entry->source, .text = ""};
}

const char *entry_source(const struct entry *entry, const char *name)
{
    const struct given *given = entry_given(entry, name);
    return given ? given->value.source : entry->source;
}

const char *entry_blame(const struct entry *entry, const char *first, const char *second)
{
    return entry_source(entry, entry_given(entry, first) ? first : second);
}

void entry_overrule(struct entry *entry, const char *name, const char *remark)
{
    struct given *given = entry_given(entry, name);
    if (given && given->is_read)
        given->standing = (struct standing){SETTING_IRRELEVANT, remark};
}
