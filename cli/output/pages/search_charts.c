/* The points of a sweep or a tuning: curves, heat maps, the Pareto front, and a table. */

#include <math.h>
#include <string.h>

#include "cli/output/pages/pages.h"
#include "scenarios/reader/text/quantity.h"

enum { MOST_ROWS = 200, OPEN_ROWS = 30, MOST_FRONTS = 4, MOST_DOTS = 2000 };

/* A setting that was varied. */
struct varied {
    guint place; /* among a point's assignments */
    const char *key;
    GPtrArray *values; /* text: quantities rising, then words as they came */
};

struct search {
    struct html *page;
    const struct campaign *campaign;
    const struct experiment *points;
    GArray *varied;   /* those with the most values first */
    GPtrArray *front; /* of variants */
};

static const struct varied *varied_at(const struct search *search, guint index)
{
    return &g_array_index(search->varied, struct varied, index);
}

static char *value_of(const struct variant *point, guint place)
{
    return strchr(point->point.assignments[place], '=') + 1;
}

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
            char *value = value_of(variant_at(points, i), place);
            if (!g_ptr_array_find_with_equal_func(varied.values, value, g_str_equal, NULL))
                g_ptr_array_add(varied.values, value);
        }
        g_ptr_array_sort(varied.values, by_magnitude);
        g_array_append_val(all, varied);
    }
    g_array_sort(all, most_values_first);
    return all;
}

static double mean_of(const struct variant *point, const struct goal *goal)
{
    return outcomes_mean(point->outcomes, &goal->measure).value;
}

static const struct goal *first_aim(const struct campaign *campaign)
{
    for (guint i = 0; i < campaign->goals->len; i++)
        if (goal_at(campaign, i)->prefer != PREFER_NEITHER)
            return goal_at(campaign, i);
    return goal_at(campaign, 0);
}

bool is_better_point(const struct variant *point, const struct variant *rival,
                     const struct goal *goal)
{
    if (variant_holds(point) != variant_holds(rival))
        return variant_holds(point);
    return isnan(goal_loss(goal, rival)) || goal_loss(goal, point) < goal_loss(goal, rival);
}

static guint index_in(const struct varied *varied, const struct variant *point)
{
    guint index = 0;
    if (varied)
        g_ptr_array_find_with_equal_func(varied->values, value_of(point, varied->place),
                                         g_str_equal, &index);
    return index;
}

/* For each value of `down`, which may be NULL, a row with the best point at each of `across`. */
static const struct variant **best_points(const struct search *search, const struct varied *across,
                                          const struct varied *down)
{
    const struct variant **cells =
        g_new0(const struct variant *, (size_t)across->values->len *(down ? down->values->len : 1));
    for (guint i = 0; i < search->points->variants->len; i++) {
        const struct variant *point = variant_at(search->points, i);
        const struct variant **cell =
            &cells[index_in(down, point) * across->values->len + index_in(across, point)];
        if (!*cell || is_better_point(point, *cell, first_aim(search->campaign)))
            *cell = point;
    }
    return cells;
}

static struct dot dot_for(struct html *page, const struct variant *point, double x,
                          const struct goal *goal)
{
    return (struct dot){x, mean_of(point, goal),
                        html_text(page, "%s (%s)", point->origin, standing_words(point)),
                        mean_words(page, point, goal->measure), !variant_holds(point)};
}

/* Where its values have no unit, and Kafka's name for it does not end in one. */
static const char *unit_of(const struct varied *varied)
{
    if (!g_regex_match_simple("^[\\d.]+$", varied->values->pdata[0], 0, 0))
        return "";
    if (g_regex_match_simple("(^|\\.)rate$", varied->key, 0, 0))
        return "records/s";
    return g_regex_match_simple("(size|memory)$", varied->key, 0, 0) ? "bytes" : "";
}

static void add_every_point(const struct search *search, struct chart *chart,
                            const struct goal *goal, const struct varied *across)
{
    struct line *line = chart_add_line(chart, "every point", STROKE_NONE);
    line->colour = 0;
    for (guint i = 0; i < search->points->variants->len; i++) {
        const struct variant *point = variant_at(search->points, i);
        line_add_dot(line, dot_for(search->page, point, index_in(across, point), goal));
    }
}

static void put_curve(const struct search *search, const struct goal *goal,
                      const struct varied *across, const struct varied *down)
{
    struct html *page = search->page;
    const struct variant **cells = best_points(search, across, down);
    bool hides_points = !down && search->varied->len > 1;
    g_autoptr(chart_handle) chart = chart_new(
        metric_words(page, goal->measure.text),
        down ? html_text(page, "a line for each %s", down->key) : "", goal->measure.metric->unit);
    if (hides_points && search->points->variants->len <= MOST_ROWS)
        add_every_point(search, chart, goal, across);
    for (guint row = 0; row < (down ? down->values->len : 1); row++) {
        const char *name = hides_points ? "best point" : "result";
        struct line *line =
            chart_add_line(chart, down ? down->values->pdata[row] : name, STROKE_SOLID);
        line->colour = 1 + (int)row;
        for (guint i = 0; i < across->values->len; i++)
            if (cells[row * across->values->len + i])
                line_add_dot(line, dot_for(page, cells[row * across->values->len + i], i, goal));
    }
    g_free(cells);
    struct scale x = scale_of_names(page, across->values);
    x.unit = unit_of(across);
    chart_put(page, chart, &x, across->key);
}

