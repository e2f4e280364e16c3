#include <gsl/gsl_statistics_double.h>

#include "tests/models/runs.h"

static void a_slow_disk_network_or_cpu_takes_that_many_times_as_long(G_GNUC_UNUSED void **state)
{
    const char *scenario = "brokers = { count = 1; }; topics = { name = t; };"
                           "producers = { rate = 100; record_size = 10000; linger.ms = 0; };"
                           "events = ({ at = 35s; action = slow; broker = 1; resource = %s;"
                           "  factor = %d; for = 10s; });";
    static const char *const cases[][2] = {
        {"disk", "disk_demand"}, {"network", "nic_in_busy"}, {"cpu", "cpu_busy"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        RESULTS usual = simulate(scenario, cases[i][0], 1);
        RESULTS slowed = simulate(scenario, cases[i][0], 6);
        /* Six times the load for a fifth of the time. */
        assert_metric(slowed, cases[i][1], 2 * of_cluster(usual, cases[i][1]), 0.06);
    }
}

/* At any moment past the first second, 100 records linger in the buffer or fewer. */
#define LINGERING_PRODUCER                                                         \
    "topics = { name = t; }; producers = { name = p; rate = 100; arrivals = even;" \
    "  linger.ms = 1000; stop = 50s; };"                                           \
    "events = ({ at = 20.505s; action = %s; producer = p; for = 10s; });"

static void a_crash_loses_the_buffer_and_a_stop_flushes_it(G_GNUC_UNUSED void **state)
{
    RESULTS crashed = simulate(LINGERING_PRODUCER, "crash");
    RESULTS stopped = simulate(LINGERING_PRODUCER, "stop");
    assert_metric(crashed, "records_offered", 4999 - 1000, 0);
    assert_metric_between(crashed, "records_failed", 1, 100);
    assert_metric(crashed, "records_pending", 0, 0);
    assert_metric(stopped, "records_acked", 4999 - 1000, 0);
}

static void a_paused_producer_sends_its_backlog_afterwards(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(LINGERING_PRODUCER, "pause");
    assert_metric(run, "records_acked", 4999, 0);
    assert_metric_between(run, "produce_latency_max_ms", 10000, 11050);
}

static void an_event_can_single_out_one_instance(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; }; producers = { name = p; count = 4; rate = 400;"
                 "  arrivals = even; }; events = ({ at = 5s; action = stop; producer = p-2; });");
    assert_metric(run, "produced_records_per_s", 300, 0.001);
}

#define GROUP                                                                              \
    "topics = { name = t; partitions = 6; }; producers = { rate = 300; keys = uniform; };" \
    "consumers = { name = g; count = 3; };"

static void overlapping_scalings_end_at_the_first_size(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(GROUP "events = ({ at = 20s; action = scale; group = g; count = 1; for = 10s; },"
                       "  { at = 25s; action = scale; group = g; count = 5; for = 10s; });");
    assert_near("back", event_time_s(run, "scale", 2), 35, 0);
    assert_metric(run, "live_consumers", 3, 0);
}

static void a_short_pause_does_not_end_a_long_one(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(GROUP "events = ({ at = 20s; action = pause; group = g; for = 30s; },"
                                 "  { at = 25s; action = pause; consumer = g-1; for = 1s; });");
    assert_near("resumed", event_time_s(run, "start", 0), 50, 0);
}

static void a_member_does_not_return_to_a_group_that_was_stopped(G_GNUC_UNUSED void **state)
{
    static const char *const actions[] = {"crash", "pause"};
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        RESULTS run =
            simulate(GROUP "events = ({ at = 20s; action = %s; consumer = g-1; for = 10s; },"
                           "  { at = 25s; action = stop; group = g; });",
                     actions[i]);
        assert_metric(run, "live_consumers", 0, 0);
    }
}

static void
the_wait_for_a_heartbeat_varies_with_the_seed_even_at_a_round_time(G_GNUC_UNUSED void **state)
{
    double stalls_ms[40];
    for (int seed = 0; seed < 40; seed++) {
        RESULTS run = simulate("seed = %d; duration = 35s;" GROUP
                               "events = ({ at = 30s; action = stop; consumer = g-1; });",
                               seed);
        stalls_ms[seed] = of_cluster(run, "consume_stall_max_ms");
    }
    /* Uniform over heartbeat.interval.ms: a mean of 1,500 with a standard error of 137. */
    assert_near("mean", gsl_stats_mean(stalls_ms, 1, 40), 1500, 4 * 137);
    assert_between("longest", gsl_stats_max(stalls_ms, 1, 40), 2400, 3100);
}

static void paused_followers_leave_the_isr_and_come_back(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = %s; brokers = { count = 2; replica.lag.time.max.ms = 1000; };"
        "topics = { name = t; assignment = ([1, 2], [1, 2]); min.insync.replicas = 2; };"
        "producers = { keys = uniform; acks = 1; };"
        "events = { at = 12s; action = pause; broker = 2; for = 5s; };";
    RESULTS during = simulate(scenario, "16s");
    RESULTS after = simulate(scenario, "20s");
    assert_metric(during, "under_min_isr_partitions", 2, 0);
    assert_metric(during, "isr_expands", 0, 0);
    assert_metric(after, "under_min_isr_partitions", 0, 0);
    assert_metric(after, "isr_expands", 2, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_disk_network_or_cpu_takes_that_many_times_as_long),
        cmocka_unit_test(a_crash_loses_the_buffer_and_a_stop_flushes_it),
        cmocka_unit_test(a_paused_producer_sends_its_backlog_afterwards),
        cmocka_unit_test(an_event_can_single_out_one_instance),
        cmocka_unit_test(overlapping_scalings_end_at_the_first_size),
        cmocka_unit_test(a_short_pause_does_not_end_a_long_one),
        cmocka_unit_test(a_member_does_not_return_to_a_group_that_was_stopped),
        cmocka_unit_test(the_wait_for_a_heartbeat_varies_with_the_seed_even_at_a_round_time),
        cmocka_unit_test(paused_followers_leave_the_isr_and_come_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
