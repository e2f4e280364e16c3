#include <math.h>

#include "analysis/arithmetic/durability.h"
#include "analysis/search/sweep.h"
#include "cli/output/pages/pages.h"
#include "cli/output/search_reports.h"

/* Any of the variants may be NULL. */
struct tuned {
    const struct variant *baseline, *best; /* both on fresh seeds */
    const struct variant *choice;          /* one of those two */
};

static GPtrArray *points_of_stage(const struct experiment *experiment, const char *stage)
{
    GPtrArray *points = g_ptr_array_new();
    for (guint i = 0; i < experiment->variants->len; i++)
        if (g_str_equal(variant_at(experiment, i)->point.stage, stage))
            g_ptr_array_add(points, experiment->variants->pdata[i]);
    return points;
}

static const struct variant *last_of_stage(const struct experiment *experiment, const char *stage)
{
    g_autoptr(GPtrArray) points = points_of_stage(experiment, stage);
    return points->len ? points->pdata[points->len - 1] : NULL;
}

static struct tuned read_outcome(const struct recalled *recalled)
{
    struct tuned tuned = {last_of_stage(recalled->experiment, "baseline"),
                          last_of_stage(recalled->experiment, "confirmation"), NULL};
    if (recalled->conclusions->len > 0)
        tuned.choice = g_array_index(recalled->conclusions, struct conclusion, 0).variant;
    /* It was cut short. */
    if (!tuned.baseline ||
        (tuned.best && tuned.best->outcomes->len != tuned.baseline->outcomes->len))
        tuned.best = NULL;
    return tuned;
}

/* A release that stored no goals named the objective in its conclusion. */
static void restore_objective(const struct recalled *recalled, struct tuned tuned,
                              struct campaign *campaign)
{
    struct goal goal = {0};
    if (campaign->goals->len == 0 && tuned.choice &&
        scenario_add_measure(tuned.choice->scenario,
                             g_array_index(recalled->conclusions, struct conclusion, 0).detail, "",
                             &goal.measure, NULL)) {
        goal.prefer = goal.measure.metric->prefer == PREFER_HIGHER ? PREFER_HIGHER : PREFER_LOWER;
        g_array_append_val(campaign->goals, goal);
    }
    sweep_choose_goals(campaign);
}

/* What the objective is traded against: a bound that the user set, or else the usual price. */
static void add_rival_goal(struct campaign *campaign)
{
    const struct measure *objective = &goal_at(campaign, 0)->measure;
    const GArray *requirements = variant_at(campaign->experiment, 0)->scenario->requirements;
    bool is_latency = g_str_equal(objective->metric->unit, "ms");
    struct goal rival = {cluster_measure(is_latency ? "cpu_busy" : "produce_latency_p99_ms"),
                         PREFER_LOWER};
    for (guint i = requirements->len; i-- > 0;) {
        const struct requirement *each = &g_array_index(requirements, struct requirement, i);
        if (each->comparator != EQUAL && each->comparator != NOT_EQUAL &&
            !g_str_equal(each->measure.text, objective->text))
            rival = (struct goal){each->measure,
                                  each->comparator < EQUAL ? PREFER_LOWER : PREFER_HIGHER};
    }
    g_array_append_val(campaign->goals, rival);
}

static void put_gain(struct html *page, struct tuned tuned, const struct goal *goal)
{
    guint seeds = tuned.best->outcomes->len;
    double margin = to_digits(variant_change(tuned.baseline, tuned.best, &goal->measure, 1).margin,
                              PREDICTED_DIGITS);
    PUT(page, "finding", "plain", "Best found", difference_words(page, tuned.baseline, tuned.best));
    PUT(page, "finding", tuned.choice == tuned.best ? "good" : "plain", "Objective",
        html_text(page, "%s: %s, give or take %s, on %s", metric_words(page, goal->measure.text),
                  from_to_words(page, mean_words(page, tuned.baseline, goal->measure),
                                mean_words(page, tuned.best, goal->measure)),
                  quantity_words(page, margin, goal->measure.metric->unit),
                  format_count(seeds, "fresh seed").text));
    const char *way =
        durability_weakened(&tuned.baseline->scenario->spec, &tuned.best->scenario->spec);
    if (way)
        PUT(page, "finding", "caution", "Less durable", html_text(page, "It weakens %s.", way));
    if (!variant_holds(tuned.best))
        PUT(page, "finding", "bad", "On fresh seeds", html_keep(page, point_objection(tuned.best)));
}

static void put_verdict(struct html *page, struct tuned tuned, const struct goal *goal,
                        const struct experiment *finalists)
{
    if (!tuned.choice)
        PUT(page, "verdict", "bad", "No candidate was confirmed to hold");
    else if (tuned.choice == tuned.baseline)
        PUT(page, "verdict", "plain", "Keep the scenario as it is");
    else
        PUT(page, "verdict", "good", "Better settings were found");
    PUT(page, "findings");
    if (tuned.best) {
        struct comparison comparison = comparison_make(finalists);
        put_gain(page, tuned, goal);
        put_readings(page, &comparison, tuned.best, READING_WORSE);
        comparison_clear(&comparison);
    }
    if (tuned.baseline && !variant_holds(tuned.baseline))
        PUT(page, "finding", "bad", "As given", html_keep(page, point_objection(tuned.baseline)));
    html_close(page);
    html_close(page);
}

void put_tuning_page(const struct report *report)
{
    struct html *page = report->page;
    const struct recalled *recalled = report->recalled;
    struct tuned tuned = read_outcome(recalled);
    g_autoptr(GArray) goals = g_array_copy(recalled->goals);
    g_autoptr(GPtrArray) screened = points_of_stage(recalled->experiment, "screening");
    struct experiment part = *recalled->experiment;
    part.variants = screened;
    struct campaign campaign = {.goals = goals, .experiment = &part};
    restore_objective(recalled, tuned, &campaign);
    if (goals->len == 1)
        add_rival_goal(&campaign);
    g_autoptr(GPtrArray) front = sweep_front(&campaign);
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    g_ptr_array_add(both, (void *)tuned.baseline);
    g_ptr_array_add(both, (void *)tuned.best);
    struct experiment finalists = *recalled->experiment;
    finalists.variants = both;
    const struct sides sides = {&finalists, (const char *const[]){"As given", "Best found"}};

    const struct variant *given = tuned.baseline ? tuned.baseline : screened->pdata[0];
    const struct spec *short_run = &variant_at(&part, 0)->scenario->spec;
    put_header(report, html_text(page, "Tuning · experiment %" G_GINT64_FORMAT, part.id),
               &given->scenario->spec,
               html_text(page, "%s screened", format_count(screened->len, "candidate").text));
    put_verdict(page, tuned, goal_at(&campaign, 0), &finalists);
    PUT(page, "note",
        html_text(page,
                  "The curves, maps and points are of the screening: one seed and %s for each.",
                  format_duration(ns_to_s(short_run->duration_ns)).text));
    put_assumed_line(page, given);
    if (tuned.best)
        put_changes_section(page, sides);
    put_search_charts(page, &campaign, front);
    if (tuned.best)
        put_side_by_side(report, sides);
    put_settings(page, given, tuned.baseline ? "As given." : "Those of the first candidate.");
    put_search_repeat(report, tuned.choice ? tuned.choice : given);
}
