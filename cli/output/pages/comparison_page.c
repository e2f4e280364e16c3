#include <math.h>

#include "analysis/experiments/comparison.h"
#include "analysis/experiments/differences.h"
#include "cli/output/pages/pages.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"

static const struct change *change_at(const struct comparison *comparison, guint index)
{
    return &g_array_index(comparison->changes, struct change, index);
}

static const char *tone_of(enum reading reading)
{
    static const char *const tones[READING_LOWER + 1] = {
        [READING_BETTER] = "good", [READING_WORSE] = "bad", [READING_UNRELIABLE] = "caution"};
    return tones[reading] ? tones[reading] : "plain";
}

static const char *side_words(struct html *page, const struct variant *variant,
                              const struct change *change)
{
    return mean_words(page, variant, cluster_measure(change->metric->name));
}

/* A share of the baseline, unless the change dwarfs that. */
static const char *amount_words(struct html *page, double amount, const struct change *change)
{
    double baseline = fabs(change->baseline.mean);
    if (fabs(change->difference.mean) + fmax(change->difference.margin, 0) >= 10 * baseline)
        return quantity_words(page, to_digits(amount, PREDICTED_DIGITS), change->metric->unit);
    return quantity_words(page, to_digits(amount / baseline, PREDICTED_DIGITS), "ratio");
}

static void put_interval(struct html *page, const struct change *change)
{
    double baseline = fabs(change->baseline.mean), mean = change->difference.mean;
    double margin = fmax(change->difference.margin, 0);
    const char *tone = tone_of(change->reading);
    PUT(page, "interval-cell");
    if (fabs(mean) > baseline)
        PUT(page, "interval-beyond", tone, mean > 0 ? "100%" : "0%", mean > 0 ? "▸" : "◂");
    else if (baseline > 0 && !isnan(mean))
        PUT(page, "interval", tone,
            html_length(page, fmax(0, (1 + (mean - margin) / baseline) / 2)),
            html_length(page, (1 + mean / baseline) / 2),
            html_length(page, fmin(1, (1 + (mean + margin) / baseline) / 2)));
    html_close(page);
}

static void put_change(struct html *page, const struct variant *baseline,
                       const struct change *change)
{
    struct estimate difference = change->difference;
    const char *amount = "";
    if (!isnan(difference.mean))
        amount = html_text(page, "%s%s", difference.mean < 0 ? "−" : "+",
                           amount_words(page, fabs(difference.mean), change));
    if (!isnan(difference.margin))
        amount = html_text(page, "%s ± %s", amount, amount_words(page, difference.margin, change));
    PUT(page, "row", "");
    PUT(page, "titled-cell", "l", metric_words(page, change->metric->name),
        html_text(page, "%s: %s", change->metric->name, change->metric->meaning));
    PUT(page, "tag-cell", tone_of(change->reading), reading_name(change->reading));
    PUT(page, "cell", "r", side_words(page, baseline, change));
    PUT(page, "cell", "r", side_words(page, change->variant, change));
    PUT(page, "cell", "r", amount);
    put_interval(page, change);
    html_close(page);
}

