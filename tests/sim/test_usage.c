#include "sim/usage.h"
#include "tests/sim/checks.h"

static void overlapping_work_counts_up_to_the_moment_of_reading(G_GNUC_UNUSED void **state)
{
    struct usage usage = {0};
    assert_int_equal(usage_busy_ns(&usage, 100), 0);
    usage_begin(&usage, 100);
    assert_int_equal(usage_busy_ns(&usage, 110), 10);
    usage_begin(&usage, 120);
    assert_int_equal(usage_busy_ns(&usage, 125), 25 + 5);
    usage_end(&usage, 130);
    assert_int_equal(usage_busy_ns(&usage, 140), 30 + 20);
    usage_end(&usage, 150);
    assert_int_equal(usage_busy_ns(&usage, 1000), 30 + 30);
}

static void work_of_known_length_counts_at_once(G_GNUC_UNUSED void **state)
{
    struct usage usage = {0};
    usage_begin(&usage, 100);
    usage_add(&usage, 7);
    assert_int_equal(usage_busy_ns(&usage, 110), 10 + 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_work_counts_up_to_the_moment_of_reading),
        cmocka_unit_test(work_of_known_length_counts_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
