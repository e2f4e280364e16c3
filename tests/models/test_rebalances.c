/* Cooperative rebalances and KIP-848. test_groups.c has the eager protocol. */
#include <string.h>

#include "tests/models/runs.h"

#define COOPERATIVE "partition.assignment.strategy = CooperativeStickyAssignor;"
#define KIP_848 "group.protocol = consumer;"
#define STATIC "static_membership = true;"
#define FOURTH_JOINS "{ at = 31s; action = scale; group = g; count = 4; }"

/* Classic members heartbeat just after every third second, and the others every fifth. */
static struct results *play(const char *group, const char *events)
{
    return simulate("kafka_version = \"4.2\"; duration = 120s; warmup = 25s;"
                    "topics = { name = t; partitions = 12; };"
                    "producers = { rate = 1200; keys = uniform; stop = 110s; };"
                    "consumers = { name = g; count = 3; new_group = true;"
                    "              auto.offset.reset = earliest; %s }; events = (%s);",
                    group, events);
}

static void
a_cooperative_join_takes_two_rounds_and_pauses_only_what_moves(G_GNUC_UNUSED void **state)
{
    RESULTS run = play(COOPERATIVE, FOURTH_JOINS);
    assert_metric(run, "rebalances", 2, 0);
    assert_metric(run, "moved_partitions", 3, 0);
    /* The newcomer has nothing to give up, so it hears of the second round by its heartbeat. */
    assert_metric(run, "paused_partition_s", 3 * 3, 0.02);
}

static void
an_eager_join_pauses_every_partition_for_the_slowest_callback(G_GNUC_UNUSED void **state)
{
    RESULTS range = play("revoke_time = 2s;", FOURTH_JOINS);
    RESULTS sticky =
        play("revoke_time = 2s; partition.assignment.strategy = StickyAssignor;", FOURTH_JOINS);
    assert_metric(sticky, "rebalances", 1, 0);
    assert_metric(sticky, "moved_partitions", 3, 0);
    assert_metric_between(range, "moved_partitions", 4, 12);
    assert_metric(sticky, "consume_stall_max_ms", 2000, 0.03);
    assert_metric(sticky, "paused_partition_s", 12 * 2, 0.03);
}

static void partitions_without_an_owner_need_one_cooperative_round(G_GNUC_UNUSED void **state)
{
    RESULTS run = play(COOPERATIVE, "{ at = 31s; action = stop; consumer = g-2; }");
    assert_metric(run, "rebalances", 1, 0);
    assert_metric(run, "paused_partition_s", 4 * (33 - 31), 0.03);
    assert_metric(run, "records_reprocessed", 0, 0);
}

static void
a_dead_member_holds_up_only_its_own_partitions_unless_the_group_is_eager(G_GNUC_UNUSED void **state)
{
    const char *crash = "{ at = 31s; action = crash; consumer = g-2; for = 1s; }";
    RESULTS eager = play("", crash);
    RESULTS cooperative = play(COOPERATIVE, crash);
    /* It expires at 30 + 45 s. The others hear of its replacement at 33 s. */
    assert_metric(eager, "paused_partition_s", 4 * (75 - 31) + 8 * (75 - 33), 0.03);
    assert_metric(cooperative, "paused_partition_s", 4 * (75 - 31), 0.03);
}

/* A8. The slow member keeps the first round open, while the others go on reading. */
static void what_is_read_during_a_cooperative_round_is_repeated_unless_the_callback_commits(
    G_GNUC_UNUSED void **state)
{
    const char *events = FOURTH_JOINS ", { at = 31s; action = pause; consumer = g-1; for = 6s; }";
    RESULTS plain = play(COOPERATIVE, events);
    RESULTS committing = play(COOPERATIVE "commit_on_revoke = true;", events);
    assert_metric(plain, "records_reprocessed", 100 * (2 * (37 - 33) + (37 - 31)), 0.06);
    assert_metric(committing, "records_reprocessed", 0, 0);
}

static void the_consumer_protocol_has_no_initial_delay(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("kafka_version = \"4.0\"; topics = { name = t; }; producers = { rate = 1; };"
                 "consumers = {" KIP_848 "};");
    assert_between("settled", event_time_s(run, "rebalance", 0), 0, 0.1);
}

/* K5: the owners hear at 35 s, and the newcomer at 36 s. */
static void
a_move_waits_for_the_old_owners_heartbeat_and_then_the_new_ones(G_GNUC_UNUSED void **state)
{
    RESULTS run = play(KIP_848, FOURTH_JOINS);
    assert_metric(run, "rebalances", 1, 0);
    assert_metric(run, "moved_partitions", 3, 0);
    assert_metric(run, "paused_partition_s", 3 * 1, 0.1);
    assert_metric(run, "records_reprocessed", 0, 0);
    assert_true(of_entity(run, SCOPE_GROUP, "g", "joins_per_s") == 0);
}