/* What matters comes first, and what is the same with every seed is only named. */
static void put_changes(struct html *page, const struct comparison *comparison, guint side,
                        const char *const *labels)
{
    static const enum reading order[] = {
        READING_WORSE,        READING_BETTER,   READING_UNRELIABLE, READING_HIGHER,
        READING_LOWER,        READING_ONE_SEED, READING_NO_SAMPLES, READING_NEGLIGIBLE,
        READING_WITHIN_NOISE, READING_SAME};
    const struct variant *baseline = variant_at(comparison->experiment, 0);
    g_autoptr(GString) same = g_string_new(NULL);
    PUT(page, "table", "");
    PUT(page, "row", "");
    const char *const headings[] = {"Mean over the seeds", "", labels[0], labels[side], "Change"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
        PUT(page, "heading", i < 2 ? "l" : "r", headings[i]);
    PUT(page, "interval-heading");
    html_close(page);
    for (size_t place = 0; place < G_N_ELEMENTS(order); place++) {
        for (guint i = 0; i < comparison->changes->len; i++) {
            const struct change *change = change_at(comparison, i);
            if (change->variant != variant_at(comparison->experiment, side) ||
                change->reading != order[place])
                continue;
            if (change->reading == READING_SAME)
                g_string_append_printf(same, "%s%s: %s", same->len ? " · " : "",
                                       metric_words(page, change->metric->name),
                                       side_words(page, baseline, change));
            else
                put_change(page, baseline, change);
        }
    }
    html_close(page);
    if (same->len > 0)
        PUT(page, "note", html_text(page, "The same with every seed. %s", same->str));
}

static void put_differences(struct html *page, const struct experiment *sides, guint side,
                            const char *const *labels)
{
    g_autoptr(GArray) differences =
        differences_between(variant_at(sides, 0)->scenario, variant_at(sides, side)->scenario);
    if (differences->len == 0) {
        PUT(page, "paragraph", "No setting differs.");
        return;
    }
    PUT(page, "table", "snug");
    PUT_HEADINGS(page, "llll", "Settings that differ", "", labels[0], labels[side]);
    for (guint i = 0; i < differences->len; i++) {
        const struct difference *each = &g_array_index(differences, struct difference, i);
        const char *owner = html_keep(page, setting_owner(each->setting));
        if (each->setting->status != SETTING_APPLIED)
            owner = html_text(page, "%s; no effect: %s", owner,
                              setting_status_name(each->setting->status));
        PUT_CELLS(page, "clcc", each->setting->name, owner, each->before ? each->before : "–",
                  each->after ? each->after : "–");
    }
    html_close(page);
}

static void put_overlays(const struct report *report, const struct experiment *sides,
                         const char *const *labels)
{
    struct shown_run runs[COLOURS] = {0};
    guint count = MIN(sides->variants->len, COLOURS);
    for (guint i = 0; i < count; i++) {
        const struct outcome *first = variant_at(sides, i)->outcomes->pdata[0];
        runs[i] = (struct shown_run){labels[i], variant_at(sides, i), first,
                                     recall_results(report->recalled, first->run_id)};
    }
    if (count < sides->variants->len)
        PUT(report->page, "note",
            html_text(report->page, "The charts below show the first %u sides.", count));
    struct clock clock = clock_of(runs, count);
    put_measured_section(report, runs, count, &clock);
    put_time_section(report, runs, count, &clock);
    put_latency_section(report->page, runs, count);
    g_array_unref(clock.marks);
    for (guint i = 0; i < count; i++)
        results_free(runs[i].results);
}

void put_side_by_side(const struct report *report, const struct experiment *sides,
                      const char *const *labels)
{
    struct html *page = report->page;
    struct comparison comparison = comparison_make(sides);
    PUT(page, "section", "changes", "Changes");
    for (guint side = 1; side < sides->variants->len; side++) {
        if (sides->variants->len > 2)
            PUT(page, "subheading", html_text(page, "%s against %s", labels[side], labels[0]));
        put_differences(page, sides, side, labels);
        put_changes(page, &comparison, side, labels);
    }
    if (variant_at(sides, 0)->outcomes->len > 1)
        PUT(page, "note",
            html_text(
                page,
                "The ± intervals hold all together with %s confidence. They cover chance, not "
                "the simulator's own error.",
                format_percent(CONFIDENCE).text));
    put_star_note(page, sides->variants);
    html_close(page);
    comparison_clear(&comparison);

    PUT(page, "section", "findings", "Findings");
    for (guint side = 0; side < sides->variants->len; side++) {
        PUT(page, "subheading",
            html_text(page, "%s: %s", labels[side], standing_words(variant_at(sides, side))));
        put_findings(page, variant_at(sides, side));
    }
    html_close(page);
    put_overlays(report, sides, labels);
}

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
    const char *tone, *words;
};

static struct judgement judge(const struct comparison *comparison, const struct variant *variant)
{
    guint better = count_readings(comparison, variant, READING_BETTER);
    guint worse = count_readings(comparison, variant, READING_WORSE);
    if (variant_holds(variant) != variant_holds(variant->baseline))
        return variant_holds(variant) ? (struct judgement){"good", "holds, unlike"}
                                      : (struct judgement){"bad", "does not hold, unlike"};
    if (!variant_holds(variant))
        return (struct judgement){"bad", "does not hold, and nor does"};
    if (variant->outcomes->len == 1)
        return (struct judgement){"plain", "needs more than one seed to be told from"};
    if (better && worse)
        return (struct judgement){"caution", "is partly better and partly worse than"};
    if (better || worse)
        return better ? (struct judgement){"good", "is better than"}
                      : (struct judgement){"bad", "is worse than"};
    return (struct judgement){"plain", "is neither better nor worse than"};
}

static void put_highlights(struct html *page, const struct comparison *comparison,
                           const struct variant *variant)
{
    const struct variant *const both[] = {variant->baseline, variant};
    PUT(page, "findings");
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++)
        if (!variant_holds(both[i]))
            PUT(page, "finding", "bad", html_text(page, "Side %s", both[i]->label),
                html_keep(page, point_objection(both[i])));
    for (enum reading reading = READING_BETTER; reading <= READING_WORSE; reading++) {
        for (guint i = 0; i < comparison->changes->len; i++) {
            const struct change *change = change_at(comparison, i);
            if (change->variant == variant && change->reading == reading)
                PUT(page, "finding", tone_of(reading), capitalised(page, reading_name(reading)),
                    html_text(page, "%s: %s → %s", metric_words(page, change->metric->name),
                              side_words(page, variant->baseline, change),
                              side_words(page, variant, change)));
        }
    }
    html_close(page);
}

static void put_verdict(struct html *page, const struct experiment *experiment)
{
    struct comparison comparison = comparison_make(experiment);
    guint count = experiment->variants->len;
    struct judgement first = judge(&comparison, variant_at(experiment, 1));
    if (count == 2)
        PUT(page, "verdict", first.tone, html_text(page, "B %s A", first.words));
    else
        PUT(page, "verdict", "plain", html_text(page, "%u sides against A", count - 1));
    for (guint side = 1; side < count; side++) {
        const struct variant *variant = variant_at(experiment, side);
        if (count > 2)
            PUT(page, "subheading",
                html_text(page, "%s %s A", variant->label, judge(&comparison, variant).words));
        put_highlights(page, &comparison, variant);
    }
    if (experiment->replications == 1)
        PUT(page, "paragraph",
            "One seed cannot tell a change from noise. The command at the end runs five of each.");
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
    put_side_by_side(report, experiment, (const char *const *)labels->pdata);
    put_settings(page, baseline, "Those of A. Changes lists where the others differ.");
    put_repeat(page, experiment);
}
