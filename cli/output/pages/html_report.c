#include "cli/output/pages/pages.h"

static const struct page_kind {
    const char *command, *name;
    void (*put)(const struct report *report);
} page_kinds[] = {
    {"run", "run", put_run_page},        {"compare", "comparison", put_comparison_page},
    {"sweep", "sweep", put_sweep_page},  {"capacity", "capacity", put_capacity_page},
    {"tune", "tuning", put_tuning_page},
};

/* What `explain` ran is a run, and so is a comparison that was cut short before its second side. */
static const struct page_kind *kind_of(const struct recalled *recalled)
{
    const struct experiment *experiment = recalled->experiment;
    bool lacks_a_side = experiment->has_baseline && experiment->variants->len == 1;
    for (size_t i = 0; !lacks_a_side && i < G_N_ELEMENTS(page_kinds); i++)
        if (g_str_equal(page_kinds[i].command, experiment->command))
            return &page_kinds[i];
    return page_kinds;
}

const char *report_kind(const struct recalled *recalled)
{
    return kind_of(recalled)->name;
}

char *html_report(const struct recalled *recalled, const struct dashboard *measured, GError **error)
{
    g_autofree char *title = g_strdup_printf(
        "%s: brokersim %s", variant_at(recalled->experiment, 0)->scenario->spec.name,
        report_kind(recalled));
    const struct report report = {html_new(title), recalled, measured};
    kind_of(recalled)->put(&report);
    PUT(report.page, "footer", recalled->version, format_minute(recalled->created_at).text);
    g_autofree char *html = html_finish(report.page);
    return recalled_check(recalled, error) ? g_steal_pointer(&html) : NULL;
}
