/* The code around a consumer: its times, its workers and when it commits. */
#include "tests/models/runs.h"

/* More than any of these applications can take. */
#define BACKLOG \
    "topics = { name = t; backlog = 2000000; }; producers = { rate = 1000; start = 1h; };"

static double of_group(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_GROUP, "g", metric);
}

static void a_cost_for_each_poll_is_shared_by_its_records(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        BACKLOG "consumers = { name = g; processing_time = 1ms; poll_time = 40ms;"
                "              max.poll.records = %d; };";
    RESULTS few = simulate(scenario, 10);
    RESULTS many = simulate(scenario, 200);
    assert_metric(few, "consumed_records_per_s", 10 / 0.050, 0.01);
    assert_metric(many, "consumed_records_per_s", 200 / 0.240, 0.02);
    /* The longest poll also reads a megabyte, in sixteen round trips of 0.2 ms. */
    assert_near("interval", of_group(many, "poll_interval_max_ms"), 240 + 16 * 0.2, 2);
    assert_between("idle", of_group(many, "poll_idle_ratio_avg"), 0, 0.01);
}

static void an_idle_loop_reads_a_half_as_in_kafka(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; }; producers = { rate = 0.2; }; consumers = { name = g; };");
    assert_near("idle", of_group(run, "poll_idle_ratio_avg"), 0.5, 0.02);
    assert_near("interval", of_group(run, "poll_interval_max_ms"), 100, 1);
    assert_near("fetch", of_group(run, "fetch_latency_avg_ms"), 500, 35);
}

static void rare_slow_records_add_their_share(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 10m;" BACKLOG "consumers = { processing_time = 1ms;"
                           "slow_record_every = 1000; slow_record_time = 1s; };");
    assert_metric(run, "consumed_records_per_s", 1 / 0.002, 0.01);
}

static void a_record_that_outlasts_the_poll_interval_stops_its_partition_unless_a_worker_has_it(
    G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 10m; topics = { name = t; }; producers = { rate = 10; };"
                           "consumers = { slow_record_every = 1000; slow_record_time = 30s;"
                           "              max.poll.interval.ms = 20000; workers = %d; };";
    RESULTS in_loop = simulate(scenario, 0);
    RESULTS on_worker = simulate(scenario, 2);
    assert_metric_between(in_loop, "lag_end_records", 5000, 6200);
    assert_metric(on_worker, "rebalances", 0, 0);
    assert_metric_between(on_worker, "lag_end_records", 0, 100);
}

static void starting_and_giving_up_partitions_take_their_time(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        "topics = { name = t; }; producers = { rate = 200; };"
        "consumers = { name = g; static_membership = true; startup_time = 4s; revoke_time = 2s; };"
        "events = { at = 20s; action = rolling_restart; group = g; down = 1s; };");
    assert_metric(run, "consume_stall_max_ms", 2000 + 1000 + 4000, 0.005);
    assert_metric(run, "paused_partition_s", 2 + 1 + 4, 0.005);
}

static void workers_multiply_the_rate_of_one_partition_and_pausing_bounds_their_queue(
    G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        BACKLOG "consumers = { name = g; processing_time = 10ms; workers = 8;"
                "max.poll.records = 40; worker_queue = 200; max.poll.interval.ms = 1000; };");
    assert_metric(run, "consumed_records_per_s", 8 / 0.010, 0.01);
    assert_metric(run, "workers_busy", 1, 0.001);
    assert_metric(run, "rebalances", 0, 0);
    double in_hand =
        2000000 - of_cluster(run, "unread_end_records") - of_cluster(run, "records_processed");
    assert_between("in hand", in_hand, 200 / 2.0, 200 + 40);
}

static void
a_crash_skips_what_was_committed_on_hand_over_and_repeats_what_was_not(G_GNUC_UNUSED void **state)
{
    const char *scenario = BACKLOG
        "consumers = { name = g; processing_time = 10ms; workers = 2; commit = sync;"
        "max.poll.records = 20; worker_queue = 400; static_membership = true; commit_after = %s; };"
        "events = { at = 20s; action = %s; group = g; for = 5s; };";
    RESULTS early = simulate(scenario, "poll", "crash");
    RESULTS late = simulate(scenario, "processing", "crash");
    RESULTS clean = simulate(scenario, "poll", "stop");
    assert_metric_between(early, "records_skipped", 200 - 20, 400 + 20);
    assert_metric(early, "records_reprocessed", 0, 0);
    assert_metric(late, "records_skipped", 0, 0);
    assert_metric_between(late, "records_reprocessed", 200, 400 + 40);
    assert_metric(clean, "records_skipped", 0, 0);
}

static void
lag_is_told_in_records_and_in_time_for_partition_member_and_group(G_GNUC_UNUSED void **state)
{
    /* It reads half of what comes from 3 s on, and so is at 28.5 s of the log after a minute. */
    RESULTS run = simulate("topics = { name = t; }; producers = { rate = 1000; arrivals = even; };"
                           "consumers = { name = g; processing_time = 2ms; max.poll.records = 10;"
                           "              new_group = true; auto.offset.reset = earliest; };");
    const struct {
        enum scope scope;
        const char *name;
    } entities[] = {{SCOPE_GROUP_PARTITION, "g/t-0"}, {SCOPE_CONSUMER, "g-1"}, {SCOPE_GROUP, "g"}};
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        enum scope scope = entities[i].scope;
        assert_near("fetched", of_entity(run, scope, entities[i].name, "unread_end_records"), 31500,
                    100);
        assert_near("its age", of_entity(run, scope, entities[i].name, "unread_age_end_ms"), 31500,
                    100);
        /* The last commit was at 58 s. */
        assert_near("committed", of_entity(run, scope, entities[i].name, "lag_end_records"), 32500,
                    150);
        assert_near("its age", of_entity(run, scope, entities[i].name, "lag_age_end_ms"), 32500,
                    150);
    }
    /* O8: the client knows only the end that its last fetch saw. */
    assert_between("client", of_group(run, "client_lag_max_records"), 10000, 31500);
    assert_near("lead", of_group(run, "lead_min_records"), (10 - 3) * 500, 50);
}

static void a_reset_by_duration_goes_back_that_far(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("kafka_version = \"4.0\"; topics = { name = t; }; producers = { rate = "
                           "100; arrivals = even; };"
                           "consumers = { start = 37s; new_group = true; auto.offset.reset = "
                           "\"by_duration:PT15S\"; };");
    assert_metric(run, "records_skipped", 100 * (40 - 15), 0.002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cost_for_each_poll_is_shared_by_its_records),
        cmocka_unit_test(an_idle_loop_reads_a_half_as_in_kafka),
        cmocka_unit_test(rare_slow_records_add_their_share),
        cmocka_unit_test(
            a_record_that_outlasts_the_poll_interval_stops_its_partition_unless_a_worker_has_it),
        cmocka_unit_test(starting_and_giving_up_partitions_take_their_time),
        cmocka_unit_test(workers_multiply_the_rate_of_one_partition_and_pausing_bounds_their_queue),
        cmocka_unit_test(a_crash_skips_what_was_committed_on_hand_over_and_repeats_what_was_not),
        cmocka_unit_test(lag_is_told_in_records_and_in_time_for_partition_member_and_group),
        cmocka_unit_test(a_reset_by_duration_goes_back_that_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
