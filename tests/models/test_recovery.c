/* What disks keep through a fault, and how long a broker takes to come back. */
#include "tests/models/runs.h"

static struct results *lose_all(const char *action, const char *topic)
{
    return simulate("duration = 60s; brokers = { startup_time = 1s; };"
                    "topics = { assignment = ([1, 2, 3]); min.insync.replicas = 2; %s };"
                    "producers = { rate = 100; arrivals = even; };"
                    "events = ({ at = 20s; action = %s; broker = all; for = 15s; });",
                    topic, action);
}

/* Linux writes nothing so small back before it is 30 s old. */
static void only_a_loss_of_power_loses_the_page_cache(G_GNUC_UNUSED void **state)
{
    RESULTS killed = lose_all("crash", "");
    RESULTS dark = lose_all("power_loss", "");
    RESULTS synced = lose_all("power_loss", "flush.messages = 1;");
    assert_metric(killed, "records_lost", 0, 0);
    assert_metric(dark, "records_lost", 100 * 20, 0.01);
    assert_metric(synced, "records_lost", 0, 0);
}

static struct results *fail_a_disk(int disks)
{
    return simulate("duration = 60s; brokers = { disks.count = %d; };"
                    "topics = { assignment = ([1, 2, 3], [1, 2, 3], [1, 2, 3], [1, 2, 3]); };"
                    "producers = { rate = 100; keys = uniform; };"
                    "events = ({ at = 20s; action = fail_disk; broker = 1; });",
                    disks);
}

static void a_failed_disk_takes_its_replicas_and_the_last_its_broker(G_GNUC_UNUSED void **state)
{
    RESULTS one_of_two = fail_a_disk(2);
    RESULTS only = fail_a_disk(1);
    assert_between("reported", event_time_s(one_of_two, "replicas_offline", 0), 20, 22.1);
    assert_metric(one_of_two, "leader_elections", 2, 0);
    assert_metric(one_of_two, "serving_brokers", 3, 0);
    assert_metric(one_of_two, "offline_log_directories", 1, 0);
    assert_metric(one_of_two, "records_lost", 0, 0);
    assert_metric(only, "leader_elections", 4, 0);
    assert_metric(only, "serving_brokers", 2, 0);
}

/* R4. Its broker is not fenced, so leaders wait for it until it has lagged, and look at each write.
 */
static void a_follower_on_a_failed_disk_holds_writes_up_for_the_lag_time(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 70s; brokers = { disks.count = 2; };"
                           "topics = { assignment = ([1, 2, 3]); }; producers = { rate = 100; };"
                           "events = ({ at = 20s; action = fail_disk; broker = 2; });");
    assert_metric_between(run, "produce_stall_max_ms", 30000, 30500);
}

static double starting_s(const char *action, int partitions, int threads, const char *topic)
{
    RESULTS run =
        simulate("duration = 100s; warmup = 1s;"
                 "brokers = { startup_time = 3s; num.recovery.threads.per.data.dir = %d; };"
                 "topics = { partitions = %d; replication_factor = 3; %s };"
                 "producers = { rate = 1; record_size = 100000; };"
                 "events = ({ at = 2s; action = %s; broker = 1; for = 20s; });",
                 threads, partitions, topic, action);
    return event_time_s(run, "broker_ready", 0) - 22 - 3;
}

static void a_start_takes_longer_with_more_partitions(G_GNUC_UNUSED void **state)
{
    double some_s = starting_s("stop", 1000, 1, "");
    assert_near("thrice as many", starting_s("stop", 3000, 1, "") / some_s, 3, 0.3);
    assert_between("on four threads", starting_s("stop", 1000, 4, "") / some_s, 0.25, 0.8);
}

/* Real Kafka took 3.0 to 3.8 s, and 8.6 to 9.7 s: tests/lab/handover.jsonl. */
static void a_thousand_logs_load_as_slowly_as_real_ones(G_GNUC_UNUSED void **state)
{
    assert_between("after a stop", starting_s("stop", 1000, 1, "backlog = 1000;"), 3.0, 3.8);
    assert_between("after a crash", starting_s("crash", 1000, 1, "backlog = 1000;"), 8.6, 9.7);
}

static void after_a_crash_a_start_checks_the_active_segments(G_GNUC_UNUSED void **state)
{
    double crashed_s = starting_s("crash", 4, 1, "backlog = 2GB;");
    assert_between("after a stop", starting_s("stop", 4, 1, "backlog = 2GB;"), 0, crashed_s / 20);
    assert_near("half the bytes", starting_s("crash", 4, 1, "backlog = 1GB;") / crashed_s, 0.5,
                0.03);
    assert_between("small segments",
                   starting_s("crash", 4, 1, "backlog = 2GB; segment.bytes = 20MB;"), 0,
                   crashed_s / 10);
}

