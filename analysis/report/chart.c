#include "analysis/report/chart.h"

#include <math.h>
#include <string.h>

/* Paths are drawn in a square of this side, which is stretched over the plot. */
#define SIDE 1000

/* About one for each pixel. A series of the usual thousand ticks is drawn whole. */
enum { COLUMNS = 1000 };
/* That fit under a narrow chart, and a wide one. */
enum { LETTERS_IN_A_ROW = 36, LETTERS_IN_A_WIDE_ROW = 120 };

static const char *const stroke_names[] = {[STROKE_SOLID] = "solid",
                                           [STROKE_DASHED] = "dashed",
                                           [STROKE_GREY] = "solid",
                                           [STROKE_MEASURED] = "measured",
                                           [STROKE_NONE] = "unjoined"};

static struct line *line_at(const struct chart *chart, guint index)
{
    return &g_array_index(chart->lines, struct line, index);
}

static const struct dot *dot_at(const struct line *line, guint index)
{
    return &g_array_index(line->dots, struct dot, index);
}

struct chart *chart_new(const char *title, const char *note, const char *unit)
{
    struct chart *chart = g_new(struct chart, 1);
    *chart = (struct chart){title, note, unit,

                            .lines = g_array_new(FALSE, FALSE, sizeof(struct line)),
                            .marks = g_array_new(FALSE, FALSE, sizeof(struct mark))};
    return chart;
}

void chart_free(struct chart *chart)
{
    for (guint i = 0; i < chart->lines->len; i++)
        g_array_unref(line_at(chart, i)->dots);
    g_array_unref(chart->lines);
    g_array_unref(chart->marks);
    g_free(chart);
}

struct line *chart_add_line(struct chart *chart, const char *name, enum stroke stroke)
{
    struct line line = {name, stroke == STROKE_GREY ? 0 : 1 + chart->colours_used++ % COLOURS,
                        stroke, g_array_new(FALSE, FALSE, sizeof(struct dot))};
    g_array_append_val(chart->lines, line);
    return line_at(chart, chart->lines->len - 1);
}

void line_add_dot(struct line *line, struct dot dot)
{
    g_array_append_val(line->dots, dot);
}

struct line *chart_add_series(struct chart *chart, const char *name, enum stroke stroke,
                              struct series series)
{
    struct line *line = chart_add_line(chart, name, stroke);
    if (series.count <= (size_t)2 * COLUMNS) {
        for (size_t i = 0; i < series.count; i++)
            line_add_dot(line, (struct dot){series.times_s[i], .y = series.values[i]});
        return line;
    }
    struct column columns[COLUMNS];
    thin(series, (struct time_window){0, series.times_s[series.count - 1]}, COLUMNS, columns);
    for (const struct column *column = columns; column < columns + COLUMNS; column++) {
        struct dot low = {column->low_time_s, .y = column->low},
                   high = {column->high_time_s, .y = column->high};
        line_add_dot(line, low.x < high.x ? low : high);
        if (low.y < high.y)
            line_add_dot(line, low.x < high.x ? high : low);
    }
    return line;
}

static struct extent extent_of(const struct chart *chart, bool is_x)
{
    struct extent extent = {0};
    for (guint i = 0; i < chart->lines->len; i++) {
        const struct line *line = line_at(chart, i);
        for (guint k = 0; k < line->dots->len; k++)
            extent_include(&extent, is_x ? dot_at(line, k)->x : dot_at(line, k)->y);
    }
    return extent;
}

struct extent chart_x_extent(const struct chart *chart)
{
    return extent_of(chart, true);
}

struct extent chart_y_extent(const struct chart *chart)
{
    return extent_of(chart, false);
}

static const char *class_of(struct html *page, const struct line *line)
{
    return html_text(page, "c%d %s", line->colour, stroke_names[line->stroke]);
}

static void put_legend(struct html *page, const struct chart *chart)
{
    PUT(page, "legend");
    for (guint i = 0; i < chart->lines->len; i++)
        PUT(page, "legend-item", class_of(page, line_at(chart, i)), line_at(chart, i)->name);
    html_close(page);
}

/* Each stretch starts with a step of no length, so that a lone value shows as a dot. */
static const char *path_of(struct html *page, const struct line *line, const struct scale *x,
                           const struct scale *y)
{
    GString *path = g_string_new(NULL);
    bool is_broken = true;
    for (guint i = 0; i < line->dots->len; i++) {
        const struct dot *dot = dot_at(line, i);
        bool is_gap = !isfinite(dot->y) || dot->x > x->high * (1 + 1e-9);
        if (!is_gap)
            g_string_append_printf(path, "%c%.6g %.4g%s", is_broken ? 'M' : 'L',
                                   SIDE * scale_share(x, dot->x), 0 - SIDE * scale_share(y, dot->y),
                                   is_broken ? "h0" : "");
        is_broken = is_gap;
    }
    return html_keep(page, g_string_free(path, FALSE));
}

