#include <string.h>

#include "analysis/arithmetic/assumed.h"
#include "cli/output/pages/pages.h"
#include "cli/output/sections.h"

/* Only a scenario of very many entries has more. */
enum { MOST_SETTINGS = 3000, MOST_FINDINGS = 6 };

void put_header(const struct report *report, const char *kind, const struct spec *spec,
                const char *facts)
{
    struct html *page = report->page;
    PUT(page, "header", kind, spec->name, spec->description ? spec->description : "",
        html_text(page, "Kafka %d.%d · %s", (int)spec->kafka_version / 100,
                  (int)spec->kafka_version % 100, facts));
}

static void put_finding_list(struct html *page, const GArray *findings, guint from, guint to)
{
    PUT(page, "findings");
    for (guint i = from; i < MIN(to, findings->len); i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        enum severity severity = finding_severity(finding);
        PUT(page, "finding", severity == SEVERITY_NOTE ? "plain" : severities[severity].name,
            capitalised(page, severities[severity].name), finding->message);
    }
    html_close(page);
}

static void put_requirement(struct html *page, const struct variant *variant, guint index)
{
    enum requirement_status status = variant_check(variant, index).status;
    const char *tone = status == REQUIREMENT_MET ? "good" : "plain";
    g_autofree char *words = describe_requirement(variant, index);
    PUT(page, "finding", requirement_is_missed(status) ? "bad" : tone,
        capitalised(page, requirement_status_name(status)), strstr(words, ": ") + strlen(": "));
}

void put_findings(struct html *page, const struct variant *variant)
{
    const GArray *findings = variant_worst_outcome(variant)->findings;
    put_finding_list(page, findings, 0, MOST_FINDINGS);
    if (findings->len > MOST_FINDINGS) {
        PUT(page, "fold", format_count(findings->len - MOST_FINDINGS, "more finding").text);
        put_finding_list(page, findings, MOST_FINDINGS, findings->len);
        html_close(page);
    }
    PUT(page, "findings");
    for (guint i = 0; i < variant->scenario->requirements->len; i++)
        put_requirement(page, variant, i);
    html_close(page);
}

void put_assumed_line(struct html *page, const struct variant *variant)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    add_assumed_names(variant->scenario, names);
    if (names->len > 0)
        PUT(page, "note",
            html_text(page, "These inputs were assumed, not given: %s. Settings has their values.",
                      html_keep(page, g_strjoinv(", ", (char **)names->pdata))));
}

void put_mark_note(struct html *page)
{
    if (html_has(page, TOO_LOW_MARK))
        PUT(page, "note", html_text(page, TOO_LOW_MARK "%s", strchr(STAR_MEANING, ' ')));
}

static void put_setting_table(struct html *page, const GPtrArray *settings)
{
    PUT(page, "table", "stacks");
    PUT_HEADINGS(page, "llll", "Of", "Setting", "Value", "From");
    for (guint i = 0; i < MIN(settings->len, MOST_SETTINGS); i++) {
        const struct setting_in_effect *setting = settings->pdata[i];
        /* A report is passed on, and the folders of its author are nobody else's concern. */
        const char *source = html_keep(page, g_path_get_basename(setting->source));
        if (setting->status != SETTING_APPLIED)
            source =
                html_text(page, "%s; no effect: %s", source, setting_status_name(setting->status));
        PUT_CELLS(page, "lccl", html_keep(page, setting_owner(setting)), setting->name,
                  setting->value, source);
    }
    html_close(page);
    if (settings->len > MOST_SETTINGS)
        PUT(page, "note", "The rest are in the database's table `settings`.");
}

static void put_setting_fold(struct html *page, const char *part, const char *words,
                             const GPtrArray *settings)
{
    if (settings->len == 0)
        return;
    PUT(page, part, html_text(page, "%s (%u)", words, settings->len));
    put_setting_table(page, settings);
    html_close(page);
}

void put_settings(struct html *page, const struct variant *variant, const char *remark)
{
    const struct scenario *scenario = variant->scenario;
    g_autoptr(GPtrArray) assumed = assumed_settings(scenario);
    g_autoptr(GPtrArray) in_vain = g_ptr_array_new();
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    g_autoptr(GPtrArray) defaults = g_ptr_array_new();
    for (guint i = 0; i < scenario->settings->len; i++) {
        struct setting_in_effect *setting = setting_at(scenario, i);
        GPtrArray *list = g_str_equal(setting->source, "default") ? defaults : given;
        g_ptr_array_add(setting->status == SETTING_APPLIED ? list : in_vain, setting);
    }
    PUT(page, "section", "settings", "Settings");
    PUT(page, "note", remark);
    for (guint i = 0; i < scenario->warnings->len; i++)
        PUT(page, "paragraph",
            html_text(page, "Conflict, at %s.", (char *)scenario->warnings->pdata[i]));
    for (guint i = 0; i < scenario->assumptions->len; i++)
        PUT(page, "paragraph",
            html_text(page, "Guess, at %s.", (char *)scenario->assumptions->pdata[i]));
    put_setting_fold(page, "open-fold", "Assumed: check these against your cluster", assumed);
    put_setting_fold(page, "fold", "Given, but without effect on the results", in_vain);
    put_setting_fold(page, "fold", "Given", given);
    put_setting_fold(page, "fold", "Defaults", defaults);
    html_close(page);
}

void put_scenario_file(struct html *page, const char *file, const char *text)
{
    PUT(page, "fold", file);
    PUT(page, "listing", text);
    html_close(page);
}

void put_search_repeat(const struct report *report, const struct variant *example)
{
    struct html *page = report->page;
    const struct recalled *recalled = report->recalled;
    PUT(page, "section", "repeat", "Repeat it");
    if (recalled->base_text) {
        PUT(page, "paragraph", "Save the file below, which needs no other, and run:");
        PUT(page, "command",
            html_text(page, "brokersim %s scenario.cfg %s", recalled->experiment->command,
                      recalled->options));
    } else {
        PUT(page, "paragraph",
            html_text(page,
                      "The database does not hold the command of this search. This repeats one of "
                      "its points (%s):",
                      *example->origin ? example->origin : "the scenario as given"));
        PUT(page, "command", "brokersim run scenario.cfg");
    }
    put_scenario_file(page, "scenario.cfg",
                      recalled->base_text ? recalled->base_text : example->scenario->resolved_text);
    html_close(page);
}
