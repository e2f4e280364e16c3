/* What follows from going through every partition: in clients' loops, and in a broker's heap. */
#include "models/hardware/runtime.h"
#include "tests/models/runs.h"

static void assert_polls_take(const char *version, double poll_ns)
{
    RESULTS run = simulate("kafka_version = \"%s\"; duration = 4s; warmup = 2s;"
                           "brokers = { count = 1; group.initial.rebalance.delay.ms = 0; };"
                           "topics = { name = t; partitions = 2000; backlog = 1000000; };"
                           "producers = { rate = 1; record_size = 10; };"
                           "consumers = { max.poll.records = 10; };",
                           version);
    assert_metric(run, "consumed_records_per_s", 10 * 1e9 / poll_ns, 0.05);
}

static void each_poll_goes_through_the_whole_assignment(G_GNUC_UNUSED void **state)
{
    /* Half of the partitions are in the processor's cache. */
    const struct scan_cost *scan = &fitted_unit_costs.scan_assignment,
                           *check = &fitted_unit_costs.check_leaders;
    double poll_ns = 2000 * scan->partition_ns + 1000 * scan->uncached_ns;
    assert_polls_take("2.7", poll_ns);
    assert_polls_take("2.6", poll_ns + 2000 * check->partition_ns + 1000 * check->uncached_ns);
}

static void a_sender_scans_to_wake_to_send_and_to_settle(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 20s; brokers = { count = 1; };"
                           "topics = { name = t; partitions = %d; };"
                           "producers = { rate = 100; arrivals = even; linger.ms = 0; };";
    RESULTS few = simulate(scenario, 1);
    RESULTS many = simulate(scenario, 5001);
    double busy = 100 * 3 * scan_ns(&fitted_unit_costs.scan_queues, 5000, 5001) / 1e9;
    assert_near("sender",
                of_cluster(many, "sender_thread_busy") - of_cluster(few, "sender_thread_busy"),
                busy, busy * 0.05);
}

/* The buffer holds 32 batches, and each request takes one. */
static struct results *with_full_requests(const char *version)
{
    return simulate(
        "kafka_version = \"%s\"; duration = 40s; warmup = 2s;"
        "brokers = { count = 1; nic = 50MB/s; }; topics = { name = t; partitions = 3000; };"
        "producers = { rate = max; record_size = 10000; acks = 1; linger.ms = 50;"
        "  batch.size = 1000000; max.in.flight.requests.per.connection = 1; };",
        version);
}

static void a_drain_goes_round_the_partitions_and_once_skipped_some(G_GNUC_UNUSED void **state)
{
    RESULTS fair = with_full_requests("3.3");
    RESULTS skipping = with_full_requests("3.2");
    double mean_ms = of_cluster(fair, "send_latency_avg_ms");
    assert_metric(skipping, "send_latency_avg_ms", mean_ms, 0.1);
    /* A batch lands anywhere in a round, so its wait is uniform up to twice the mean. */
    assert_metric(fair, "send_latency_p99_ms", 2 * mean_ms, 0.15);
    /* It is then passed over with a chance of a half in each round, so the tail is exponential. */
    assert_metric(skipping, "send_latency_p99_ms", log(100) * mean_ms, 0.25);
}

static void a_commit_can_list_only_what_was_polled(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 10s; warmup = 5s; topics = { name = t; partitions = 100; };"
                           "producers = { rate = 20; arrivals = even; keys = uniform; };"
                           "consumers = { commit = async; commit_only_polled = %s; };";
    RESULTS all = simulate(scenario, "false");
    RESULTS polled = simulate(scenario, "true");
    /* Two followers copy 64 bytes for each of the 99 other partitions. */
    double saved = 20 * 99 * 64 * 2;
    assert_near("bytes",
                of_cluster(all, "replication_bytes_in_per_s") -
                    of_cluster(polled, "replication_bytes_in_per_s"),
                saved, saved * 0.05);
    assert_metric_between(polled, "lag_end_records", 0, 1);
}

/* 10 MB/s in a hundred requests, on a heap of 100 MB. */
static struct results *with_replicas(int replicas, int cores)
{
    return simulate(
        "brokers = { count = 1; cores = %d; heap = 100MB; offsets.topic.num.partitions = 1; };"
        "topics = { name = t; partitions = %d; };"
        "producers = { rate = 100; arrivals = even; record_size = 100000; linger.ms = 0; };",
        cores, replicas);
}

static double shortest_pause_ms(int replicas, int cores)
{
    return cost_ns(&fitted_unit_costs.collect, (struct work){.partitions = replicas}) / 1e6 /
           sqrt(cores);
}

static void g1_shrinks_the_young_generation_to_meet_its_goal(G_GNUC_UNUSED void **state)
{
    double heaps_per_s = 100.0 * (100000 + REQUEST_GARBAGE_BYTES) / 100e6;
    RESULTS within = with_replicas(10, 8);
    assert_metric(within, "gc_pause_avg_ms", 2 * shortest_pause_ms(10, 8), 0.05);
    assert_metric(within, "gc_pauses_per_s", heaps_per_s / 0.6, 0.15);

    RESULTS at = with_replicas(10, 2);
    assert_metric(at, "gc_pause_avg_ms", 20, 0.001);
    assert_metric_between(at, "gc_pauses_per_s", heaps_per_s / 0.5, heaps_per_s / 0.06);

    RESULTS beyond = with_replicas(10000, 8);
    assert_metric(beyond, "gc_pause_avg_ms", shortest_pause_ms(10000, 8), 0.02);
    assert_metric(beyond, "gc_pauses_per_s", heaps_per_s / 0.05, 0.05);
}

static void a_cold_fetch_holds_its_thread_for_one_partition_at_a_time(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 10s; warmup = 5s;"
                 "brokers = { count = 1; num.network.threads = 1; memory = 1GB; gc_pause = 0;"
                 "  disks = { throughput = 100MB/s; latency = 0; }; };"
                 "topics = { name = t; partitions = 40; backlog = 100GB; };"
                 "producers = { rate = 100; record_size = 10000; linger.ms = 0; acks = 1; };"
                 "consumers = { max.partition.fetch.bytes = 1000000; };");
    assert_metric_between(run, "page_cache_hit_ratio", 0, 0.01);
    /* A fetch takes 400 ms to read, and a partition 10. A produce waits to be read and answered. */
    assert_metric_between(run, "produce_latency_p50_ms", 5, 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_poll_goes_through_the_whole_assignment),
        cmocka_unit_test(a_sender_scans_to_wake_to_send_and_to_settle),
        cmocka_unit_test(a_drain_goes_round_the_partitions_and_once_skipped_some),
        cmocka_unit_test(a_commit_can_list_only_what_was_polled),
        cmocka_unit_test(g1_shrinks_the_young_generation_to_meet_its_goal),
        cmocka_unit_test(a_cold_fetch_holds_its_thread_for_one_partition_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
