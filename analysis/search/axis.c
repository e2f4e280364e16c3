#include "analysis/search/axis.h"

#include <math.h>
#include <string.h>

#include "analysis/format.h"
#include "analysis/refusal.h"
#include "scenarios/reader/text/names.h"
#include "scenarios/reader/text/quantity.h"

/* A range without a step takes every whole number if they are few, and else this many values. */
enum { FEW_WHOLE_NUMBERS = 20, SPREAD_VALUES = 6, WIDE_RANGE_RATIO = 20 };

/* Small steps may round to the same value without end, so repeats count too. */
enum { MOST_WITH_REPEATS = 10 * MOST_AXIS_VALUES };

struct range {
    enum dimension dimension;
    double from, to;
    double step, factor; /* both 0 if it names neither */
};

/* The first dimension that both ends have. */
static bool read_ends(const char *from, const char *to, struct range *range)
{
    static const enum dimension dimensions[] = {DIMENSION_NONE, DIMENSION_SIZE, DIMENSION_BYTE_RATE,
                                                DIMENSION_TIME};
    for (size_t i = 0; i < G_N_ELEMENTS(dimensions); i++) {
        range->dimension = dimensions[i];
        if (!quantity_parse(from, dimensions[i], &range->from) &&
            !quantity_parse(to, dimensions[i], &range->to))
            return range->from < range->to && isfinite(range->to);
    }
    return false;
}

static bool read_step(const char *text, struct range *range)
{
    if (g_ascii_tolower(*text) == 'x')
        return !quantity_parse(text + 1, DIMENSION_NONE, &range->factor) && range->factor > 1 &&
               range->from > 0;
    return !quantity_parse(text, range->dimension, &range->step) && range->step > 0 &&
           isfinite(range->step);
}

static bool is_whole(const struct range *range)
{
    return range->from == floor(range->from) && range->to == floor(range->to);
}

static double spread_value(const struct range *range, int index)
{
    if (index >= SPREAD_VALUES)
        return INFINITY;
    if (index == 0 || index == SPREAD_VALUES - 1)
        return index == 0 ? range->from : range->to;
    double share = (double)index / (SPREAD_VALUES - 1);
    bool is_wide = range->from > 0 && range->to >= WIDE_RANGE_RATIO * range->from;
    double value = is_wide ? range->from * pow(range->to / range->from, share)
                           : range->from + share * (range->to - range->from);
    value = to_digits(value, PREDICTED_DIGITS);
    return CLAMP(is_whole(range) && range->to > 1 ? round(value) : value, range->from, range->to);
}

static double value_at(const struct range *range, int index)
{
    enum { EXACT_DIGITS = 12 };
    if (range->step > 0)
        return to_digits(range->from + index * range->step, EXACT_DIGITS);
    if (range->factor == 0)
        return spread_value(range, index);
    double value = range->from * pow(range->factor, index);
    return is_whole(range) ? round(value) : to_digits(value, EXACT_DIGITS);
}

static void add_value(GPtrArray *values, const char *text)
{
    if (!g_ptr_array_find_with_equal_func(values, text, g_str_equal, NULL))
        g_ptr_array_add(values, g_strdup(text));
}

/* Returns whether the text is "FROM..TO", "FROM..TO:STEP" or "FROM..TO:xFACTOR".
 * `made` counts values with their repeats. */
static bool add_range(GPtrArray *values, const char *text, int *made)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\s*(?:\\.\\.|:)\\s*", text, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts);
    struct range range = {0};
    if (count < 2 || count > 3 || !read_ends(parts[0], parts[1], &range) ||
        (count == 3 && !read_step(parts[2], &range)))
        return false;
    if (count == 2 && is_whole(&range) && range.to - range.from < FEW_WHOLE_NUMBERS)
        range.step = 1;
    struct arena arena = {0};
    for (int i = 0; value_at(&range, i) <= range.to && values->len <= MOST_AXIS_VALUES &&
                    ++*made <= MOST_WITH_REPEATS;
         i++)
        add_value(values, quantity_show(&arena, value_at(&range, i), range.dimension));
    arena_clear(&arena);
    return true;
}

