#include "cli/output/stage_table.h"

#include <math.h>

#include "cli/output/sections.h"
#include "cli/output/table.h"

/* Of some column's total, from which a stage has a row of its own. */
#define SHOWN_SHARE 0.03

enum { LEAST_ROWS = 4, MOST_ROWS = 7, MOST_COLUMNS = 5, OTHER = STAGE_COUNT };

struct column {
    const char *heading;
    const double *stages_ms; /* NULL if no record finished that path */
    double rows_ms[STAGE_COUNT + 1];
    int decimals;
    bool is_starred;
};

struct layout {
    struct column columns[MOST_COLUMNS];
    int column_count, lines;
    bool has_row[STAGE_COUNT], has_star;
};

static double greatest_share(const struct layout *layout, enum stage stage)
{
    double share = 0;
    for (int i = 0; i < layout->column_count; i++) {
        const double *stages_ms = layout->columns[i].stages_ms;
        if (stages_ms)
            share = fmax(share, stages_ms[stage] / stages_total_ms(stages_ms));
    }
    return share;
}

static void choose_rows(struct layout *layout, int most_rows)
{
    for (int row = 0; row < most_rows; row++) {
        enum stage largest = STAGE_COUNT;
        double largest_share = SHOWN_SHARE;
        for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
            if (!layout->has_row[stage] && greatest_share(layout, stage) > largest_share) {
                largest = stage;
                largest_share = greatest_share(layout, stage);
            }
        }
        if (largest == STAGE_COUNT)
            return;
        layout->has_row[largest] = true;
        layout->lines++;
    }
}

/* To three digits of the total. The largest row takes what rounding leaves, so that they add up. */
static void round_rows(struct column *column, const bool *has_row)
{
    double total_ms = to_digits(stages_total_ms(column->stages_ms), PLAIN_DIGITS);
    double exponent = floor(log10(fmax(total_ms, 1e-3))) - (PLAIN_DIGITS - 1),
           step_ms = pow(10, exponent);
    column->decimals = (int)fmax(-exponent, 0);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        column->rows_ms[has_row[stage] ? stage : OTHER] += column->stages_ms[stage];
    int largest = 0;
    for (int row = 0; row <= OTHER; row++) {
        column->rows_ms[row] = round(column->rows_ms[row] / step_ms) * step_ms;
        total_ms -= column->rows_ms[row];
        largest = column->rows_ms[row] > column->rows_ms[largest] ? row : largest;
    }
    column->rows_ms[largest] += total_ms;
}

static char *cell_of(const struct column *column, double value_ms, const char *mark)
{
    if (!column->stages_ms || value_ms == 0)
        return g_strdup("-");
    return column->decimals ? g_strdup_printf("%s%.*f", mark, column->decimals, value_ms)
                            : g_strconcat(mark, format_number(round(value_ms)).text, NULL);
}

/* Past the last row is the total. */
static void add_row(struct table *table, const char *label, const struct layout *layout, int row)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(cells, g_strconcat("  ", label, NULL));
    for (int i = 0; i < layout->column_count; i++) {
        const struct column *column = &layout->columns[i];
        bool is_total = row > OTHER;
        double value_ms = is_total ? stages_total_ms(column->rows_ms) + column->rows_ms[OTHER]
                                   : column->rows_ms[row];
        g_ptr_array_add(cells,
                        cell_of(column, value_ms, is_total && column->is_starred ? "*" : ""));
    }
    table_add_cells(table, row > OTHER ? STYLE_BOLD : STYLE_PLAIN, (const char **)cells->pdata);
}

static void add_path(struct layout *layout, const struct explanation *explanation, enum path path,
                     const char *heading)
{
    const struct breakdown *all = breakdown_of_cluster(explanation->breakdowns, path);
    g_autofree char *mean = g_strconcat(path_names[path], "_latency_avg_ms", NULL);
    bool is_starred = all && !variant_can_trust(explanation->variant, metric_find(mean));
    layout->columns[layout->column_count++] =
        (struct column){heading, all ? all->average_ms : NULL, .is_starred = is_starred};
    layout->columns[layout->column_count++] =
        (struct column){"slowest 1%", all ? all->slowest_ms : NULL, .is_starred = is_starred};
    layout->has_star |= is_starred;
}

/* With no stage to show, it has one line. */
static struct layout lay_out(const struct explanation *explanation, int most_lines)
{
    enum { HEADING_OTHER_AND_TOTAL = 3 };
    struct layout layout = {0};
    add_path(&layout, explanation, PATH_ACKNOWLEDGEMENT, "to ack");
    add_path(&layout, explanation, PATH_END_TO_END, "end to end");
    const struct breakdown *failed = breakdown_of_cluster(explanation->breakdowns, PATH_FAILURE);
    if (failed)
        layout.columns[layout.column_count++] =
            (struct column){"failed", .stages_ms = failed->average_ms};
    int fixed_lines = HEADING_OTHER_AND_TOTAL + layout.has_star;
    choose_rows(&layout, CLAMP(most_lines - fixed_lines, LEAST_ROWS, MOST_ROWS));
    layout.lines += layout.lines ? fixed_lines : 1;
    return layout;
}

int stage_table_lines(const struct explanation *explanation, int most_lines)
{
    return lay_out(explanation, most_lines).lines;
}

void print_stage_table(const struct explanation *explanation, int most_lines)
{
    struct layout layout = lay_out(explanation, most_lines);
    if (layout.lines == 1) {
        print_paragraph("Latency", "No record was acknowledged or read after the warm-up.");
        return;
    }
    const char *headings[1 + MOST_COLUMNS] = {"Time in ms"};
    char alignments[2 + MOST_COLUMNS] = "l";
    for (int i = 0; i < layout.column_count; i++) {
        headings[1 + i] = layout.columns[i].heading;
        alignments[1 + i] = 'r';
        if (layout.columns[i].stages_ms)
            round_rows(&layout.columns[i], layout.has_row);
    }
    struct table *table = table_new(alignments);
    table_add_cells(table, STYLE_BOLD, headings);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (layout.has_row[stage])
            add_row(table, stage_words[stage].label, &layout, (int)stage);
    add_row(table, "other", &layout, OTHER);
    add_row(table, "mean in all", &layout, OTHER + 1);
    if (layout.has_star)
        table_add_line(table, STAR_MEANING);
    table_print_and_free(table);
}
