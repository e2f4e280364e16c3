#include "models/hardware/costs.h"
#include "tests/models/runs.h"

/* Twelve connections that each keep one broker supplied with batches of 1,000 small records. */
#define SATURATED                                                                                 \
    "duration = 3s; warmup = 1s; network = { window = unlimited; }; brokers = { count = 1; %s };" \
    "topics = { name = t; partitions = %d; };"                                                    \
    "producers = { count = 48; rate = max; record_size = 10; batch.size = 18000;"                 \
    "  buffer.memory = 200000; };"

/* What one thread can append, by the unit costs. */
static double appends_per_s(const struct results *run, double extra_ns)
{
    double bytes = of_cluster(run, "batch_size_avg_bytes");
    struct work work = {.batches = 1, .records = (int64_t)(bytes / 18), .bytes = (int64_t)bytes};
    return 1e9 / (cost_ns(&fitted_unit_costs.append, work) + extra_ns);
}

static void one_partition_takes_one_append_at_a_time(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(SATURATED, "", 1);
    assert_metric(run, "produce_requests_per_s", appends_per_s(run, 0), 0.02);
    /* M2: waiting for the lock counts as busy. */
    assert_metric_between(run, "request_handler_idle", 0, 0.01);
}

static void one_io_thread_serves_requests_in_turn(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(SATURATED, "num.io.threads = 1;", 1);
    assert_metric(run, "produce_requests_per_s",
                  appends_per_s(run, fitted_unit_costs.handle_request.fixed_ns), 0.02);
    /* B2: each connection has one request there at most. */
    assert_between("queue", of_entity(run, SCOPE_BROKER, "broker-1", "request_queue_size"), 40, 47);
}

static void a_full_request_queue_blocks_the_network_threads(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(SATURATED, "num.io.threads = 1; queued.max.requests = 2;", 1);
    assert_between("queue", of_entity(run, SCOPE_BROKER, "broker-1", "request_queue_size"), 1, 2);
    assert_metric_between(run, "network_processor_idle", 0, 0.01);
}

static void more_threads_than_cores_gain_nothing(G_GNUC_UNUSED void **state)
{
    RESULTS few = simulate(SATURATED, "cores = 2; num.io.threads = 4; gc_pause = 0;", 64);
    RESULTS many = simulate(SATURATED, "cores = 2; num.io.threads = 32; gc_pause = 0;", 64);
    RESULTS wider = simulate(SATURATED, "cores = 4; num.io.threads = 32; gc_pause = 0;", 64);
    double rate = of_cluster(few, "produced_records_per_s");
    assert_metric(few, "cpu_busy", 1, 0.01);
    assert_metric(many, "produced_records_per_s", rate, 0.1);
    assert_metric(wider, "produced_records_per_s", 2 * rate, 0.1);
}

static void
a_listener_of_their_own_gives_followers_their_own_network_threads(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 15s; brokers = { num.network.threads = 1; listeners = \"%s\";"
        "  controller.listener.names = CONTROLLER; };"
        "topics = { name = t; replication_factor = 3; };"
        "producers = { rate = 500; arrivals = even; linger.ms = 0; };";
    RESULTS shared = simulate(scenario, "PLAINTEXT://:9092,CONTROLLER://:9093");
    RESULTS apart = simulate(scenario, "OUTER://:9092,INNER://:9094,CONTROLLER://:9093");
    /* Each produce request brings two follower fetches, and M2 averages over both threads. */
    double load = of_cluster(shared, "network_thread_busy");
    assert_metric(shared, "network_processor_idle", 1 - load, 1e-9);
    assert_metric(apart, "network_processor_idle", 1 - load / 2, 0.002);
    assert_metric(apart, "network_thread_busy", load * 2 / 3, 0.1);
}

#define REPLICATED                                                            \
    "kafka_version = \"3.9\"; network = { rtt = 20ms; window = unlimited; };" \
    "topics = { name = t; replication_factor = 3; };"

static void acks_all_spends_one_round_trip_in_purgatory(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(REPLICATED "producers = { rate = 5; arrivals = even; };");
    assert_metric(run, "produce_remote_time_avg_ms", 20, 0.03);
    assert_metric(run, "produce_latency_p50_ms", 40, 0.03);
    static const char *const phases[] = {"request_queue", "local", "remote", "response_queue",
                                         "response_send"};
    double sum_ms = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(phases); i++) {
        g_autofree char *metric = g_strdup_printf("produce_%s_time_avg_ms", phases[i]);
        sum_ms += of_cluster(run, metric);
    }
    assert_metric(run, "produce_total_time_avg_ms", sum_ms, 1e-9);
}

