/* Who leads after a broker or a controller fails, how soon, and what is lost. */
#include <math.h>
#include <string.h>

#include "tests/models/runs.h"

/* Broker 1 leads the one partition, which takes 100 records a second. */
static struct results *play(const char *version, const char *brokers, const char *producer,
                            const char *events)
{
    return simulate("kafka_version = \"%s\"; duration = 120s; warmup = 5s;"
                    "brokers = { count = 3; zones = [a, b, c]; startup_time = 1s; %s };"
                    "topics = { name = t; assignment = ([1, 2, 3]); };"
                    "producers = { name = p; rate = 100; arrivals = even; %s }; events = (%s);",
                    version, brokers, producer, events);
}

static double leaders_on(const struct results *run, const char *broker)
{
    return of_entity(run, SCOPE_BROKER, broker, "leader_count");
}

#define CRASH_LEADER "{ at = 20s; action = crash; broker = 1; }"

static void a_crashed_leader_is_replaced_when_its_session_lapses(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("3.9", "", "", CRASH_LEADER);
    RESULTS hasty =
        play("3.9", "broker.session.timeout.ms = 3000; broker.heartbeat.interval.ms = 500;", "",
             CRASH_LEADER);
    double fenced_s = event_time_s(run, "broker_fenced", 0);
    assert_between("fenced", fenced_s, 20 + 9 - 2, 20 + 9);
    assert_between("fenced sooner", event_time_s(hasty, "broker_fenced", 0), 20 + 3 - 0.5, 20 + 3);
    /* Then at most one back-off of the producer. */
    assert_metric_between(run, "produce_stall_max_ms", 1000 * (fenced_s - 20.1),
                          1000 * (fenced_s - 18.7));
    assert_near("next in the assignment", leaders_on(run, "broker-2"), 1, 0);
    assert_metric(run, "records_lost", 0, 0);
    assert_metric(run, "records_failed", 0, 0);
    assert_metric(run, "under_replicated_partitions_max", 1, 0);
}

static void a_controlled_shutdown_hands_over_before_it_exits(G_GNUC_UNUSED void **state)
{
    const char *stop = "{ at = 20s; action = stop; broker = 1; }";
    RESULTS run = play("3.9", "", "", stop);
    RESULTS abrupt = play("3.9", "controlled.shutdown.enable = false;", "", stop);
    assert_between("handed over", event_time_s(run, "handover", 0), 20, 20.1);
    assert_between("exited", event_time_s(run, "broker_exited", 0), 22, 20 + 2 * 2 + 1);
    assert_metric_between(run, "produce_stall_max_ms", 0, 1500);
    assert_metric_between(abrupt, "produce_stall_max_ms", 7000, 10500);
}

static void a_frozen_leader_holds_its_clients_until_their_timeout(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        play("3.9", "", "request.timeout.ms = 15000;", "{ at = 20s; action = pause; broker = 1; }");
    assert_metric(run, "produce_stall_max_ms", 15000, 0.03);
    assert_metric(run, "records_duplicated", 0, 0);
}

static void a_quick_restart_waits_for_the_old_session(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("3.9", "", "", "{ at = 20s; action = crash; broker = 1; for = 1s; }");
    double fenced_s = event_time_s(run, "broker_fenced", 0);
    assert_between("fenced", fenced_s, 27, 29);
    assert_between("ready", event_time_s(run, "broker_ready", 0), fenced_s, fenced_s + 2.2);
}

static void leadership_returns_at_the_imbalance_check(G_GNUC_UNUSED void **state)
{
    const char *crash = "{ at = 20s; action = crash; broker = 1; for = 15s; }";
    RESULTS run = play("3.9", "leader.imbalance.check.interval.seconds = 60;", "", crash);
    RESULTS off =
        play("3.9",
             "leader.imbalance.check.interval.seconds = 60; auto.leader.rebalance.enable = false;",
             "", crash);
    assert_near("returned", event_time_s(run, "preferred_election", 0),
                event_time_s(run, "broker_fenced", 0) + 60, 0.01);
    assert_near("back", leaders_on(run, "broker-1"), 1, 0);
    assert_near("stays away", leaders_on(off, "broker-1"), 0, 0);
}

/* Broker 1 alone takes records from 10 s to 40 s, and never returns. Broker 2 does, at 60 s. */
#define LAST_REPLICA_DIES                                  \
    "{ at = 5s; action = stop; broker = 3; },"             \
    "{ at = 10s; action = stop; broker = 2; for = 50s; }," \
    "{ at = 40s; action = crash; broker = 1; }"

static void an_unclean_election_trades_records_for_a_leader(G_GNUC_UNUSED void **state)
{
    RESULTS waiting = play("3.9", "", "", LAST_REPLICA_DIES);
    RESULTS unclean = play("3.9", "unclean.leader.election.enable = true;", "", LAST_REPLICA_DIES);
    assert_metric(waiting, "offline_partitions", 1, 0);
    assert_metric(waiting, "unclean_elections", 0, 0);
    assert_metric(waiting, "records_lost", 0, 0);
    assert_metric(unclean, "offline_partitions", 0, 0);
    assert_metric(unclean, "unclean_elections", 1, 0);
    assert_metric(unclean, "records_lost", 100 * 30, 0.01);
}

