#include "tests/models/runs.h"

#define FAR_BROKER "network = { rtt = 20ms; window = unlimited; }; brokers = { count = 1; };"
/* More than any of these consumers can take, in batches of 16 records, on the partition of `t`. */
#define FLOOD "producers = { topic = t; rate = 4000; record_size = 1000; linger.ms = 50; };"

static void a_slow_application_sets_the_rate_and_the_lag_grows(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; partitions = 4; }; producers = { rate = 1000; };"
                 "consumers = { count = 2; processing_time = 4ms; max.poll.records = 50; };");
    assert_metric(run, "consumed_records_per_s", 2 / 0.004, 0.01);
    assert_metric(run, "unread_growth_records_per_s", 500, 0.1);
    assert_metric(run, "poll_loop_busy", 1, 0.001);
}

static void members_beyond_the_partitions_are_idle(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; partitions = 3; };"
                 "producers = { rate = 1000; keys = uniform; };"
                 "consumers = { count = 8; processing_time = 10ms; max.poll.records = 10; };");
    assert_metric(run, "idle_consumers", 5, 0);
    assert_metric(run, "consumed_records_per_s", 3 / 0.010, 0.01);
}

static void committed_lag_is_a_sawtooth_that_is_not_growth(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("topics = { name = t; }; producers = { rate = 1000; };"
                           "consumers = { auto.commit.interval.ms = 2000; };");
    assert_metric(run, "lag_max_records", 2000, 0.08);
    assert_metric(run, "commits_per_s", 0.5, 0.01);
    assert_metric(run, "unread_growth_records_per_s", 0, 0);
}

static void a_fetch_holds_whole_batches_up_to_the_partition_limit(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FAR_BROKER "topics = { name = t; };" FLOOD
                                      "consumers = { max.partition.fetch.bytes = 40000; };");
    assert_metric(run, "consumed_records_per_s", 2 * 16 / 0.020, 0.03);
    /* F3: the batch that the limit cuts off is sent as well. */
    assert_metric(run, "bytes_out_per_s", 40000 / 0.020, 0.03);
}

static void
a_batch_above_every_limit_still_flows_and_partitions_take_turns(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(FAR_BROKER "topics = { name = t; partitions = 2; };"
                                      "producers = { rate = 200; record_size = 20000; };"
                                      "consumers = { fetch.max.bytes = 100; };");
    for (size_t i = 0; i < 2; i++)
        assert_near("rate", results_summary(run, SCOPE_PARTITION, i, "consumed_records_per_s"),
                    1 / 0.020 / 2, 0.5);
}

static void a_fetch_waits_for_its_bytes_or_its_time(G_GNUC_UNUSED void **state)
{
    const char *scenario = "brokers = { count = 1; }; topics = { name = t; partitions = 4; };"
                           "producers = { rate = 100; record_size = 1000; arrivals = even;"
                           "  linger.ms = 0; }; consumers = { fetch.min.bytes = %d; };";
    RESULTS by_bytes = simulate(scenario, 10500);
    RESULTS by_time = simulate(scenario, 1000000);
    assert_metric(by_bytes, "fetch_requests_per_s", 100 / 10.0, 0.01);
    assert_metric(by_time, "fetch_requests_per_s", 1 / 0.5, 0.02);
}

static void prefetching_overlaps_the_round_trip_with_processing(G_GNUC_UNUSED void **state)
{
    /* 32 records take 16 ms, inside the 20 ms of the next fetch. */
    RESULTS run = simulate(FAR_BROKER "topics = { name = t; };" FLOOD
                                      "consumers = { max.partition.fetch.bytes = 40000;"
                                      "  processing_time = 0.5ms; };");
    assert_metric(run, "consumed_records_per_s", 32 / 0.020, 0.03);
}

static void an_idle_neighbour_stalls_a_backlog_only_before_4_0(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "kafka_version = \"%s\"; brokers = { count = 1; };"
        "topics = ({ name = t; }, { name = idle; });" FLOOD "consumers = { topics = [t, idle]; };";
    RESULTS old = simulate(scenario, "3.9");
    RESULTS mended = simulate(scenario, "4.0");
    /* C5: 64 batches in each fetch.max.wait.ms. */
    assert_metric(old, "consumed_records_per_s", 64 * 16 / 0.5, 0.02);
    assert_metric(mended, "consumed_records_per_s", 4000, 0.02);
}

static void a_synchronous_commit_costs_a_round_trip_a_replication_round_and_the_linger(
    G_GNUC_UNUSED void **state)
{
    const char *scenario = "kafka_version = \"%s\"; network = { rtt = 20ms; };"
                           "topics = { name = t; }; producers = { rate = 1000; };"
                           "consumers = { commit = %s; max.poll.records = 10; };";
    RESULTS unbatched = simulate(scenario, "3.9", "sync");
    RESULTS lingering = simulate(scenario, "4.0", "sync");
    RESULTS asynchronous = simulate(scenario, "3.9", "async");
    assert_metric(unbatched, "consumed_records_per_s", 10 / 0.040, 0.03);
    assert_metric(lingering, "consumed_records_per_s", 10 / 0.045, 0.03);
    assert_metric(asynchronous, "consumed_records_per_s", 1000, 0.02);
}

