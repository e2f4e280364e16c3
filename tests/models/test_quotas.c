#include "tests/models/runs.h"

#define BROKERS(count)                                                  \
    "duration = 300s; warmup = 60s; brokers = { count = " #count "; };" \
    "topics = { name = t; partitions = 6; };"

static void a_produce_quota_delays_and_pushes_back_but_rejects_nothing(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(BROKERS(1) "producers = { count = 2; rate = 3MB/s; record_size = 1000;"
                                      "  buffer.memory = 4MB; producer_byte_rate = 1000000; };");
    assert_metric(run, "bytes_in_per_s", 1e6, 0.04);
    assert_metric(run, "records_failed", 0, 0);
    assert_metric(run, "request_timeouts", 0, 0);
    assert_metric_between(run, "buffer_wait_ratio", 0.9, 1);
    assert_true(of_cluster(run, "produce_throttle_time_avg_ms") > 10);
    /* M1: the throttle is no part of the request's time. */
    assert_metric_between(run, "produce_total_time_avg_ms", 0, 1);
}

static void a_quota_holds_on_each_broker_and_spares_other_clients(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(BROKERS(3) "producers = ({ name = greedy; rate = max; record_size = 1000;"
                            "  buffer.memory = 4MB; producer_byte_rate = 200000; },"
                            "  { name = modest; rate = 100; });");
    assert_near("greedy", of_entity(run, SCOPE_PRODUCER, "greedy", "produced_bytes_per_s"),
                3 * 200000, 40000);
    assert_true(of_entity(run, SCOPE_PRODUCER, "modest", "produce_throttle_time_avg_ms") == 0);
    assert_true(of_entity(run, SCOPE_PRODUCER, "greedy", "producer_throttle_time_avg_ms") > 10);
}

static void a_new_client_can_burst_ten_seconds_of_its_quota(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 500ms; warmup = 0s; brokers = { count = 1; }; topics = { name = t; };"
                 "producers = { rate = max; record_size = 1000; producer_byte_rate = 1000000; };");
    assert_metric(run, "bytes_in_per_s", 10.5e6 / 0.5, 0.05);
}

static void a_fetch_quota_caps_a_group(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(BROKERS(1) "producers = { rate = 2MB/s; record_size = 1000; };"
                                      "consumers = { count = 2; consumer_byte_rate = 500000;"
                                      "  max.partition.fetch.bytes = 65536; };");
    assert_metric(run, "bytes_out_per_s", 500000, 0.08);
    assert_true(of_cluster(run, "fetch_throttle_time_avg_ms") > 10);
}

static void a_request_quota_caps_the_threads_time(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(BROKERS(1) "producers = { rate = 5000; linger.ms = 0; request_percentage = 5; };");
    double threads = 3 * (1 - of_cluster(run, "network_processor_idle")) +
                     8 * (1 - of_cluster(run, "request_handler_idle"));
    assert_near("threads", threads, 0.05, 0.01);
    /* The producer makes up for it with larger batches. */
    assert_metric(run, "produced_records_per_s", 5000, 0.01);
}

static void a_withheld_partition_keeps_its_turn(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 10m; warmup = 60s; brokers = { count = 3; };"
                           "topics = { name = t; partitions = 6; backlog = 1000000; };"
                           "producers = { rate = 100; record_size = 1000; };"
                           "consumers = { consumer_byte_rate = 100kB/s; };");
    /* A broker's two partitions take turns, and a fetch of 1 MiB takes ten seconds of quota. */
    assert_metric_between(run, "consume_stall_max_ms", 10000, 60000);
}

static void a_request_quota_spares_what_gets_no_answer(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(BROKERS(1) "producers = { rate = 100; acks = 0; request_percentage = 0.01; };");
    assert_metric(run, "produced_records_per_s", 100, 0.02);
    assert_metric(run, "produce_throttle_time_avg_ms", 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_produce_quota_delays_and_pushes_back_but_rejects_nothing),
        cmocka_unit_test(a_quota_holds_on_each_broker_and_spares_other_clients),
        cmocka_unit_test(a_new_client_can_burst_ten_seconds_of_its_quota),
        cmocka_unit_test(a_fetch_quota_caps_a_group),
        cmocka_unit_test(a_request_quota_caps_the_threads_time),
        cmocka_unit_test(a_withheld_partition_keeps_its_turn),
        cmocka_unit_test(a_request_quota_spares_what_gets_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