/* A second setting has lines of its own if they would be few, and mostly whole. */
static const struct varied *setting_for_lines(const struct search *search)
{
    if (search->varied->len != 2)
        return NULL;
    guint lines = varied_at(search, 1)->values->len;
    return lines <= COLOURS &&
                   2 * search->points->variants->len > lines * varied_at(search, 0)->values->len
               ? varied_at(search, 1)
               : NULL;
}

static void put_curves(const struct search *search)
{
    struct html *page = search->page;
    const struct goal *aim = first_aim(search->campaign);
    const struct varied *down = setting_for_lines(search);
    PUT(page, "section", "curves", "Curves");
    PUT(page, "note",
        html_text(page, "Values of a setting are evenly spaced. A hollow dot does not hold.%s",
                  !down && search->varied->len > 1
                      ? html_text(page,
                                  " The best point at each value is the best by %s, whatever "
                                  "its other settings.",
                                  aim->measure.text)
                      : ""));
    PUT(page, "pair");
    for (guint i = 0; i < search->campaign->goals->len; i++)
        put_curve(search, goal_at(search->campaign, i), varied_at(search, 0), down);
    for (guint i = 1; !down && i < search->varied->len; i++)
        if (varied_at(search, i)->values->len > 1)
            put_curve(search, aim, varied_at(search, i), NULL);
    html_close(page);
    html_close(page);
}

static const char *breakable(struct html *page, const char *key)
{
    GString *text = g_string_new(key);
    g_string_replace(text, ".", ".\u200B", 0);
    return html_keep(page, g_string_free(text, FALSE));
}

static void put_heat_table(const struct search *search, const struct goal *goal,
                           const struct variant **cells)
{
    struct html *page = search->page;
    const struct varied *down = varied_at(search, 0), *across = varied_at(search, 1);
    guint width = across->values->len;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < width * down->values->len; i++)
        if (cells[i] && isfinite(mean_of(cells[i], goal)))
            g_array_append_vals(values, (double[]){mean_of(cells[i], goal)}, 1);
    struct shades shades = shades_for(values);
    PUT(page, "block");
    PUT(page, "subheading", metric_words(page, goal->measure.text));
    PUT(page, "table", "heat");
    PUT(page, "row", "");
    PUT(page, "heading", "r", "");
    PUT(page, "wide-heading", html_text(page, "%u", width), breakable(page, across->key));
    html_close(page);
    PUT(page, "row", "");
    PUT(page, "heading", "r", breakable(page, down->key));
    for (guint i = 0; i < width; i++)
        PUT(page, "heading", "centred", across->values->pdata[i]);
    html_close(page);
    for (guint row = 0; row < down->values->len; row++) {
        PUT(page, "row", "");
        PUT(page, "heading", "r", down->values->pdata[row]);
        for (guint i = 0; i < width; i++) {
            const struct variant *point = cells[row * width + i];
            double value = point ? to_digits(mean_of(point, goal), PREDICTED_DIGITS) : NAN;
            if (isnan(value))
                PUT(page, "cell", "", point ? "–" : "");
            else
                PUT(page, "cell",
                    html_text(page, "%s%s", shade_of(page, &shades, value),
                              variant_holds(point) ? "" : " fails"),
                    mean_words(page, point, goal->measure));
        }
        html_close(page);
    }
    html_close(page);
    html_close(page);
}

static void put_heat_maps(const struct search *search)
{
    struct html *page = search->page;
    const struct variant **cells = best_points(search, varied_at(search, 1), varied_at(search, 0));
    PUT(page, "section", "heat", "Heat maps");
    PUT(page, "note",
        html_text(
            page,
            "A stronger shade is a higher value. A point that is struck out does not hold, and a "
            "blank one was not run.%s",
            search->varied->len > 2 ? " Each cell has the best of its points, as the curves do."
                                    : ""));
    PUT(page, varied_at(search, 1)->values->len > 4 ? "block" : "pair");
    for (guint i = 0; i < search->campaign->goals->len; i++)
        put_heat_table(search, goal_at(search->campaign, i), cells);
    g_free(cells);
    html_close(page);
    html_close(page);
}

static bool is_on_front(const struct search *search, const struct variant *point)
{
    return g_ptr_array_find(search->front, point, NULL);
}

