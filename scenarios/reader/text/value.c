#include "scenarios/reader/text/value.h"

#include "scenarios/reader/text/files.h"
#include "scenarios/reader/text/names.h"

const char *clean_text(struct arena *arena, const char *text)
{
    char *copy = g_strstrip(g_utf8_validate(text, -1, NULL)
                                ? arena_text(arena, text)
                                : (char *)keep_text(arena, g_utf8_make_valid(text, -1)));
    if (!may_have_secrets(copy))
        return copy;
    char *shown = without_secrets(copy);
    arena_free(copy);
    return keep_text(arena, shown);
}

/* One short word, or several that dots, dashes or underscores part. */
bool is_safe_to_show(const char *name)
{
    enum { LONGEST_LONE_WORD = 20, LONGEST_WORD = 24 };
    size_t length = strlen(name);
    if (length > 0 && length <= LONGEST_LONE_WORD &&
        strspn(name, G_CSET_a_2_z G_CSET_A_2_Z "_-") == length)
        return true;
    /* The first may have dashes and underscores anywhere, so words are taken from the end. */
    for (size_t first_dot = strcspn(name, ".");;) {
        size_t end = length;
        while (length > 0 && g_ascii_isalnum(name[length - 1]))
            length--;
        if (length < 2 || length == end || end - length > LONGEST_WORD ||
            !is_name_letter(name[length - 1]))
            return false;
        length--;
        if (length <= MIN(first_dot, LONGEST_WORD))
            return name_length(name) >= length;
    }
}

bool value_is_unset(const struct value *value)
{
    return value->kind == VALUE_TEXT && (!*value->text || g_str_equal(value->text, "null"));
}

const struct value *value_member(const struct value *group, const char *name)
{
    for (size_t i = 0; group->kind == VALUE_GROUP && i < group->count; i++)
        if (names_match(group->items[i].name, name))
            return &group->items[i];
    return NULL;
}

struct value value_around(enum value_kind kind, const char *name, const struct value *items,
                          size_t count)
{
    return (struct value){kind, name, items->file, items->source, "", count, items};
}

struct value value_of_items(struct arena *arena, enum value_kind kind, const char *name,
                            const struct value *items, size_t count)
{
    struct value *copies = ARENA_NEW(arena, struct value, count);
    memcpy(copies, items, count * sizeof *items);
    return value_around(kind, name, copies, count);
}

struct value value_merge(struct arena *arena, const struct value *older, const struct value *newer)
{
    struct value *members = ARENA_NEW(arena, struct value, older->count + newer->count);
    struct value merged = *newer;
    merged.items = members;
    merged.count = 0;
    for (size_t i = 0; i < older->count; i++)
        if (!value_member(newer, older->items[i].name))
            members[merged.count++] = older->items[i];
    for (size_t i = 0; i < newer->count; i++)
        members[merged.count++] = newer->items[i];
    return merged;
}

struct value value_as_list(struct arena *arena, const struct value *value)
{
    if (value->kind == VALUE_LIST)
        return *value;
    struct value list = *value;
    list.kind = VALUE_LIST;
    list.text = "";
    if (value->kind == VALUE_GROUP) {
        list.count = 1;
        list.items = value;
        return list;
    }
    g_auto(GStrv) parts = g_strsplit(value->text, ",", -1);
    struct value *items = ARENA_NEW(arena, struct value, g_strv_length(parts));
    for (char **part = parts; *part; part++) {
        items[list.count] = *value;
        items[list.count].text = clean_text(arena, *part);
        list.count += *items[list.count].text != '\0';
    }
    list.items = items;
    return list;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
size_t value_weight(const struct value *value)
{
    enum { BYTES_OF_A_VALUE = 64 };
    size_t weight =
        1 + count_letters(value->text, ",") +
        (strlen(value->text) + (value->name ? strlen(value->name) : 0)) / BYTES_OF_A_VALUE;
    for (size_t i = 0; i < value->count; i++)
        weight += value_weight(&value->items[i]);
    return weight;
}

static void write_text(const char *text, GString *out)
{
    bool is_number = *text && strspn(text, G_CSET_DIGITS ".") == strlen(text);
    if (is_number || g_str_equal(text, "true") || g_str_equal(text, "false")) {
        g_string_append(out, text);
        return;
    }
    g_string_append_c(out, '"');
    for (const char *letter = text; *letter; letter++) {
        if (*letter == '"' || *letter == '\\')
            g_string_append_printf(out, "\\%c", *letter);
        else if (g_ascii_iscntrl(*letter))
            g_string_append_printf(out, "\\x%02x", *letter);
        else
            g_string_append_c(out, *letter);
    }
    g_string_append_c(out, '"');
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than MAX_NESTING */
void value_write(const struct value *value, GString *out)
{
    switch (value->kind) {
    case VALUE_TEXT:
        write_text(value->text, out);
        break;
    case VALUE_LIST:
        g_string_append_c(out, '[');
        for (size_t i = 0; i < value->count; i++) {
            g_string_append(out, i ? ", " : "");
            value_write(&value->items[i], out);
        }
        g_string_append_c(out, ']');
        break;
    case VALUE_GROUP:
        g_string_append(out, "{ ");
        for (size_t i = 0; i < value->count; i++) {
            g_string_append_printf(out, "%s = ", value->items[i].name);
            value_write(&value->items[i], out);
            g_string_append(out, "; ");
        }
        g_string_append_c(out, '}');
        break;
    }
}

const char *value_show(struct arena *arena, const struct value *value)
{
    if (value->kind == VALUE_TEXT)
        return value->text;
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < value->count; i++) {
        const struct value *item = &value->items[i];
        g_string_append(out, i ? "," : "");
        if (value->kind == VALUE_GROUP)
            g_string_append_printf(out, "%s=", item->name);
        if (item->kind == VALUE_TEXT)
            g_string_append(out, item->text);
        else
            value_write(item, out);
    }
    return keep_text(arena, g_string_free(out, FALSE));
}
