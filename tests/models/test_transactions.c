#include "tests/models/runs.h"

/* A round trip of 10 ms, so that costs hardly count. */
#define CLUSTER(version, partitions)                                             \
    "kafka_version = \"" version "\"; duration = 2m; network = { rtt = 10ms; };" \
    "topics = { name = t; partitions = " #partitions "; replication_factor = 3; };"
#define WRITER(settings) \
    "{ name = p; rate = 200; keys = uniform; transactional.id = x;" settings "}"
#define READER(level) "consumers = { name = g; count = 2; isolation.level = read_" level "; };"

static double of_partition(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_PARTITION, "t-0", metric);
}

static void a_marker_takes_an_offset_and_is_handed_to_nobody(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(CLUSTER("3.9", 1) "warmup = 0s; producers = " WRITER(
        "stop = 100s;") ";" READER("committed"));
    double transactions = 120 * of_cluster(run, "transactions_per_s");
    assert_true(transactions > 300);
    assert_near("offsets", of_partition(run, "log_end_offset"),
                of_cluster(run, "records_acked") + transactions, 0.01);
    assert_near("consumed", 120 * of_cluster(run, "consumed_records_per_s"),
                of_cluster(run, "records_acked"), 0.01);
    assert_true(of_partition(run, "last_stable_offset") == of_partition(run, "high_watermark"));
}

static void read_committed_waits_half_a_transaction_longer(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        CLUSTER("3.9", 3) "producers = " WRITER("commit_every = 2s;") ";" READER("%s");
    RESULTS committed = simulate(scenario, "committed");
    RESULTS uncommitted = simulate(scenario, "uncommitted");
    assert_metric_between(uncommitted, "e2e_latency_p50_ms", 20, 80);
    assert_metric_between(committed, "e2e_latency_p50_ms", 1000, 1200);
    assert_metric_between(committed, "e2e_latency_max_ms", 2000, 2400);
}

static void a_commit_with_nothing_to_flush_takes_a_round_trip_and_a_replication_round(
    G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(CLUSTER("3.9", 1) "producers = " WRITER(
        "commit_every = 1s; arrivals = { shape = bursts; every = 10s; for = 100ms; };") ";");
    assert_metric_between(run, "transaction_commit_avg_ms", 20, 60);
    assert_metric(run, "transactions_per_s", 0.1, 0.1);
}

static void
a_transaction_cannot_begin_until_the_last_ones_markers_are_replicated(G_GNUC_UNUSED void **state)
{
    /* Add: 20 ms. Verify and write: 30. End: 20. Markers and the last write: 30, less the reply. */
    RESULTS before_4_0 =
        simulate(CLUSTER("3.9", 1) "producers = " WRITER("commit_every = 1ms;") ";");
    RESULTS from_4_0 = simulate(CLUSTER("4.0", 1) "producers = " WRITER("commit_every = 1ms;") ";");
    assert_metric_between(before_4_0, "transactions_per_s", 1000.0 / 140, 1000.0 / 90);
    assert_true(of_cluster(from_4_0, "transactions_per_s") >
                of_cluster(before_4_0, "transactions_per_s"));
    assert_metric(before_4_0, "produced_records_per_s", 200, 0.03);
    assert_metric(from_4_0, "produced_records_per_s", 200, 0.03);
}

#define CRASH(more)                                                            \
    CLUSTER("%s", 3)                                                           \
    "producers = (" WRITER(                                                    \
        "commit_every = 5s;") ", { name = plain; rate = 100; stop = 110s; });" \
                              "events = ({ at = 18s; action = crash; producer = p;" more "});"

/* Also klag-exporter's report of lag that no fetch can reduce. */
static void an_abandoned_transaction_blocks_everyones_records_until_the_scan_after_its_timeout(
    G_GNUC_UNUSED void **state)
{
    static const char *const versions[] = {"3.9", "4.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        RESULTS run = simulate("warmup = 0s;" CRASH("") READER("committed"), versions[i]);
        /* It began at about 15.3 s, is overdue at 75.3 s, and is found at 80 s. */
        assert_metric_between(run, "transaction_stall_max_ms", 64000, 65100);
        assert_metric_between(run, "consume_stall_max_ms", 64000, 65200);
        assert_metric(run, "records_aborted", 200 * 2.7, 0.2);
        assert_metric_between(run, "lag_max_records", 6500, 8500);
        assert_metric(run, "unread_end_records", 0, 0);
        assert_metric(run, "records_skipped", 0, 0);
        RESULTS all = simulate("warmup = 0s;" CRASH("") READER("uncommitted"), versions[i]);
        assert_near("dropped",
                    120 * (of_cluster(all, "consumed_records_per_s") -
                           of_cluster(run, "consumed_records_per_s")),
                    of_cluster(run, "records_aborted"), 10);
    }
}