static void put_trade(const struct search *search, const struct goal *up, const struct goal *across)
{
    struct html *page = search->page;
    g_autoptr(chart_handle) chart =
        chart_new(metric_words(page, up->measure.text),
                  up->prefer == PREFER_HIGHER ? "higher is better" : "lower is better",
                  up->measure.metric->unit);
    guint count = search->points->variants->len;
    for (int on_front = 0; on_front < 2; on_front++) {
        struct line *line =
            chart_add_line(chart, on_front ? "on the front" : "other points", STROKE_NONE);
        line->colour = on_front;
        for (guint i = 0; i < count; i++) {
            const struct variant *point = variant_at(search->points, i);
            if (is_on_front(search, point) == on_front && isfinite(mean_of(point, across)) &&
                (on_front || i % (1 + count / MOST_DOTS) == 0))
                line_add_dot(line, dot_for(page, point, mean_of(point, across), up));
        }
    }

    struct scale x = scale_of_values(page, chart_x_extent(chart), across->measure.metric->unit);
    chart_put(page, chart, &x, metric_words(page, across->measure.text));
}

/* As what is lost or failed is, wherever a point holds. */
static bool is_0_on_front(const struct search *search, const struct goal *goal)
{
    for (guint i = 0; i < search->front->len; i++)
        if (mean_of(search->front->pdata[i], goal) != 0)
            return false;
    return search->front->len > 0;
}

static void put_front(const struct search *search)
{
    struct html *page = search->page;
    const struct goal *aims[1 + MOST_FRONTS];
    size_t count = 0;
    for (guint i = 0; i < search->campaign->goals->len && count < G_N_ELEMENTS(aims); i++) {
        const struct goal *goal = goal_at(search->campaign, i);
        if (goal->prefer != PREFER_NEITHER && !is_0_on_front(search, goal))
            aims[count++] = goal;
    }
    if (count < 2)
        return;
    PUT(page, "section", "front", "Pareto front");
    PUT(page, "note",
        html_text(page,
                  "A point is on the front if it holds, and no other is better by one metric "
                  "without being worse by another. A hollow dot does not hold.%s",
                  search->points->variants->len >= MOST_DOTS ? " Only some of the others are drawn."
                                                             : ""));
    PUT(page, "pair");
    for (size_t i = count - 1; i > 0; i--)
        put_trade(search, aims[0], aims[i]);
    html_close(page);
    html_close(page);
}

static void put_point_row(const struct search *search, const struct variant *point)
{
    struct html *page = search->page;
    PUT(page, "row", is_on_front(search, point) ? "strong" : "");
    for (guint i = 0; i < search->varied->len; i++)
        PUT(page, "cell", "r", value_of(point, varied_at(search, i)->place));
    for (guint i = 0; i < search->campaign->goals->len; i++)
        PUT(page, "cell", "r", mean_words(page, point, goal_at(search->campaign, i)->measure));
    PUT(page, "tag-cell", standing_tone(point),
        html_text(page, "%s%s", standing_words(point),
                  is_on_front(search, point) ? ", on the front" : ""));
    html_close(page);
}

static int by_settings(const void *left, const void *right, void *data)
{
    const struct search *search = data;
    int order = 0;
    for (guint i = 0; order == 0 && i < search->varied->len; i++)
        order = (int)index_in(varied_at(search, i), *(const void *const *)left) -
                (int)index_in(varied_at(search, i), *(const void *const *)right);
    return order;
}

static void put_points(const struct search *search)
{
    struct html *page = search->page;
    const GPtrArray *all = search->points->variants;
    const GPtrArray *listed = all->len > MOST_ROWS && search->front->len > 0 ? search->front : all;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < MIN(listed->len, MOST_ROWS); i++)
        g_ptr_array_add(shown, listed->pdata[i]);
    g_ptr_array_sort_with_data(shown, by_settings, (void *)search);
    PUT(page, "section", "points", "Points");
    PUT(page, shown->len <= OPEN_ROWS ? "block" : "fold", format_count(shown->len, "point").text);
    PUT(page, "table", "");
    PUT(page, "row", "");
    for (guint i = 0; i < search->varied->len; i++)
        PUT(page, "heading", "r", breakable(page, varied_at(search, i)->key));
    for (guint i = 0; i < search->campaign->goals->len; i++)
        PUT(page, "heading", "r", metric_words(page, goal_at(search->campaign, i)->measure.text));
    PUT(page, "heading", "l", "Verdict");
    html_close(page);
    for (guint i = 0; i < shown->len; i++)
        put_point_row(search, shown->pdata[i]);
    html_close(page);
    html_close(page);
    if (all->len > MOST_ROWS)
        PUT(page, "note", "The rest are in the database's view `sweep_points`.");
    put_mark_note(page);
    html_close(page);
}

void put_search_charts(struct html *page, const struct campaign *campaign, GPtrArray *front)
{
    g_autoptr(GArray) varied = find_varied(page, campaign->experiment);
    const struct search search = {page, campaign, campaign->experiment, varied, front};
    if (varied->len > 0 && campaign->goals->len > 0) {
        put_curves(&search);
        if (varied->len > 1 && varied_at(&search, 1)->values->len > 1)
            put_heat_maps(&search);
        put_front(&search);
    }
    put_points(&search);
}
