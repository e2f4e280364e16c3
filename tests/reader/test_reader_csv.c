/* Dates and numbers as locales write them, gaps, and files with several mistakes. */
#include "tests/reader/support.h"

#define WITH_CSV WITH_PRODUCER("rate = { shape = csv; file = \"FILE\"; };")

/* Each holds 1,500.5 records/s, and `span_s` later 12,000. */
static void assert_all_read(void **state, const char *const *files, int64_t span_s)
{
    for (; *files; files++) {
        g_autoptr(GError) error = NULL;
        const struct scenario *scenario = read_with_file(state, WITH_CSV, *files, &error);
        g_assert_no_error(error);
        const struct rate_shape *shape = &scenario->spec.producers->rate_shape;
        assert_int_equal(shape->point_count, 2);
        assert_near(shape->points[0].records_per_s, 1500.5, 0);
        assert_near(shape->points[1].records_per_s, 12000, 0);
        assert_int_equal(shape->points[1].at_ns, span_s * NS_PER_S);
    }
}

static void dates_are_read_in_any_clear_order(void **state)
{
    static const char *const files[] = {
        "2025-03-12 23:59,1500.5\n2025-03-13 00:01,12000",
        "2025/03/12 23:59:00,1500.5\n2025/03/13 00:01:00,12000",
        "12/03/2025 23:59:00,1500.5\n13/03/2025 00:01:00,12000",
        "\"3/12/2025, 11:59:00 PM\",1500.5\n\"3/13/2025, 12:01:00\u202FAM\",12000",
        "3/3/2025 11:59 am,1500.5\n3/3/2025 12:01 pm,12000",
        "31.01.2025, 23:59:00,5;1500,5\n01.02.2025, 00:01:00,5;12000",
        "28 Feb 2025 23:59,1500.5\n1-March-2025 0:01,12000",
        "\"Dec 31, 2024 23:59\",1500.5\n\"Jan 1, 2025 0:01\",12000",
        "13/03/2025 14:00,150.05 kB/s\n13/03/2025 14:02,12000",
        NULL,
    };
    assert_all_read(state, files, 120);
    assert_all_read(state, (const char *[]){"2025-02-28,1500.5\n2025-03-01,12000", NULL}, 86400);
}

static void rows_without_a_rate_at_the_start_are_no_titles(void **state)
{
    g_autoptr(GString) file = g_string_new("13/03/2025\nTime,Rate\n");
    for (int minute = 0; minute < 180; minute++)
        g_string_append_printf(file, "13/03/2025 %d:%02d,\n", minute / 60, minute % 60);
    g_string_append(file, "13/03/2025 14:00,1500.5\n13/03/2025 14:01,12000\n");
    assert_all_read(state, (const char *[]){file->str, NULL}, 60);
}

static void thousands_are_read_where_the_file_makes_them_clear(void **state)
{
    static const char *const files[] = {
        "0,\"1,500.5\"\n60,\"12,000\"",   "0;1.500,5\n60;12.000",
        "0;1\u00A0500,5\n60;12\u202F000", "0\t1'500.5\n60\t12 000",
        "0;1,500.5\n60;12,000",           "0; 1\u2019500.5 \n60;\" 12\u2019000 \"",
        "0,1500.5\n60,\"1,200,000 B/s\"", NULL,
    };
    assert_all_read(state, files, 60);
}

static void the_header_picks_the_rate_among_other_columns(void **state)
{
    static const char *const files[] = {
        "Time,Rate,Note\ns,1/s\n0,1500.5,calm\n60,12000",
        "Host,MessagesInPerSec,Timestamp\na,1500.5,0\nb,12000,60",
        "```csv\n0,1500.5\n60,12000\n```",
        NULL,
    };
    assert_all_read(state, files, 60);
}

static void gaps_are_bridged_with_a_warning(void **state)
{
    const char *file = "t,r\n0,1500.5\n10,\n20,NaN\n30,undefined\n60,12000";
    assert_all_read(state, (const char *[]){file, NULL}, 60);
    assert_warned(*state, ":3: rows with no rate are passed over: 3");
}

static void what_stays_ambiguous_is_named(void **state)
{
    const struct example files[] = {
        {"01/02/2025 10:00,1\n01/02/2025 10:01,1", "may have its day or its month first"},
        {"13/02/2025 10:00,1\n02/14/2025 10:01,1", "may have its day or its month first"},
        {"31/02/2025 10:00,1", "not a clear time"},
        {"13/02/25 10:00,1", "not a clear time"},
        {"0,\"12,000\"", "12,000"},
        {"Time,Rate a,Rate b\n0,1,2", "more than two columns"},
        {"Time,Rate,Note\n0,1,5,calm", "more than two columns"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_with_file(state, WITH_CSV, files[i].text, &error));
        assert_contains(error->message, files[i].expected);
        assert_null(strchr(error->message, '\n'));
    }
}

static void every_faulty_row_is_reported_at_once(void **state)
{
    g_autoptr(GError) error = NULL;
    assert_null(
        read_with_file(state, WITH_CSV, "0,1\nnoon,2\n9,many\n5,1\n20,1,2\n30,-1\n40,1", &error));
    g_auto(GStrv) lines = g_strsplit(error->message, "\n", -1);
    static const char *const places[] = {":2: ", ":3: ", ":4: ", ":5: ", ":6: "};
    assert_int_equal(g_strv_length(lines), G_N_ELEMENTS(places));
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        assert_contains(lines[i], places[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(dates_are_read_in_any_clear_order),
        READER_TEST(rows_without_a_rate_at_the_start_are_no_titles),
        READER_TEST(thousands_are_read_where_the_file_makes_them_clear),
        READER_TEST(the_header_picks_the_rate_among_other_columns),
        READER_TEST(gaps_are_bridged_with_a_warning),
        READER_TEST(what_stays_ambiguous_is_named),
        READER_TEST(every_faulty_row_is_reported_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
