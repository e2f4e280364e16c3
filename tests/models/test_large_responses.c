/* Fetch responses that no socket holds whole: how they are found, written and read. */
#include "models/hardware/costs.h"
#include "tests/models/runs.h"

#define ONE_BROKER "brokers = { count = 1; gc_pause = 0; group.initial.rebalance.delay.ms = 0; "
#define SOCKET_BYTES 65536.0

static void a_poll_reads_one_socket_buffer_between_two_scans(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 12s; warmup = 2s;" ONE_BROKER "};"
        "topics = { name = t; partitions = 1000; backlog = 500000; };"
        "producers = { rate = 1000; start = 1h; record_size = 10000; };"
        "consumers = { cpu_speed = 0.1; fetch.max.bytes = 4MiB; receive.buffer.bytes = %d; };";
    RESULTS usual = simulate(scenario, 65536);
    RESULTS larger = simulate(scenario, 131072);
    const struct unit_costs *costs = &fitted_unit_costs;
    double scan_byte_ns = 1000 * costs->scan_assignment.partition_ns / SOCKET_BYTES;
    double saved_ns =
        1e9 / of_cluster(usual, "bytes_out_per_s") - 1e9 / of_cluster(larger, "bytes_out_per_s");
    assert_near("ns a byte", saved_ns * 0.1, scan_byte_ns / 2, scan_byte_ns * 0.1);
}

/* One poll takes all that a fetch brings, and then 650 ms to process it. */
static double fetch_ms_while_busy(const char *protocol)
{
    RESULTS run = simulate("duration = 30s; warmup = 10s;" ONE_BROKER "};"
                           "topics = { name = t; partitions = 1; backlog = 100000; };"
                           "producers = { rate = 1000; start = 1h; record_size = 10000; };"
                           "consumers = { group.protocol = %s; max.partition.fetch.bytes = 300000;"
                           "  poll_time = 650ms; };",
                           protocol);
    return of_cluster(run, "fetch_response_send_time_avg_ms");
}

static void a_busy_classic_consumer_reads_only_by_its_heartbeat_thread(G_GNUC_UNUSED void **state)
{
    /* Both ends' sockets take 168 kB. The other 132 need three looks, the first within 100 ms. */
    assert_between("classic", fetch_ms_while_busy("classic"), 200, 300);
    assert_between("consumer", fetch_ms_while_busy("consumer"), 0, 2);
}

/* Kafka 4.4 read 37 MB in the 30 s after its first poll, and its connections timed out 13 times. */
static void a_response_that_is_read_too_slowly_is_fetched_again(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 60s; warmup = 5s; topics = { name = t; partitions = 12; backlog = 5600; };"
        "producers = { rate = 400; start = 1h; record_size = 10000; };"
        "consumers = { processing_time = 25ms; max.poll.records = 100; fetch.max.bytes = 3MB;"
        "  request.timeout.ms = %ds; };";
    RESULTS hasty = simulate(scenario, 2);
    RESULTS patient = simulate(scenario, 30);
    assert_metric(hasty, "consumed_records_per_s", 40, 0.03);
    assert_metric(patient, "bytes_out_per_s", 40 * 10000, 0.2);
    assert_true(of_cluster(hasty, "bytes_out_per_s") > 37e6 / 30);
}

/* A fetch has room for one partition of twenty, and all of them keep growing. */
static double longest_stall_ms(const char *version, int session_slots)
{
    RESULTS run = simulate("kafka_version = \"%s\"; duration = 100s;" ONE_BROKER
                           "max.incremental.fetch.session.cache.slots = %d; };"
                           "topics = { name = t; partitions = 20; };"
                           "producers = { rate = 50; record_size = 10000; keys = uniform; };"
                           "consumers = { fetch.max.bytes = 10000; processing_time = 100ms; };",
                           version, session_slots);
    return of_cluster(run, "consume_stall_max_ms");
}

static void a_moving_high_watermark_costs_a_turn_before_3_0(G_GNUC_UNUSED void **state)
{
    double sessionless_ms = longest_stall_ms("2.8", 0);
    assert_between("no session", sessionless_ms, 20 * 100, 2 * 20 * 100);
    assert_true(longest_stall_ms("2.8", 1000) > 2 * sessionless_ms);
    assert_between("3.0", longest_stall_ms("3.0", 1000), 20 * 100, 2 * 20 * 100);
}

static void a_fetch_looks_up_the_batches_that_it_has_no_room_for(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 3s; warmup = 1s;" ONE_BROKER "};"
                           "topics = { name = t; partitions = 500; backlog = 500000; };"
                           "producers = { rate = 1000; start = 1h; record_size = 10000; };"
                           "consumers = { max.partition.fetch.bytes = 1000; };");
    const struct unit_costs *costs = &fitted_unit_costs;
    assert_metric(run, "fetch_size_avg_bytes", 10000, 0.01);
    assert_metric(run, "fetch_local_time_avg_ms",
                  500 * (costs->leave_out.partition_ns + costs->scan_session.partition_ns) / 1e6,
                  0.03);
}

static double large_fetch_ms(double cpu_speed, const char *nic)
{
    RESULTS run = simulate("duration = 4s; warmup = 1s;" ONE_BROKER "cpu_speed = %g; nic = %s; };"
                           "network = { window = unlimited; };"
                           "topics = { name = t; partitions = 1; backlog = 200000; };"
                           "producers = { rate = 1000; start = 1h; record_size = 10000; };"
                           "consumers = { name = g; max.partition.fetch.bytes = 2MB; };",
                           cpu_speed, nic);
    return of_entity(run, SCOPE_GROUP, "g", "fetch_latency_avg_ms");
}

static void a_response_travels_while_the_rest_is_written(G_GNUC_UNUSED void **state)
{
    double writing_ms = large_fetch_ms(0.02, "10Gbit/s");
    double travelling_ms = large_fetch_ms(1, "30MB/s");
    assert_between("each", writing_ms / travelling_ms, 0.5, 2);
    assert_between("both", large_fetch_ms(0.02, "30MB/s") / fmax(writing_ms, travelling_ms), 1,
                   1.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_poll_reads_one_socket_buffer_between_two_scans),
        cmocka_unit_test(a_busy_classic_consumer_reads_only_by_its_heartbeat_thread),
        cmocka_unit_test(a_response_that_is_read_too_slowly_is_fetched_again),
        cmocka_unit_test(a_moving_high_watermark_costs_a_turn_before_3_0),
        cmocka_unit_test(a_fetch_looks_up_the_batches_that_it_has_no_room_for),
        cmocka_unit_test(a_response_travels_while_the_rest_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
