#include "sim/units.h"
#include "tests/compression/samples.h"

static void assert_value(const struct sample *sample, guint index, const char *expected)
{
    g_autoptr(GArray) values = sample_values(sample);
    struct sample_value value = g_array_index(values, struct sample_value, index);
    assert_int_equal(value.length, strlen(expected));
    assert_memory_equal(value.bytes, expected, value.length);
}

static guint count_values(const struct sample *sample)
{
    g_autoptr(GArray) values = sample_values(sample);
    return values->len;
}

static void assert_refused(struct sample *sample, char **mistake, const char *pattern)
{
    assert_null(sample);
    if (!g_pattern_match_simple(pattern, *mistake))
        fail_msg("\"%s\" is not like \"%s\"", *mistake, pattern);
    g_free(*mistake);
}

static void line_ends_blank_lines_and_a_mark_are_no_part_of_a_value(G_GNUC_UNUSED void **state)
{
    const char *texts[] = {"one\nthr\xE9\x65\n", "one\r\nthr\xE9\x65\r\n", "one\rthr\xE9\x65",
                           "\xEF\xBB\xBF\none\n\n\nthr\xE9\x65"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        struct sample *sample = sample_of_text(texts[i]);
        assert_int_equal(count_values(sample), 2);
        assert_value(sample, 0, "one");
        assert_value(sample, 1, "thr\xE9\x65");
        assert_true(sample->mean_value_bytes == 4);
        sample_free(sample);
    }
}

static void a_long_file_gives_the_whole_lines_within_the_limit(G_GNUC_UNUSED void **state)
{
    struct sample *sample = sample_of_noise(5000, 999);
    assert_int_equal(count_values(sample), MAX_SAMPLE_MIB * MIB / 1000);
    assert_true(sample->mean_value_bytes == 999);
    sample_free(sample);
}

static void an_unusable_file_gets_a_cause_and_a_fix(G_GNUC_UNUSED void **state)
{
    char *mistake;
    assert_refused(sample_of_bytes("", 0, &mistake), &mistake, "* has no records; put one *");
    assert_refused(sample_of_bytes("\r\n\n", -1, &mistake), &mistake, "* has no records; *");
    assert_refused(sample_of_bytes("a\0\n\0", 4, &mistake), &mistake, "* not text; save it *");

    g_autofree char *one_line = g_strnfill(MAX_SAMPLE_MIB * MIB + 1, 'a');
    assert_refused(sample_of_bytes(one_line, -1, &mistake), &mistake,
                   "* no line end in its first 4 MiB; put one *");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_blank_lines_and_a_mark_are_no_part_of_a_value),
        cmocka_unit_test(a_long_file_gives_the_whole_lines_within_the_limit),
        cmocka_unit_test(an_unusable_file_gets_a_cause_and_a_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
