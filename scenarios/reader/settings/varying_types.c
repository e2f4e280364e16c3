/* Sizes and times that may be a plain value or a distribution. */
#include "scenarios/reader/settings/parameters.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Beyond this, a lognormal's mean is set by draws too rare for any run to see. */
#define MAX_P99_OVER_MEDIAN 10000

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

/* Each has the setting's own dimension and range. */
static bool parse_numbers(struct reading *reading, const struct setting *setting,
                          const struct value *group, const char *const *names, double *numbers)
{
    const struct setting_type type = {.dimension = setting->type->dimension,
                                      .parse = number_type.parse};
    struct setting rows[G_N_ELEMENTS(distribution_parameters[0])] = {0};
    for (size_t i = 0; names[i]; i++)
        rows[i] = (struct setting){.name = names[i],
                                   .type = &type,
                                   .offset = i * sizeof(double),
                                   .min = setting->min,
                                   .max = setting->max};
    return parse_parameters(reading, setting, group, rows, numbers);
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
    static const struct setting kind_row = {.name = "distribution", .words = distribution_words};
    enum distribution_kind kind = DISTRIBUTION_CONSTANT;
    double numbers[2] = {0};
    if (value->kind != VALUE_GROUP) {
        if (!parse_quantity(reading, setting, value, &numbers[0]))
            return false;
    } else if (!parse_kind(reading, setting, value, &kind_row, &kind) ||
               !parse_numbers(reading, setting, value, distribution_parameters[kind], numbers)) {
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
