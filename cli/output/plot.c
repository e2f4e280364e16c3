#include "cli/output/plot.h"

#include <math.h>

#include "analysis/charting/graduation.h"
#include "cli/output/sparkline.h"
#include "cli/output/terminal.h"
#include "cli/output/time_axis.h"

/* A smaller number would not fit its margin. */
#define FINEST_SHOWN 1e-6

enum { MOST_CHARTS = 3, CHART_MARGIN = 11, VALUE_STEPS = 4, ROWS_ALONE = 12, ROWS_TOGETHER = 6 };
enum { MOST_LINES = 24, LONGEST_NAME = 28, VALUE_COLUMNS = 10 };

struct drawing {
    const struct plot *plot;
    struct display_unit unit;
    double peak; /* of all curves */
};

static const struct curve *curve_at(const struct plot *plot, guint index)
{
    return &g_array_index(plot->curves, struct curve, index);
}

static const struct stored_run *run_of(const struct plot *plot, const struct curve *curve)
{
    return &g_array_index(plot->runs, struct stored_run, curve->run);
}

static struct formatted shown(const struct drawing *drawing, double value)
{
    bool is_time = g_str_equal(drawing->plot->metric->unit, "ms");
    double rounded = round(value / drawing->unit.size / FINEST_SHOWN) * FINEST_SHOWN;
    return format_compact(to_digits(rounded, is_time ? PREDICTED_DIGITS : PLAIN_DIGITS));
}

/* Longer than the run's tick if its table was thinned. */
static struct formatted row_length(const struct curve *curve)
{
    return format_duration(curve->series.times_s[0]);
}

/* Solid up to the column's lowest value and shaded up to its highest, if they are a row apart. */
static const char *cell_of(struct column column, double row_size, int row)
{
    if (isnan(column.high))
        return row == 0 ? "·" : " ";
    double low = column.low / row_size, high = column.high / row_size;
    if (high - low < 1)
        return block_of((int)fmax(round(high * EIGHTHS), high > 0) - row * EIGHTHS);
    if (row < lround(low))
        return block_of(EIGHTHS);
    return row < lround(high) ? "░" : " ";
}

static void print_chart_heading(const struct drawing *drawing, const struct curve *curve)
{
    const struct plot *plot = drawing->plot;
    const struct stored_run *run = run_of(plot, curve);
    struct column range = series_range(curve->series, plot->window);
    const char *scope =
        g_str_has_prefix(curve->entity, scope_names[curve->scope]) ? "" : scope_names[curve->scope];
    g_autofree char *values =
        isnan(range.high)
            ? g_strdup("no samples")
            : g_strdup_printf("%s to %s %s, highest at %s", shown(drawing, range.low).text,
                              shown(drawing, range.high).text, drawing->unit.name.text,
                              format_moment(range.high_time_s, plot->window.to_s).text);
    print_paragraph(NULL, "%s%s%s in run %" G_GINT64_FORMAT " (%s): %s", scope, *scope ? " " : "",
                    curve->entity, run->run_id, run->name, values);
}

static void print_chart(const struct drawing *drawing, const struct curve *curve)
{
    const struct plot *plot = drawing->plot;
    struct frame frame = {plot->window, CHART_MARGIN, SCREEN_COLUMNS - CHART_MARGIN - 1};
    struct column columns[SCREEN_COLUMNS];
    thin(curve->series, plot->window, frame.column_count, columns);
    double top = drawing->peak > 0 ? drawing->peak / drawing->unit.size : 1;
    double step = round_step(fmax(top / VALUE_STEPS, FINEST_SHOWN));
    int steps = MAX(1, (int)ceil(top / step - 1e-9));
    int rows_per_step = ((plot->curves->len > 1 ? ROWS_TOGETHER : ROWS_ALONE) + steps - 1) / steps;

    print_chart_heading(drawing, curve);
    printf("%*s, in ticks of %s\n", CHART_MARGIN - 2, drawing->unit.name.text,
           row_length(curve).text);
    for (int row = steps * rows_per_step; row-- > 0;) {
        g_autoptr(GString) line = g_string_new(NULL);
        div_t place = div(row + 1, rows_per_step);
        g_string_printf(line, "%*s %s", CHART_MARGIN - 2,
                        place.rem ? "" : format_compact(place.quot * step).text,
                        place.rem ? "│" : "┤");
        for (size_t i = 0; i < frame.column_count; i++)
            g_string_append(line,
                            cell_of(columns[i], step * drawing->unit.size / rows_per_step, row));
        puts(g_strchomp(line->str));
    }
    print_time_axis(&frame, "0", run_of(plot, curve)->warmup_s);
    print_marks(&frame, "", plot->timelines->pdata[curve->run]);
    print_faults(&frame, plot->timelines->pdata[curve->run]);
    putchar('\n');
}

/* A curve in a list of many. */
struct entry {
    guint index;
    double worst;
};

static bool is_worse_low(const struct metric *metric)
{
    return metric->formula == FORMULA_IDLE || metric->formula == FORMULA_TROUGH;
}

static int worst_first(const void *left, const void *right, void *metric)
{
    const struct entry *a = left, *b = right;
    if (isnan(a->worst) || isnan(b->worst))
        return !isnan(b->worst) - !isnan(a->worst);
    return ((a->worst < b->worst) - (a->worst > b->worst)) * (is_worse_low(metric) ? -1 : 1);
}

