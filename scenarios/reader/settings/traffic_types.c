/* The types that describe traffic, which may be a plain value or a group of parameters. */
#include "scenarios/reader/settings/types.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "scenarios/reader/text/names.h"

/* Beyond this, a lognormal's mean is set by draws too rare for any run to see. */
#define MAX_P99_OVER_MEDIAN 10000

/* Checks that a group has no members but "distribution" and `names`, which end with NULL. */
static bool has_only(struct reading *reading, const struct setting *setting,
                     const struct value *group, const char *const *names)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct value *member = &group->items[i];
        bool is_known = names_match(member->name, "distribution");
        for (const char *const *name = names; *name; name++)
            is_known |= names_match(member->name, *name);
        if (!is_known) {
            g_autofree char *known = g_strjoinv(" and ", (char **)names);
            note_mistake(reading, member->source, "this kind of %s has no \"%s\"; it takes %s",
                         setting->name, member->name, *known ? known : "no parameters");
            return false;
        }
    }
    return true;
}

/* Distributions */

static const struct word distribution_words[] = {
    {.text = "constant", .value = DISTRIBUTION_CONSTANT},
    {.text = "uniform", .value = DISTRIBUTION_UNIFORM},
    {.text = "exponential", .value = DISTRIBUTION_EXPONENTIAL},
    {.text = "normal", .value = DISTRIBUTION_NORMAL},
    {.text = "lognormal", .value = DISTRIBUTION_LOGNORMAL},
    {0},
};

static const char *const distribution_parameters[][3] = {
    [DISTRIBUTION_CONSTANT] = {"value"},          [DISTRIBUTION_UNIFORM] = {"min", "max"},
    [DISTRIBUTION_EXPONENTIAL] = {"mean"},        [DISTRIBUTION_NORMAL] = {"mean", "stddev"},
    [DISTRIBUTION_LOGNORMAL] = {"median", "p99"},
};

static bool parse_distribution_kind(struct reading *reading, const struct setting *setting,
                                    const struct value *group, enum distribution_kind *kind)
{
    const struct setting row = {.name = "distribution", .words = distribution_words};
    const struct value *named = value_member(group, row.name);
    if (!named)
        return refuse_value(reading, setting, group, "no distribution is named; add one of: %s",
                            show_words(reading->arena, row.words));
    return choice_type.parse(reading, &row, named, kind);
}

static bool parse_parameters(struct reading *reading, const struct setting *setting,
                             const struct value *group, const char *const *names, double *numbers)
{
    if (!has_only(reading, setting, group, names))
        return false;
    for (size_t i = 0; names[i]; i++) {
        struct setting parameter = *setting;
        parameter.name = arena_printf(reading->arena, "%s.%s", setting->name, names[i]);
        const struct value *member = value_member(group, names[i]);
        if (!member)
            return refuse_value(reading, setting, group, "it has no %s; add one", names[i]);
        if (!parse_quantity(reading, &parameter, member, &numbers[i]))
            return false;
    }
    return true;
}

static struct distribution make_distribution(enum distribution_kind kind, const double *numbers)
{
    switch (kind) {
    case DISTRIBUTION_UNIFORM:
        return distribution_uniform(numbers[0], numbers[1]);
    case DISTRIBUTION_EXPONENTIAL:
        return distribution_exponential(numbers[0]);
    case DISTRIBUTION_NORMAL:
        return distribution_normal(numbers[0], numbers[1]);
    case DISTRIBUTION_LOGNORMAL:
        return distribution_lognormal(numbers[0], numbers[1]);
    case DISTRIBUTION_CONSTANT:
        break;
    }
    return distribution_constant(numbers[0]);
}

static bool parse_varying(struct reading *reading, const struct setting *setting,
                          const struct value *value, void *field)
{
    enum distribution_kind kind = DISTRIBUTION_CONSTANT;
    double numbers[2] = {0};
    if (value->kind != VALUE_GROUP) {
        if (!parse_quantity(reading, setting, value, &numbers[0]))
            return false;
    } else if (!parse_distribution_kind(reading, setting, value, &kind) ||
               !parse_parameters(reading, setting, value, distribution_parameters[kind], numbers)) {
        return false;
    }
    if (kind == DISTRIBUTION_UNIFORM && numbers[0] > numbers[1])
        return refuse_value(reading, setting, value, "min is above max; swap them");
    double tail = numbers[0] > 0 ? numbers[1] / numbers[0] : 0;
    if (kind == DISTRIBUTION_LOGNORMAL && (tail < 1 || tail > MAX_P99_OVER_MEDIAN))
        return refuse_value(
            reading, setting, value,
            "no such lognormal; use a median above 0, and a p99 of 1 to %d times it",
            MAX_P99_OVER_MEDIAN);
    *(struct distribution *)field = make_distribution(kind, numbers);
    return true;
}

