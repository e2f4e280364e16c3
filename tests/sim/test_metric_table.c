#include "sim/metric_table.h"
#include "tests/sim/checks.h"

enum { TIMES = 100, ENTITIES = 3, COLUMNS = 5 };

static void rows_stay_distinct_as_the_table_grows(G_GNUC_UNUSED void **state)
{
    struct metric_table table;
    metric_table_init(&table, ENTITIES, COLUMNS);
    int written = 0;
    for (size_t time = 0; time < TIMES; time++) {
        assert_int_equal(metric_table_add_time(&table, 10 * (int64_t)time), time);
        for (size_t entity = 0; entity < ENTITIES; entity++)
            for (size_t column = 0; column < COLUMNS; column++)
                metric_table_row(&table, time, entity)[column] = written++;
    }
    int read = 0;
    for (size_t time = 0; time < TIMES; time++) {
        assert_int_equal(table.times_ns[time], 10 * time);
        for (size_t entity = 0; entity < ENTITIES; entity++)
            for (size_t column = 0; column < COLUMNS; column++)
                assert_near("a value", metric_table_row(&table, time, entity)[column], read++, 0);
    }
    metric_table_clear(&table);
    assert_int_equal(table.time_count, 0);
}

static void a_table_without_entities_still_keeps_its_times(G_GNUC_UNUSED void **state)
{
    struct metric_table table;
    metric_table_init(&table, 0, COLUMNS);
    metric_table_add_time(&table, 10);
    metric_table_add_time(&table, 20);
    assert_int_equal(table.time_count, 2);
    assert_int_equal(table.times_ns[1], 20);
    metric_table_clear(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_stay_distinct_as_the_table_grows),
        cmocka_unit_test(a_table_without_entities_still_keeps_its_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
