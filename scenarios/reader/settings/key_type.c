/* The forms that `keys` takes. */
#include "scenarios/reader/settings/parameters.h"

#include <inttypes.h>

#define PARAMETER(field) offsetof(struct key_parameters, field)
#define MOST_HOT_KEYS 10000

enum key_form {
    KEY_FORM_NONE,
    KEY_FORM_UNIFORM,
    KEY_FORM_ZIPF,
    KEY_FORM_HOT,
    KEY_FORM_LIST,
    KEY_FORM_SHARES
};

struct key_parameters {
    int64_t count;
    double skew, share;
    struct value list, shares;
};

static const struct word distribution_words[] = {
    {.text = "none", .value = KEY_FORM_NONE},
    {.text = "uniform", .value = KEY_FORM_UNIFORM},
    {.text = "zipf", .value = KEY_FORM_ZIPF},
    {.text = "hot", .value = KEY_FORM_HOT},
    {0},
};

static const struct setting form_rows[][3] = {
    [KEY_FORM_ZIPF] = {{.name = "count",
                        .type = &count_type,
                        .offset = PARAMETER(count),
                        .fallback = "100000",
                        .min = "1",
                        .max = "1000000000"},
                       {.name = "skew",
                        .type = &number_type,
                        .offset = PARAMETER(skew),
                        .fallback = "1",
                        .max = "10"}},
    [KEY_FORM_HOT] =
        {{.name = "count",
          .type = &count_type,
          .offset = PARAMETER(count),
          .fallback = "1",
          .min = "1",
          .max = G_STRINGIFY(MOST_HOT_KEYS)},
         {.name = "share", .type = &number_type, .offset = PARAMETER(share), .max = "1"}},
    [KEY_FORM_LIST] =
        {{.name = "list", .type = &items_type, .offset = PARAMETER(list)},
         {.name = "shares", .type = &items_type, .offset = PARAMETER(shares), .derived = "equal"}},
    [KEY_FORM_SHARES] = {{.name = "shares", .type = &items_type, .offset = PARAMETER(shares)}},
};

static bool parse_form(struct reading *reading, const struct setting *setting,
                       const struct value *value, enum key_form *form)
{
    static const struct setting row = {
        .name = "distribution", .fallback = "zipf", .words = distribution_words};
    if (value->kind == VALUE_LIST || value_member(value, "shares"))
        *form = KEY_FORM_SHARES;
    if (value_member(value, "list"))
        *form = KEY_FORM_LIST;
    return (*form != KEY_FORM_NONE && !value_member(value, row.name)) ||
           parse_kind(reading, setting, value, &row, form);
}

/* All entries use the same names. */
static struct keys_spec hot_keys(struct reading *reading, int64_t count, double share)
{
    const char **names = reading_memo(reading, MOST_HOT_KEYS * sizeof *names, "hot keys");
    for (int64_t i = count; i > 0 && !names[i - 1]; i--)
        names[i - 1] = text_with_number(reading->arena, "", "", (uint64_t)i, "");
    return (struct keys_spec){
        .kind = KEYS_LISTED, .count = count, .names = names, .hot_share = share / (double)count};
}

static bool list_keys(struct reading *reading, const struct setting *setting,
                      const struct value *list, struct keys_spec *keys)
{
    keys->kind = KEYS_LISTED;
    keys->count = (int64_t)list->count;
    keys->names = ARENA_NEW(reading->arena, const char *, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const struct value *key = &list->items[i];
        if (key->kind != VALUE_TEXT)
            return refuse_value(reading, setting, key,
                                "not a key; write the list as [\"a\", \"b\"]");
        keys->names[i] = key->text;
    }
    return true;
}

static bool weigh_keys(struct reading *reading, const struct value *weights, struct keys_spec *keys)
{
    static const struct setting row = {
        .name = "keys.shares", .type = &number_type, .max = "1000000000000000"};
    keys->shares = parse_shares(reading, &row, weights, (size_t)keys->count, "keys");
    return keys->shares != NULL;
}

static bool make_keys(struct reading *reading, const struct setting *setting, enum key_form form,
                      const struct key_parameters *given, struct keys_spec *keys)
{
    switch (form) {
    case KEY_FORM_NONE:
        break;
    case KEY_FORM_UNIFORM:
        keys->kind = KEYS_UNIFORM;
        break;
    case KEY_FORM_ZIPF:
        *keys = (struct keys_spec){.kind = KEYS_ZIPF, .count = given->count, .skew = given->skew};
        break;
    case KEY_FORM_HOT:
        *keys = hot_keys(reading, given->count, given->share);
        break;
    case KEY_FORM_LIST:
        return list_keys(reading, setting, &given->list, keys) &&
               weigh_keys(reading, &given->shares, keys);
    case KEY_FORM_SHARES:
        *keys = (struct keys_spec){.kind = KEYS_PARTITION_SHARES,
                                   .count = (int64_t)given->shares.count};
        return weigh_keys(reading, &given->shares, keys);
    }
    return true;
}

static bool parse_keys(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    enum key_form form = KEY_FORM_NONE;
    struct key_parameters given = {0};
    struct keys_spec keys = {0};
    if (!parse_form(reading, setting, value, &form))
        return false;
    bool is_read = value->kind == VALUE_LIST
                       ? items_type.parse(reading, setting, value, &given.shares)
                       : parse_parameters(reading, setting, value, form_rows[form], &given);
    if (!is_read || !make_keys(reading, setting, form, &given, &keys))
        return false;
    *(struct keys_spec *)field = keys;
    return true;
}

static const char *show_keys(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                             const void *field)
{
    const struct keys_spec *keys = field;
    if (keys->kind == KEYS_LISTED || keys->kind == KEYS_PARTITION_SHARES)
        return NULL;
    if (keys->kind != KEYS_ZIPF)
        return keys->kind == KEYS_NONE ? "none" : "uniform";
    return arena_printf(arena, "zipf count=%" PRId64 " skew=%s", keys->count,
                        quantity_show(arena, keys->skew, DIMENSION_NONE));
}

const struct setting_type keys_type = {
    .takes = "none, uniform, zipf, hot, a list of keys, shares of partitions",
    .has_parameters = true,
    .parse = parse_keys,
    .show = show_keys};
