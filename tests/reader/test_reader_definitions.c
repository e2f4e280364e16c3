/* The settings tables against Kafka's own definitions, which tests/lab took from its jars. */
#include <inttypes.h>

#include "scenarios/reader/draft/entry.h"
#include "scenarios/reader/settings/types.h"
#include "tests/reader/support.h"

/* One setting of one release. */
struct definition {
    const struct section *section;
    const char *name, *type, *fallback, *valid, *release;
    int64_t version;
    const struct setting *row; /* NULL if the tables lack it */
};

struct survey {
    struct arena arena;
    GArray *definitions;
    GString *differences;
};

static int64_t version_of(const char *release)
{
    return KAFKA_VERSION(release[0] - '0', release[2] - '0');
}

static void add_definitions(struct survey *survey, const char *line)
{
    g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
    g_auto(GStrv) releases = g_strsplit(cells[5], " ", -1);
    struct arena *arena = &survey->arena;
    struct definition definition = {
        .section = &sections[section_with_key(cells[0])],
        .name = arena_printf(arena, "%s", cells[1]),
        .type = arena_printf(arena, "%s", cells[2]),
        .fallback = arena_printf(arena, "%s", cells[3]),
        .valid = arena_printf(arena, "%s", cells[4]),
    };
    definition.row = section_find(definition.section, definition.name, KAFKAS_ROWS);
    for (char **release = releases; *release; release++) {
        definition.release = arena_printf(arena, "%s", *release);
        definition.version = version_of(*release);
        g_array_append_val(survey->definitions, definition);
    }
}

