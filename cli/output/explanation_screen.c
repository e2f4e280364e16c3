#include "cli/output/explanation_screen.h"

#include <math.h>
#include <string.h>

#include "cli/output/sections.h"
#include "cli/output/stage_table.h"
#include "cli/output/terminal.h"

enum { FINDINGS_SHOWN = 3, ADVICE_SHOWN = 3, PRICES_SHOWN = 2, DROPPED_SHOWN = 3 };

#define INDENT "   "

static void print_sets(const GPtrArray *sets)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (guint i = 0; i < sets->len; i++) {
        const char *set = sets->pdata[i];
        bool is_plain = !set[strspn(set, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "=._-/")];
        g_autofree char *word = is_plain ? g_strdup(set) : g_shell_quote(set);
        if (line->len > 0 &&
            LABEL_COLUMNS + strlen(INDENT " --set ") + line->len + strlen(word) > SCREEN_COLUMNS) {
            print_paragraph("", INDENT "%s", line->str);
            g_string_truncate(line, 0);
        }
        g_string_append_printf(line, "%s--set %s", line->len > 0 ? " " : "", word);
    }
    print_paragraph("", INDENT "%s", line->str);
}

/* Two digits, unless they would hide the change. */
static void append_change(GString *text, const char *name, double before, double after)
{
    int digits = to_digits(before, PREDICTED_DIGITS) == to_digits(after, PREDICTED_DIGITS)
                     ? PLAIN_DIGITS
                     : PREDICTED_DIGITS;
    g_string_append_printf(text, "%s %s to %s", name, format_number(to_digits(before, digits)).text,
                           format_number(to_digits(after, digits)).text);
}

static void print_effect(const struct advice *advice)
{
    const struct proposal *proposal = advice->proposal;
    g_autoptr(GString) text = g_string_new(NULL);
    if (proposal->symptom.name)
        append_change(text, proposal->symptom.name, advice->effect.before, advice->effect.after);
    else
        g_string_printf(text, "%s is gone", proposal_code(proposal));
    g_string_append_printf(text, "; then %s", severities[advice->severity].verdict);
    if (advice->severity <= SEVERITY_RISK)
        g_string_append_printf(text, " (%s)", finding_kinds[advice->worst_finding].code);
    print_paragraph("", INDENT "%s", text->str);
}

static void print_price(const struct advice *advice)
{
    g_autoptr(GString) text =
        g_string_new(advice->weakens_durability ? "; WEAKER DURABILITY" : NULL);
    for (guint i = 0; i < MIN(advice->prices->len, PRICES_SHOWN); i++) {
        const struct price *price = &g_array_index(advice->prices, struct price, i);
        g_string_append(text, "; ");
        append_change(text, price->metric->name, price->before, price->after);
    }
    if (advice->proposal->caveat)
        g_string_append_printf(text, "; %s", advice->proposal->caveat);
    print_paragraph("", INDENT "Price: %s",
                    text->len > 0 ? text->str + strlen("; ") : "none measured");
}

/* Returns how many help. */
static guint print_helpful(const GArray *all)
{
    guint count = 0;
    for (; count < all->len && g_array_index(all, struct advice, count).status == ADVICE_HELPS;
         count++) {
        const struct advice *advice = &g_array_index(all, struct advice, count);
        if (count >= ADVICE_SHOWN)
            continue;
        print_paragraph(count ? "" : "Try", "%u. %s (rerun with %u seeds)", count + 1,
                        advice->proposal->action, advice->seeds);
        print_sets(advice->proposal->sets);
        print_effect(advice);
        print_price(advice);
    }
    return count;
}

/* Returns how many it named. */
static guint print_dropped(const GArray *all)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < all->len && count < DROPPED_SHOWN; i++) {
        const struct advice *advice = &g_array_index(all, struct advice, i);
        if (advice->status > ADVICE_UNCONFIRMED)
            g_string_append_printf(text, "%s%s: %s.", count++ ? " " : "", advice->proposal->action,
                                   advice_status_name(advice->status));
    }
    if (count > 0)
        print_paragraph("Tried too", "%s", text->str);
    return count;
}

static void print_advice(const struct explanation *explanation)
{
    const GArray *all = explanation->advice;
    guint helpful = print_helpful(all);
    if (helpful == 0) {
        bool is_well = outcome_severity(explained_run(explanation)) == SEVERITY_NOTE &&
                       !variant_first_miss(explanation->variant);
        const char *reason = all->len > 0 ? "None of the changes that were rerun helps."
                                          : "No change to a setting is known to help with this.";
        print_paragraph("Try", "%s", is_well ? "Nothing needs to change." : reason);
    }
    guint named = MIN(helpful, ADVICE_SHOWN) + print_dropped(all);
    if (named < all->len)
        print_paragraph("", "(%u more in the table `advice`)", all->len - named);
}

void print_explanation_screen(const struct explanation *explanation, const char *database)
{
    const struct variant *variant = explanation->variant;
    const struct outcome *run = explained_run(explanation);
    print_title("%s: run %" G_GINT64_FORMAT " in %s, seed %" G_GUINT64_FORMAT,
                variant->scenario->spec.name, run->run_id, database, run->seed);
    putchar('\n');
    print_stage_table(explanation);
    putchar('\n');
    print_verdict("Verdict", variant, FINDINGS_SHOWN);
    print_requirements("Required", variant);
    print_advice(explanation);
    for (guint i = 0; i < explanation->forecasts->len; i++)
        print_paragraph(i ? "" : "Forecast", "%s",
                        g_array_index(explanation->forecasts, struct forecast, i).message);
    print_assumed(&variant, 1);
}
