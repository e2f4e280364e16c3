#include "cli/output/pages/search_charts.h"

#include <math.h>

#include "scenarios/reader/text/quantity.h"

static double magnitude_of(const char *text)
{
    static const enum dimension dimensions[] = {DIMENSION_NONE, DIMENSION_SIZE, DIMENSION_TIME,
                                                DIMENSION_BYTE_RATE};
    double magnitude = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(dimensions); i++)
        if (!quantity_parse(text, dimensions[i], &magnitude))
            return magnitude;
    return INFINITY;
}

static int by_magnitude(const void *left, const void *right)
{
    const char *a = *(char *const *)left, *b = *(char *const *)right;
    double first = magnitude_of(a), second = magnitude_of(b);
    return (first > second) - (first < second);
}

static int most_values_first(const void *left, const void *right)
{
    return (int)((const struct varied *)right)->values->len -
           (int)((const struct varied *)left)->values->len;
}

static void clear_varied(void *item)
{
    g_ptr_array_unref(((struct varied *)item)->values);
}

static GArray *find_varied(struct html *page, const struct experiment *points)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct varied));
    g_array_set_clear_func(all, clear_varied);
    char **assignments = variant_at(points, 0)->point.assignments;
    for (guint place = 0; assignments[place]; place++) {
        struct varied varied = {
            place,
            html_text(page, "%.*s", (int)strcspn(assignments[place], "="), assignments[place]),
            g_ptr_array_new()};
        for (guint i = 0; i < points->variants->len; i++) {
            char *value = assigned_value(variant_at(points, i), place);
            if (!g_ptr_array_find_with_equal_func(varied.values, value, g_str_equal, NULL))
                g_ptr_array_add(varied.values, value);
        }
        g_ptr_array_sort(varied.values, by_magnitude);
        g_array_append_val(all, varied);
    }
    g_array_sort(all, most_values_first);
    return all;
}

bool is_better_point(const struct variant *point, const struct variant *rival,
                     const struct goal *goal)
{
    if (variant_holds(point) != variant_holds(rival))
        return variant_holds(point);
    return isnan(goal_loss(goal, rival)) || goal_loss(goal, point) < goal_loss(goal, rival);
}

guint index_in(const struct varied *varied, const struct variant *point)
{
    guint index = 0;
    if (varied)
        g_ptr_array_find_with_equal_func(varied->values, assigned_value(point, varied->place),
                                         g_str_equal, &index);
    return index;
}

struct dot dot_for(struct html *page, const struct variant *point, double x,
                   const struct goal *goal)
{
    return (struct dot){x, goal_mean(point, goal),
                        html_text(page, "%s (%s)", point->origin, standing_words(point)),
                        mean_words(page, point, goal->measure), !variant_holds(point)};
}

const char *breakable(struct html *page, const char *key)
{
    GString *text = g_string_new(key);
    g_string_replace(text, ".", ".\u200B", 0);
    return html_keep(page, g_string_free(text, FALSE));
}

void put_search_charts(struct html *page, const struct campaign *campaign, GPtrArray *front)
{
    g_autoptr(GArray) varied = find_varied(page, campaign->experiment);
    const struct search search = {page, campaign, campaign->experiment, varied, front};
    if (varied->len > 0 && campaign->goals->len > 0) {
        put_setting_curves(&search);
        if (varied->len > 1 && varied_at(&search, 1)->values->len > 1)
            put_heat_maps(&search);
        put_front(&search);
    }
    put_points(&search);
}
