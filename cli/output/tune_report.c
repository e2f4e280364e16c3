#include <math.h>

#include "analysis/arithmetic/durability.h"
#include "analysis/experiments/differences.h"
#include "analysis/format.h"
#include "cli/output/search_reports.h"
#include "cli/output/sections.h"
#include "cli/output/table.h"

/* What a winner may have paid for its gain. */
static const char *const side_metrics[] = {"produced_records_per_s", "produce_latency_p99_ms",
                                           "e2e_latency_p99_ms", "cpu_busy",
                                           "cost_total_usd_per_month"};

static double simulated_s(const struct experiment *experiment)
{
    double seconds = 0;
    for (guint i = 0; i < experiment->trials->len; i++)
        seconds += ns_to_s(
            g_array_index(experiment->trials, struct trial, i).variant->scenario->spec.duration_ns);
    return seconds;
}

static void add_measure_row(struct table *table, const struct tuning *tuning,
                            const struct variant *rival, struct measure measure)
{
    g_autofree char *name = g_strconcat("  ", measure.text, NULL);
    g_autofree char *before = point_value(tuning->baseline, measure),
                    *after = point_value(rival, measure);
    if (!isnan(outcomes_mean(rival->outcomes, &measure).value))
        table_add_row(table, name, before, after, NULL);
}

static void print_sides(const struct tuning *tuning, const struct variant *rival)
{
    struct table *table = table_new("lrr");
    table_add_heading(table, "Settings", "As given", tuning->winner ? "Best found" : "Nearest",
                      NULL);
    g_autoptr(GArray) differences =
        differences_between(tuning->baseline->scenario, rival->scenario);
    for (guint i = 0; i < differences->len; i++) {
        const struct difference *each = &g_array_index(differences, struct difference, i);
        g_autofree char *owner = setting_owner(each->setting);
        g_autofree char *name = g_strdup_printf("  %s: %s", owner, each->setting->name);
        if (g_str_equal(each->setting->source, "--set") &&
            !g_str_equal(each->setting->scope, "scenario"))
            table_add_row(table, name, each->before ? each->before : "-",
                          each->after ? each->after : "-", NULL);
    }
    const struct measure *objective = &goal_at(tuning->campaign, 0)->measure;
    table_add_heading(table, "Results", "", "", NULL);
    add_measure_row(table, tuning, rival, *objective);
    for (size_t i = 0; i < G_N_ELEMENTS(side_metrics); i++)
        if (!g_str_equal(side_metrics[i], objective->text))
            add_measure_row(table, tuning, rival, cluster_measure(side_metrics[i]));
    table_print_and_free(table);
}

static void print_judgement(const struct tuning *tuning)
{
    const struct measure *objective = &goal_at(tuning->campaign, 0)->measure;
    g_autofree char *objection = point_objection(tuning->baseline);
    if (!tuning->winner) {
        g_autofree char *nearest = point_objection(tuning->closest);
        print_paragraph("Verdict", "No candidate holds. %s%s",
                        nearest ? nearest : "The objective has no reliable value.",
                        tuning_choice(tuning) ? " Keep the scenario as it is." : "");
    } else if (objection) {
        print_paragraph("Verdict", "The best holds on %s. As given, the scenario does not: %s",
                        format_count(tuning->winner->outcomes->len, "fresh seed").text, objection);
    } else {
        print_paragraph("Verdict", "%s: %s changes by %c%s ±%s on %s.",
                        tuning->is_improvement ? "Better" : "Keep the scenario as it is",
                        objective->text, tuning->change.mean < 0 ? '-' : '+',
                        format_number(to_digits(fabs(tuning->change.mean), PREDICTED_DIGITS)).text,
                        format_number(to_digits(tuning->change.margin, PREDICTED_DIGITS)).text,
                        format_count(tuning->winner->outcomes->len, "fresh seed").text);
    }
    const char *way = tuning->is_improvement
                          ? durability_weakened(&tuning->baseline->scenario->spec,
                                                &tuning->winner->scenario->spec)
                          : NULL;
    if (way)
        print_paragraph("", "It is less durable: it weakens %s.", way);
}

static void print_properties(const struct tuning *tuning)
{
    g_autofree char *text = tuned_properties(tuning);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines; *line; line++)
        print_paragraph(line == lines ? "Properties" : "", "%s", *line);
}

void print_tuning_screen(const struct tuning *tuning, const char *database)
{
    const struct variant *rival = tuning->winner ? tuning->winner : tuning->closest;
    print_campaign_title(tuning->campaign, "Tuning", database);
    print_paragraph(NULL, "Screened %u of %s%s, simulating %s in all", tuning->screened,
                    format_count(axes_size(tuning->axes), "combination").text,
                    tuning->shortening ? " in short runs" : "",
                    format_duration(simulated_s(tuning->campaign->experiment)).text);
    putchar('\n');
    print_sides(tuning, rival);
    putchar('\n');
    print_judgement(tuning);
    print_requirements("Required", tuning_choice(tuning) ? tuning_choice(tuning) : rival);
    if (tuning->is_improvement)
        print_properties(tuning);
    for (guint i = 0; i < tuning->exclusions->len; i++)
        print_paragraph(i ? "" : "Not tried", "%s", (const char *)tuning->exclusions->pdata[i]);
    print_assumed(&rival, 1);
}

json_t *tuning_json(const struct tuning *tuning)
{
    const struct experiment *experiment = tuning->campaign->experiment;
    const struct measure *objective = &goal_at(tuning->campaign, 0)->measure;
    const struct variant *choice = tuning_choice(tuning);
    g_autofree char *properties = choice ? tuned_properties(tuning) : NULL;
    return JSON_OBJECT(
        {"experiment_id", json_integer(experiment->id)}, {"objective", text_json(objective->text)},
        {"value", number_json(choice ? outcomes_mean(choice->outcomes, objective).value : NAN)},
        {"baseline_value", number_json(outcomes_mean(tuning->baseline->outcomes, objective).value)},
        {"is_improvement", json_boolean(tuning->is_improvement)},
        {"combinations", number_json(axes_size(tuning->axes))},
        {"screened", json_integer(tuning->screened)},
        {"simulated_s", number_json(simulated_s(experiment))},
        {"not_tried", texts_json(tuning->exclusions)}, {"properties", text_json(properties)},
        {"winner", point_json(choice)}, {"baseline", point_json(tuning->baseline)});
}
