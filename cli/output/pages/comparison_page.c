#include <math.h>

#include "cli/output/pages/pages.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"

#define LARGE_CHANGE 0.25

static guint count_readings(const struct comparison *comparison, const struct variant *variant,
                            enum reading reading)
{
    guint count = 0;
    for (guint i = 0; i < comparison->changes->len; i++)
        count += change_at(comparison, i)->variant == variant &&
                 change_at(comparison, i)->reading == reading;
    return count;
}

struct judgement {
    const char *tone, *words; /* with {} for the side */
};

static struct judgement judge(const struct comparison *comparison, const struct variant *variant)
{
    guint better = count_readings(comparison, variant, READING_BETTER);
    guint worse = count_readings(comparison, variant, READING_WORSE);
    if (variant_holds(variant) != variant_holds(variant->baseline))
        return variant_holds(variant) ? (struct judgement){"good", "{} holds, and A does not"}
                                      : (struct judgement){"bad", "A holds, and {} does not"};
    if (!variant_holds(variant))
        return (struct judgement){"bad", "Neither A nor {} holds"};
    if (variant->outcomes->len == 1)
        return (struct judgement){"plain", "One seed cannot tell {} from A"};
    if (better && worse)
        return (struct judgement){"caution", "{} is partly better and partly worse than A"};
    if (better || worse)
        return better ? (struct judgement){"good", "{} is better than A"}
                      : (struct judgement){"bad", "{} is worse than A"};
    return (struct judgement){"plain", "{} is not clearly better or worse than A"};
}

/* Load is neither good nor bad in itself, but is often what a worse latency buys. */
static const char *judgement_words(struct html *page, const struct comparison *comparison,
                                   const struct variant *variant)
{
    GString *words = g_string_new(judge(comparison, variant).words);
    g_string_replace(words, "{}", variant->label, 1);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = change_at(comparison, i);
        if (change->variant == variant && change->metric == metric_find("cpu_busy") &&
            change->reading >= READING_HIGHER && variant_holds(variant) &&
            variant_holds(variant->baseline))
            g_string_append_printf(
                words, ", with %s %s broker CPU",
                format_percent(to_digits(fabs(change->difference.mean) / change->baseline.mean,
                                         PREDICTED_DIGITS))
                    .text,
                change->reading == READING_LOWER ? "less" : "more");
    }
    return html_keep(page, g_string_free(words, FALSE));
}

/* A change that would matter, if more seeds bore it out. */
static void put_open_question(struct html *page, const struct comparison *comparison,
                              const struct variant *variant)
{
    guint count = 0;
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = change_at(comparison, i);
        count += change->variant == variant && change->reading == READING_WITHIN_NOISE &&
                 change->metric->prefer != PREFER_NEITHER &&
                 fabs(change->difference.mean) > LARGE_CHANGE * fabs(change->baseline.mean);
    }
    if (count > 0)
        PUT(page, "finding", "plain", "Unsettled",
            html_text(page,
                      "%s moved by over %s, but within noise. More --replications would tell.",
                      format_count(count, "metric").text, format_percent(LARGE_CHANGE).text));
}

static void put_highlights(struct html *page, const struct comparison *comparison,
                           const struct variant *variant)
{
    const struct variant *const both[] = {variant->baseline, variant};
    PUT(page, "findings");
    PUT(page, "finding", "plain", "The change", difference_words(page, variant->baseline, variant));
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        if (!variant_holds(both[i]))
            PUT(page, "finding", "bad", html_text(page, "Side %s", both[i]->label),
                html_keep(page, point_objection(both[i])));
    put_readings(page, comparison, variant, READING_BETTER);
    put_readings(page, comparison, variant, READING_WORSE);
    put_open_question(page, comparison, variant);
    html_close(page);
}

static const char *why_one_seed(const struct experiment *experiment)
{
    const struct trial *trials = &g_array_index(experiment->trials, struct trial, 0);
    for (guint i = 1; !experiment->id && i < experiment->trials->len; i++)
        if (trials[i].seed != trials[0].seed)
            return "these runs differ in their seeds, and so in their traffic";
    return "only one seed is stored for all sides";
}

static void put_verdict(struct html *page, const struct experiment *experiment)
{
    struct comparison comparison = comparison_make(experiment);
    guint count = experiment->variants->len;
    const struct variant *first = variant_at(experiment, 1);
    if (count == 2)
        PUT(page, "verdict", judge(&comparison, first).tone,
            judgement_words(page, &comparison, first));
    else
        PUT(page, "verdict", "plain", html_text(page, "%u sides against A", count - 1));
    for (guint side = 1; side < count; side++) {
        const struct variant *variant = variant_at(experiment, side);
        if (count > 2)
            PUT(page, "subheading", judgement_words(page, &comparison, variant));
        put_highlights(page, &comparison, variant);
    }
    if (experiment->replications == 1)
        PUT(page, "paragraph",
            html_text(page,
                      "There are no intervals, because %s. A difference may be chance. The command "
                      "at the end runs five seeds of each side.",
                      why_one_seed(experiment)));
    html_close(page);
    comparison_clear(&comparison);
}

static const char *file_for(struct html *page, const struct variant *variant)
{
    return html_text(page, "%s.cfg", variant->label);
}

static void put_repeat(struct html *page, const struct experiment *experiment)
{
    const char *command = "brokersim compare";
    for (guint i = 0; i < experiment->variants->len; i++)
        command = html_text(page, "%s %s", command, file_for(page, variant_at(experiment, i)));
    if (experiment->replications > 1)
        command = html_text(page, "%s --replications %d", command, (int)experiment->replications);
    PUT(page, "section", "repeat", "Repeat it");
    PUT(page, "paragraph", "Save the files below, which need no others, and run:");
    PUT(page, "command", command);
    for (guint i = 0; i < experiment->variants->len; i++)
        put_scenario_file(page, file_for(page, variant_at(experiment, i)),
                          variant_at(experiment, i)->scenario->resolved_text);
    html_close(page);
}

void put_comparison_page(const struct report *report)
{
    struct html *page = report->page;
    const struct experiment *experiment = report->recalled->experiment;
    const struct variant *baseline = variant_at(experiment, 0);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    put_header(report,
               experiment->id ? html_text(page, "Comparison %" G_GINT64_FORMAT, experiment->id)
                              : "Comparison of stored runs",
               &baseline->scenario->spec,
               html_text(page, "%s of each side",
                         format_count((double)experiment->replications, "seed").text));
    put_verdict(page, experiment);
    PUT(page, "table", "snug");
    PUT_HEADINGS(page, "llll", "Side", "Scenario", "Stored as", "Verdict");
    for (guint i = 0; i < experiment->variants->len; i++) {
        const struct variant *variant = variant_at(experiment, i);
        g_ptr_array_add(labels, variant->label);
        PUT(page, "row", "");
        PUT(page, "cell", "l", variant->label);
        PUT(page, "cell", "l", variant->scenario->spec.name);
        PUT(page, "cell", "l", html_keep(page, describe_runs(variant)));
        PUT(page, "tag-cell", standing_tone(variant), standing_words(variant));
        html_close(page);
    }
    html_close(page);
    put_assumed_line(page, baseline);
    const struct sides sides = {experiment, (const char *const *)labels->pdata};
    put_changes_section(page, sides);
    put_side_by_side(report, sides);
    put_settings(page, baseline, "Those of A. Changes lists where the others differ.");
    put_repeat(page, experiment);
}
