#include "cli/output/sections.h"

#include <math.h>
#include <string.h>

#include "analysis/arithmetic/assumed.h"
#include "analysis/experiments/requirements.h"
#include "analysis/format.h"
#include "cli/output/precision.h"
#include "cli/output/terminal.h"

char *setting_owner(const struct setting_in_effect *setting)
{
    if (g_str_equal(setting->scope, "scenario"))
        return g_strdup(setting->scope);
    if (g_str_has_prefix(setting->entity, setting->scope))
        return g_strdup(setting->entity);
    return g_strconcat(setting->scope, " ", setting->entity, NULL);
}

char *describe_runs(const struct variant *variant)
{
    int64_t *ids = g_new(int64_t, variant->outcomes->len);
    for (guint i = 0; i < variant->outcomes->len; i++)
        ids[i] = ((const struct outcome *)variant->outcomes->pdata[i])->run_id;
    char *text = format_ids("run", ids, variant->outcomes->len);
    g_free(ids);
    return text;
}

char *starred(const struct variant *variant, const struct metric *metric, double value,
              bool trusted)
{
    return g_strconcat(format_compact(supported(variant, metric, value)).text,
                       trusted || isnan(value) ? "" : "*", NULL);
}

enum style verdict_style(enum severity severity)
{
    if (severity < SEVERITY_RISK)
        return STYLE_BAD;
    return severity < SEVERITY_LIMIT ? STYLE_CAUTION : STYLE_GOOD;
}

static guint count_runs_with(const struct variant *variant, enum severity severity)
{
    guint count = 0;
    for (size_t i = 0; i < variant->outcomes->len; i++)
        count += outcome_severity(variant->outcomes->pdata[i]) == severity;
    return count;
}

char *describe_verdict_seeds(const struct variant *variant)
{
    const struct outcome *worst = variant_worst_outcome(variant);
    GString *text = g_string_new(NULL);
    if (variant->outcomes->len > 1)
        g_string_printf(text, " with %u of %u seeds",
                        count_runs_with(variant, outcome_severity(worst)), variant->outcomes->len);
    if (variant->outcomes->len > 1 && worst->findings->len > 0)
        g_string_append_printf(text, "; in run %" G_GINT64_FORMAT ":", worst->run_id);
    return g_string_free(text, FALSE);
}

void print_verdict(const char *label, const struct variant *variant, size_t most_findings)
{
    const struct outcome *worst = variant_worst_outcome(variant);
    enum severity severity = outcome_severity(worst);
    g_autofree char *verdict = g_ascii_strup(severities[severity].verdict, -1);
    print_label(label);
    print_styled(verdict_style(severity), verdict);
    g_autofree char *seeds = describe_verdict_seeds(variant);
    puts(seeds);

    const GArray *findings = worst->findings;
    for (size_t i = 0; i < MIN(findings->len, most_findings); i++)
        print_paragraph("", "%s", g_array_index(findings, struct finding, i).message);
    if (findings->len > most_findings)
        print_paragraph("", "(%zu more in the table `findings`)", findings->len - most_findings);
}

struct requirement_check check_as_shown(const struct variant *variant,
                                        const struct requirement *requirement)
{
    const struct requirement *first = (struct requirement *)variant->scenario->requirements->data;
    struct requirement_check check = variant_check(variant, (guint)(requirement - first));
    struct requirement_check rounded = check;
    rounded.value = supported(variant, requirement->measure.metric, check.value);
    if (requirement->is_relative)
        rounded.bound = supported(variant, requirement->measure.metric, check.bound);
    return (rounded.value - rounded.bound) * (check.value - check.bound) <= 0 ? check : rounded;
}

char *describe_requirement(const struct variant *variant, guint index)
{
    const struct requirement *requirement =
        &g_array_index(variant->scenario->requirements, struct requirement, index);
    struct requirement_check check = check_as_shown(variant, requirement);
    g_autoptr(GString) evidence = g_string_new(
        check.status == REQUIREMENT_NO_SAMPLES ? "no samples" : format_number(check.value).text);
    if (requirement->is_relative && !isnan(check.bound))
        g_string_append_printf(evidence, " against %s", format_number(check.bound).text);
    else if (!requirement->is_relative && variant->outcomes->len > 1)
        g_string_append_printf(evidence, " in run %" G_GINT64_FORMAT, check.outcome->run_id);
    if (check.status == REQUIREMENT_UNRELIABLE)
        g_string_append(evidence, ", but that leaves out too much that failed or had not finished");
    const char *verdict = requirement_is_missed(check.status) ? "MISSED:" : "met:";
    return g_strdup_printf("%s %s (%s)",
                           check.status == REQUIREMENT_NO_BASELINE ? "no baseline:" : verdict,
                           requirement->text, evidence->str);
}

void print_requirements(const char *label, const struct variant *variant)
{
    for (guint i = 0; i < variant->scenario->requirements->len; i++) {
        g_autofree char *text = describe_requirement(variant, i);
        print_paragraph(i == 0 ? label : "", "%s", text);
    }
}

void print_assumed(const struct variant *const *variants, size_t count)
{
    static const char rest[] = " and 99 more in `check`";
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        add_assumed_names(variants[i]->scenario, names);
    guint total = names->len, named = total;
    g_ptr_array_add(names, NULL);
    g_autofree char *line = g_strjoinv(", ", (char **)names->pdata);
    while (LABEL_COLUMNS + strlen(line) + (named < total ? strlen(rest) : 0) > SCREEN_COLUMNS) {
        *strrchr(line, ',') = '\0';
        named--;
    }
    if (named < total)
        print_paragraph("Assumed", "%s and %u more in `check`", line, total - named);
    else
        print_paragraph("Assumed", "%s", total > 0 ? line : "no inputs");
}

void print_stored_verdict(const struct variant *variant, const char *how, const char *database)
{
    g_autofree char *runs = describe_runs(variant);
    putchar('\n');
    print_title("%s%s: %s in %s", variant->scenario->spec.name, how, runs, database);
    print_verdict("Verdict", variant, 1);
    print_requirements("Required", variant);
}
