#include <math.h>
#include <string.h>

#include "analysis/format.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"
#include "cli/output/table.h"

/* A longer sweep shows its front, and leaves the rest to SQL. */
enum { MOST_ROWS = 60 };

#define FRONT_MARK "+"

static bool is_on_front(const struct sweep_report *report, const struct variant *variant)
{
    const GArray *front = report->campaign->conclusions;
    for (guint i = 0; report->shard.count == 1 && i < front->len; i++)
        if (g_array_index(front, struct conclusion, i).variant == variant)
            return true;
    return false;
}

static void add_headings(struct table *table, const struct sweep_report *report)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(cells, g_strdup(""));
    for (guint i = 0; i < report->axes->len; i++)
        g_ptr_array_add(cells, g_strdup(axis_at(report->axes, i)->key));
    for (guint i = 0; i < report->campaign->goals->len; i++)
        g_ptr_array_add(cells, g_strdup(goal_at(report->campaign, i)->measure.text));
    g_ptr_array_add(cells, g_strdup("Verdict"));
    table_add_cells(table, STYLE_BOLD, (const char *const *)cells->pdata);
}

/* Returns whether it has a star. */
static bool add_point(struct table *table, const struct sweep_report *report,
                      const struct variant *variant)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    bool has_star = false;
    g_ptr_array_add(cells, g_strdup(is_on_front(report, variant) ? FRONT_MARK : ""));
    for (char **each = variant->point.assignments; *each; each++)
        g_ptr_array_add(cells, g_strdup(strchr(*each, '=') + 1));
    for (guint i = 0; i < report->campaign->goals->len; i++) {
        g_ptr_array_add(cells, point_value(variant, goal_at(report->campaign, i)->measure));
        has_star |= g_str_has_suffix(cells->pdata[cells->len - 1], "*");
    }

    g_ptr_array_add(cells, g_strdup(variant_only_misses(variant)
                                        ? "MISSED"
                                        : outcome_verdict(variant_worst_outcome(variant))));
    table_add_cells(table, STYLE_PLAIN, (const char *const *)cells->pdata);
    table_style_last_cell(table, variant_holds(variant) ? STYLE_PLAIN : STYLE_BAD);
    return has_star;
}

static bool is_extrapolated(const struct campaign *campaign)
{
    bool is_shown = false, is_left = false;
    for (guint i = 0; i < campaign->goals->len; i++)
        is_shown |= g_str_has_prefix(goal_at(campaign, i)->measure.metric->name, "catch_up");
    for (guint i = 0; i < campaign->experiment->trials->len; i++)
        is_left |=
            outcome_value(g_array_index(campaign->experiment->trials, struct trial, i).outcome,
                          "catch_up_left_s") != 0;
    return is_shown && is_left;
}

static void print_points(const struct sweep_report *report)
{
    const GPtrArray *variants = report->campaign->experiment->variants;
    g_autofree char *alignments =
        g_strnfill(report->axes->len + report->campaign->goals->len + 2, 'r');
    alignments[strlen(alignments) - 1] = 'l';
    struct table *table = table_new(alignments);
    add_headings(table, report);
    bool has_star = false,
         has_front = report->shard.count == 1 && report->campaign->conclusions->len > 0;
    guint shown = 0;
    for (guint i = 0; i < variants->len && shown < MOST_ROWS; i++) {
        if (variants->len > MOST_ROWS && has_front && !is_on_front(report, variants->pdata[i]))
            continue;
        has_star |= add_point(table, report, variants->pdata[i]);
        shown++;
    }
    table_print_and_free(table);
    if (shown < variants->len)
        print_paragraph(NULL, "(%u more in the view `sweep_points`)", variants->len - shown);
    if (is_extrapolated(report->campaign))
        print_paragraph(
            NULL, "Past a run's end, catching up is extrapolated from its pace. - means never.");
    if (has_star)
        print_paragraph(NULL, STAR_MEANING);
    if (has_front)
        print_paragraph(
            NULL, FRONT_MARK
            " The Pareto front: it holds, and no other is better without being worse too.");
}

/* One for each kind of trouble, and each requirement. */
static void print_objections(const GPtrArray *variants)
{
    enum { MOST_OBJECTIONS = 3 };
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    for (guint i = 0; i < variants->len && told->len < MOST_OBJECTIONS; i++) {
        const struct variant *variant = variants->pdata[i];
        const struct finding *trouble = variant_first_trouble(variant);
        g_autofree char *objection = point_objection(variant);
        if (!objection)
            continue;
        const char *kind =
            trouble ? finding_kinds[trouble->code].code : variant_first_miss(variant)->text;
        if (g_ptr_array_find_with_equal_func(told, kind, g_str_equal, NULL))
            continue;
        print_paragraph(told->len ? "" : "Not holding", "%s: %s", variant->origin, objection);
        g_ptr_array_add(told, (void *)kind);
    }
}

void print_sweep_screen(const struct sweep_report *report)
{
    const struct experiment *experiment = report->campaign->experiment;
    print_campaign_title(report->campaign, "Sweep", report->database);
    g_autoptr(GString) line = g_string_new(format_count(experiment->variants->len, "point").text);
    if (report->shard.count > 1)
        g_string_append_printf(line, " of shard %" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT,
                               report->shard.number, report->shard.count);
    g_string_append(line, experiment->replications > 1 ? ", each the mean of " : ", each with ");
    g_string_append(line, format_count((double)experiment->replications, "seed").text);
    if (report->refusals->len > 0)
        g_string_append_printf(line, "; %u left out as invalid", report->refusals->len);
    if (experiment->reused_trials > 0)
        g_string_append_printf(line, "; %u of its runs had been made before",
                               experiment->reused_trials);
    print_paragraph(NULL, "%s", line->str);
    if (experiment->variants->len == 0)
        return;
    putchar('\n');
    print_points(report);
    putchar('\n');
    print_objections(experiment->variants);
    print_assumed((const struct variant *const *)experiment->variants->pdata,
                  experiment->variants->len);
}

json_t *sweep_json(const struct sweep_report *report)
{
    const struct experiment *experiment = report->campaign->experiment;
    json_t *points = json_array(), *goals = json_array();
    for (guint i = 0; i < report->campaign->goals->len; i++)
        if (goal_at(report->campaign, i)->prefer != PREFER_NEITHER)
            json_array_append_new(goals, text_json(goal_at(report->campaign, i)->measure.text));
    for (guint i = 0; i < experiment->variants->len; i++) {
        json_t *point = point_json(experiment->variants->pdata[i]);
        json_object_set_new(point, "pareto",
                            report->shard.count > 1 ? json_null()
                                                    : json_boolean(is_on_front(
                                                          report, experiment->variants->pdata[i])));
        json_array_append_new(points, point);
    }
    return JSON_OBJECT({"experiment_id", json_integer(experiment->id)},
                       {"reused_runs", json_integer(experiment->reused_trials)}, {"goals", goals},
                       {"points", points}, {"left_out", texts_json(report->refusals)});
}