static double handover_ms(int partitions)
{
    RESULTS run = simulate(
        "duration = 10s; warmup = 1s; topics = { partitions = %d; replication_factor = 3; };"
        "producers = { rate = 2000; keys = uniform; linger.ms = 20; };"
        "events = ({ at = 3s; action = stop; broker = 1; });",
        partitions);
    return of_cluster(run, "produce_latency_max_ms");
}

static void elections_take_longer_with_more_partitions(G_GNUC_UNUSED void **state)
{
    assert_true(handover_ms(9000) > 2 * handover_ms(30));
}

/* It missed 40 s of 2 MB/s, and gains what its interface takes beyond that. */
static void a_follower_catches_up_at_its_spare_bandwidth(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 90s; brokers = ({ name = rest; count = 2; },"
                           "  { name = narrow; count = 1; nic = 6MB/s; startup_time = 1s; });"
                           "topics = { assignment = ([1, 2, 3]); };"
                           "producers = { rate = 200; record_size = 10000; linger.ms = 20; };"
                           "events = ({ at = 10s; action = stop; broker = 3; for = 39s; });");
    /* The interface idles while each response is appended. */
    double least_s = 40 * 2 / (6 * 0.94 - 2);
    assert_between("caught up", event_time_s(run, "recovered", 0) - 50, least_s, 1.1 * least_s);
}

static void a_network_that_recovers_is_fast_again_at_once(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 60s; network = { window = unlimited; };"
                 "brokers = { replica.lag.time.max.ms = 10000; };"
                 "topics = { assignment = ([1, 3], [2, 3]); };"
                 "producers = { rate = 100; record_size = 10000; keys = uniform; acks = 1; };"
                 "events = ({ at = 12s; action = slow; broker = 3; resource = network;"
                 "  factor = 100000; for = 25s; });");
    for (int i = 0; i < 2; i++) {
        assert_between("left", event_time_s(run, "isr_shrink", i), 12 + 10, 12 + 15 + 2);
        assert_between("rejoined", event_time_s(run, "isr_expand", i), 37, 38);
    }
}

/* Its partitions have new leaders by the time that the old one wakes and refuses their batches. */
static void a_late_refusal_is_retried_at_the_new_leader(G_GNUC_UNUSED void **state)
{
    for (int seed = 1; seed <= 8; seed++) {
        RESULTS run = simulate(
            "seed = %d; duration = 50s; brokers = { zones = [a, b, c]; };"
            "topics = { partitions = 6; replication_factor = 3; min.insync.replicas = 2; };"
            "producers = { rate = 100; keys = uniform; linger.ms = 50; };"
            "events = ({ at = 20s; action = pause; broker = 2; for = 20s; });",
            seed);
        assert_metric_between(run, "produce_stall_max_ms", 19900, 21500);
        assert_metric_between(run, "records_pending", 0, 30);
    }
}

/* At the lower rate the socket's buffers never fill, so the producer never notices. */
static void what_acks_0_writes_into_silence_is_lost(G_GNUC_UNUSED void **state)
{
    static const char *const actions[] = {"pause", "isolate", "power_loss"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(actions); i++) {
        RESULTS run = simulate("duration = 70s; topics = { name = t; assignment = ([1, 2, 3]); };"
                               "producers = { rate = %d; record_size = 1000; arrivals = even;"
                               "  acks = 0; stop = 65s; };"
                               "consumers = { name = g; };"
                               "events = ({ at = 20s; action = %s; broker = 1; });",
                               i % 2 ? 1 : 50, actions[i / 2]);
        double missing = of_cluster(run, "records_acked") -
                         of_entity(run, SCOPE_GROUP, "g", "records_processed");
        assert_between("missing", missing, 40, 1000);
        assert_metric_between(run, "records_lost", missing - 1, missing);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_loss_of_power_loses_the_page_cache),
        cmocka_unit_test(a_failed_disk_takes_its_replicas_and_the_last_its_broker),
        cmocka_unit_test(a_follower_on_a_failed_disk_holds_writes_up_for_the_lag_time),
        cmocka_unit_test(a_start_takes_longer_with_more_partitions),
        cmocka_unit_test(a_thousand_logs_load_as_slowly_as_real_ones),
        cmocka_unit_test(after_a_crash_a_start_checks_the_active_segments),
        cmocka_unit_test(elections_take_longer_with_more_partitions),
        cmocka_unit_test(a_follower_catches_up_at_its_spare_bandwidth),
        cmocka_unit_test(a_network_that_recovers_is_fast_again_at_once),
        cmocka_unit_test(a_late_refusal_is_retried_at_the_new_leader),
        cmocka_unit_test(what_acks_0_writes_into_silence_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
