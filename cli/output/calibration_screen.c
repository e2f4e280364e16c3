#include "cli/output/calibration_report.h"

#include <math.h>

#include "analysis/format.h"
#include "cli/output/table.h"

/* Beyond these, the simulator does not explain a figure. */
#define POOR_THROUGHPUT_ERROR 0.15
#define POOR_LATENCY_ERROR 0.3

char *number_remark(const struct calibration *calibration, enum number_id id)
{
    const struct calibrated_number *number = &calibration->numbers[id];
    g_autofree char *low = number_text(id, number->low);
    g_autofree char *high = number_text(id, number->high);
    switch (number->status) {
    case NUMBER_FITTED:
        return g_strdup_printf("%s to %s", low, high);
    case NUMBER_BOUNDED:
        return g_strdup(number->after > number->before ? "or more" : "or less");
    case NUMBER_MISTAKEN:
        return g_strdup_printf("cannot be told from %s", hardware_numbers[number->likest].label);
    case NUMBER_UNFELT:
        return g_strdup_printf("try %s", hardware_numbers[id].shown_by);
    default:
        return g_strdup("given by --set");
    }
}

static void print_numbers(const struct calibration *calibration)
{
    struct table *fitted = table_new("lrrl");
    struct table *left = table_new("lrl");
    table_add_heading(fitted, "Fitted", "Before", "After", "Likely", NULL);
    table_add_heading(left, "Not identified", "Left at", "", NULL);
    bool any_is_changed = false;
    for (enum number_id id = 0; id < NUMBER_COUNT; id++) {
        const struct calibrated_number *number = &calibration->numbers[id];
        if (!is_changed(number) && !is_left(number))
            continue;
        g_autofree char *label = g_strconcat("  ", hardware_numbers[id].label, NULL);
        g_autofree char *before = number_text(id, number->before);
        g_autofree char *after = number_text(id, number->after);
        g_autofree char *remark = number_remark(calibration, id);
        if (is_changed(number))
            table_add_row(fitted, label, before, after, remark, NULL);
        else
            table_add_row(left, label, before, remark, NULL);
        any_is_changed |= is_changed(number);
    }
    if (!any_is_changed)
        table_add_line(fitted,
                       "  Nothing: no figure of these runs tells enough about the hardware.");
    table_print_and_free(fitted);
    putchar('\n');
    table_print_and_free(left);
}

static char *format_error(const struct figure *figure, double predicted)
{
    double error = figure_error(figure, predicted);
    if (!isfinite(error))
        return g_strdup("-");
    return fabs(error) < 0.005 ? g_strdup("0%") : g_strdup_printf("%+.0f%%", 100 * error);
}

static struct formatted format_prediction(double predicted)
{
    return format_number(to_digits(predicted, PLAIN_DIGITS));
}

static void add_figure_row(struct table *table, const struct checked_run *checked, size_t index)
{
    const struct figure *figure = &checked->run->figures[index];
    g_autofree char *metric = figure_name(figure);
    g_autofree char *name = g_strconcat("    ", metric, NULL);
    g_autofree char *error_before = format_error(figure, checked->before[index]);
    g_autofree char *error_after = format_error(figure, checked->after[index]);
    table_add_row(table, name, format_number(figure->value).text,
                  format_prediction(checked->before[index]).text, error_before,
                  format_prediction(checked->after[index]).text, error_after, NULL);
    double poor =
        figure->metric->formula == FORMULA_RATE ? POOR_THROUGHPUT_ERROR : POOR_LATENCY_ERROR;
    if (!(fabs(figure_error(figure, checked->after[index])) <= poor) &&
        !figure_would_print_alike(figure, checked->after[index]))
        table_style_last_cell(table, STYLE_CAUTION);
}

static void print_runs(const struct calibration *calibration, bool left_out)
{
    struct table *table = table_new("lrrrrr");
    table_add_heading(table, left_out ? "Left out of the fit" : "In the fit", "Measured", "Before",
                      "", "After", "", NULL);
    for (guint i = 0; i < calibration->runs->len; i++) {
        const struct checked_run *checked =
            &g_array_index(calibration->runs, struct checked_run, i);
        const struct measured_run *run = checked->run;
        if (checked->was_left_out != left_out)
            continue;
        g_autofree char *place = g_path_get_basename(run->source);
        table_add_line(table, "  %u. %s: %s", i + 1, place, run->label);
        for (size_t j = 0; j < run->figure_count; j++)
            if (run->figures[j].span != SPAN_SECOND_HALF)
                add_figure_row(table, checked, j);
    }
    putchar('\n');
    table_print_and_free(table);
}

static void print_errors(const struct calibration *calibration)
{
    static const char *const names[] = {[FIGURE_THROUGHPUT] = "  Throughput",
                                        [FIGURE_UNTHROTTLED] = "  Throughput, unthrottled",
                                        [FIGURE_MEDIAN_LATENCY] = "  Median latency",
                                        [FIGURE_NOT_ASKED_FOR] = "  All but throttled throughput"};
    struct table *table = table_new("lrrr");
    table_add_heading(table, "Median error where left out", "Figures", "Before", "After", NULL);
    for (enum figure_kind kind = 0; kind < G_N_ELEMENTS(names); kind++) {
        struct median_errors errors = calibration_errors(calibration, true, kind);
        if (errors.count > 0)
            table_add_row(table, names[kind], format_number((double)errors.count).text,
                          format_percent(errors.before).text, format_percent(errors.after).text,
                          NULL);
    }
    putchar('\n');
    table_print_and_free(table);
}

void print_calibration_screen(const struct calibration *calibration, const char *written)
{
    print_title("Calibration of %s on %s", calibration->cluster->spec.name,
                format_count(calibration->runs->len, "run").text);
    putchar('\n');
    print_numbers(calibration);
    print_runs(calibration, false);
    if (calibration->runs->len > 1) {
        print_runs(calibration, true);
        print_errors(calibration);
    }
    putchar('\n');
    if (calibration_errors(calibration, false, FIGURE_MEDIAN_LATENCY).count > 0)
        print_paragraph(NULL, "perf-test's percentiles are whole milliseconds, so half a "
                              "millisecond of their error may be its rounding.");
    if (calibration->runs->len == 1)
        print_paragraph(NULL, "With one run, none is left to check the fit on. Give more.");
    if (calibration->is_refitted)
        print_paragraph(NULL, "The runs that were left out then joined the fit, to give the "
                              "numbers above. --hold-out keeps runs out for good.");
    if (written)
        print_paragraph(NULL, "Wrote %s: run it, or name it in another file's extends.", written);
    else
        print_paragraph(NULL, "Nothing was written; add -o FILE to keep the numbers.");
}
