/* Rolling restarts of brokers, reassignments, and brokers that are added or drained. */
#include <math.h>

#include "tests/models/runs.h"

static struct results *play(int brokers, const char *events)
{
    return simulate("duration = 150s; brokers = { count = %d; startup_time = 4s; };"
                    "topics = { name = t; partitions = 12; replication_factor = 3;"
                    "  min.insync.replicas = 2; };"
                    "producers = { rate = 50; keys = uniform; }; events = (%s);",
                    brokers, events);
}

static double of_broker(const struct results *run, int id, const char *metric)
{
    g_autofree char *name = g_strdup_printf("broker-%d", id);
    return of_entity(run, SCOPE_BROKER, name, metric);
}

static void a_rolling_restart_keeps_the_minimum_isr_only_one_at_a_time(G_GNUC_UNUSED void **state)
{
    RESULTS singly =
        play(3, "{ at = 20s; action = rolling_restart; broker = all; down = 2s; gap = 5s; }");
    RESULTS in_pairs = play(
        3, "{ at = 20s; action = rolling_restart; broker = all; down = 2s; gap = 5s; batch = 2; }");
    /* Each exits within 3 s, is down, starts, and is in sync within a fetcher's back-off. */
    assert_metric_between(singly, "rolling_restart_s", 3 * (2 + 4) + 2 * 5,
                          3 * (3 + 2 + 4 + 1) + 2 * 5);
    assert_metric(singly, "below_min_isr_s", 0, 0);
    assert_metric(singly, "records_lost", 0, 0);
    assert_metric_between(in_pairs, "below_min_isr_s", 2 + 4, 3 + 2 + 4 + 1);
}

#define GROW "{ at = 20s; action = scale; broker = all; count = 6; }"

static void new_brokers_stay_empty_until_a_reassignment_evens_them_out(G_GNUC_UNUSED void **state)
{
    RESULTS added = play(3, GROW);
    RESULTS balanced = play(3, GROW ", { at = 40s; action = reassign; }");
    assert_metric(added, "serving_brokers", 6, 0);
    for (int id = 1; id <= 6; id++) {
        assert_near("as added", of_broker(added, id, "partition_count"), id <= 3 ? 12 : 0, 0);
        assert_near("balanced", of_broker(balanced, id, "partition_count"), 12.0 * 3 / 6, 0);
    }
    assert_metric(balanced, "records_lost", 0, 0);
}

#define DRAIN "{ at = 20s; action = scale; broker = all; count = 3; "

static void a_drained_broker_stops_and_gets_no_new_partition(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        play(4, DRAIN "}, { at = 60s; action = add_partitions; topic = t; partitions = 20; }");
    assert_metric(run, "serving_brokers", 3, 0);
    assert_metric(run, "ailing_partitions", 0, 0);
    assert_metric(run, "below_min_isr_s", 0, 0);
    for (int id = 1; id <= 3; id++)
        assert_near("replicas", of_broker(run, id, "partition_count"), 20, 0);
}

static void a_rolling_restart_brings_back_a_broker_that_is_being_drained(G_GNUC_UNUSED void **state)
{
    RESULTS run = play(4, "{ at = 10s; action = rolling_restart; broker = 4; down = 20s; }," DRAIN
                          "throttle = 2kB/s; }");
    assert_true(isnan(event_time_s(run, "rolling_restart_unfinished", 0)));
    assert_metric(run, "ailing_partitions", 0, 0);
}

/* The partition holds 40 MB, and moves its follower from broker 2 to 3. */
static struct results *move(const char *rate, const char *throttle)
{
    return simulate(
        "duration = 200s; topics = { name = t; assignment = ([1, 2]); backlog = 40MB; };"
        "producers = { rate = %s; record_size = 10000; arrivals = even; };"
        "events = ({ at = 10s; action = reassign; throttle = %s;"
        "  plan = ({ topic = t; partition = 0; replicas = [1, 3]; }); });",
        rate, throttle);
}

static void a_throttle_sets_the_pace_from_the_start(G_GNUC_UNUSED void **state)
{
    RESULTS run = move("1kB/s", "1MB/s");
    assert_metric(run, "reassignment_s", 40, 0.1);
    assert_near("left", of_broker(run, 2, "partition_count"), 0, 0);
    assert_near("arrived", of_broker(run, 3, "partition_count"), 1, 0);
}

/* The newcomer must copy new records too, so they count twice. */
static void traffic_that_is_in_sync_counts_towards_a_throttle(G_GNUC_UNUSED void **state)
{
    RESULTS slowed = move("250kB/s", "1MB/s");
    RESULTS stuck = move("600kB/s", "1MB/s");
    assert_metric(slowed, "reassignment_s", (40 + 10 * 0.25) / (1 - 2 * 0.25), 0.15);
    assert_near("stuck", event_time_s(stuck, "reassign_stuck", 0), 200, 0.01);
    assert_metric(stuck, "reassigning_partitions", 1, 0);
    assert_metric(stuck, "produced_bytes_per_s", 600e3, 0.01);
}

static struct results *move_while_one_is_down(const char *replicas, const char *outage)
{
    return simulate("duration = 80s; brokers = { count = 4; startup_time = 1s; };"
                    "topics = { name = t; assignment = ([1, 2, 3]); }; producers = { rate = 20; };"
                    "events = ({ at = 10s; action = stop; broker = 2; %s }, { at = 20s; action ="
                    "  reassign; plan = ({ topic = t; partition = 0; replicas = [%s]; }); });",
                    outage, replicas);
}

/* C8. Or else it would drop a replica that is in sync while one that stays is not. */
static void a_move_waits_for_all_of_its_target_replicas(G_GNUC_UNUSED void **state)
{
    RESULTS back_at_50_s = move_while_one_is_down("1, 2, 4", "for = 40s;");
    RESULTS never_back = move_while_one_is_down("1, 2, 4", "");
    RESULTS away_from_it = move_while_one_is_down("1, 4, 3", "");
    RESULTS reordered = move_while_one_is_down("3, 2, 1", "");
    assert_between("finished", event_time_s(back_at_50_s, "reassign", 1), 51, 53);
    assert_string_equal(event_detail(never_back, "reassign_stuck", 0),
                        "has nothing left to copy, but waits for a replica that is out of sync");
    assert_between("finished", event_time_s(away_from_it, "reassign", 1), 20, 22);
    assert_between("finished", event_time_s(reordered, "reassign", 1), 20, 20.2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rolling_restart_keeps_the_minimum_isr_only_one_at_a_time),
        cmocka_unit_test(new_brokers_stay_empty_until_a_reassignment_evens_them_out),
        cmocka_unit_test(a_drained_broker_stops_and_gets_no_new_partition),
        cmocka_unit_test(a_rolling_restart_brings_back_a_broker_that_is_being_drained),
        cmocka_unit_test(a_throttle_sets_the_pace_from_the_start),
        cmocka_unit_test(traffic_that_is_in_sync_counts_towards_a_throttle),
        cmocka_unit_test(a_move_waits_for_all_of_its_target_replicas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
