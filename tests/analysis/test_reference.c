/* The reference tables in the docs are made from the program's own. `--write` renews them. */
#include <string.h>

#include "analysis/findings/finding.h"
#include "models/observer/metrics.h"
#include "tests/analysis/testing.h"

#define PAGE "docs/database.md"

static void append_findings(GString *table)
{
    g_string_append(table, "| Code | Severity | Verdict | Meaning |\n|---|---|---|---|\n");
    for (size_t i = 0; i < FINDING_CODE_COUNT; i++) {
        const struct finding_kind *kind = &finding_kinds[i];
        g_string_append_printf(table, "| `%s` | %s | %s | %s |\n", kind->code,
                               severities[kind->severity].name, severities[kind->severity].verdict,
                               kind->meaning);
    }
}

static void append_metrics(GString *table)
{
    g_string_append(table, "| Metric | Unit | Scopes | Meaning |\n|---|---|---|---|\n");
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
        g_string_append_printf(table, "| `%s` | %s |", metric->name, metric->unit);
        for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
            if (metric_has_scope(metric, scope))
                g_string_append_printf(table, " %s", scope_names[scope]);
        g_string_append_printf(table, " | %s |\n", metric->meaning);
    }
}

static void renew_table(GString *page, const char *marker, void (*append)(GString *))
{
    const char *start = strchr(strstr(page->str, marker), '\n') + 1;
    gssize offset = start - page->str;
    g_autoptr(GString) table = g_string_new(NULL);
    append(table);
    g_string_erase(page, offset, strstr(start, "<!-- end -->") - start);
    g_string_insert(page, offset, table->str);
}

static char *read_page(void)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(PAGE, &text, NULL, NULL));
    return text;
}

static char *renewed_page(void)
{
    g_autofree char *text = read_page();
    GString *page = g_string_new(text);
    renew_table(page, "<!-- findings:", append_findings);
    renew_table(page, "<!-- metrics:", append_metrics);
    return g_string_free(page, FALSE);
}

static void the_page_is_current(G_GNUC_UNUSED void **state)
{
    g_autofree char *page = read_page();
    g_autofree char *renewed = renewed_page();
    if (!g_str_equal(page, renewed))
        fail_msg(PAGE " is out of date; run `test_reference --write` in the project's root");
}

int main(int argc, char **argv)
{
    if (argc == 2 && g_str_equal(argv[1], "--write")) {
        g_autofree char *renewed = renewed_page();
        return !g_file_set_contents(PAGE, renewed, -1, NULL);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_page_is_current)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
