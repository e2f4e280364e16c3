#include "tests/models/runs.h"

#define FLAT_OUT "rate = max; record_size = 10000; batch.size = 500000;"
#define ONE_BROKER "topics = { name = t; partitions = 4; }; brokers = { count = 1;"
/* The share of a line's rate that TCP's payload gets. */
#define PAYLOAD_SHARE (1448.0 / 1538)

static void a_connection_carries_one_window_in_each_round_trip(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 20s; network = { rtt = 30ms; };" ONE_BROKER
                           "socket.receive.buffer.bytes = %d; %s };"
                           "producers = { send.buffer.bytes = -1;" FLAT_OUT "};";
    RESULTS small = simulate(scenario, 65536, "");
    RESULTS capped = simulate(scenario, 500000, "");
    RESULTS raised = simulate(scenario, 500000, "net.core.rmem_max = 16MB;");
    assert_metric(small, "produced_bytes_per_s", 65536 / 0.030, 0.05);
    assert_metric(capped, "produced_bytes_per_s", 212992 / 0.030, 0.05);
    assert_metric(raised, "produced_bytes_per_s", 500000 / 0.030, 0.05);
}

static void senders_share_the_receiving_interface(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 15s;" ONE_BROKER "nic = 1Gbit/s; };"
                           "producers = ({ name = a;" FLAT_OUT "}, { name = b;" FLAT_OUT "});");
    assert_metric(run, "produced_bytes_per_s", 125e6 * PAYLOAD_SHARE, 0.01);
    assert_near("a", of_entity(run, SCOPE_PRODUCER, "a", "produced_bytes_per_s"),
                125e6 * PAYLOAD_SHARE / 2, 3e6);
}

static void a_small_message_slips_between_the_segments_of_large_ones(G_GNUC_UNUSED void **state)
{
    /* A whole request of 1 MB would hold the interface for 85 ms, and a segment holds it for 4. */
    RESULTS run = simulate("duration = 30s;" ONE_BROKER "nic = 100Mbit/s; };"
                           "producers = ({ name = bulk;" FLAT_OUT "},"
                           "  { name = light; rate = 20; linger.ms = 0; });");
    assert_between("p99", of_entity(run, SCOPE_PRODUCER, "light", "produce_latency_p99_ms"), 1, 15);
}