static void a_restart_aborts_the_old_transaction_at_once(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(CRASH("for = 2s;") READER("committed"), "3.9");
    assert_metric_between(run, "transaction_stall_max_ms", 4500, 5500);
    assert_true(of_cluster(run, "records_aborted") > 0);
}

static void
a_producer_that_sleeps_through_its_timeout_is_fenced_and_restarts(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(CLUSTER("4.0", 3) "producers = " WRITER(
        "commit_every = 5s; transaction.timeout.ms = 10s;") ";"
                                                            "events = ({ at = 18s; action = pause; "
                                                            "producer = p; for = 20s; });" READER(
                                                                "committed"));
    assert_between("restart", event_time_s(run, "transaction_failed", 0), 38, 38.2);
    assert_true(isnan(event_time_s(run, "transaction_failed", 1)));
    assert_true(of_cluster(run, "records_failed") > 0);
    assert_metric_between(run, "unread_age_end_ms", 0, 5500);
}

static void
a_failed_batch_aborts_its_transaction_and_the_producer_goes_on(G_GNUC_UNUSED void **state)
{
    static const char *const versions[] = {"3.9", "4.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++) {
        RESULTS run = simulate(
            CLUSTER(
                "%s",
                1) "warmup = 0s; topics.assignment = ([1, 2, 3]);"
                   "producers = " WRITER(
                       "arrivals = even; stop = 100s; commit_every = 10s; request.timeout.ms = "
                       "900; delivery.timeout.ms = 1000;") ";"
                                                           "events = { at = 18s; action = pause; "
                                                           "broker = 1; for = 2s; };" READER(
                                                               "committed"),
            versions[i]);
        assert_true(isnan(event_time_s(run, "transaction_failed", 0)));
        /* The second transaction runs from just after 10 s until its first batch expires at 19 s.
         */
        assert_metric(run, "records_failed", 200 * 1, 0.05);
        assert_metric(run, "records_aborted", 200 * 7.9, 0.03);
        assert_near("consumed", 120 * of_cluster(run, "consumed_records_per_s"), 200 * (100 - 8.9),
                    50);
        assert_metric_between(run, "transaction_stall_max_ms", 9900, 10500);
        assert_metric(run, "records_pending", 0, 0);
    }
}

/* librdkafka gives up a batch that is too large, where the Java client would split it. */
static void a_producer_whose_every_batch_fails_is_never_fenced(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(CLUSTER("3.9", 1) "topics.max.message.bytes = 100; producers = " WRITER(
        "client = librdkafka; stop = 100s; transaction.timeout.ms = 5s;") ";");
    assert_true(isnan(event_time_s(run, "transaction_failed", 0)));
    assert_metric(run, "transactions_per_s", 0, 0);
    assert_metric(run, "records_failed", of_cluster(run, "records_offered"), 0);
    assert_metric(run, "records_offered", 200 * 100, 0.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_marker_takes_an_offset_and_is_handed_to_nobody),
        cmocka_unit_test(read_committed_waits_half_a_transaction_longer),
        cmocka_unit_test(a_commit_with_nothing_to_flush_takes_a_round_trip_and_a_replication_round),
        cmocka_unit_test(a_transaction_cannot_begin_until_the_last_ones_markers_are_replicated),
        cmocka_unit_test(
            an_abandoned_transaction_blocks_everyones_records_until_the_scan_after_its_timeout),
        cmocka_unit_test(a_restart_aborts_the_old_transaction_at_once),
        cmocka_unit_test(a_producer_that_sleeps_through_its_timeout_is_fenced_and_restarts),
        cmocka_unit_test(a_failed_batch_aborts_its_transaction_and_the_producer_goes_on),
        cmocka_unit_test(a_producer_whose_every_batch_fails_is_never_fenced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