static void a_leavers_partitions_resume_at_the_next_heartbeats_and_a_dead_ones_after_its_session(
    G_GNUC_UNUSED void **state)
{
    RESULTS stop = play(KIP_848, "{ at = 31s; action = stop; consumer = g-2; }");
    RESULTS crash = play(KIP_848, "{ at = 31s; action = crash; consumer = g-2; }");
    assert_metric(stop, "paused_partition_s", 4 * (35 - 31), 0.03);
    assert_between("expiry", event_time_s(crash, "session_expired", 0), 30 + 45, 75.2);
    assert_metric_between(crash, "consume_stall_max_ms", 44000, 49200);
}

static void a_static_member_that_leaves_cleanly_keeps_its_partitions(G_GNUC_UNUSED void **state)
{
    RESULTS run = play(KIP_848 STATIC, "{ at = 31s; action = stop; consumer = g-2; for = 20s; }");
    assert_metric(run, "rebalances", 0, 0);
    assert_metric(run, "paused_partition_s", 4 * 20, 0.01);
}

/* K9 against S3. */
static void a_killed_static_members_replacement_is_turned_away_only_by_the_consumer_protocol(
    G_GNUC_UNUSED void **state)
{
    const char *crash = "{ at = 31s; action = crash; consumer = g-2; for = 2s; }";
    RESULTS classic = play(STATIC, crash);
    RESULTS run = play(KIP_848 STATIC, crash);
    assert_metric(classic, "consume_stall_max_ms", 2000, 0.03);
    assert_between("fifth try", event_time_s(run, "fenced", 4), 73, 73.2);
    assert_true(isnan(event_time_s(run, "fenced", 5)));
    assert_metric_between(run, "consume_stall_max_ms", 44000, 49200);
}

/* K8. */
static void the_uniform_assignor_spreads_small_topics_and_range_does_not(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "kafka_version = \"4.0\"; topics = { name = t; count = 8; partitions = 1; };"
        "producers = { rate = 80; }; consumers = { count = 4;" KIP_848 "%s };";
    RESULTS uniform = simulate(scenario, "");
    RESULTS range = simulate(scenario, "group.remote.assignor = range;");
    assert_metric(uniform, "idle_consumers", 0, 0);
    assert_metric(range, "idle_consumers", 3, 0);
}

static void
a_rebalance_names_its_trigger_its_length_what_moved_and_who_held_it_up(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("partition.assignment.strategy = StickyAssignor;",
                       FOURTH_JOINS ", { at = 30s; action = pause; consumer = g-2; for = 11s; }");
    assert_string_equal(
        event_detail(run, "rebalance", 1),
        "settled 10.0 s after g-4 joined; 3 partitions moved; waited longest for g-2");
    assert_near("join", of_entity(run, SCOPE_CONSUMER, "g-4", "join_time_max_ms"), 10000, 50);
    assert_near("other", of_entity(run, SCOPE_CONSUMER, "g-1", "join_time_avg_ms"), 8000, 50);
    assert_near("joins", of_entity(run, SCOPE_GROUP, "g", "joins_per_s"), 4 / 95.0, 1e-9);
    assert_near("syncs", of_entity(run, SCOPE_GROUP, "g", "syncs_per_s"), 4 / 95.0, 1e-9);
    assert_near("each hour", of_entity(run, SCOPE_CONSUMER, "g-1", "member_rebalances_per_h"),
                3600 / 95.0, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cooperative_join_takes_two_rounds_and_pauses_only_what_moves),
        cmocka_unit_test(an_eager_join_pauses_every_partition_for_the_slowest_callback),
        cmocka_unit_test(partitions_without_an_owner_need_one_cooperative_round),
        cmocka_unit_test(a_dead_member_holds_up_only_its_own_partitions_unless_the_group_is_eager),
        cmocka_unit_test(
            what_is_read_during_a_cooperative_round_is_repeated_unless_the_callback_commits),
        cmocka_unit_test(the_consumer_protocol_has_no_initial_delay),
        cmocka_unit_test(a_move_waits_for_the_old_owners_heartbeat_and_then_the_new_ones),
        cmocka_unit_test(
            a_leavers_partitions_resume_at_the_next_heartbeats_and_a_dead_ones_after_its_session),
        cmocka_unit_test(a_static_member_that_leaves_cleanly_keeps_its_partitions),
        cmocka_unit_test(
            a_killed_static_members_replacement_is_turned_away_only_by_the_consumer_protocol),
        cmocka_unit_test(the_uniform_assignor_spreads_small_topics_and_range_does_not),
        cmocka_unit_test(a_rebalance_names_its_trigger_its_length_what_moved_and_who_held_it_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
