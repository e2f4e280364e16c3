/* Rate shapes, their CSV files, and bursts. */
#include "tests/reader/support.h"

#include "scenarios/reader/offered.h"

#define WITH_CSV(more) WITH_PRODUCER("rate = { shape = csv; file = \"FILE\";" more "};")

/* `expected` has SECONDS=RATE for each point. */
static void assert_points(const struct producer_spec *producer, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int32_t i = 0; i < producer->rate_shape.point_count; i++) {
        const struct rate_point *point = &producer->rate_shape.points[i];
        g_string_append_printf(text, "%s%g=%g", i ? " " : "", ns_to_s(point->at_ns),
                               point->records_per_s);
    }
    assert_string_equal(text->str, expected);
}

static void shapes_become_points(void **state)
{
    const struct example examples[] = {
        {WITH_PRODUCER("rate = { shape = ramp; from = 0; to = \"1MB/s\"; over = 30s; };"),
         "0=0 30=10000"},
        {WITH_PRODUCER("rate = { shape = ramp; from = 5; to = 1; over = 30s; at = 10s; };"),
         "0=5 10=5 40=1"},
        {WITH_PRODUCER("rate = { shape = steps; steps = ([0s, 7], [1m, \"5MB/s\"]); };"),
         "0=7 60=7 60=50000"},
        {WITH_PRODUCER("rate = { shape = steps; steps = ({ at = 5s; rate = 9; }); };"),
         "0=0 5=0 5=9"},
        {WITH_PRODUCER("rate = { shape = points; points = ([0, 1], [5s, 3], [9s, 0]); };"),
         "0=1 5=3 9=0"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        assert_points(read_spec(state, examples[i].text)->producers, examples[i].expected);
}

static void the_rate_of_a_shape_is_its_mean_over_the_run(void **state)
{
    const struct producer_spec *ramp =
        PRODUCER_WITH(state, "rate = { shape = ramp; from = 0; to = 100; over = 30s; };");
    assert_near(ramp->records_per_s, 75, 1e-9);
    assert_near(mean_records_per_s(ramp, 10 * NS_PER_S, 20 * NS_PER_S), 50, 1e-9);
    assert_int_equal(ramp->rate_shape.period_ns, SIM_NEVER);
}

static void a_day_starts_low_unless_its_peak_is_placed(void **state)
{
    const struct producer_spec *day =
        PRODUCER_WITH(state, "rate = { shape = daily; low = 100; high = 300; };");
    assert_int_equal(day->rate_shape.period_ns, 86400 * NS_PER_S);
    assert_near(day->rate_shape.points[0].records_per_s, 100, 1e-9);
    assert_near(peak_records_per_s(day), 300, 1e-9);

    day = PRODUCER_WITH(
        state,
        "rate = { shape = daily; low = 100; high = \"30kB/s\"; period = 20s; peak_at = 0; };");
    assert_near(day->rate_shape.points[0].records_per_s, 300, 1e-9);
    assert_near(day->records_per_s, 200, 1e-6);
}

static void a_parameter_adjusts_a_shape_and_a_shape_replaces_it(void **state)
{
    const char *ramp = WITH_PRODUCER("rate = { shape = ramp; from = 1; to = 2; over = 3s; };");
    assert_points(read_with(state, ramp, SETS("rate.to=8"))->spec.producers, "0=1 3=8");
    assert_points(
        read_with(state, ramp, SETS("rate={ shape = steps; steps = ([0, 4]); }"))->spec.producers,
        "0=4");
}

static void bursts_keep_the_mean_and_raise_the_peak(void **state)
{
    const struct producer_spec *producer =
        PRODUCER_WITH(state, "arrivals = { shape = bursts; every = 10s; for = 1s; };");
    assert_int_equal(producer->bursts.every_ns, 10 * NS_PER_S);
    assert_int_equal(producer->bursts.for_ns, NS_PER_S);
    assert_near(producer->records_per_s, 1000, 0);
    assert_near(peak_records_per_s(producer), 10000, 0);
}

static void a_csv_reads_the_same_however_it_was_saved(void **state)
{
    static const char *const files[] = {
        "0,1.5\n90,2000",
        "\xEF\xBB\xBFTraffic in 2025\r\n\r\ntime,rate\r\n0s,1.5\r\n,\r\n1.5m,2000,\r\n",
        "sep=;\nZeit;Rate\n10,5;1,5\n100,5;2000\n",
        "\"Time\",\"sum by (a, b)\"\n2025-03-31 23:59:00,1.5\n2025-04-01 00:00:30,2000\n",
        "2025-03-31T12:00:00+02:00\t1.5\n2025-03-31T10:01:30Z\t200 kB/s\n",
        "rate,time\n1.5,1743465540000\n# a gap\n2000,1743465630000\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        const struct scenario *scenario = read_with_file(state, WITH_CSV(""), files[i], &error);
        g_assert_no_error(error);
        assert_points(scenario->spec.producers, "0=1.5 90=2000");
    }
}

static void a_csv_is_stored_as_points(void **state)
{
    const struct scenario *first =
        read_with_file(state, WITH_CSV("unit = \"kB/s\";"), "0,1\n0.25,30", NULL);
    assert_points(first->spec.producers, "0=10 0.25=300");
    g_autofree char *text = g_strdup(first->resolved_text);
    assert_points(read_spec(state, text)->producers, "0=10 0.25=300");
}

static void an_unclear_csv_is_refused_at_its_line(void **state)
{
    const struct example files[] = {
        {"time,rate\n", "has no row"},
        {"0,1\n5,1,2\n", ":2: the row has more than two"},
        {"1500\n1600\n", "has no row"},
        {"0,1\n5,many\n", ":2: rate = \"many\": not a clear rate"},
        {"0,1\n#REF!,2\n9,3\n", ":2: \"#REF!\" is not a clear time"},
        {"#N/A,1\n5,2\n", ":1: \"#N/A\" is not a clear time"},
        {"0,\"1,000\"\n", ":1: rate = \"1,000\""},
        {"0;1.000\n", ":1: \"1.000\" is ambiguous"},
        {"t,r\n01/02/2025 10:00,1\n", ":2: \"01/02/2025 10:00\" may have its day or"},
        {"45747,1\n45747.5,2\n", ":2: \"45747.5\" may be days or seconds"},
        {"9,1\n5,1\n", ":2: \"5\" is earlier"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(read_with_file(state, WITH_CSV(""), files[i].text, &error));
        assert_contains(error->message, files[i].expected);
    }
}

static void impossible_traffic_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_PRODUCER("rate = { from = 1; };"), "no shape is named"},
        {WITH_PRODUCER("rate = { shape = ramp; from = 1; to = 2; };"), "it has no over"},
        {WITH_PRODUCER("rate = { shape = daily; lo = 1; };"), "low, high, peak_at and period"},
        {WITH_PRODUCER("rate = { shape = ramp; from = -1; to = max; over = 1s; };"),
         "not a clear rate"},
        {WITH_PRODUCER("rate = { shape = steps; steps = ([2s, 1], [1s, 1]); };"), "sort them"},
        {WITH_PRODUCER("rate = { shape = steps; steps = [1, 2]; };"), "not a time and a rate"},
        {WITH_PRODUCER("rate = { shape = steps; steps = ([1h, 5]); };"), "too low"},
        {WITH_PRODUCER("rate = { shape = ramp; from = 1; to = 2e8; over = 1d; };"), "at the peak"},
        {WITH_PRODUCER("rate = { shape = csv; file = \"nowhere.csv\"; };"), "cannot read"},
        {WITH_PRODUCER("rate = 2e6; arrivals = { every = 100s; for = 1s; };"), "at the peak"},
        {WITH_PRODUCER("rate = max; arrivals = { every = 2s; for = 1s; };"), "no bursts"},
        {WITH_PRODUCER("arrivals = { every = 1s; for = 2s; };"), "outlasts its period"},
        {WITH_PRODUCER("arrivals = bursts;"), "it has no every"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(shapes_become_points),
        READER_TEST(the_rate_of_a_shape_is_its_mean_over_the_run),
        READER_TEST(a_day_starts_low_unless_its_peak_is_placed),
        READER_TEST(a_parameter_adjusts_a_shape_and_a_shape_replaces_it),
        READER_TEST(bursts_keep_the_mean_and_raise_the_peak),
        READER_TEST(a_csv_reads_the_same_however_it_was_saved),
        READER_TEST(a_csv_is_stored_as_points),
        READER_TEST(an_unclear_csv_is_refused_at_its_line),
        READER_TEST(impossible_traffic_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