static const char *show_varying(struct arena *arena, const struct setting *setting,
                                const void *field)
{
    const struct distribution *distribution = field;
    enum distribution_kind kind = distribution->kind;
    enum dimension dimension = setting->type->dimension;
    double numbers[2] = {distribution->centre, distribution->spread};
    if (kind == DISTRIBUTION_CONSTANT)
        return quantity_show(arena, numbers[0], dimension);
    if (kind == DISTRIBUTION_UNIFORM) {
        numbers[0] = distribution->centre - distribution->spread;
        numbers[1] = distribution->centre + distribution->spread;
    } else if (kind == DISTRIBUTION_LOGNORMAL) {
        numbers[1] = round(gsl_cdf_lognormal_Pinv(0.99, log(numbers[0]), numbers[1]));
    }
    GString *out = g_string_new(distribution_words[kind].text);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && distribution_parameters[kind][i]; i++)
        g_string_append_printf(out, " %s=%s", distribution_parameters[kind][i],
                               quantity_show(arena, numbers[i], dimension));
    return keep_text(arena, g_string_free(out, FALSE));
}

/* Keys */

static const struct word key_words[] = {
    {.text = "none", .value = KEYS_NONE},
    {.text = "uniform", .value = KEYS_UNIFORM},
    {.text = "zipf", .value = KEYS_ZIPF},
    {0},
};

static bool parse_zipf(struct reading *reading, const struct value *group, struct keys_spec *keys)
{
    const struct setting count_row = {
        .name = "keys.count", .type = &count_type, .min = "1", .max = "1000000000"};
    const struct setting skew_row = {.name = "keys.skew", .type = &number_type, .max = "10"};
    const struct value *count = value_member(group, "count");
    const struct value *skew = value_member(group, "skew");
    *keys = (struct keys_spec){.kind = KEYS_ZIPF, .count = 100000, .skew = 1};
    return (!count || count_type.parse(reading, &count_row, count, &keys->count)) &&
           (!skew || number_type.parse(reading, &skew_row, skew, &keys->skew));
}

static bool parse_keys(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    static const char *const parameters[][3] = {[KEYS_ZIPF] = {"count", "skew"}};
    if (value->kind == VALUE_LIST || value_member(value, "shares"))
        return refuse_value(reading, setting, value,
                            "listed key shares are not modelled yet; use a zipf distribution");
    const struct setting kind_row = {.name = setting->name, .words = key_words};
    const struct value *kind =
        value->kind == VALUE_TEXT ? value : value_member(value, "distribution");
    struct keys_spec keys = {.kind = KEYS_ZIPF};
    if ((kind && !choice_type.parse(reading, &kind_row, kind, &keys.kind)) ||
        !has_only(reading, setting, value, parameters[keys.kind]) ||
        (keys.kind == KEYS_ZIPF && !parse_zipf(reading, value, &keys)))
        return false;
    *(struct keys_spec *)field = keys;
    return true;
}

static const char *show_keys(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                             const void *field)
{
    const struct keys_spec *keys = field;
    if (keys->kind != KEYS_ZIPF)
        return key_words[keys->kind].text;
    return arena_printf(arena, "zipf count=%" G_GINT64_FORMAT " skew=%s", keys->count,
                        quantity_show(arena, keys->skew, DIMENSION_NONE));
}

/* Rates */

static bool parse_rate(struct reading *reading, const struct setting *setting,
                       const struct value *value, void *field)
{
    if (value->kind != VALUE_TEXT)
        return refuse_value(reading, setting, value,
                            "rate shapes are not modelled yet; give a steady rate");
    struct rate rate = {.per_s = INFINITY};
    if (g_ascii_strcasecmp(value->text, "max") != 0) {
        rate.in_bytes =
            g_regex_match_simple("\\d.*b(it)?(/s|ps)$", value->text, G_REGEX_CASELESS, 0);
        const char *problem = quantity_parse(
            value->text, rate.in_bytes ? DIMENSION_BYTE_RATE : DIMENSION_NONE, &rate.per_s);
        if (problem || !(rate.per_s > 0) || isinf(rate.per_s))
            return refuse_value(reading, setting, value,
                                "not a clear rate above 0; write records per second as in 20000, "
                                "bytes as in \"50MB/s\", bits as in \"1Gbit/s\", or \"max\"");
    }
    *(struct rate *)field = rate;
    return true;
}

static const char *show_rate(struct arena *arena, const struct setting *setting G_GNUC_UNUSED,
                             const void *field)
{
    const struct rate *rate = field;
    if (isinf(rate->per_s))
        return "max";
    return quantity_show(arena, rate->per_s, rate->in_bytes ? DIMENSION_BYTE_RATE : DIMENSION_NONE);
}

const struct setting_type varying_bytes_type = {.takes = "size or distribution",
                                                .dimension = DIMENSION_BYTES,
                                                .has_parameters = true,
                                                .parse = parse_varying,
                                                .show = show_varying};
const struct setting_type varying_time_type = {.takes = "time or distribution",
                                               .dimension = DIMENSION_TIME,
                                               .has_parameters = true,
                                               .parse = parse_varying,
                                               .show = show_varying};
const struct setting_type keys_type = {
    .takes = "none, uniform, zipf", .has_parameters = true, .parse = parse_keys, .show = show_keys};
const struct setting_type rate_type = {.takes = "records per second, byte rate, max",
                                       .has_parameters = true,
                                       .parse = parse_rate,
                                       .show = show_rate};
