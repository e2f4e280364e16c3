#include "tests/models/runs.h"

/* One broker, 20 ms away, that acknowledges at once. */
#define FAR_BROKER \
    "duration = 30s; network = { rtt = 20ms; window = unlimited; }; brokers = { count = 1; };"
#define ONE_PARTITION "topics = { name = t; };"

static void a_lingering_batch_holds_its_first_record_and_a_poisson_count(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(ONE_PARTITION "producers = { rate = 500; linger.ms = 20;"
                                         "  record_size = 100; batch.size = 1MB; };");
    assert_metric(run, "batch_size_avg_bytes", 61 + 109 * (1 + 500 * 0.020), 0.02);
    assert_metric(run, "record_queue_time_avg_ms", 20, 0.01);
    /* The first of 11 records waits 20 ms, and the others 10 ms on average. */
    assert_metric(run, "produce_latency_avg_ms",
                  (20 + 10 * 10) / 11.0 + of_cluster(run, "request_latency_avg_ms"), 0.02);
}

static void a_full_batch_leaves_without_lingering(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(ONE_PARTITION "producers = { rate = 2000; linger.ms = 1000;"
                                         "  record_size = 1000; };");
    /* Sixteen records fit, and the seventeenth shows it: an Erlang time of 16 gaps. */
    assert_metric(run, "batch_size_avg_bytes", 61 + 16 * 1009, 0);
    assert_metric(run, "record_queue_time_avg_ms", 16 * 0.5, 0.02);
}

static void runs_of_records_batch_as_single_records_do(G_GNUC_UNUSED void **state)
{
    /* Keys that are ignored change nothing, but sizes with a distribution go one at a time. */
    const char *scenario = "topics = { name = t; partitions = 6; };"
                           "producers = { rate = 3000; linger.ms = 100; record_size = %s; };";
    RESULTS in_runs = simulate(scenario, "50");
    RESULTS singly = simulate(scenario, "{ distribution = uniform; min = 50; max = 50; }");
    assert_metric(in_runs, "batch_size_avg_bytes", of_cluster(singly, "batch_size_avg_bytes"),
                  0.002);
    assert_metric(in_runs, "produce_latency_p50_ms", of_cluster(singly, "produce_latency_p50_ms"),
                  0.002);
}

static void requests_in_flight_limit_a_far_producer(G_GNUC_UNUSED void **state)
{
    for (int in_flight = 1; in_flight <= 5; in_flight += 2) {
        RESULTS run =
            simulate(FAR_BROKER ONE_PARTITION "producers = { rate = max; record_size = 1000;"
                                              "  max.in.flight.requests.per.connection = %d; };",
                     in_flight);
        assert_metric(run, "produced_records_per_s", in_flight * 16 / 0.020, 0.02);
    }
}

static void
a_request_takes_one_batch_of_each_partition_up_to_its_size_limit(G_GNUC_UNUSED void **state)
{
    const char *scenario = FAR_BROKER "topics = { name = t; partitions = 8; };"
                                      "producers = { rate = max; record_size = 1000; %s };";
    RESULTS roomy = simulate(scenario, "");
    RESULTS tight = simulate(scenario, "max.request.size = 50000;");
    assert_near("batches", of_cluster(roomy, "produced_records_per_s") / 16,
                8 * of_cluster(roomy, "produce_requests_per_s"), 20);
    assert_near("batches", of_cluster(tight, "produced_records_per_s") / 16,
                3 * of_cluster(tight, "produce_requests_per_s"), 5);
}

static void memory_is_reserved_by_batch_size_however_empty(G_GNUC_UNUSED void **state)
{
    /* Four batches fit. While send waits for a fifth, linger does not apply (P2, P4). */
    RESULTS run = simulate(FAR_BROKER "topics = { name = t; partitions = 500; };"
                                      "producers = { rate = max; keys = uniform; linger.ms = 1000;"
                                      "  buffer.memory = 65536; };");
    assert_metric(run, "produced_records_per_s", 4 / 0.020, 0.03);
    assert_metric_between(run, "buffer_wait_ratio", 0.99, 1);
}

static void time_blocked_counts_as_latency(G_GNUC_UNUSED void **state)
{
    /* 4,000 records a second get through, so one that is acknowledged at t was wanted at t / 2. */
    RESULTS run =
        simulate(FAR_BROKER ONE_PARTITION "producers = { rate = 8000;"
                                          "  record_size = 1000; buffer.memory = 1MiB; };");
    assert_metric(run, "produce_latency_p50_ms", 20000 / 2.0, 0.03);
    assert_metric(run, "send_latency_p50_ms", 64 * 16 / 4.0, 0.03);
    assert_metric(run, "unacked_growth_records_per_s", 4000, 0.05);
}

static void send_refuses_after_max_block(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(FAR_BROKER ONE_PARTITION "producers = { rate = 8000; max.block.ms = 0;"
                                          "  record_size = 1000; buffer.memory = 1MiB; };");
    assert_metric(run, "records_refused", 4000 * 30, 0.03);
    assert_metric_between(run, "records_pending", 0, 64 * 16);
}

