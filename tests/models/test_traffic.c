#include "models/producer/arrivals.h"
#include "models/producer/workload.h"
#include "models/protocol/hashes.h"
#include "models/protocol/keys.h"
#include "tests/models/runs.h"

enum { RECORDS = 20000 };

static struct arrival_times arrivals_of(enum arrivals kind)
{
    static const struct producer_spec specs[] = {
        {.count = 1, .records_per_s = 1000, .arrivals = ARRIVALS_POISSON, .stop_ns = SIM_NEVER},
        {.count = 1, .records_per_s = 1000, .arrivals = ARRIVALS_EVEN, .stop_ns = SIM_NEVER}};
    static const struct rate_curve curves[] = {{.spec = &specs[0]}, {.spec = &specs[1]}};
    struct arrival_times arrivals;
    arrivals_init(&arrivals, &curves[kind], 0, 7);
    return arrivals;
}

static double exponential_cdf(double x)
{
    return 1 - exp(-x);
}

static void poisson_gaps_are_independent_exponentials(G_GNUC_UNUSED void **state)
{
    struct arrival_times arrivals = arrivals_of(ARRIVALS_POISSON);
    g_autofree double *gaps_ms = g_new(double, RECORDS);
    for (int i = 0; i < RECORDS; i++)
        gaps_ms[i] = (double)(arrivals_time_ns(&arrivals, i + 1) - arrivals_time_ns(&arrivals, i)) /
                     (double)NS_PER_MS;
    assert_mean("gap", gaps_ms, RECORDS, 1);
    assert_uncorrelated(gaps_ms, gaps_ms + 1, RECORDS - 1);
    assert_distributed(gaps_ms, RECORDS, exponential_cdf);
}

static void arrivals_are_the_same_in_any_order_of_reading(G_GNUC_UNUSED void **state)
{
    for (enum arrivals kind = ARRIVALS_POISSON; kind <= ARRIVALS_EVEN; kind++) {
        struct arrival_times in_order = arrivals_of(kind);
        g_autofree int64_t *times_ns = g_new(int64_t, RECORDS);
        for (int i = 0; i < RECORDS; i++)
            times_ns[i] = arrivals_time_ns(&in_order, i);
        struct arrival_times at_random = arrivals_of(kind);
        struct stream stream = stream_at(1, 0);
        for (int trial = 0; trial < 2000; trial++) {
            int32_t record = stream_below(&stream, RECORDS);
            assert_int_equal(arrivals_count_by(&at_random, times_ns[record]), record + 1);
            assert_int_equal(arrivals_count_by(&at_random, times_ns[record] - 1), record);
            record = stream_below(&stream, RECORDS);
            assert_int_equal(arrivals_time_ns(&at_random, record), times_ns[record]);
        }
    }
}

static void no_setting_changes_what_is_offered(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 12s; topics = { name = t; count = 3; partitions = %d; };"
                           "producers = { count = 2; topic = t; rate = 3000; %s"
                           "  record_size = { distribution = exponential; mean = 300; }; };";
    RESULTS plain = simulate(scenario, 1, "");
    RESULTS choked = simulate(scenario, 8, "send = sync; linger.ms = 50;");
    assert_true(of_cluster(choked, "records_pending") > 30000);
    assert_metric(choked, "records_offered", of_cluster(plain, "records_offered"), 0);
    assert_true(of_entity(choked, SCOPE_TOPIC, "t-2", "offered_bytes_per_s") ==
                of_entity(plain, SCOPE_TOPIC, "t-2", "offered_bytes_per_s"));
}

static void topics_get_their_shares(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("topics = ({ name = a; }, { name = b; });"
                           "producers = { topics = [a, b]; shares = [1, 3]; rate = 2000; };");
    assert_near("a", of_entity(run, SCOPE_TOPIC, "a", "produced_records_per_s"), 500, 15);
    assert_near("b", of_entity(run, SCOPE_TOPIC, "b", "produced_records_per_s"), 1500, 25);
}

static void the_hottest_zipf_key_keeps_to_one_partition(G_GNUC_UNUSED void **state)
{
    /* With skew 2 and very many keys, the first has 6 / pi^2 of the records. */
    struct keys_spec keys = {.kind = KEYS_ZIPF, .count = 1000000000, .skew = 2};
    double shares[1000];
    key_partition_shares(&keys, 1000, shares);
    double total = 0;
    double largest = 0;
    for (int i = 0; i < 1000; i++) {
        total += shares[i];
        largest = fmax(largest, shares[i]);
    }
    assert_near("total", total, 1, 1e-9);
    assert_near("largest", largest, 6 / (G_PI * G_PI), 0.001);
}