static void a_link_has_its_own_round_trip_and_rate(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 20s; network = { links = ({ between = [a, b]; rtt = 8ms; bandwidth = 80Mbit/s;"
        "  window = 1MB; }); };" ONE_BROKER "zones = [a]; }; producers = { zones = [b]; %s };";
    RESULTS light = simulate(scenario, "rate = 10; linger.ms = 0;");
    RESULTS full = simulate(scenario, FLAT_OUT);
    assert_metric_between(light, "produce_latency_p50_ms", 8, 8.5);
    assert_metric(full, "produced_bytes_per_s", 10e6 * PAYLOAD_SHARE, 0.02);
    assert_metric(full, "link_busy", 1, 0.01);
}

/* 20 MB/s onto a disk of 10 MB/s. */
#define SLOW_DISK                                                              \
    ONE_BROKER "disks = { throughput = 10MB/s; }; memory = %s; heap = 1GB; };" \
               "producers = { rate = 20MB/s; record_size = 10000; batch.size = 100000; };"

static void the_page_cache_hides_a_slow_disk_but_not_its_demand(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(SLOW_DISK, "64GB");
    assert_metric(run, "produced_bytes_per_s", 20e6, 0.02);
    assert_metric(run, "disk_demand", 2, 0.02);
}

static void writers_slow_to_the_disks_rate_near_the_dirty_limit(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("warmup = 30s;" SLOW_DISK, "2GB");
    assert_metric(run, "produced_bytes_per_s", 10e6, 0.03);
    assert_between("dirty", of_entity(run, SCOPE_BROKER, "broker-1", "dirty_bytes"), 150e6, 200e6);
}

static void dirty_pages_are_written_back_after_thirty_seconds(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = %ds;" ONE_BROKER "}; producers = { rate = 100; stop = 5s; };";
    RESULTS before = simulate(scenario, 29);
    RESULTS after = simulate(scenario, 36);
    assert_true(of_entity(before, SCOPE_BROKER, "broker-1", "dirty_bytes") > 40000);
    assert_true(of_entity(after, SCOPE_BROKER, "broker-1", "dirty_bytes") == 0);
}

static void a_replica_stays_on_one_disk(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 15s; brokers = { count = 1; disks = { count = 2; }; };"
                           "topics = { name = t; partitions = 3; };"
                           "producers = { rate = 5000; keys = uniform; };");
    assert_near("ratio",
                of_entity(run, SCOPE_DISK, "broker-1/disk-1", "log_bytes") /
                    of_entity(run, SCOPE_DISK, "broker-1/disk-2", "log_bytes"),
                2, 0.05);
}

static void
reads_past_the_cache_go_at_the_disks_rate_and_hold_up_the_network_thread(G_GNUC_UNUSED void **state)
{
    /* 1.2 GB is written before the reader starts. */
    const char *scenario =
        "duration = 70s; warmup = 65s;" ONE_BROKER "memory = %s; heap = 1GB;"
        "  num.network.threads = 1; disks = { throughput = 50MB/s; }; };"
        "producers = ({ name = old; rate = 20MB/s; record_size = 10000; stop = 60s; },"
        "  { name = live; rate = 50; linger.ms = 0; });"
        "consumers = { start = 62s; max.partition.fetch.bytes = 256KiB; };";
    RESULTS cached = simulate(scenario, "32GB");
    RESULTS cold = simulate(scenario, "1300MB");
    assert_metric(cached, "disk_read_bytes_per_s", 0, 0);
    assert_metric_between(cold, "disk_read_bytes_per_s", 35e6, 50e6);
    /* A produce waits out the rest of one read of 5.2 ms, and may meet another to be answered. */
    assert_between("wait",
                   of_entity(cold, SCOPE_PRODUCER, "live", "produce_latency_p50_ms") -
                       of_entity(cached, SCOPE_PRODUCER, "live", "produce_latency_p50_ms"),
                   5.2 / 2, 5.2 * 1.5);
}

static void finding_a_cold_offset_holds_up_an_io_thread(G_GNUC_UNUSED void **state)
{
    /* The only fetch that is answered in the last second is the group's first. */
    RESULTS run = simulate("duration = 24s; warmup = 23s;" ONE_BROKER "memory = 1100MB; heap = 1GB;"
                           "  disks = { latency = 100ms; }; };"
                           "producers = { rate = 10MB/s; record_size = 10000; };"
                           "consumers = { start = 20s; };");
    assert_metric(run, "fetch_requests_per_s", 1, 0);
    assert_metric(run, "fetch_local_time_avg_ms", 4 * 100, 0.15);
    assert_metric(run, "fetch_response_send_time_avg_ms", 4 * 100, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_connection_carries_one_window_in_each_round_trip),
        cmocka_unit_test(senders_share_the_receiving_interface),
        cmocka_unit_test(a_small_message_slips_between_the_segments_of_large_ones),
        cmocka_unit_test(a_link_has_its_own_round_trip_and_rate),
        cmocka_unit_test(the_page_cache_hides_a_slow_disk_but_not_its_demand),
        cmocka_unit_test(writers_slow_to_the_disks_rate_near_the_dirty_limit),
        cmocka_unit_test(dirty_pages_are_written_back_after_thirty_seconds),
        cmocka_unit_test(a_replica_stays_on_one_disk),
        cmocka_unit_test(reads_past_the_cache_go_at_the_disks_rate_and_hold_up_the_network_thread),
        cmocka_unit_test(finding_a_cold_offset_holds_up_an_io_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
