#include "cli/output/comparison_markdown.h"

#include "analysis/arithmetic/assumed.h"
#include "analysis/format.h"
#include "cli/output/comparison_tables.h"
#include "cli/output/markdown.h"
#include "cli/output/sections.h"

enum { FINDINGS_SHOWN = 3 };

static void print_headline(const GPtrArray *variants)
{
    printf("### Kafka simulation\n\n");
    for (guint i = 0; i < variants->len; i++) {
        const struct variant *variant = variants->pdata[i];
        printf("- **%s: %s**%s\n", variant->label, outcome_verdict(variant_worst_outcome(variant)),
               variant_first_miss(variant) ? "; **misses a requirement**" : "");
    }
    putchar('\n');
}

static void print_side(const struct comparison *comparison, const struct variant *variant)
{
    printf("#### %s against A\n\n", variant->label);
    table_print_markdown_and_free(differences_table(comparison, variant));
    table_print_markdown_and_free(changes_table(comparison, variant, CHANGES_THAT_SHOW));
    printf("<details><summary>The other metrics</summary>\n\n");
    table_print_markdown_and_free(changes_table(comparison, variant, CHANGES_THAT_DO_NOT));
    printf("</details>\n\n");
}

static void print_requirement(const struct variant *variant, guint index)
{
    const char *text =
        g_array_index(variant->scenario->requirements, struct requirement, index).text;
    g_autofree char *literal = markdown_literal(text),
                    *plain = describe_requirement(variant, index);
    g_autoptr(GString) line = g_string_new(plain);
    g_string_replace(line, text, literal, 1);
    printf("- Requirement %s\n", line->str);
}

static void print_verdict_list(const struct variant *variant)
{
    const struct outcome *worst = variant_worst_outcome(variant);
    g_autofree char *seeds = describe_verdict_seeds(variant);
    printf("**%s: %s**%s\n\n", variant->label, outcome_verdict(worst), seeds);
    for (guint i = 0; i < MIN(worst->findings->len, FINDINGS_SHOWN); i++) {
        g_autofree char *message =
            markdown_prose(g_array_index(worst->findings, struct finding, i).message);
        printf("- %s\n", message);
    }
    if (worst->findings->len > FINDINGS_SHOWN)
        printf("- (%u more)\n", worst->findings->len - FINDINGS_SHOWN);
    for (guint i = 0; i < variant->scenario->requirements->len; i++)
        print_requirement(variant, i);
    putchar('\n');
}

static void print_footing(const struct experiment *experiment)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < experiment->variants->len; i++)
        add_assumed_names(variant_at(experiment, i)->scenario, names);
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata),
                    *assumed = markdown_prose(*list ? list : "no inputs");
    printf("Simulated by brokersim " BROKERSIM_VERSION " with %s. Assumed: %s.\n",
           format_count((double)experiment->replications, "seed").text, assumed);
}

void print_comparison_markdown(const struct comparison *comparison, const struct trends *trends)
{
    const GPtrArray *variants = comparison->experiment->variants;
    print_headline(variants);
    table_print_markdown_and_free(sides_table(comparison->experiment, true));
    for (guint i = 1; i < variants->len; i++)
        print_side(comparison, variants->pdata[i]);
    printf("#### Over time\n\n");
    table_print_markdown_and_free(trends_table(trends));
    printf("#### Verdicts\n\n");
    for (guint i = 0; i < variants->len; i++)
        print_verdict_list(variants->pdata[i]);
    print_footing(comparison->experiment);
}
