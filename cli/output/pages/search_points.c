/* A search's points against each other: the Pareto front, and a table. */
#include <math.h>

#include "cli/output/pages/search_charts.h"

enum { OPEN_ROWS = 30, MOST_FRONTS = 4, MOST_DOTS = 2000 };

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
            if (is_on_front(search, point) == on_front && isfinite(goal_mean(point, across)) &&
                (on_front || i % (1 + count / MOST_DOTS) == 0))
                line_add_dot(line, dot_for(page, point, goal_mean(point, across), up));
        }
    }

    struct scale x = scale_of_values(page, chart_x_extent(chart), across->measure.metric->unit);
    chart_put(page, chart, &x, metric_words(page, across->measure.text));
}

/* As what is lost or failed is, wherever a point holds. */
static bool is_0_on_front(const struct search *search, const struct goal *goal)
{
    for (guint i = 0; i < search->front->len; i++)
        if (goal_mean(search->front->pdata[i], goal) != 0)
            return false;
    return search->front->len > 0;
}

void put_front(const struct search *search)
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
        PUT(page, "cell", "r", assigned_value(point, varied_at(search, i)->place));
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

void put_points(const struct search *search)
{
    struct html *page = search->page;
    const GPtrArray *all = search->points->variants;
    const GPtrArray *listed =
        all->len > MOST_POINTS && search->front->len > 0 ? search->front : all;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    for (guint i = 0; i < MIN(listed->len, MOST_POINTS); i++)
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
    if (all->len > MOST_POINTS)
        PUT(page, "note", "The rest are in the database's view `sweep_points`.");
    put_mark_note(page);
    html_close(page);
}
