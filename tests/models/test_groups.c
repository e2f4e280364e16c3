#include "tests/models/runs.h"

/* Three members settle at 6 s, and so heartbeat just after every third second. */
static struct results *play(const char *group, const char *events)
{
    return simulate("kafka_version = \"3.9\"; duration = 120s;"
                    "topics = { name = t; partitions = 6; };"
                    "producers = { rate = 300; keys = uniform; };"
                    "consumers = { name = g; count = 3; new_group = true;"
                    "  auto.offset.reset = earliest; %s }; events = (%s);",
                    group, events);
}

static void assert_event_at(const struct results *run, const char *kind, int nth, double time_s)
{
    assert_between(kind, event_time_s(run, kind, nth), time_s, time_s + 0.15);
}

static void an_empty_group_waits_again_for_each_newcomer(G_GNUC_UNUSED void **state)
{
    RESULTS alone = simulate("topics = { name = t; }; producers = { rate = 1; };"
                             "consumers = { count = 1; };");
    RESULTS three = play("", "");
    assert_event_at(alone, "rebalance", 0, 3);
    assert_event_at(three, "rebalance", 0, 6);
    assert_metric(three, "rebalances", 0, 0);
}

static void a_crash_is_noticed_only_when_the_session_lapses(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("", "{ at = 20s; action = crash; consumer = g-2; }");
    assert_event_at(run, "session_expired", 0, 18 + 45);
    assert_event_at(run, "rebalance", 1, 63);
    assert_metric(run, "consume_stall_max_ms", 43000, 0.005);
    /* Its last commit was at 16 s, and it had a third of the traffic. */
    assert_metric(run, "records_reprocessed", 4 * 100, 0.15);
    assert_metric(run, "unread_growth_records_per_s", 0, 0);
}

static void an_early_replacement_idles_the_whole_group(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("", "{ at = 20s; action = crash; consumer = g-2; for = 5s; }");
    assert_metric(run, "rebalances", 1, 0);
    /* The others stop at 27 s, and commit next at 68 s. */
    assert_metric(run, "lag_max_records", 200 * (68 - 27) + 100 * (68 - 16), 0.03);
}

static void a_clean_stop_repeats_nothing_and_waits_for_a_heartbeat(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("", "{ at = 20s; action = stop; consumer = g-2; }");
    assert_event_at(run, "rebalance", 1, 21);
    assert_metric(run, "records_reprocessed", 0, 0);
    assert_metric(run, "live_consumers", 2, 0);
}

static void a_static_member_returns_without_a_rebalance(G_GNUC_UNUSED void **state)
{
    for (int member = 1; member <= 3; member++) { /* one of them leads */
        g_autofree char *event =
            g_strdup_printf("{ at = 20s; action = crash; consumer = g-%d; for = 30s; }", member);
        RESULTS run = play("static_membership = true;", event);
        assert_metric(run, "rebalances", 0, 0);
        assert_metric(run, "consume_stall_max_ms", 30000, 0.005);
    }
}

static void a_static_member_that_returns_late_costs_two_rebalances(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("static_membership = true;",
                       "{ at = 20s; action = stop; consumer = g-2; for = 60s; }");
    assert_metric(run, "rebalances", 2, 0);
    /* It sends no LeaveGroup, and its commit on closing renews its session. */
    assert_event_at(run, "session_expired", 0, 20 + 45);
}

static void
an_absent_static_member_keeps_partitions_past_the_rebalance_timeout(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("static_membership = true; max.poll.interval.ms = 10000;",
                       "{ at = 20s; action = crash; consumer = g-2; },"
                       "{ at = 25s; action = scale; group = g; count = 4; }");
    assert_event_at(run, "rebalance", 1, 25 + 10);
    assert_event_at(run, "session_expired", 0, 35 + 45);
}

static void a_short_pause_goes_unnoticed_and_a_long_one_does_not(G_GNUC_UNUSED void **state)
{
    RESULTS brief = play("", "{ at = 20s; action = pause; consumer = g-2; for = 30s; }");
    RESULTS lasting = play("", "{ at = 20s; action = pause; consumer = g-2; for = 60s; }");
    assert_metric(brief, "rebalances", 0, 0);
    assert_metric(brief, "records_reprocessed", 0, 0);
    assert_metric(brief, "consume_stall_max_ms", 30000, 0.005);
    assert_metric(lasting, "rebalances", 2, 0);
    assert_metric(lasting, "idle_consumers", 0, 0);
}

static void the_slowest_poll_sets_the_length_of_a_rebalance(G_GNUC_UNUSED void **state)
{
    /* Each member's first poll, at 6 s, is 250 records and 25 s of work. */
    RESULTS run = play("processing_time = 100ms; max.poll.records = 250;",
                       "{ at = 12s; action = scale; group = g; count = 4; }");
    assert_event_at(run, "rebalance", 1, 6 + 25);
}

static void work_that_outlasts_the_poll_interval_is_repeated_for_ever(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        play("processing_time = 100ms; max.poll.records = 250; max.poll.interval.ms = 20000;", "");
    assert_event_at(run, "poll_timeout", 0, 6 + 20);
    assert_metric(run, "commits_per_s", 0, 0);
    assert_metric(run, "lag_end_records", of_cluster(run, "records_acked"), 0.001);
    assert_true(of_cluster(run, "records_reprocessed") >= 3 * 2 * 250);
}

static void scaling_is_undone_and_events_repeat(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        play("", "{ at = 20s; action = scale; group = g; count = 8; for = 10s; every = 30s; }");
    assert_event_at(run, "scale", 6, 110);
    assert_metric(run, "rebalances", 7, 0);
    assert_metric(run, "live_consumers", 8, 0);
    assert_metric(run, "idle_consumers", 2, 0);
    assert_metric(run, "records_reprocessed", 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_group_waits_again_for_each_newcomer),
        cmocka_unit_test(a_crash_is_noticed_only_when_the_session_lapses),
        cmocka_unit_test(an_early_replacement_idles_the_whole_group),
        cmocka_unit_test(a_clean_stop_repeats_nothing_and_waits_for_a_heartbeat),
        cmocka_unit_test(a_static_member_returns_without_a_rebalance),
        cmocka_unit_test(a_static_member_that_returns_late_costs_two_rebalances),
        cmocka_unit_test(an_absent_static_member_keeps_partitions_past_the_rebalance_timeout),
        cmocka_unit_test(a_short_pause_goes_unnoticed_and_a_long_one_does_not),
        cmocka_unit_test(the_slowest_poll_sets_the_length_of_a_rebalance),
        cmocka_unit_test(work_that_outlasts_the_poll_interval_is_repeated_for_ever),
        cmocka_unit_test(scaling_is_undone_and_events_repeat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
