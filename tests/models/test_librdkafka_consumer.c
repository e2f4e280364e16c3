/* L5-L8. */
#include "tests/models/runs.h"

#define BACKLOG                                                                          \
    "topics = { name = t; backlog = 5000000; }; producers = { rate = 1000; start = 1h; " \
    "record_size = 1000; };"
#define GROUP(settings) "consumers = { name = g; client = librdkafka;" settings "};"

static void an_idle_neighbour_does_not_stall_a_backlog(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        "kafka_version = \"3.9\"; brokers = { count = 1; };"
        "topics = ({ name = t; }, { name = idle; });"
        "producers = { topic = t; rate = 4000; record_size = 1000; linger.ms = 50; };" GROUP(
            "topics = [t, idle];"));
    assert_metric(run, "consumed_records_per_s", 4000, 0.02);
}

static void a_full_queue_stops_fetching_for_the_whole_back_off(G_GNUC_UNUSED void **state)
{
    const char *scenario = BACKLOG GROUP(
        "queued.min.messages = 100; processing_time = 10us; fetch.queue.backoff.ms = %d;");
    RESULTS usual = simulate(scenario, 1000);
    RESULTS brief = simulate(scenario, 100);
    assert_metric(usual, "consumed_bytes_per_s", 1048576 / 1.0, 0.05);
    assert_metric(brief, "consumed_bytes_per_s", 1048576 / 0.1, 0.08);
}

static void
fetching_runs_ahead_of_a_slow_application_until_the_queue_is_full(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("warmup = 0s;" BACKLOG GROUP("processing_time = 100ms;"));
    assert_near("fetched", 60 * of_cluster(run, "bytes_out_per_s"), 67.1e6, 3e6);
}

static void a_crash_loses_the_record_in_hand_unless_offsets_are_stored_after_processing(
    G_GNUC_UNUSED void **state)
{
    const char *scenario =
        BACKLOG GROUP("processing_time = 20s; static_membership = true; enable.auto.offset.store = "
                      "%s;") "events = { at = 35s; action = crash; group = g; for = 1s; };";
    RESULTS usual = simulate(scenario, "true");
    RESULTS careful = simulate(scenario, "false");
    assert_metric(usual, "records_skipped", 1, 0);
    assert_metric(careful, "records_skipped", 0, 0);
    assert_metric(careful, "records_reprocessed", 1, 0);
}

static void
the_poll_interval_is_for_one_record_and_is_checked_twice_a_second(G_GNUC_UNUSED void **state)
{
    const char *scenario = BACKLOG GROUP(
        "processing_time = %s; session.timeout.ms = 6000; max.poll.interval.ms = 6200;");
    RESULTS quick = simulate(scenario, "6s");
    RESULTS slow = simulate(scenario, "8s");
    assert_true(isnan(event_time_s(quick, "poll_timeout", 0)));
    assert_near("left", event_time_s(slow, "poll_timeout", 0), 9.5, 0.001);
}

static void
it_gives_up_its_partitions_when_the_coordinator_is_silent_for_a_session(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "brokers = { count = 1; }; topics = { name = t; }; producers = { rate = 10; };"
        "consumers = { client = %s; session.timeout.ms = 6000; heartbeat.interval.ms = 500; };"
        "events = { at = 20s; action = pause; broker = 1; for = 6900ms; };";
    RESULTS librdkafka = simulate(scenario, "librdkafka");
    RESULTS java = simulate(scenario, "java");
    assert_between("gave up", event_time_s(librdkafka, "session_timeout", 0), 25.5, 26.6);
    assert_true(isnan(event_time_s(java, "session_timeout", 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_neighbour_does_not_stall_a_backlog),
        cmocka_unit_test(a_full_queue_stops_fetching_for_the_whole_back_off),
        cmocka_unit_test(fetching_runs_ahead_of_a_slow_application_until_the_queue_is_full),
        cmocka_unit_test(
            a_crash_loses_the_record_in_hand_unless_offsets_are_stored_after_processing),
        cmocka_unit_test(the_poll_interval_is_for_one_record_and_is_checked_twice_a_second),
        cmocka_unit_test(it_gives_up_its_partitions_when_the_coordinator_is_silent_for_a_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
