/* known-names.csv has the name of every setting in Kafka's source or documentation, 2.6 to 4.x. */
#include "scenarios/reader/settings/sections.h"
#include "tests/reader/support.h"

static const struct {
    const char *scope;
    enum section_id section;
} places[] = {{"broker", SECTION_BROKERS},
              {"topic", SECTION_TOPICS},
              {"producer", SECTION_PRODUCERS},
              {"consumer", SECTION_CONSUMERS}};

/* Tries values until one is taken. */
static struct scenario *read_with_name(const struct section *section, const char *name)
{
    const struct setting *row = section_find(section, name, KAFKAS_ROWS);
    const char *values[] = {row ? row->fallback : NULL,
                            row && row->words ? row->words->text : NULL,
                            "1",
                            "60000",
                            "2000000",
                            "true",
                            "delete"};
    struct scenario *scenario = NULL;
    for (size_t i = 0; !scenario && i < G_N_ELEMENTS(values); i++) {
        if (!values[i])
            continue;
        g_autofree char *set = g_strdup_printf("%s.%s=%s", section->key, name, values[i]);
        scenario = scenario_read_text(WITH_GROUP(""), "s.cfg", SETS(set), NULL);
    }
    if (!scenario)
        fail_msg("no value of %s.%s is taken", section->key, name);
    return scenario;
}

static void every_known_name_gets_a_status_of_its_own_scope(void **state)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("tests/reader/files/known-names.csv", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    assert_true(g_strv_length(lines) > 700);
    for (char **line = lines + 1; *line; line++) {
        size_t place = 0;
        while (!g_str_has_prefix(*line, places[place].scope))
            assert_true(++place < G_N_ELEMENTS(places));
        const char *name = strchr(*line, ',') + 1;
        const struct section *section = &sections[places[place].section];
        forget_scenario(state);
        *state = read_with_name(section, name);
        const struct setting_in_effect *setting = setting_of(*state, section->scope, name);
        if (setting->status == SETTING_NOT_KAFKAS || setting->status == SETTING_MISPLACED ||
            (setting->status != SETTING_APPLIED && !setting->remark))
            fail_msg("%s has no status and reason", *line);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(every_known_name_gets_a_status_of_its_own_scope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