/* Up to the next comma that no bracket or quote holds. */
static size_t item_length(const char *text)
{
    int depth = 0;
    bool is_quoted = false;
    size_t length = 0;
    for (; text[length] && (text[length] != ',' || depth > 0 || is_quoted); length++) {
        is_quoted ^= text[length] == '"';
        if (!is_quoted)
            depth += !!strchr("([{", text[length]) - !!strchr(")]}", text[length]);
    }
    return length;
}

static bool add_listed(struct axis *axis, const char *list, GError **error)
{
    int made = 0;
    for (const char *rest = list; *rest; rest += *rest == ',') {
        g_autofree char *item = g_strndup(rest, item_length(rest));
        rest += strlen(item);
        g_strstrip(item);
        bool is_range = g_ascii_isdigit(*item) && strstr(item, "..");
        if (is_range && !add_range(axis->values, item, &made))
            return REFUSE(error,
                          "--vary %s: \"%s\" is no rising range; write one as in 1..6, 0..100:20 "
                          "or 16KiB..1MiB:x2",
                          axis->key, item);
        if (!is_range && *item)
            add_value(axis->values, item);
        if (axis->values->len > MOST_AXIS_VALUES || made > MOST_WITH_REPEATS)
            return REFUSE(error, "--vary %s is over the limit of %d values; take larger steps",
                          axis->key, MOST_AXIS_VALUES);
    }
    return true;
}

static bool add_axis(GArray *axes, const char *text, const struct scenario *scenario,
                     GError **error)
{
    struct axis axis = {g_strstrip(g_strndup(text, strcspn(text, "="))),
                        g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(axes, axis);
    for (guint i = 0; i + 1 < axes->len; i++)
        if (names_match(axis_at(axes, i)->key, axis.key))
            return REFUSE(error, "--vary %s is given twice; list all its values in one", axis.key);
    if (axes->len > MOST_AXES)
        return REFUSE(error, "--vary is over the limit of %d settings; vary fewer", MOST_AXES);
    const char *list = strchr(text, '=');
    if (!list)
        add_usual_values(axis.key, scenario, axis.values);
    else if (!add_listed(&axis, list + 1, error))
        return false;
    return axis.values->len > 0 ||
           REFUSE(error, "--vary %s needs values; write them as in %s=a,b,c or %s=1..6", axis.key,
                  axis.key, axis.key);
}

static void clear_axis(void *item)
{
    struct axis *axis = item;
    g_free(axis->key);
    g_ptr_array_unref(axis->values);
}

GArray *axes_read(char **texts, const struct scenario *scenario, GError **error)
{
    g_autoptr(GArray) axes = g_array_new(FALSE, FALSE, sizeof(struct axis));
    g_array_set_clear_func(axes, clear_axis);
    for (char **text = texts; *text; text++)
        if (!add_axis(axes, *text, scenario, error))
            return NULL;
    return g_steal_pointer(&axes);
}

double axes_size(const GArray *axes)
{
    double size = 1;
    for (guint i = 0; i < axes->len; i++)
        size *= axis_at(axes, i)->values->len;
    return size;
}

char **axes_assignments(const GArray *axes, const int *places)
{
    char **assignments = g_new0(char *, axes->len + 1);
    for (guint i = 0; i < axes->len; i++)
        assignments[i] = g_strconcat(axis_at(axes, i)->key, "=",
                                     axis_at(axes, i)->values->pdata[places[i]], NULL);
    return assignments;
}

void axes_places(const GArray *axes, int64_t index, int *places)
{
    for (guint i = axes->len; i-- > 0;) {
        places[i] = (int)(index % axis_at(axes, i)->values->len);
        index /= axis_at(axes, i)->values->len;
    }
}
