/* The application around a producer: its own work, a cold JVM, and Kafka's perf-test. */
#include "tests/models/runs.h"

#define PRODUCER(run, settings)                                                      \
    simulate(run "brokers = { count = 1; }; network = { rtt = 20us; }; topics = {};" \
                 "producers = { record_size = 100; %s };",                           \
             settings)
#define BRIEF "duration = 2s; warmup = 1s;"

static void making_records_limits_the_sending_thread(G_GNUC_UNUSED void **state)
{
    RESULTS usual = PRODUCER(BRIEF, "rate = max; record_time = 100us;");
    RESULTS fast = PRODUCER(BRIEF, "rate = max; record_time = 100us; cpu_speed = 2;");
    assert_metric(usual, "produced_records_per_s", 10000, 0.02);
    assert_metric(fast, "produced_records_per_s", 20000, 0.02);
}

/* At speed 4^(t - 1) for t from 0 to 1, the mean is 0.75 / ln 4. */
static void a_cold_client_speeds_up_from_a_quarter(G_GNUC_UNUSED void **state)
{
    const char *cold = "rate = max; record_time = 100us; cold_start = 1s;";
    RESULTS during = PRODUCER("duration = 1s; warmup = 0;", cold);
    RESULTS after = PRODUCER(BRIEF, cold);
    assert_metric(during, "produced_records_per_s", 10000 * 0.541, 0.04);
    assert_metric(after, "produced_records_per_s", 10000, 0.02);
}

static void a_restarted_client_is_cold_again(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        PRODUCER("duration = 3s; warmup = 2s;"
                 "events = { at = 1.5s; action = stop; producer = producer; for = 0.5s; };",
                 "rate = max; record_time = 100us; cold_start = 1s;");
    assert_metric(run, "produced_records_per_s", 10000 * 0.541, 0.04);
}

/* It sleeps for 2 ms at a time, so a lingering batch takes whole bursts. */
static void perf_test_sends_its_rate_in_bursts(G_GNUC_UNUSED void **state)
{
    RESULTS tool =
        PRODUCER(BRIEF, "application = perf-test; cold_start = 0; rate = 10000; linger.ms = 1;");
    RESULTS even = PRODUCER(BRIEF, "arrivals = even; rate = 10000; linger.ms = 1;");
    assert_metric(tool, "produced_records_per_s", 10000, 0.01);
    assert_metric(tool, "produce_requests_per_s", 1000 / 2.08, 0.01);
    assert_metric_between(even, "produce_requests_per_s", 850, 1000);
}

static void perf_test_makes_its_letters_as_its_release_does(G_GNUC_UNUSED void **state)
{
#define LETTERS(version)                                                                 \
    simulate(BRIEF "kafka_version = " version "; brokers = { count = 1; }; topics = {};" \
                   "producers = { application = perf-test; cold_start = 0; rate = 1000;" \
                   "record_size = 1000; linger.ms = 50; compression.type = zstd; };")
    RESULTS repeated = LETTERS("2.8");
    RESULTS slow = LETTERS("3.4");
    RESULTS quick = LETTERS("3.5");
    assert_metric_between(repeated, "compression_rate_avg", 0, 0.1);
    assert_metric(quick, "compression_rate_avg", 0.61, 0.03);
    double more_per_letter_ns =
        (of_cluster(slow, "sending_thread_busy") - of_cluster(quick, "sending_thread_busy")) * 1e3;
    assert_between("the older generator's extra cost", more_per_letter_ns, 9, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(making_records_limits_the_sending_thread),
        cmocka_unit_test(a_cold_client_speeds_up_from_a_quarter),
        cmocka_unit_test(a_restarted_client_is_cold_again),
        cmocka_unit_test(perf_test_sends_its_rate_in_bursts),
        cmocka_unit_test(perf_test_makes_its_letters_as_its_release_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