static void send_refuses_a_record_above_the_request_size(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(ONE_PARTITION "producers = { rate = 200; max.request.size = 1500;"
                                         "  record_size = { distribution = uniform; min = 415;"
                                         "                  max = 2415; }; };");
    assert_metric(run, "records_refused", of_cluster(run, "records_offered") / 2, 0.03);
}

static void batches_fail_at_the_delivery_timeout(G_GNUC_UNUSED void **state)
{
    /* The buffer holds 8 s of what the broker takes, so in the end every batch is too old. */
    RESULTS run = simulate(FAR_BROKER ONE_PARTITION
                           "producers = { rate = 8000; record_size = 1000;"
                           "  delivery.timeout.ms = 2000; request.timeout.ms = 1000; };");
    /* The nth record is wanted at n / 8000 and answered at n / 4000, after six round trips. */
    assert_metric(run, "records_acked", 8000 * (2 - 6 * 0.020), 0.05);
    assert_metric(run, "records_pending", 8000 * 2, 0.05);
    assert_metric(run, "produce_stall_max_ms", 20000, 0);
}

static void a_synchronous_send_waits_for_linger_and_the_round_trip(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FAR_BROKER ONE_PARTITION
                           "producers = { rate = max; send = sync; linger.ms = 5; };");
    assert_metric(run, "produced_records_per_s", 1 / 0.025, 0.02);
}

static void without_acks_only_the_socket_holds_a_producer_back(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 30s; network = { rtt = 20ms; }; brokers = { count = 1; };" ONE_PARTITION
        "producers = { rate = %s; record_size = 1000; acks = 0; linger.ms = 0; };";
    RESULTS light = simulate(scenario, "100");
    RESULTS flat_out = simulate(scenario, "max");
    assert_metric_between(light, "produce_latency_p99_ms", 0, 0.5);
    assert_metric(flat_out, "produced_bytes_per_s", 102400 / 0.020, 0.1);
}

static void
a_record_larger_than_a_batch_lingers_and_the_next_does_not_hurry_it(G_GNUC_UNUSED void **state)
{
    /* The partitioner moves on at once, so the next record seldom meets the batch. */
    RESULTS run = simulate("brokers = { count = 30; }; topics = { name = t; partitions = 300; };"
                           "producers = { rate = 50; record_size = 50000; linger.ms = 40; };");
    assert_metric_between(run, "produce_latency_p50_ms", 40, 41);
}

#define UNIFORM "partitioner.adaptive.partitioning.enable = false;"

static double share_on_far_broker(int records_per_s, const char *settings)
{
    RESULTS run = simulate(
        "duration = 30s; network = { cross_zone_rtt = 40ms; window = unlimited; };"
        "brokers = { count = 2; zones = [a, b]; };"
        "topics = { name = t; assignment = ([1], [2]); };"
        "producers = { record_size = 1000; linger.ms = 0; buffer.memory = 1MiB; rate = %d; %s };",
        records_per_s, settings);
    return of_entity(run, SCOPE_BROKER, "broker-2", "produced_records_per_s") /
           of_cluster(run, "produced_records_per_s");
}

static void the_adaptive_partitioner_spares_a_slow_broker(G_GNUC_UNUSED void **state)
{
    /* The far broker takes 5 batches in 40 ms: a quarter of the traffic. */
    assert_near("adaptive", share_on_far_broker(8000, ""), 0.25, 0.02);
    /* Without it, a partition whose batches stay open gets twice batch.size in its turn (P9). That
     * is the far one alone while it keeps up, and both once a full buffer makes sending bursty. */
    assert_near("keeping up", share_on_far_broker(2800, UNIFORM), 2.0 / 3, 0.02);
    assert_near("blocked", share_on_far_broker(8000, UNIFORM), 0.5, 0.02);
}

static void the_old_sticky_partitioner_favours_a_slow_broker(G_GNUC_UNUSED void **state)
{
    /* It moves on with each new batch, and the far broker's batches stay open longer (KIP-794). */
    assert_between("share", share_on_far_broker(8000, "kafka_version = \"3.2\";"), 0.7, 1);
}

