#include "cli/output/comparison_tables.h"

#include <math.h>

#include "analysis/experiments/differences.h"
#include "analysis/format.h"
#include "cli/output/sections.h"

struct table *sides_table(const struct experiment *experiment, bool has_heading)
{
    struct table *table = table_new("llll");
    if (has_heading)
        table_add_heading(table, "Side", "Name", "From", "Stored as", NULL);
    for (size_t i = 0; i < experiment->variants->len; i++) {
        const struct variant *variant = experiment->variants->pdata[i];
        g_autofree char *label = g_strconcat("  ", variant->label, NULL);
        g_autofree char *runs = describe_runs(variant);
        table_add_row(table, label, variant->scenario->spec.name, variant->origin, runs, NULL);
    }
    return table;
}

struct table *differences_table(const struct comparison *comparison, const struct variant *variant)
{
    const struct variant *baseline = comparison->experiment->variants->pdata[0];
    g_autoptr(GArray) differences = differences_between(baseline->scenario, variant->scenario);
    struct table *table = table_new("lrrl");
    if (differences->len == 0) {
        table_add_line(table, "No setting differs between %s and %s.", baseline->label,
                       variant->label);
        return table;
    }
    table_add_heading(table, "Settings that differ", baseline->label, variant->label, "", NULL);
    for (size_t i = 0; i < differences->len; i++) {
        const struct difference *difference = &g_array_index(differences, struct difference, i);
        const struct setting_in_effect *setting = difference->setting;
        g_autofree char *owner = setting_owner(setting);
        g_autofree char *name = g_strdup_printf("  %s: %s", owner, setting->name);
        table_add_row(
            table, name, difference->before ? difference->before : "-",
            difference->after ? difference->after : "-",
            setting->status == SETTING_APPLIED ? "" : setting_status_name(setting->status), NULL);
    }
    return table;
}

bool change_dwarfs_baseline(const struct change *change)
{
    double reach = fabs(change->difference.mean) + fmax(change->difference.margin, 0);
    return reach >= 10 * fabs(change->baseline.mean);
}

struct formatted format_amount(double amount, const struct change *change)
{
    return change_dwarfs_baseline(change)
               ? format_compact(to_digits(amount, PREDICTED_DIGITS))
               : format_percent(to_digits(amount / fabs(change->baseline.mean), PREDICTED_DIGITS));
}

static enum style style_of(enum reading reading)
{
    switch (reading) {
    case READING_BETTER:
        return STYLE_GOOD;
    case READING_WORSE:
        return STYLE_BAD;
    case READING_UNRELIABLE:
        return STYLE_CAUTION;
    default:
        return STYLE_PLAIN;
    }
}

static char *show_side(const struct variant *variant, const struct change *change)
{
    struct side side = variant == change->variant ? change->changed : change->baseline;
    return starred(variant, change->metric, side.mean, side.trusted);
}

static void add_change_row(struct table *table, const struct variant *baseline,
                           const struct change *change)
{
    struct estimate difference = change->difference;
    g_autofree char *name = g_strconcat("  ", change->metric->name, NULL);
    g_autofree char *before = show_side(baseline, change);
    g_autofree char *after = show_side(change->variant, change);
    g_autoptr(GString) amount = g_string_new(NULL), margin = g_string_new(NULL);
    if (change->reading != READING_SAME && change->reading != READING_NO_SAMPLES) {
        g_string_printf(amount, "%c%s", difference.mean < 0 ? '-' : '+',
                        format_amount(fabs(difference.mean), change).text);
        if (!isnan(difference.margin))
            g_string_printf(margin, "±%s", format_amount(difference.margin, change).text);
    }
    table_add_row(table, name, before, after, amount->str, margin->str,
                  reading_name(change->reading), NULL);
    table_style_last_cell(table, style_of(change->reading));
}

static bool has_star(struct side side)
{
    return !side.trusted && !isnan(side.mean);
}

static bool shows(const struct change *change)
{
    return change->reading >= READING_UNRELIABLE || change->reading == READING_ONE_SEED;
}

struct table *changes_table(const struct comparison *comparison, const struct variant *variant,
                            enum changes which)
{
    const struct variant *baseline = comparison->experiment->variants->pdata[0];
    struct table *table = table_new("lrrrll");
    bool any_star = false, any_row = false;
    for (size_t i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        if (change->variant != variant ||
            !(which & (shows(change) ? CHANGES_THAT_SHOW : CHANGES_THAT_DO_NOT)))
            continue;
        if (!any_row)
            table_add_heading(table, "Mean over the seeds", baseline->label, variant->label,
                              "Change", "", "", NULL);
        any_row = true;
        add_change_row(table, baseline, change);
        any_star = any_star || has_star(change->baseline) || has_star(change->changed);
    }
    if (!any_row)
        table_add_line(table, which == CHANGES_THAT_SHOW
                                  ? "Every change is within noise, or under 1%%."
                                  : "None.");
    else if (comparison->experiment->replications > 1)
        table_add_line(table, "  The ± intervals hold all together with %s confidence.",
                       format_percent(CONFIDENCE).text);
    else
        table_add_line(table, "  One seed cannot tell a change from noise.");
    if (any_star)
        table_add_line(table, "  " STAR_MEANING);
    return table;
}

/* Returns whether they differ. */
static bool list_means(const struct comparison *comparison, const struct metric *metric,
                       GPtrArray *cells)
{
    bool differ = false;
    for (size_t i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        if (change->metric != metric)
            continue;
        if (cells->len == 1)
            g_ptr_array_add(cells, show_side(comparison->experiment->variants->pdata[0], change));
        g_ptr_array_add(cells, show_side(change->variant, change));
        differ |= shows(change);
    }
    return differ;
}

struct table *side_by_side_table(const struct comparison *comparison)
{
    const GPtrArray *variants = comparison->experiment->variants;
    g_autofree char *alignments = g_strnfill(variants->len + 1, 'r');
    alignments[0] = 'l';
    struct table *table = table_new(alignments);
    const char *labels[MOST_SIDE_BY_SIDE + 1] = {"Side by side, where they differ"},
                                           *names[MOST_SIDE_BY_SIDE + 1] = {""};
    for (size_t i = 0; i < variants->len; i++) {
        const struct variant *variant = variants->pdata[i];
        labels[i + 1] = variant->label;
        names[i + 1] = variant->scenario->spec.name;
    }
    table_add_cells(table, STYLE_BOLD, labels);
    if (g_strcmp0(names[1], names[2]) != 0)
        table_add_cells(table, STYLE_BOLD, names);
    for (size_t i = 0; i < comparison->changes->len; i++) {
        const struct change *change = &g_array_index(comparison->changes, struct change, i);
        if (change->variant != variants->pdata[1])
            break;
        const struct metric *metric = change->metric;
        g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(cells, g_strconcat("  ", metric->name, NULL));
        if (list_means(comparison, metric, cells))
            table_add_cells(table, STYLE_PLAIN, (const char *const *)cells->pdata);
    }
    return table;
}

struct table *trends_table(const struct trends *trends)
{
    struct table *table = table_new("lllr");
    table_add_heading(table, "First seed", "", trends->span, "peak", NULL);
    for (guint i = 0; i < trends->rows->len; i++) {
        const struct trend *trend = &g_array_index(trends->rows, struct trend, i);
        g_autofree char *label =
            g_strconcat("  ", i > 0 && trend[-1].label == trend->label ? "" : trend->label, NULL);
        table_add_row(table, label, trend->variant->label, trend->line, trend->peak, NULL);
    }
    return table;
}
