/* How sides differ from the first, in their settings and in their results. */
#include <math.h>

#include "analysis/experiments/differences.h"
#include "cli/output/comparison_tables.h"
#include "cli/output/pages/pages.h"
#include "cli/output/sections.h"

enum { DIFFERENCES_NAMED = 4 };

static const char *reading_tone(enum reading reading)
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

void put_readings(struct html *page, const struct comparison *comparison,
                  const struct variant *variant, enum reading reading)
{
    const struct variant *baseline = variant_at(comparison->experiment, 0);
    for (guint i = 0; i < comparison->changes->len; i++) {
        const struct change *change = change_at(comparison, i);
        if (change->variant == variant && change->reading == reading)
            PUT(page, "finding", reading_tone(reading), capitalised(page, reading_name(reading)),
                html_text(page, "%s: %s", metric_words(page, change->metric->name),
                          from_to_words(page, side_words(page, baseline, change),
                                        side_words(page, variant, change))));
    }
}

static const char *amount_words(struct html *page, double amount, const struct change *change)
{
    return change_dwarfs_baseline(change)
               ? quantity_words(page, to_digits(amount, PREDICTED_DIGITS), change->metric->unit)
               : html_text(page, "%s", format_amount(amount, change).text);
}

/* On an axis from -100% to +100%. */
static const char *place_of(struct html *page, double share)
{
    return html_length(page, (1 + CLAMP(share, -1, 1)) / 2);
}

static void put_interval(struct html *page, const struct change *change)
{
    double baseline = fabs(change->baseline.mean), mean = change->difference.mean;
    double margin = fmax(change->difference.margin, 0);
    const char *tone = reading_tone(change->reading);
    PUT(page, "interval-cell");
    if (baseline > 0 && fabs(mean) - margin < baseline)
        PUT(page, "interval", tone, place_of(page, (mean - margin) / baseline),
            place_of(page, (mean + margin) / baseline));
    if (fabs(mean) > baseline)
        PUT(page, "interval-beyond", tone, mean > 0 ? "100%" : "0%", mean > 0 ? "▸" : "◂");
    else if (baseline > 0 && !isnan(mean))
        PUT(page, "interval-mean", tone, place_of(page, mean / baseline));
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
    PUT(page, "titled-cell", "name", metric_words(page, change->metric->name),
        html_text(page, "%s: %s", change->metric->name, change->metric->meaning));
    PUT(page, "tag-cell", reading_tone(change->reading), reading_name(change->reading));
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
    PUT(page, "table", "stacks from-to");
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
                g_string_append_printf(
                    same, "%s%s: %s", same->len ? " · " : "",
                    metric_words(page, change->metric->name),
                    change->baseline.mean == 0 ? "0" : side_words(page, baseline, change));
            else
                put_change(page, baseline, change);
        }
    }
    html_close(page);
    if (same->len > 0)
        PUT(page, "note", html_text(page, "The same on both sides: %s", same->str));
}

static const char *or_none(const char *value)
{
    return value ? value : "none";
}

const char *difference_words(struct html *page, const struct variant *baseline,
                             const struct variant *variant)
{
    g_autoptr(GArray) differences = differences_between(baseline->scenario, variant->scenario);
    GString *words = g_string_new(differences->len ? "" : "No setting differs");
    for (guint i = 0; i < MIN(differences->len, DIFFERENCES_NAMED); i++) {
        const struct difference *each = &g_array_index(differences, struct difference, i);
        g_string_append_printf(words, "%s%s of %s: %s → %s", i ? " · " : "", each->setting->name,
                               each->setting->entity, or_none(each->before), or_none(each->after));
    }
    if (differences->len > DIFFERENCES_NAMED)
        g_string_append_printf(words, " · and %u more", differences->len - DIFFERENCES_NAMED);
    return html_keep(page, g_string_free(words, FALSE));
}

static void put_differences(struct html *page, const struct experiment *sides, guint side,
                            const char *const *labels)
{
    g_autoptr(GArray) differences =
        differences_between(variant_at(sides, 0)->scenario, variant_at(sides, side)->scenario);
    if (differences->len == 0)
        return;
    PUT(page, "table", "snug stacks from-to");
    PUT_HEADINGS(page, "llll", "Settings that differ", "", labels[0], labels[side]);
    for (guint i = 0; i < differences->len; i++) {
        const struct difference *each = &g_array_index(differences, struct difference, i);
        const char *owner = html_keep(page, setting_owner(each->setting));
        if (each->setting->status != SETTING_APPLIED)
            owner = html_text(page, "%s; no effect: %s", owner,
                              setting_status_name(each->setting->status));
        PUT_CELLS(page, "clcc", each->setting->name, owner, or_none(each->before),
                  or_none(each->after));
    }
    html_close(page);
}

/* The one that was asked for by its number, or else the first. */
static const struct outcome *outcome_to_draw(const struct variant *variant)
{
    for (guint i = 0; i < variant->outcomes->len; i++) {
        const struct outcome *outcome = variant->outcomes->pdata[i];
        if (outcome->run_id == variant->stored_run_id)
            return outcome;
    }
    return variant->outcomes->pdata[0];
}

static void put_overlays(const struct report *report, const struct experiment *sides,
                         const char *const *labels)
{
    struct shown_run runs[COLOURS] = {0};
    guint count = MIN(sides->variants->len, COLOURS);
    for (guint i = 0; i < count; i++) {
        const struct outcome *drawn = outcome_to_draw(variant_at(sides, i));
        runs[i] = (struct shown_run){labels[i], variant_at(sides, i), drawn,
                                     recall_results(report->recalled, drawn->run_id)};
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

void put_changes_section(struct html *page, struct sides sides)
{
    const struct experiment *experiment = sides.experiment;
    struct comparison comparison = comparison_make(experiment);
    PUT(page, "section", "changes", "Changes");
    for (guint side = 1; side < experiment->variants->len; side++) {
        if (experiment->variants->len > 2)
            PUT(page, "subheading",
                html_text(page, "%s against %s", sides.labels[side], sides.labels[0]));
        put_differences(page, experiment, side, sides.labels);
        put_changes(page, &comparison, side, sides.labels);
    }
    if (variant_at(experiment, 0)->outcomes->len > 1)
        PUT(page, "note",
            html_text(
                page,
                "The ± intervals hold all together with %s confidence. They cover chance, not "
                "the simulator's own error.",
                format_percent(CONFIDENCE).text));
    put_mark_note(page);
    html_close(page);
    comparison_clear(&comparison);
}

void put_side_by_side(const struct report *report, struct sides sides)
{
    struct html *page = report->page;
    PUT(page, "section", "findings", "Findings");
    for (guint side = 0; side < sides.experiment->variants->len; side++) {
        const struct variant *variant = variant_at(sides.experiment, side);
        PUT(page, "subheading",
            html_text(page, "%s: %s", sides.labels[side], standing_words(variant)));
        put_findings(page, variant);
    }
    html_close(page);
    put_overlays(report, sides.experiment, sides.labels);
}
