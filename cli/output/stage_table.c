#include "cli/output/stage_table.h"

#include <math.h>

#include "cli/output/sections.h"
#include "cli/output/table.h"

/* Of some column's total, from which a stage has a row of its own. */
#define SHOWN_SHARE 0.03
/* Of the producers' memory, and times an even share, from which one broker's part is told. */
#define HOARDED_SHARE 0.6
#define HOARDING_FACTOR 1.5

enum { MOST_ROWS = 7, COLUMNS = 2 * PATH_COUNT, OTHER = STAGE_COUNT };

struct column {
    const double *stages_ms; /* NULL if no record finished that path */
    double rows_ms[STAGE_COUNT + 1];
    int decimals;
    bool is_trusted;
};

static double greatest_share(const struct column *columns, enum stage stage)
{
    double share = 0;
    for (const struct column *column = columns; column < columns + COLUMNS; column++)
        if (column->stages_ms)
            share = fmax(share, column->stages_ms[stage] / stages_total_ms(column->stages_ms));
    return share;
}

static bool has_row(const struct column *columns, enum stage stage)
{
    int greater = 0;
    for (enum stage other = 0; other < STAGE_COUNT; other++)
        greater += greatest_share(columns, other) > greatest_share(columns, stage);
    return greater < MOST_ROWS && greatest_share(columns, stage) >= SHOWN_SHARE;
}

/* To three digits of the total. The largest row takes what rounding leaves, so that they add up. */
static void round_rows(struct column *column, const struct column *columns)
{
    double total_ms = to_digits(stages_total_ms(column->stages_ms), PLAIN_DIGITS);
    double exponent = floor(log10(fmax(total_ms, 1e-3))) - (PLAIN_DIGITS - 1),
           step_ms = pow(10, exponent);
    column->decimals = (int)fmax(-exponent, 0);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        column->rows_ms[has_row(columns, stage) ? stage : OTHER] += column->stages_ms[stage];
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
static void add_row(struct table *table, const char *label, const struct column *columns, int row)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(cells, g_strconcat("  ", label, NULL));
    for (const struct column *column = columns; column < columns + COLUMNS; column++) {
        bool is_total = row > OTHER;
        double value_ms = is_total ? stages_total_ms(column->rows_ms) + column->rows_ms[OTHER]
                                   : column->rows_ms[row];
        g_ptr_array_add(cells,
                        cell_of(column, value_ms, is_total && !column->is_trusted ? "*" : ""));
    }
    table_add_cells(table, row > OTHER ? STYLE_BOLD : STYLE_PLAIN, (const char **)cells->pdata);
}

/* It matters only once send has had to wait for that memory. */
static void print_hoarder(const struct explanation *explanation)
{
    double brokers = spec_broker_count(&explanation->variant->scenario->spec);
    const struct outcome *run = explained_run(explanation);
    if (outcome_value(run, "buffer_wait_ratio") + outcome_value(run, "records_failed") == 0)
        return;
    for (guint i = 0; i < explanation->breakdowns->len; i++) {
        const struct breakdown *each = &g_array_index(explanation->breakdowns, struct breakdown, i);
        if (each->buffer_share >= fmax(HOARDED_SHARE, HOARDING_FACTOR / brokers))
            print_paragraph("Buffer", "Batches for %s held %s of the producers' memory in use.",
                            each->entity, format_percent(each->buffer_share).text);
    }
}

void print_stage_table(const struct explanation *explanation)
{
    struct column columns[COLUMNS] = {0};
    bool has_star = false, has_any = false;
    for (size_t path = 0; path < PATH_COUNT; path++) {
        const struct breakdown *all =
            breakdown_of_cluster(explanation->breakdowns, (enum path)path);
        if (!all)
            continue;
        g_autofree char *mean = g_strconcat(path_names[path], "_latency_avg_ms", NULL);
        bool is_trusted = variant_can_trust(explanation->variant, metric_find(mean));
        columns[2 * path] = (struct column){all->average_ms, .is_trusted = is_trusted};
        columns[2 * path + 1] = (struct column){all->slowest_ms, .is_trusted = is_trusted};
        has_star |= !is_trusted;
        has_any = true;
    }
    if (!has_any) {
        print_paragraph("Latency", "No record was acknowledged or read after the warm-up.");
        return;
    }
    for (struct column *column = columns; column < columns + COLUMNS; column++)
        if (column->stages_ms)
            round_rows(column, columns);

    struct table *table = table_new("lrrrr");
    table_add_heading(table, "Time in ms", "to ack", "slowest 1%", "end to end", "slowest 1%",
                      NULL);
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++)
        if (has_row(columns, stage))
            add_row(table, stage_words[stage].label, columns, (int)stage);
    add_row(table, "other", columns, OTHER);
    add_row(table, "mean in all", columns, OTHER + 1);
    if (has_star)
        table_add_line(table, STAR_MEANING);
    table_print_and_free(table);
    print_hoarder(explanation);
}
