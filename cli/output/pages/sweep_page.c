#include "analysis/search/sweep.h"
#include "cli/output/pages/pages.h"
#include "cli/output/search_reports.h"

enum { MOST_OBJECTIONS = 3 };

static void put_best(struct html *page, const GPtrArray *front, const struct goal *goal)
{
    const struct variant *best = front->pdata[0];
    for (guint i = 1; i < front->len; i++)
        if (is_better_point(front->pdata[i], best, goal))
            best = front->pdata[i];
    PUT(page, "finding", "good", goal->prefer == PREFER_HIGHER ? "Highest" : "Lowest",
        html_text(page, "%s: %s, with %s", metric_words(page, goal->measure.text),
                  mean_words(page, best, goal->measure), best->origin));
}

static void put_verdict(struct html *page, const struct campaign *campaign, const GPtrArray *front)
{
    const struct experiment *points = campaign->experiment;
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    guint count = points->variants->len;
    for (guint i = 0; i < count; i++)
        if (!variant_holds(variant_at(points, i)))
            g_ptr_array_add(failing, points->variants->pdata[i]);
    if (failing->len == 0 || failing->len == count)
        PUT(page, "verdict", failing->len ? "bad" : "good",
            failing->len ? "No point holds" : "Every point holds");
    else
        PUT(page, "verdict", "caution",
            html_text(page, "%u of %u points %s", count - failing->len, count,
                      count - failing->len == 1 ? "holds" : "hold"));
    PUT(page, "findings");
    for (guint i = 0; front->len > 0 && i < campaign->goals->len; i++)
        if (goal_at(campaign, i)->prefer != PREFER_NEITHER)
            put_best(page, front, goal_at(campaign, i));
    for (guint i = 0; i < failing->len; i += 1 + (failing->len - 1) / MOST_OBJECTIONS) {
        const struct variant *point = failing->pdata[i];
        PUT(page, "finding", "bad", "Does not hold",
            html_text(page, "%s: %s", point->origin, html_keep(page, point_objection(point))));
    }
    html_close(page);
    html_close(page);
}

void put_sweep_page(const struct report *report)
{
    struct html *page = report->page;
    const struct recalled *recalled = report->recalled;
    g_autoptr(GArray) goals = g_array_copy(recalled->goals);
    struct campaign campaign = {.goals = goals, .experiment = recalled->experiment};
    const struct variant *first = variant_at(campaign.experiment, 0);
    sweep_choose_goals(&campaign);
    g_autoptr(GPtrArray) front = sweep_front(&campaign);

    put_header(report,
               html_text(page, "Sweep · experiment %" G_GINT64_FORMAT, campaign.experiment->id),
               &first->scenario->spec,
               html_text(page, "%s · %s of each",
                         format_count(campaign.experiment->variants->len, "point").text,
                         format_count((double)campaign.experiment->replications, "seed").text));
    put_verdict(page, &campaign, front);
    PUT(page, "note",
        html_text(page,
                  "A point holds if it keeps up, fails nothing and meets the requirements.%s%s",
                  campaign.experiment->replications == 1
                      ? " With one seed, a small difference may be chance: compare the finalists."
                      : "",
                  recalled->base_text ? ""
                                      : " The database does not say which metrics were asked "
                                        "for, so these are the usual ones."));
    put_assumed_line(page, first);
    put_search_charts(page, &campaign, front);
    put_settings(page, first, html_text(page, "Those of the point %s.", first->origin));
    put_search_repeat(report, first);
}
