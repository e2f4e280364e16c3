#include <math.h>
#include <string.h>

#include "analysis/charting/thin.h"
#include "tests/analysis/testing.h"

static void assert_highs(struct series series, struct time_window window, const char *expected)
{
    struct column columns[16];
    size_t count = strlen(expected);
    thin(series, window, count, columns);
    char highs[G_N_ELEMENTS(columns) + 1] = {0};
    for (size_t i = 0; i < count; i++)
        highs[i] = (char)(isnan(columns[i].high) ? ' ' : '0' + (int)columns[i].high);
    assert_string_equal(highs, expected);
}

static const struct series four = {4, (double[]){1, 2, 3, 4}, (double[]){1, 2, NAN, 4}};

static void a_long_tick_spans_its_columns(G_GNUC_UNUSED void **state)
{
    assert_highs(four, (struct time_window){0, 4}, "12 4");
    assert_highs(four, (struct time_window){0, 4}, "111222   444");
}

static void a_gap_beside_a_value_is_no_gap(G_GNUC_UNUSED void **state)
{
    assert_highs(four, (struct time_window){0, 4}, "24");
}

static void a_window_shows_only_its_own_time(G_GNUC_UNUSED void **state)
{
    assert_highs(four, (struct time_window){1, 2}, "22");
    assert_highs(four, (struct time_window){0.5, 1.5}, "12");
    assert_highs(four, (struct time_window){0, 2}, "2");
    assert_highs(four, (struct time_window){3, 6}, "4  ");
}

static void a_spike_and_a_dip_survive_wherever_they_are(G_GNUC_UNUSED void **state)
{
    enum { COUNT = 1000, COLUMNS = 50, PER_COLUMN = COUNT / COLUMNS };
    double times_s[COUNT], values[COUNT];
    for (size_t spike = 0; spike < COUNT; spike++) {
        size_t dip = COUNT - 1 - spike;
        for (size_t i = 0; i < COUNT; i++) {
            times_s[i] = 0.1 * (double)(i + 1);
            values[i] = (i == spike) - (i == dip);
        }
        struct column columns[COLUMNS];
        thin((struct series){COUNT, times_s, values}, (struct time_window){0, 100}, COLUMNS,
             columns);
        for (size_t i = 0; i < COLUMNS; i++) {
            assert_int_equal(columns[i].high > 0, i == spike / PER_COLUMN);
            assert_int_equal(columns[i].low < 0, i == dip / PER_COLUMN);
        }
        assert_true(columns[spike / PER_COLUMN].high_time_s == times_s[spike]);
        assert_true(columns[dip / PER_COLUMN].low_time_s == times_s[dip]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_tick_spans_its_columns),
        cmocka_unit_test(a_gap_beside_a_value_is_no_gap),
        cmocka_unit_test(a_window_shows_only_its_own_time),
        cmocka_unit_test(a_spike_and_a_dip_survive_wherever_they_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