/* In their own order if there is room for all. */
static GArray *choose_entries(const struct plot *plot)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    for (guint i = 0; i < plot->curves->len; i++) {
        struct column range = series_range(curve_at(plot, i)->series, plot->window);
        struct entry entry = {i, is_worse_low(plot->metric) ? range.low : range.high};
        g_array_append_val(entries, entry);
    }
    if (entries->len > MOST_LINES) {
        g_array_sort_with_data(entries, worst_first, (void *)plot->metric);
        g_array_set_size(entries, MOST_LINES);
    }
    return entries;
}

/* A long name keeps its end, where its number is. */
static char *short_name(const struct plot *plot, const struct curve *curve)
{
    g_autofree char *whole = plot->runs->len > 1
                                 ? g_strdup_printf("%s, run %" G_GINT64_FORMAT, curve->entity,
                                                   run_of(plot, curve)->run_id)
                                 : g_strdup(curve->entity);
    g_autofree char *safe = printable(whole);
    const char *end = safe;
    while (columns_of(end) >= LONGEST_NAME)
        end = g_utf8_next_char(end);
    return g_strconcat(end > safe ? "…" : "", end, NULL);
}

static void print_list_marks(const struct plot *plot, const struct frame *frame)
{
    for (guint run = 0; run < MIN(plot->runs->len, MOST_LINES); run++) {
        g_autofree char *label = g_strdup_printf(
            "run %" G_GINT64_FORMAT, g_array_index(plot->runs, struct stored_run, run).run_id);
        print_marks(frame, plot->runs->len > 1 ? label : "", plot->timelines->pdata[run]);
    }
    if (plot->runs->len == 1)
        print_faults(frame, plot->timelines->pdata[0]);
}

static void print_list(const struct drawing *drawing)
{
    const struct plot *plot = drawing->plot;
    const struct stored_run *first = run_of(plot, curve_at(plot, 0));
    g_autoptr(GArray) entries = choose_entries(plot);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    struct frame frame = {plot->window, CHART_MARGIN, 0};
    for (guint i = 0; i < entries->len; i++) {
        g_ptr_array_add(
            names, short_name(plot, curve_at(plot, g_array_index(entries, struct entry, i).index)));
        frame.margin = MAX(frame.margin, columns_of(names->pdata[i]) + 2);
    }
    frame.column_count = SCREEN_COLUMNS - frame.margin - VALUE_COLUMNS;
    const char *worst = is_worse_low(plot->metric) ? "lowest" : "highest";
    if (plot->runs->len == 1)
        print_paragraph(NULL, "Run %" G_GINT64_FORMAT " (%s), in ticks of %s", first->run_id,
                        first->name, row_length(curve_at(plot, 0)).text);
    print_paragraph(NULL, "Each line goes from 0 to %s %s, and its %s value is beside it.",
                    shown(drawing, fmax(drawing->peak, 0)).text, drawing->unit.name.text, worst);
    for (guint i = 0; i < entries->len; i++) {
        struct entry entry = g_array_index(entries, struct entry, i);
        g_autofree char *line = sparkline(curve_at(plot, entry.index)->series, plot->window,
                                          drawing->peak, plot->metric->prefer, frame.column_count);
        printf("%*s%s │%s%*s\n", (int)(frame.margin - 2 - columns_of(names->pdata[i])), "",
               (char *)names->pdata[i], line, VALUE_COLUMNS, shown(drawing, entry.worst).text);
    }
    print_time_axis(&frame, "", first->warmup_s);
    print_list_marks(plot, &frame);
    putchar('\n');
    if (entries->len < plot->curves->len)
        print_paragraph(NULL, "These are the %u %s of %s; --entity picks others.", entries->len,
                        worst, format_number(plot->curves->len).text);
}

void print_plot(const struct plot *plot)
{
    struct drawing drawing = {plot, .peak = NAN};
    for (guint i = 0; i < plot->curves->len; i++)
        drawing.peak =
            fmax(drawing.peak, series_range(curve_at(plot, i)->series, plot->window).high);
    drawing.unit = display_unit_for(plot->metric->unit, drawing.peak);
    print_title("%s", plot->metric->name);
    print_paragraph(NULL, "For each tick: %s", plot->metric->meaning);
    putchar('\n');
    bool is_list = plot->curves->len > MOST_CHARTS;
    if (is_list)
        print_list(&drawing);
    for (guint i = 0; !is_list && i < plot->curves->len; i++)
        print_chart(&drawing, curve_at(plot, i));
    printf("x fault  r rebalance  ┄ warm-up  · no samples%s\n",
           is_list ? "" : "  ░ a column's lowest to highest");
}

static json_t *curve_json(const struct plot *plot, const struct curve *curve)
{
    json_t *times = json_array(), *values = json_array();
    double before_s = 0;
    for (size_t i = 0; i < curve->series.count && before_s < plot->window.to_s; i++) {
        before_s = curve->series.times_s[i];
        if (before_s <= plot->window.from_s)
            continue;
        json_array_append_new(times, number_json(before_s));
        json_array_append_new(values, number_json(curve->series.values[i]));
    }
    return JSON_OBJECT({"run_id", json_integer(run_of(plot, curve)->run_id)},
                       {"scope", text_json(scope_names[curve->scope])},
                       {"entity", text_json(curve->entity)}, {"times_s", times},
                       {"values", values});
}

json_t *plot_json(const struct plot *plot)
{
    json_t *series = json_array();
    for (guint i = 0; i < plot->curves->len; i++)
        json_array_append_new(series, curve_json(plot, curve_at(plot, i)));
    return JSON_OBJECT({"metric", text_json(plot->metric->name)},
                       {"unit", text_json(plot->metric->unit)}, {"series", series});
}
