/* A search's metrics against the settings that it varied: curves and heat maps. */
#include <math.h>

#include "cli/output/pages/search_charts.h"

static const struct goal *first_aim(const struct campaign *campaign)
{
    for (guint i = 0; i < campaign->goals->len; i++)
        if (goal_at(campaign, i)->prefer != PREFER_NEITHER)
            return goal_at(campaign, i);
    return goal_at(campaign, 0);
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
    if (hides_points && search->points->variants->len <= MOST_POINTS)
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

void put_setting_curves(const struct search *search)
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

static void put_heat_table(const struct search *search, const struct goal *goal,
                           const struct variant **cells)
{
    struct html *page = search->page;
    const struct varied *down = varied_at(search, 0), *across = varied_at(search, 1);
    guint width = across->values->len;
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < width * down->values->len; i++)
        if (cells[i] && isfinite(goal_mean(cells[i], goal)))
            g_array_append_vals(values, (double[]){goal_mean(cells[i], goal)}, 1);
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
            double value = point ? to_digits(goal_mean(point, goal), PREDICTED_DIGITS) : NAN;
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

void put_heat_maps(const struct search *search)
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
