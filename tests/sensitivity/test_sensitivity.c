/* No applied setting silently does nothing: each has a case in which it changes the summary. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "models/cluster.h"
#include "scenarios/reader/settings/sections.h"
#include "scenarios/reader/settings/types.h"
#include "tests/sensitivity/cases.h"

/* `assignment` may be NULL. */
static struct results *simulate(const char *setup, const char *assignment)
{
    g_autofree char *text = g_strconcat("extends = \"base.cfg\";", setup, NULL);
    const struct scenario_overrides overrides = {.sets = (char *[]){(char *)assignment, NULL}};
    g_autoptr(GError) error = NULL;
    struct scenario *scenario =
        scenario_read_text(text, "tests/sensitivity/case.cfg", &overrides, &error);
    if (!scenario) {
        fail_msg("%s\n%s", text, error->message);
        return NULL;
    }
    struct results *results = cluster_simulate(&scenario->spec, scenario->spec.seed, NULL);
    scenario_free(scenario);
    return results;
}

/* An entity that only one of them has is no difference. */
static bool summaries_differ(const struct results *before, const struct results *after)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        const struct metric_table *left = &before->scopes[scope].summary;
        const struct metric_table *right = &after->scopes[scope].summary;
        size_t cells = MIN(left->entity_count, right->entity_count) * left->column_count;
        for (size_t i = 0; i < cells; i++)
            if (left->values[i] != right->values[i] &&
                !(isnan(left->values[i]) && isnan(right->values[i])))
                return true;
    }
    return false;
}

static bool changes_summary(const char *setup, const char *assignment)
{
    struct results *before = simulate(setup, NULL);
    struct results *after = simulate(setup, assignment);
    bool differ = summaries_differ(before, after);
    results_free(before);
    results_free(after);
    return differ;
}

/* As --set spells them. */
static GHashTable *keys_of_applied_settings(void)
{
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        for (struct row_walk walk = {.section = &sections[id]}; next_row(&walk);) {
            if (walk.row->excuse)
                continue;
            g_hash_table_add(keys, id == SECTION_SCENARIO
                                       ? g_strdup(walk.row->name)
                                       : g_strjoin(".", sections[id].key, walk.row->name, NULL));
        }
    }
    return keys;
}

static void cross_off(GHashTable *keys, const char *assignment)
{
    g_autofree char *key = g_strndup(assignment, strcspn(assignment, "="));
    if (!g_hash_table_remove(keys, key))
        fail_msg("%s is not an applied setting, or is listed twice", key);
}

static void every_applied_setting_has_one_case_or_a_reason(void **state G_GNUC_UNUSED)
{
    g_autoptr(GHashTable) keys = keys_of_applied_settings();
    for (const struct sensitivity_case *each = cases; each->assignment; each++)
        cross_off(keys, each->assignment);
    for (const struct exemption *each = exemptions; each->key; each++)
        cross_off(keys, each->key);
    g_autofree char **left = (char **)g_hash_table_get_keys_as_array(keys, NULL);
    for (char **key = left; *key; key++)
        print_error("%s has no case\n", *key);
    assert_null(left[0]);
}

static void a_setting_that_does_nothing_is_caught(void **state G_GNUC_UNUSED)
{
    assert_false(changes_summary("", "producers.client.id=web"));
}

static void every_case_changes_the_summary(void **state G_GNUC_UNUSED)
{
    int idle_settings = 0;
    for (const struct sensitivity_case *each = cases; each->assignment; each++) {
        if (!changes_summary(each->setup, each->assignment)) {
            print_error("%s changes nothing\n", each->assignment);
            idle_settings++;
        }
    }
    assert_int_equal(idle_settings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_applied_setting_has_one_case_or_a_reason),
        cmocka_unit_test(a_setting_that_does_nothing_is_caught),
        cmocka_unit_test(every_case_changes_the_summary),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