static int start_survey(void **state)
{
    struct survey *survey = *state = g_new0(struct survey, 1);
    survey->definitions = g_array_new(FALSE, FALSE, sizeof(struct definition));
    survey->differences = g_string_new(NULL);
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("tests/lab/definitions.tsv", &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    for (char **line = lines + 1; *line; line++)
        add_definitions(survey, *line);
    return 0;
}

static int end_survey(void **state)
{
    struct survey *survey = *state;
    arena_clear(&survey->arena);
    g_array_unref(survey->definitions);
    g_string_free(survey->differences, TRUE);
    g_free(survey);
    return 0;
}

static void differs(struct survey *survey, const struct definition *definition, const char *how,
                    const char *value)
{
    g_string_append_printf(survey->differences, "%s %s.%s: %s %s\n", definition->release,
                           definition->section->key, definition->name, how, value);
}

static void assert_no_differences(const struct survey *survey)
{
    (void)fputs(survey->differences->str, stderr);
    assert_int_equal(survey->differences->len, 0);
}

static void compare_each(struct survey *survey,
                         void (*compare)(struct survey *, const struct definition *))
{
    for (guint i = 0; i < survey->definitions->len; i++)
        compare(survey, &g_array_index(survey->definitions, struct definition, i));
    assert_no_differences(survey);
}

static bool is_applied(const struct definition *definition)
{
    const struct setting *row = definition->row;
    return row && row->type && row->type->parse && !row->excuse;
}

/* As `check` would show it, or NULL if it is refused. */
static const char *as_read(struct survey *survey, const struct definition *definition,
                           const char *text)
{
    const struct setting *row = definition->row;
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    struct reading reading = {.arena = &survey->arena, .mistakes = mistakes};
    g_autofree void *field = g_malloc0(definition->section->fields_bytes);
    if (!row->type->parse(&reading, row, &(struct value){.source = "", .text = text}, field))
        return NULL;
    const char *shown = row->type->show ? row->type->show(&survey->arena, row, field) : NULL;
    return shown ? shown : text;
}

static void compare_name(struct survey *survey, const struct definition *definition)
{
    if (!definition->row || !setting_exists_in(definition->row, definition->version) ||
        is_only_librdkafkas(definition->row))
        differs(survey, definition, "is unknown", "");
}

static void each_setting_of_a_release_is_known_in_it(void **state)
{
    compare_each(*state, compare_name);
}

static bool is_defined(const struct survey *survey, const struct definition *wanted)
{
    for (guint i = 0; i < survey->definitions->len; i++) {
        const struct definition *each = &g_array_index(survey->definitions, struct definition, i);
        if (each->row == wanted->row && each->section == wanted->section &&
            each->version == wanted->version)
            return true;
    }
    return false;
}

/* Kafka takes these without defining them: quotas, dynamic settings, and those of plug-ins. */
static bool is_defined_elsewhere(const struct setting *row)
{
    return g_regex_match_simple("_|\\*$|\\.throttled\\.rate$|^replica\\.alter\\.|^metrics\\.jmx\\.|"
                                "^config\\.providers$|^super\\.users$|^allow\\.everyone\\.",
                                row->name, 0, 0);
}

static void no_other_setting_is_taken_for_a_releases_own(void **state)
{
    struct survey *survey = *state;
    for (int64_t version = KAFKA_VERSION(3, 9); version <= NEWEST_KAFKA;
         version = MAX(version + 1, KAFKA_VERSION(4, 0))) {
        for (enum section_id id = SECTION_BROKERS; id <= SECTION_CONSUMERS; id++) {
            for (struct row_walk walk = {.section = &sections[id]}; next_row(&walk);) {
                struct definition claimed = {.section = walk.section,
                                             .name = walk.row->name,
                                             .release = show_version(&survey->arena, version),
                                             .version = version,
                                             .row = walk.row};
                if (walk.from->table->is_kafkas && setting_exists_in(walk.row, version) &&
                    !is_only_librdkafkas(walk.row) && !is_defined_elsewhere(walk.row) &&
                    !is_defined(survey, &claimed))
                    differs(survey, &claimed, "is not Kafka's", "");
            }
        }
    }
    assert_no_differences(survey);
}

static void compare_default(struct survey *survey, const struct definition *definition)
{
    if (!definition->row || !*definition->fallback)
        return;
    if (definition->row->simulated) {
        g_autofree char *whole = g_strdup_printf("^(%s)$", definition->row->simulated);
        if (!g_regex_match_simple(whole, definition->fallback, 0, 0))
            differs(survey, definition, "is not simulated with its default,", definition->fallback);
    }
    if (!is_applied(definition))
        return;
    g_autofree char *version = g_strconcat("kafka_version=", definition->release, NULL);
    void *scenario = NULL;
    const GArray *settings = read_with(&scenario, WITH_GROUP(""), SETS(version))->settings;
    const char *ours = "none";
    for (guint i = 0; i < settings->len; i++) {
        const struct setting_in_effect *each =
            &g_array_index(settings, struct setting_in_effect, i);
        if (g_str_equal(each->scope, definition->section->scope) &&
            g_str_equal(each->name, definition->row->name))
            ours = each->value;
    }
    if (g_strcmp0(ours, as_read(survey, definition, definition->fallback)) != 0)
        differs(survey, definition, arena_printf(&survey->arena, "defaults to %s, not", ours),
                definition->fallback);
    forget_scenario(&scenario);
}

static void defaults_are_the_releases_own(void **state)
{
    compare_each(*state, compare_default);
}

/* Some limits depend on the version, and only a whole scenario is held to those. */
static void expect_refused(struct survey *survey, const struct definition *definition,
                           int64_t number)
{
    const char *text = arena_printf(&survey->arena, "%" PRId64, number);
    if (!as_read(survey, definition, text))
        return;
    g_autofree char *version = g_strconcat("kafka_version=", definition->release, NULL);
    g_autofree char *set =
        g_strdup_printf("%s.%s=%s", definition->section->key, definition->name, text);
    struct scenario *scenario =
        scenario_read_text(WITH_GROUP(""), "s.cfg", SETS(version, set), NULL);
    if (scenario)
        differs(survey, definition, "takes", text);
    scenario_free(scenario);
}

static void expect_taken(struct survey *survey, const struct definition *definition,
                         const char *text)
{
    if (!as_read(survey, definition, text))
        differs(survey, definition, "refuses", text);
}

/* Kafka takes a least value for these with which nothing would work, or time would stand still. */
static bool has_a_higher_floor(const struct definition *definition)
{
    static const char *const names[] = {"buffer.memory",
                                        "delivery.timeout.ms",
                                        "log.cleaner.backoff.ms",
                                        "max.request.size",
                                        "quota.window.num",
                                        "replication.quota.window.num",
                                        "request.timeout.ms",
                                        "unclean.leader.election.interval.ms",
                                        NULL};
    return g_strv_contains(names, definition->name);
}

/* Kafka describes a range as "[1,...]" or "[1,...,17]". */
static void compare_range(struct survey *survey, const struct definition *definition)
{
    if (!is_applied(definition))
        return;
    if (g_str_equal(definition->type, "int"))
        expect_refused(survey, definition, INT64_C(1) + INT32_MAX);
    if (g_str_equal(definition->type, "short"))
        expect_refused(survey, definition, INT64_C(1) + INT16_MAX);
    g_auto(GStrv) ends =
        g_regex_split_simple("^\\[(-?\\d+),\\.\\.\\.,?(\\d*)\\]", definition->valid, 0, 0);
    if (g_strv_length(ends) < 3)
        return;
    if (!has_a_higher_floor(definition))
        expect_taken(survey, definition, ends[1]);
    expect_refused(survey, definition, g_ascii_strtoll(ends[1], NULL, 10) - 1);
    if (*ends[2]) {
        expect_taken(survey, definition, ends[2]);
        expect_refused(survey, definition, g_ascii_strtoll(ends[2], NULL, 10) + 1);
    }
}

static void ranges_are_the_releases_own(void **state)
{
    compare_each(*state, compare_range);
}

/* As "[compact, delete]". A choice with a parameter is left to its own test. */
static void compare_choices(struct survey *survey, const struct definition *definition)
{
    const char *list = strchr(definition->valid, '[');
    if (!is_applied(definition) || !list || strstr(list, "..."))
        return;
    g_auto(GStrv) choices = g_strsplit_set(list, "[], ", -1);
    for (char **choice = choices; *choice; choice++)
        if (**choice && !strchr(*choice, ':'))
            expect_taken(survey, definition, *choice);
}

static void each_choice_of_a_release_is_taken(void **state)
{
    compare_each(*state, compare_choices);
}

#define SURVEY_TEST(test) cmocka_unit_test_setup_teardown(test, start_survey, end_survey)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SURVEY_TEST(each_setting_of_a_release_is_known_in_it),
        SURVEY_TEST(no_other_setting_is_taken_for_a_releases_own),
        SURVEY_TEST(defaults_are_the_releases_own),
        SURVEY_TEST(ranges_are_the_releases_own),
        SURVEY_TEST(each_choice_of_a_release_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