static void a_producer_keeps_to_its_start_and_stop(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; };"
                 "producers = { rate = 100; arrivals = even; start = 20s; stop = 30s; };");
    assert_metric(run, "records_acked", 999, 0);
    assert_metric(run, "records_pending", 0, 0);
}

static double offered_between(const char *traffic, int from_s, int to_s)
{
    RESULTS run = simulate("warmup = %ds; duration = %ds; topics = { name = t; };"
                           "producers = { count = 2; %s };",
                           from_s, to_s, traffic);
    assert_metric(run, "produced_records_per_s", of_cluster(run, "offered_records_per_s"), 0.03);
    return of_cluster(run, "offered_records_per_s");
}

static void a_ramp_rises_in_a_straight_line_and_stays(G_GNUC_UNUSED void **state)
{
    const char *ramp =
        "arrivals = even; rate = { shape = ramp; from = 0; to = 2000; over = 20s; };";
    assert_near("early", offered_between(ramp, 0, 10), 500, 1);
    assert_near("late", offered_between(ramp, 15, 17), 1600, 1);
    assert_near("after", offered_between(ramp, 20, 30), 2000, 1);
}

static void steps_may_fall_to_nothing_and_come_back(G_GNUC_UNUSED void **state)
{
    const char *steps =
        "rate = { shape = steps; steps = ([0s, 2000], [10s, 0], [20s, 500], [40s, 0]); };";
    assert_near("first", offered_between(steps, 1, 9), 2000, 4 * sqrt(2000 / 8.0));
    assert_near("gap", offered_between(steps, 11, 20), 0, 0);
    assert_near("back", offered_between(steps, 21, 39), 500, 4 * sqrt(500 / 18.0));
    assert_near("end", offered_between(steps, 41, 60), 0, 0);
}

static void a_daily_curve_repeats(G_GNUC_UNUSED void **state)
{
    const char *daily =
        "arrivals = even;"
        "rate = { shape = daily; low = 100; high = 900; period = 100s; peak_at = 50s; };";
    assert_near("period", offered_between(daily, 30, 130), 500, 1);
    assert_near("peak", offered_between(daily, 149, 151), 900, 3);
}

static void bursts_crowd_each_periods_records_into_its_start(G_GNUC_UNUSED void **state)
{
    const char *bursts = "rate = 1000; arrivals = { shape = bursts; every = 10s; for = 2s; };";
    assert_near("mean", offered_between(bursts, 5, 45), 1000, 4 * sqrt(1000 / 40.0));
    assert_near("burst", offered_between(bursts, 10, 12), 5000, 4 * sqrt(5000 / 2.0));
    assert_near("lull", offered_between(bursts, 13, 20), 0, 0);
}

static double share_of_partition(const char *keys, size_t partition)
{
    RESULTS run = simulate("topics = { name = t; partitions = 4; };"
                           "producers = { rate = 2000; keys = %s; };",
                           keys);
    return results_summary(run, SCOPE_PARTITION, partition, "produced_records_per_s") /
           of_cluster(run, "produced_records_per_s");
}

static void listed_keys_land_where_kafka_hashes_them(G_GNUC_UNUSED void **state)
{
    /* P8's hashes of these two are 0 and 2, modulo 4. */
    const char *keys = "{ list = [\"21\", \"foobar\"]; shares = [3, 1]; }";
    assert_near("21", share_of_partition(keys, 0), 0.75, 0.01);
    assert_near("foobar", share_of_partition(keys, 2), 0.25, 0.01);
}

static void partitions_get_their_listed_shares_and_a_hot_key_its_own(G_GNUC_UNUSED void **state)
{
    assert_near("listed", share_of_partition("[1, 2, 3, 4]", 2), 0.3, 0.01);
    assert_near("hot",
                share_of_partition("{ distribution = hot; share = 0.6; }",
                                   (size_t)partition_for_key("1", 1, 4)),
                0.6 + 0.4 / 4, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poisson_gaps_are_independent_exponentials),
        cmocka_unit_test(arrivals_are_the_same_in_any_order_of_reading),
        cmocka_unit_test(no_setting_changes_what_is_offered),
        cmocka_unit_test(topics_get_their_shares),
        cmocka_unit_test(the_hottest_zipf_key_keeps_to_one_partition),
        cmocka_unit_test(a_producer_keeps_to_its_start_and_stop),
        cmocka_unit_test(a_ramp_rises_in_a_straight_line_and_stays),
        cmocka_unit_test(steps_may_fall_to_nothing_and_come_back),
        cmocka_unit_test(a_daily_curve_repeats),
        cmocka_unit_test(bursts_crowd_each_periods_records_into_its_start),
        cmocka_unit_test(listed_keys_land_where_kafka_hashes_them),
        cmocka_unit_test(partitions_get_their_listed_shares_and_a_hot_key_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
