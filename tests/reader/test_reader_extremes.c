/* Every setting at the edges of numbers. The sanitizers' build finds what overflows on the way. */
#include "scenarios/reader/settings/sections.h"
#include "tests/reader/support.h"

static bool is_taken(const struct section *section, const char *name, const char *value)
{
    bool is_top = section == &sections[SECTION_SCENARIO];
    g_autofree char *set =
        g_strdup_printf("%s%s%s=%s", is_top ? "" : section->key, is_top ? "" : ".", name, value);
    g_autoptr(GError) error = NULL;
    struct scenario *first = scenario_read_text(WITH_GROUP(""), "s.cfg", SETS(set), NULL);
    if (!first)
        return false;
    struct scenario *again = scenario_read_text(first->resolved_text, "s.cfg", NULL, &error);
    if (!again)
        fail_msg("%s is taken, but not from the stored text: %s", set, error->message);
    else
        assert_string_equal(again->resolved_text, first->resolved_text);
    scenario_free(again);
    scenario_free(first);
    return true;
}

static void what_is_taken_reads_back_from_the_stored_text(void **state G_GNUC_UNUSED)
{
    /* Kafka's own defaults include the last two: Java's largest long and double. */
    static const char *const values[] = {"0", "1e-320", "9223372036854775807",
                                         "1.7976931348623157E308"};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        int taken = 0;
        for (enum section_id id = 0; id < SECTION_COUNT; id++)
            for (struct row_walk walk = {.section = &sections[id]}; next_row(&walk);)
                taken += walk.row->type && is_taken(walk.section, walk.row->name, values[i]);
        assert_true(taken > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_taken_reads_back_from_the_stored_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