static void a_new_group_starts_where_the_reset_policy_says(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "topics = { name = t; };"
        "producers = { rate = 100; arrivals = even; stop = 50s; };"
        "consumers = { start = 17s; new_group = true; auto.offset.reset = %s; };";
    RESULTS latest = simulate(scenario, "latest");
    RESULTS earliest = simulate(scenario, "earliest");
    assert_metric(latest, "records_skipped", 100 * (17 + 3), 0.002);
    assert_metric_between(latest, "lag_max_records", 490, 510);
    assert_metric_between(latest, "consume_stall_max_ms", 0, 10);
    assert_metric(earliest, "records_skipped", 0, 0);
    assert_metric(earliest, "lag_max_records", 100 * (17 + 3 + 5), 0.002);
    assert_metric(earliest, "consume_stall_max_ms", 3000, 0.01);
}

static void without_a_session_every_fetch_lists_every_partition(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "brokers = { count = 1; max.incremental.fetch.session.cache.slots = %d; };"
        "topics = { name = t; partitions = 1000; };"
        "producers = { rate = 1; stop = 1s; }; consumers = { name = g; };";
    RESULTS cached = simulate(scenario, 1000);
    RESULTS uncached = simulate(scenario, 0);
    /* Twice a second, 33 bytes for each partition, on 10 Gbit/s. */
    double listing = 2 * 33 * 1000 * 1538.0 / 1448 / 1.25e9;
    assert_near("load",
                of_entity(uncached, SCOPE_GROUP, "g", "nic_out_busy") -
                    of_entity(cached, SCOPE_GROUP, "g", "nic_out_busy"),
                listing, listing * 0.03);
}

static void an_oversized_first_batch_counts_towards_the_minimum(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; }; producers = { rate = 10; record_size = 200000; };"
                 "consumers = { max.partition.fetch.bytes = 65536; fetch.min.bytes = 100000; };");
    /* A parked fetch counts only the limit and so waits, but the backlog then flows at once. */
    assert_metric(run, "consumed_records_per_s", of_cluster(run, "produced_records_per_s"), 0.03);
    assert_metric_between(run, "e2e_latency_max_ms", 400, 520);
}

static void asynchronous_commits_pile_up_until_they_time_out_unsent(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 120s; warmup = 90s; network = { rtt = 10ms; };"
                           "topics = { name = t; }; producers = { rate = 1000; };"
                           "consumers = { commit = async; max.poll.records = 2; };");
    /* 30 s in the client's queue, then behind a hundred others at a replication round each. */
    assert_metric(run, "commit_latency_avg_ms", 30000 + 100 * 10, 0.02);
    assert_metric(run, "lag_end_records", 31000, 0.03);
}

static struct results *work_off(const char *duration, int rate, const char *keys)
{
    return simulate(
        "duration = %s; warmup = 8s; brokers = { count = 1; };"
        "topics = { partitions = 2; backlog = 20000; };"
        "producers = { rate = %d; keys = %s; record_size = 10; linger.ms = 100; arrivals = even; };"
        "consumers = { count = 2; processing_time = 10ms; max.poll.records = 20; };",
        duration, rate, keys);
}

/* Each member takes 100 a second, from about 6 s on. The busier has three quarters of everything.
 */
static void
catching_up_waits_for_the_slowest_member_and_can_be_extrapolated(G_GNUC_UNUSED void **state)
{
    RESULTS whole = work_off("300s", 40, "[3, 1]");
    RESULTS cut_short = work_off("60s", 40, "[3, 1]");
    RESULTS losing = work_off("60s", 160, "[3, 1]");
    assert_metric(whole, "catch_up_s", 6 + (15000 + 6 * 30) / (100.0 - 30), 0.03);
    assert_metric(whole, "catch_up_left_s", 0, 0);
    assert_metric(cut_short, "catch_up_s", of_cluster(whole, "catch_up_s"), 0.05);
    assert_true(isnan(of_cluster(losing, "catch_up_s")));
}

static void a_backlog_that_expires_before_its_group_starts_takes_no_time(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("warmup = 0s; topics = { backlog = 1000; retention.ms = 10s; };"
                           "producers = { rate = 10; stop = 1s; };"
                           "consumers = { name = g; start = 50s; };");
    assert_near("catching up", of_entity(run, SCOPE_GROUP, "g", "catch_up_s"), 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_application_sets_the_rate_and_the_lag_grows),
        cmocka_unit_test(members_beyond_the_partitions_are_idle),
        cmocka_unit_test(committed_lag_is_a_sawtooth_that_is_not_growth),
        cmocka_unit_test(a_fetch_holds_whole_batches_up_to_the_partition_limit),
        cmocka_unit_test(a_batch_above_every_limit_still_flows_and_partitions_take_turns),
        cmocka_unit_test(a_fetch_waits_for_its_bytes_or_its_time),
        cmocka_unit_test(prefetching_overlaps_the_round_trip_with_processing),
        cmocka_unit_test(an_idle_neighbour_stalls_a_backlog_only_before_4_0),
        cmocka_unit_test(
            a_synchronous_commit_costs_a_round_trip_a_replication_round_and_the_linger),
        cmocka_unit_test(a_new_group_starts_where_the_reset_policy_says),
        cmocka_unit_test(without_a_session_every_fetch_lists_every_partition),
        cmocka_unit_test(an_oversized_first_batch_counts_towards_the_minimum),
        cmocka_unit_test(asynchronous_commits_pile_up_until_they_time_out_unsent),
        cmocka_unit_test(catching_up_waits_for_the_slowest_member_and_can_be_extrapolated),
        cmocka_unit_test(a_backlog_that_expires_before_its_group_starts_takes_no_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