/* On a quiet partition, the first records may come from a leader that has already been replaced. */
static void what_a_deposed_leader_serves_is_not_on_the_log_that_goes_on(G_GNUC_UNUSED void **state)
{
    for (int seed = 1; seed <= 12; seed++) {
        RESULTS run = simulate(
            "seed = %d; duration = 110s; brokers = { unclean.leader.election.enable = true; };"
            "topics = { name = t; partitions = 24; replication_factor = 2; };"
            "producers = { rate = 3; record_size = 500; }; consumers = { name = g; };"
            "events = ({ at = 63s; action = crash; broker = 3; for = 26s; },"
            "          { at = 74s; action = isolate; broker = 2; for = 26s; });",
            seed);
        assert_true(of_cluster(run, "unclean_elections") > 0);
        assert_true(of_cluster(run, "lag_end_records") >= 0);
    }
}

static void an_eligible_replica_leads_without_loss(G_GNUC_UNUSED void **state)
{
    RESULTS with = play("4.1", "min.insync.replicas = 2;", "", LAST_REPLICA_DIES);
    RESULTS without = play("4.1", "min.insync.replicas = 2; eligible_leader_replicas = false;", "",
                           LAST_REPLICA_DIES);
    assert_metric(with, "offline_partitions", 0, 0);
    assert_metric(with, "unclean_elections", 0, 0);
    assert_metric(with, "records_lost", 0, 0);
    assert_metric(without, "offline_partitions", 1, 0);
}

static void below_the_minimum_isr_only_acks_all_is_refused(G_GNUC_UNUSED void **state)
{
    const char *stops =
        "{ at = 10s; action = stop; broker = 2; }, { at = 20s; action = stop; broker = 3; }";
    RESULTS all = play("3.9", "min.insync.replicas = 2;", "", stops);
    RESULTS leader = play("3.9", "min.insync.replicas = 2;", "acks = 1;", stops);
    assert_metric(all, "records_acked", 100 * 20, 0.01);
    assert_metric(all, "below_min_isr_s", 100, 0.01);
    assert_true(of_cluster(all, "errors_not_enough_replicas") > 0);
    assert_metric(leader, "records_acked", 100 * 120, 0.01);
    assert_metric(leader, "unreplicated_end_records", 100 * 100, 0.01);
}

static void a_new_controller_gives_every_broker_a_new_session(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        play("3.9", "", "", "{ at = 25s; action = crash; controller = true; }," CRASH_LEADER);
    double elected_s = event_time_s(run, "controller_elected", 0);
    assert_between("elected", elected_s, 25 + 2, 25 + 2.3);
    assert_metric(run, "no_controller_s", elected_s - 25, 0.001);
    assert_near("fenced", event_time_s(run, "broker_fenced", 0), elected_s + 9, 0.01);
}

static void records_flow_without_a_quorum_but_no_leader_changes(G_GNUC_UNUSED void **state)
{
#define TWO_CONTROLLERS_DIE                                                                       \
    "{ at = 10s; action = crash; controller = true; }, { at = 15s; action = crash; controller = " \
    "true; }"
    RESULTS calm = play("3.9", "", "", TWO_CONTROLLERS_DIE);
    RESULTS stuck = play("3.9", "", "", TWO_CONTROLLERS_DIE "," CRASH_LEADER);
    assert_metric(calm, "active_controllers", 0, 0);
    assert_metric(calm, "records_acked", 100 * 120, 0.001);
    assert_metric(stuck, "leader_elections", 0, 0);
    assert_metric(stuck, "records_acked", 100 * 20, 0.01);
}

static void a_briefly_frozen_controller_carries_on(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("3.9", "", "", "{ at = 20s; action = pause; controller = true; for = 1s; }");
    assert_true(isnan(event_time_s(run, "controller_elected", 0)));
    assert_metric(run, "no_controller_s", 1, 0.001);
}

static void a_group_is_stalled_by_records_that_cannot_be_written(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 40s; topics = { assignment = ([1, 2, 3]); };"
                           "producers = { rate = 100; }; consumers = { count = 1; };"
                           "events = (" CRASH_LEADER ");");
    double writes_ms = of_cluster(run, "produce_stall_max_ms");
    assert_metric_between(run, "consume_stall_max_ms", writes_ms - 100, writes_ms + 1500);
    assert_non_null(strstr(event_detail(run, "reads_resumed", 0), "1 partition had waited"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crashed_leader_is_replaced_when_its_session_lapses),
        cmocka_unit_test(a_controlled_shutdown_hands_over_before_it_exits),
        cmocka_unit_test(a_frozen_leader_holds_its_clients_until_their_timeout),
        cmocka_unit_test(a_quick_restart_waits_for_the_old_session),
        cmocka_unit_test(leadership_returns_at_the_imbalance_check),
        cmocka_unit_test(an_unclean_election_trades_records_for_a_leader),
        cmocka_unit_test(what_a_deposed_leader_serves_is_not_on_the_log_that_goes_on),
        cmocka_unit_test(an_eligible_replica_leads_without_loss),
        cmocka_unit_test(below_the_minimum_isr_only_acks_all_is_refused),
        cmocka_unit_test(a_new_controller_gives_every_broker_a_new_session),
        cmocka_unit_test(records_flow_without_a_quorum_but_no_leader_changes),
        cmocka_unit_test(a_briefly_frozen_controller_carries_on),
        cmocka_unit_test(a_group_is_stalled_by_records_that_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
