#include <glib/gstdio.h>

#include "analysis/store/connection.h"
#include "analysis/store/series.h"
#include "tests/analysis/testing.h"

static int open_store(void **state)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    struct store *store = *state = store_open_to_write(path, NULL);
    sql_script(&store->sql, "INSERT INTO broker_ticks (run_id, time_s, entity, cpu_busy) VALUES"
                            "  (1, 0.5, 'broker-10', 1), (1, 0.5, 'broker-9', 2),"
                            "  (1, 1, 'broker-10', NULL), (1, 1, 'broker-9', 4),"
                            "  (2, 7, 'broker-9', 5);"
                            "ALTER TABLE broker_ticks DROP COLUMN io_wait");
    return 0;
}

static int close_store(void **state)
{
    struct store *store = *state;
    g_unlink(store->path);
    store_close(store);
    return 0;
}

static void assert_reads(struct store *store, int64_t run_id, const char *metric,
                         const char *entity, const char *expected)
{
    g_autoptr(series_set_handle) set = store_read_series(
        store, (struct series_query){run_id, SCOPE_BROKER, metric_find(metric), entity}, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < set->entities->len; i++) {
        struct series series = series_at(set, i);
        g_string_append(text, set->entities->pdata[i]);
        for (size_t time = 0; time < series.count; time++)
            g_string_append_printf(text, " %g=%g", series.times_s[time], series.values[time]);
        g_string_append_c(text, ';');
    }
    assert_string_equal(text->str, expected);
}

static void all_entities_come_in_counting_order(void **state)
{
    assert_reads(*state, 1, "cpu_busy", NULL, "broker-9 0.5=2 1=4;broker-10 0.5=1 1=nan;");
}

static void one_entity_of_one_run(void **state)
{
    assert_reads(*state, 1, "cpu_busy", "broker-9", "broker-9 0.5=2 1=4;");
    assert_reads(*state, 2, "cpu_busy", "broker-9", "broker-9 7=5;");
}

static void what_is_not_stored_is_empty(void **state)
{
    assert_reads(*state, 2, "cpu_busy", "broker-10", "");
    assert_reads(*state, 3, "cpu_busy", NULL, "");
    assert_reads(*state, 2, "io_wait", NULL, "broker-9 7=nan;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_entities_come_in_counting_order),
        cmocka_unit_test(one_entity_of_one_run),
        cmocka_unit_test(what_is_not_stored_is_empty),
    };
    return cmocka_run_group_tests(tests, open_store, close_store);
}