static void put_dots(struct html *page, const struct line *line, const struct scale *x,
                     const struct scale *y)
{
    PUT(page, "dots", class_of(page, line));
    for (guint i = 0; i < line->dots->len; i++) {
        const struct dot *dot = dot_at(line, i);
        if (dot->title && isfinite(dot->y))
            PUT(page, "dot", html_length(page, scale_share(x, dot->x)),
                html_length(page, 1 - scale_share(y, dot->y)), dot->is_hollow ? "hollow" : "",
                dot->title, dot->value);
    }
    html_close(page);
}

static void put_marks(struct html *page, const GArray *marks, const struct scale *x)
{
    for (guint i = 0; i < marks->len; i++) {
        const struct mark *mark = &g_array_index(marks, struct mark, i);
        const char *place = html_length(page, scale_share(x, mark->x));
        PUT(page, "mark", mark->kind, place);
        if (*mark->label)
            PUT(page, "mark-label", mark->kind, place, mark->label);
    }
}

static void put_x_axis(struct html *page, const struct scale *x)
{
    size_t widest = 0, letters = 0;
    for (size_t i = 0; i < x->tick_count; i++) {
        widest = MAX(widest, strlen(x->ticks[i].label));
        letters += strlen(x->ticks[i].label);
    }
    PUT(page, "x-axis", letters + widest >= LETTERS_IN_A_ROW ? "crowded" : "");
    for (size_t i = 0; i < x->tick_count; i++)
        PUT(page, "x-tick", html_length(page, scale_share(x, x->ticks[i].value)),
            x->ticks[i].label);
    html_close(page);
}

static void put_y_axis(struct html *page, const struct scale *y)
{
    PUT(page, "y-axis", y->unit, y->is_log ? ", log scale" : "");
    for (size_t i = 0; i < y->tick_count; i++)
        PUT(page, "y-tick", html_length(page, 1 - scale_share(y, y->ticks[i].value)),
            y->ticks[i].label);
    html_close(page);
}

/* `clock` is NULL if x is no time. */
static void put_frame(struct html *page, const struct chart *chart, const struct scale *x,
                      const struct clock *clock)
{
    struct scale y = scale_of_values(page, chart_y_extent(chart), chart->unit);
    int digits = g_str_equal(chart->unit, "ms") ? PREDICTED_DIGITS : PLAIN_DIGITS;
    put_legend(page, chart);
    PUT(page, "frame", chart->is_short ? "short" : "", y.is_log ? "log" : "linear",
        html_text(page, "%g", y.low / y.unit_size), html_text(page, "%g", y.high / y.unit_size),
        y.unit, html_text(page, "%d", digits));
    put_y_axis(page, &y);
    PUT(page, "plot", chart->title);
    if (clock)
        PUT(page, "warm-up", html_length(page, scale_share(x, clock->warmup_s)));
    put_marks(page, clock ? clock->marks : chart->marks, x);
    PUT(page, "paths");
    for (guint i = 0; i < chart->lines->len; i++) {
        const struct line *line = line_at(chart, i);
        PUT(page, "path", class_of(page, line),
            line->stroke == STROKE_NONE ? "" : path_of(page, line, x, &y));
    }
    html_close(page);
    for (guint i = 0; !clock && i < chart->lines->len; i++)
        put_dots(page, line_at(chart, i), x, &y);
    html_close(page);
    html_close(page);
    put_x_axis(page, x);
}

void open_timed_figure(struct html *page, const char *title, const char *note,
                       const struct clock *clock)
{
    PUT(page, "timed-figure", title, note, html_text(page, "%.15g", clock->duration_s),
        html_text(page, "%.15g", clock->tick_s));
}

void put_time_axis(struct html *page, const struct clock *clock)
{
    struct scale time = scale_of_time(page, clock->duration_s);
    put_x_axis(page, &time);
}

bool put_span_label(struct html *page, double start, double room, const char *words)
{
    double letters = (double)strlen(words) + 1;
    bool fits = letters <= room * LETTERS_IN_A_WIDE_ROW;
    if (fits)
        PUT(page, "span-label", letters <= room * LETTERS_IN_A_ROW ? "" : "tight",
            html_length(page, start), html_length(page, room), words);
    return fits;
}

void chart_put_over_time(struct html *page, const struct chart *chart, const struct clock *clock)
{
    struct scale time = scale_of_time(page, clock->duration_s);
    open_timed_figure(page, chart->title, chart->note, clock);
    put_frame(page, chart, &time, clock);
    html_close(page);
}

void chart_put(struct html *page, const struct chart *chart, const struct scale *x,
               const char *x_title)
{
    PUT(page, "figure", chart->title, chart->note);
    put_frame(page, chart, x, NULL);
    PUT(page, "x-title",
        html_text(page, "%s%s%s%s", x_title, *x->unit ? ", " : "", x->unit,
                  x->is_log ? ", log scale" : ""));
    html_close(page);
}
