#include "scenarios/reader/draft/entry.h"

#include <wchar.h>

/* wmemchr() is the C library's fast search among 32-bit numbers. */
static wchar_t hash_of(const char *name)
{
    return (wchar_t)g_str_hash(name);
}

/* -1 if it has none of that name. */
static gint place_of(const struct entry *entry, const char *name)
{
    enum { FEWER_THAN_PAY_FOR_A_HASH = 8 };
    const guint count = entry->givens->len;
    const bool uses_hash = count >= FEWER_THAN_PAY_FOR_A_HASH;
    const wchar_t hash = uses_hash ? hash_of(name) : 0;
    for (guint i = 0; i < count; i++) {
        if (uses_hash) {
            const wchar_t *found = wmemchr(entry->hashes + i, hash, count - i);
            if (!found)
                break;
            i = (guint)(found - entry->hashes);
        }
        const struct given *given = entry->givens->pdata[i];
        if (*given->name == *name && g_str_equal(given->name, name))
            return (gint)i;
    }
    return -1;
}

void entry_insert(struct arena *arena, struct entry *entry, gint place, const struct given *given)
{
    guint count = entry->givens->len, at = place < 0 ? count : (guint)place;
    g_ptr_array_insert(entry->givens, place, ARENA_COPY(arena, given, 1));
    if ((count & (count - 1)) == 0) /* there is room up to the next power of two */
        entry->hashes = arena_resize(arena, entry->hashes, 2 * count + 1, sizeof *entry->hashes);
    wmemmove(entry->hashes + at + 1, entry->hashes + at, count - at);
    entry->hashes[at] = hash_of(given->name);
}

void entry_rename(struct entry *entry, struct given *given, const struct setting *row)
{
    entry->hashes[place_of(entry, given->name)] = hash_of(row->name);
    given->row = row;
    given->name = row->name;
}

void entry_forget(struct entry *entry, const char *name)
{
    gint place = place_of(entry, name);
    if (place < 0)
        return;
    g_ptr_array_remove_index(entry->givens, (guint)place);
    wmemmove(entry->hashes + place, entry->hashes + place + 1, entry->givens->len - (guint)place);
}

void entry_clear(struct entry *entry)
{
    g_ptr_array_unref(entry->givens);
    g_ptr_array_unref(entry->strays);
}

struct given *entry_given(const struct entry *entry, const char *name)
{
    gint place = place_of(entry, name);
    return place < 0 ? NULL : entry->givens->pdata[place];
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
