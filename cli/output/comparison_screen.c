#include "cli/output/comparison_screen.h"

#include "analysis/format.h"
#include "cli/output/comparison_tables.h"
#include "cli/output/sections.h"

enum { FINDINGS_SHOWN = 2 };

static void print_table(struct table *table)
{
    table_print_and_free(table);
    putchar('\n');
}

void print_comparison_screen(const struct comparison *comparison, const struct trends *trends,
                             const char *database)
{
    const struct experiment *experiment = comparison->experiment;
    const GPtrArray *variants = experiment->variants;
    const struct variant *baseline = variants->pdata[0];
    print_title("Comparison %" G_GINT64_FORMAT " in %s", experiment->id, database);
    print_paragraph(NULL, "Every side runs with the same %s, starting at %" G_GUINT64_FORMAT,
                    format_count((double)experiment->replications, "seed").text,
                    baseline->scenario->spec.seed);
    print_table(sides_table(experiment, false));
    for (size_t i = 1; i < variants->len; i++) {
        print_table(differences_table(comparison, variants->pdata[i]));
        print_table(changes_table(comparison, variants->pdata[i], ALL_CHANGES));
    }
    if (variants->len > 2 && variants->len <= MOST_SIDE_BY_SIDE)
        print_table(side_by_side_table(comparison));
    print_table(trends_table(trends));
    for (size_t i = 0; i < variants->len; i++) {
        const struct variant *variant = variants->pdata[i];
        g_autofree char *label = g_strconcat("Verdict ", variant->label, NULL);
        print_verdict(label, variant, FINDINGS_SHOWN);
        print_requirements("", variant);
    }
    putchar('\n');
    print_assumed((const struct variant *const *)variants->pdata, variants->len);
}
