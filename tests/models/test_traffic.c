#include "models/producer/arrivals.h"
#include "models/producer/workload.h"
#include "tests/models/runs.h"

enum { RECORDS = 20000 };

static struct arrival_times arrivals_of(enum arrivals kind)
{
    struct producer_spec spec = {
        .count = 1, .records_per_s = 1000, .arrivals = kind, .stop_ns = SIM_NEVER};
    struct arrival_times arrivals;
    arrivals_init(&arrivals, &spec, 0, 7);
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
    struct keys_spec keys = {KEYS_ZIPF, 1000000000, 2};
    double shares[1000];
    zipf_partition_shares(&keys, 1000, shares);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(poisson_gaps_are_independent_exponentials),
        cmocka_unit_test(arrivals_are_the_same_in_any_order_of_reading),
        cmocka_unit_test(no_setting_changes_what_is_offered),
        cmocka_unit_test(topics_get_their_shares),
        cmocka_unit_test(the_hottest_zipf_key_keeps_to_one_partition),
        cmocka_unit_test(a_producer_keeps_to_its_start_and_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
