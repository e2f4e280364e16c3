#include <math.h>

#include "analysis/format.h"
#include "tests/analysis/testing.h"

static void numbers_have_three_digits_or_are_whole(G_GNUC_UNUSED void **state)
{
    assert_string_equal(format_number(4.3172).text, "4.32");
    assert_string_equal(format_number(0.012345).text, "0.0123");
    assert_string_equal(format_number(2e-6).text, "0.000002");
    assert_string_equal(format_number(1.234e-5).text, "0.0000123");
    assert_string_equal(format_count(1.001, "member").text, "1 member");
    assert_string_equal(format_number(99.99).text, "100");
    assert_string_equal(format_number(999.5).text, "1,000");
    assert_string_equal(format_number(-123456789).text, "-123,456,789");
    assert_string_equal(format_number(-0.0).text, "0");
    assert_string_equal(format_number(NAN).text, "-");
}

static void predictions_keep_only_their_first_digits(G_GNUC_UNUSED void **state)
{
    assert_string_equal(format_number(to_digits(123456, 2)).text, "120,000");
    assert_string_equal(format_number(to_digits(0.04368, 2)).text, "0.044");
    assert_string_equal(format_number(to_digits(-9.96, 2)).text, "-10");
    assert_string_equal(format_number(to_digits(NAN, 2)).text, "-");
    assert_string_equal(format_rough_duration(4.46 * 3600).text, "4.5 h");
    assert_string_equal(format_rate(19873, "record").text, "19,900 records/s");
    assert_string_equal(format_rough_rate(19873, "record").text, "20,000 records/s");
    assert_string_equal(format_rough_count(328929, "record").text, "330,000 records");
    assert_string_equal(format_rough_bytes(10.52e6).text, "11 MB");
    g_autofree char *words =
        format_rough_quantities("g-12 stays: 1663 MB, 0.25 MB/s, 4321.0 s and 123 steps");
    assert_string_equal(words, "g-12 stays: 1.7 GB, 250 kB/s, 72 min and 123 steps");
    assert_string_equal(format_compact(999999).text, "999,999");
    assert_string_equal(format_compact(1e6).text, "1M");
    assert_string_equal(format_compact(-3.3e11).text, "-330G");
}

static void quantities_take_a_fitting_unit(G_GNUC_UNUSED void **state)
{
    assert_string_equal(format_bytes(10.32e6).text, "10.3 MB");
    assert_string_equal(format_bytes(3e15).text, "3,000 TB");
    assert_string_equal(format_duration(0.25).text, "250 ms");
    assert_string_equal(format_duration(44.517).text, "44.5 s");
    assert_string_equal(format_duration(3 * 86400).text, "3 days");
    assert_string_equal(format_percent(0.0044).text, "0.4%");
    assert_string_equal(format_percent(1.256).text, "126%");
    assert_string_equal(format_count(1, "record").text, "1 record");
    assert_string_equal(format_count(2000, "record").text, "2,000 records");
    assert_string_equal(format_rate(1, "record").text, "1 record/s");
    assert_string_equal(format_rate(2, "batch").text, "2 batches/s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_have_three_digits_or_are_whole),
        cmocka_unit_test(predictions_keep_only_their_first_digits),
        cmocka_unit_test(quantities_take_a_fitting_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
