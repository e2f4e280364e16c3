#include "scenarios/reader/draft/entry.h"

struct given *entry_given(const struct entry *entry, const char *name)
{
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