static void a_broker_that_cannot_be_drained_is_skipped_after_the_availability_timeout(
    G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 20s; warmup = 5s; brokers = { count = 2; }; topics = { name "
                           "= t; assignment = ([1], [2]); };"
                           "producers = { rate = 2000; record_size = 1000; "
                           "partitioner.availability.timeout.ms = %d; };"
                           "events = ({ at = 10s; action = pause; broker = 2; for = 6s; });";
    RESULTS skipping = simulate(scenario, 50);
    RESULTS adapting = simulate(scenario, 0);
    /* Without it, a queue of n batches still gets one pick in n + 2, which adds up to 700 records
     * of the 30,000. With it, only the first 50 ms do. */
    assert_metric_between(adapting, "produce_latency_p99_ms", 1000, 6000);
    assert_metric_between(skipping, "produce_latency_p99_ms", 0, 10);
}

static void round_robin_leaves_half_of_the_partitions_unused_before_4_0(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "kafka_version = \"%s\"; topics = { name = t; partitions = 4; };"
        "producers = { rate = 100; arrivals = even; linger.ms = 0;"
        "  partitioner.class = \"org.apache.kafka.clients.producer.RoundRobinPartitioner\"; };";
    RESULTS skipping = simulate(scenario, "3.9");
    RESULTS mended = simulate(scenario, "4.0");
    for (size_t i = 0; i < 4; i++) {
        const char *metric = "produced_records_per_s";
        assert_near("3.9", results_summary(skipping, SCOPE_PARTITION, i, metric), i % 2 ? 50 : 0,
                    0.1);
        assert_near("4.0", results_summary(mended, SCOPE_PARTITION, i, metric), 25, 0.1);
    }
}

static void the_wait_for_metadata_counts_against_max_block(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FAR_BROKER ONE_PARTITION "producers = { rate = 1000; arrivals = even;"
                                                    "  max.block.ms = 0; };");
    assert_metric(run, "records_refused", 3 * 20, 0.02); /* three round trips */
}

static void a_burst_fills_the_buffer_then_blocks_then_is_refused(G_GNUC_UNUSED void **state)
{
    /* The broker takes a batch in each 20 ms round trip, and send waits 5 ms for it. */
    const char *scenario = FAR_BROKER ONE_PARTITION
        "producers = { rate = 500; record_size = 1000; buffer.memory = 1MiB; max.block.ms = %d;"
        "  max.in.flight.requests.per.connection = 1; %s };";
    const char *bursts = "arrivals = { shape = bursts; every = 10s; for = 500ms; };";
    RESULTS steady = simulate(scenario, 5, "");
    RESULTS patient = simulate(scenario, 60000, bursts);
    RESULTS hasty = simulate(scenario, 5, bursts);
    assert_metric(steady, "buffer_wait_ratio", 0, 0);
    assert_metric(patient, "records_refused", 0, 0);
    /* 5,000 records at 800 a second, of which 1,024 fit in the buffer. */
    assert_metric(patient, "produce_latency_max_ms", 5000 / 0.8 - 500, 0.05);
    assert_metric(patient, "buffer_wait_ratio", (5000 - 1024) / 800.0 / 10, 0.08);
    /* Each round trip, three calls give up and one gets a batch for sixteen. */
    assert_metric(hasty, "records_refused", 3 * (5000 - 1024) * 4 / 20.0, 0.25);
}

/* The lab's max-24-partitions-keyed. If every drain came first, it would be 1,520 records/s. */
static void a_blocked_application_races_the_next_drain(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("network = { rtt = 40.5ms; window = unlimited; };"
                           "topics = { name = t; partitions = 24; replication_factor = 3; };"
                           "producers = { rate = max; record_size = 1000; keys = uniform;"
                           "  key_size = 8; buffer.memory = 2MiB; };");
    /* The means of real runs on two machines. */
    assert_metric_between(run, "produced_records_per_s", 1607, 2162);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lingering_batch_holds_its_first_record_and_a_poisson_count),
        cmocka_unit_test(a_full_batch_leaves_without_lingering),
        cmocka_unit_test(runs_of_records_batch_as_single_records_do),
        cmocka_unit_test(requests_in_flight_limit_a_far_producer),
        cmocka_unit_test(a_request_takes_one_batch_of_each_partition_up_to_its_size_limit),
        cmocka_unit_test(memory_is_reserved_by_batch_size_however_empty),
        cmocka_unit_test(time_blocked_counts_as_latency),
        cmocka_unit_test(send_refuses_after_max_block),
        cmocka_unit_test(send_refuses_a_record_above_the_request_size),
        cmocka_unit_test(batches_fail_at_the_delivery_timeout),
        cmocka_unit_test(a_synchronous_send_waits_for_linger_and_the_round_trip),
        cmocka_unit_test(without_acks_only_the_socket_holds_a_producer_back),
        cmocka_unit_test(a_record_larger_than_a_batch_lingers_and_the_next_does_not_hurry_it),
        cmocka_unit_test(the_adaptive_partitioner_spares_a_slow_broker),
        cmocka_unit_test(the_old_sticky_partitioner_favours_a_slow_broker),
        cmocka_unit_test(a_broker_that_cannot_be_drained_is_skipped_after_the_availability_timeout),
        cmocka_unit_test(round_robin_leaves_half_of_the_partitions_unused_before_4_0),
        cmocka_unit_test(the_wait_for_metadata_counts_against_max_block),
        cmocka_unit_test(a_burst_fills_the_buffer_then_blocks_then_is_refused),
        cmocka_unit_test(a_blocked_application_races_the_next_drain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