static void
a_muted_connection_completes_one_request_in_each_replication_round(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(REPLICATED "producers = { rate = 1000; };");
    assert_metric(run, "produce_requests_per_s", 1 / 0.020, 0.03);
    assert_metric(run, "request_latency_avg_ms", 5 * 20, 0.03);
}

static void records_are_readable_only_once_replicated_whatever_the_acks(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(REPLICATED "producers = { rate = 5; arrivals = even; acks = 1; };"
                                      "consumers = { count = 1; };");
    assert_metric(run, "produce_latency_p50_ms", 20, 0.03);
    assert_metric(run, "e2e_latency_p50_ms", 40, 0.03);
}

static void every_byte_is_sent_to_each_follower_and_group(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(REPLICATED "producers = { rate = 1000; };"
                                      "consumers = ({ name = a; }, { name = b; }, { name = c; });");
    double in = of_cluster(run, "bytes_in_per_s");
    assert_metric(run, "replication_bytes_out_per_s", 2 * in, 0.005);
    assert_metric(run, "replication_bytes_in_per_s", 2 * in, 0.005);
    assert_metric(run, "bytes_out_per_s", 3 * in, 0.005);
}

static void idle_followers_fetch_once_in_each_wait(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(REPLICATED "producers = { rate = 1; stop = 1s; };");
    assert_metric(run, "replica_fetch_requests_per_s", 2 / 0.520, 0.02);
}

/* Followers get one batch of 16 kB in each round trip: half of what is written. */
#define SLOW_FOLLOWERS                                                                            \
    "duration = 120s; network = { rtt = 20ms; }; brokers = { replica.fetch.max.bytes = 20000; };" \
    "topics = { name = t; replication_factor = 3; min.insync.replicas = %d; };"                   \
    "producers = { rate = 1600; record_size = 1000; acks = 1; linger.ms = 50; };"                 \
    "consumers = { count = 1; };"

static void followers_that_never_catch_up_leave_the_isr(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(SLOW_FOLLOWERS, 1);
    /* R7: it takes effect once the controller has answered. */
    assert_between("shrink", event_time_s(run, "isr_shrink", 0), 30, 45.1);
    assert_metric(run, "under_replicated_partitions_max", 1, 0);
    assert_metric(run, "unreplicated_end_records", 0, 0);
}

static void the_high_watermark_stops_below_the_minimum_isr(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(SLOW_FOLLOWERS, 2);
    assert_true(of_cluster(run, "isr_shrinks") >= 1);
    assert_metric(run, "unreplicated_growth_records_per_s", 800, 0.15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_partition_takes_one_append_at_a_time),
        cmocka_unit_test(one_io_thread_serves_requests_in_turn),
        cmocka_unit_test(a_full_request_queue_blocks_the_network_threads),
        cmocka_unit_test(more_threads_than_cores_gain_nothing),
        cmocka_unit_test(a_listener_of_their_own_gives_followers_their_own_network_threads),
        cmocka_unit_test(acks_all_spends_one_round_trip_in_purgatory),
        cmocka_unit_test(a_muted_connection_completes_one_request_in_each_replication_round),
        cmocka_unit_test(records_are_readable_only_once_replicated_whatever_the_acks),
        cmocka_unit_test(every_byte_is_sent_to_each_follower_and_group),
        cmocka_unit_test(idle_followers_fetch_once_in_each_wait),
        cmocka_unit_test(followers_that_never_catch_up_leave_the_isr),
        cmocka_unit_test(the_high_watermark_stops_below_the_minimum_isr),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
