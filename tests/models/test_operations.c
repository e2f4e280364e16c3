/* Events that change a group or a topic on purpose. */
#include <string.h>

#include "tests/models/runs.h"

static struct results *play(const char *group, const char *events)
{
    return simulate("duration = 4m; topics = { name = t; partitions = 12; };"
                    "producers = { name = p; rate = 600; keys = uniform; linger.ms = 20; };"
                    "consumers = { name = g; count = 4; %s }; events = (%s);",
                    group, events);
}

#define ROLL(settings) \
    "{ at = 20s; action = rolling_restart; group = g; down = 5s; gap = 15s;" settings "}"

static void a_rolling_restart_goes_batch_by_batch(G_GNUC_UNUSED void **state)
{
    RESULTS singly = play("", ROLL(""));
    RESULTS in_pairs = play("", ROLL("batch = 2;"));
    assert_near("last", event_time_s(singly, "rolling_restart", 1), 20 + 4 * 5 + 3 * 15, 0.1);
    assert_near("last pair", event_time_s(in_pairs, "rolling_restart", 1), 20 + 2 * 5 + 15, 0.1);
    assert_metric(singly, "rebalances", 2 * 4, 0);
    assert_metric(singly, "records_reprocessed", 0, 0);
    assert_metric(singly, "live_consumers", 4, 0);
}

static void
static_members_roll_without_a_rebalance_and_a_kill_repeats_records(G_GNUC_UNUSED void **state)
{
    RESULTS clean = play("static_membership = true;", ROLL(""));
    RESULTS killed = play("static_membership = true;", ROLL("kill = true;"));
    assert_metric(clean, "rebalances", 0, 0);
    assert_metric(clean, "paused_partition_s", 12 * 5, 0.01);
    assert_metric(clean, "records_reprocessed", 0, 0);
    assert_metric_between(killed, "records_reprocessed", 1, 600 * 5);
}

static void
an_autoscaler_follows_the_lag_within_its_bounds_and_its_cooldown(G_GNUC_UNUSED void **state)
{
    const char *event =
        "{ at = 20s; action = autoscale; group = g; lag = %d; min = 2; max = %d; cooldown = 1m; }";
    g_autofree char *tight = g_strdup_printf(event, 100, 50),
                    *capped = g_strdup_printf(event, 100, 6);
    g_autofree char *loose = g_strdup_printf(event, 100000, 50);
    RESULTS growing = play("processing_time = 25ms; max.poll.records = 20;", tight);
    RESULTS bounded = play("processing_time = 25ms; max.poll.records = 20;", capped);
    RESULTS shrinking = play("", loose);
    assert_true(g_str_has_prefix(event_detail(growing, "scale", 0), "from 4 to 8 members"));
    assert_metric(growing, "live_consumers", 12, 0); /* one for each partition */
    assert_metric(bounded, "live_consumers", 6, 0);
    assert_near("cooled", event_time_s(shrinking, "scale", 0), 20 + 60, 0.1);
    assert_metric(shrinking, "live_consumers", 2, 0);
}

static void a_rewind_repeats_that_much_of_the_log(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("", "{ at = 100s; action = rewind; group = g; by = 1m; }");
    assert_metric(run, "records_reprocessed", 600 * 60, 0.02);
    assert_metric_between(run, "unread_age_end_ms", 0, 100);
}

static void
set_changes_a_rate_a_processing_time_or_a_setting_for_as_long_as_it_says(G_GNUC_UNUSED void **state)
{
    RESULTS rate = play(
        "", "{ at = 100s; action = set; producer = p; for = 23s; values = { rate = 1600; }; }");
    RESULTS slowed =
        play("max.poll.records = 10;",
             "{ at = 200s; action = set; group = g; values = { processing_time = 10ms; }; }");
    RESULTS waiting =
        play("", "{ at = 5s; action = set; group = g; values = { fetch.min.bytes = 1MB; }; }");
    assert_metric(rate, "produced_records_per_s", 600 + 1000 * 23 / 230.0, 0.01);
    assert_metric(slowed, "unread_end_records", (600 - 400) * 40, 0.05);
    assert_metric(waiting, "fetch_requests_per_s", 4 * 3 / 0.5, 0.02);
}

#define GROW "{ at = 20s; action = add_partitions; topic = t; partitions = %d; }"

/* A key stays if its hash leaves the same remainder by both counts. */
static void added_partitions_move_the_keys_that_arithmetic_says(G_GNUC_UNUSED void **state)
{
    g_autofree char *doubling = g_strdup_printf(GROW, 24), *one_more = g_strdup_printf(GROW, 13);
    RESULTS doubled = play("", doubling);
    RESULTS odd = play("", one_more);
    assert_string_equal(event_detail(doubled, "add_partitions", 0),
                        "from 12 to 24 partitions; 50% of keys move");
    assert_string_equal(event_detail(odd, "add_partitions", 0),
                        "from 12 to 13 partitions; 92% of keys move");
}

/* M1-M3. */
static void a_new_partition_is_skipped_until_its_group_notices_it(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 3m; topics = { name = t; partitions = 1; };"
        "producers = { rate = 200; keys = uniform; metadata.max.age.ms = 1000; };"
        "consumers = { new_group = true; metadata.max.age.ms = 120s; %s }; events = " GROW ";";
    RESULTS classic = simulate(scenario, "", 2);
    RESULTS earliest = simulate(scenario, "auto.offset.reset = earliest;", 2);
    RESULTS kip_848 = simulate(scenario, "group.protocol = consumer;", 2);
    assert_metric(classic, "records_skipped", 200 * 3 + 100 * (120 - 20.5), 0.04);
    assert_metric(earliest, "records_skipped", 0, 0);
    assert_metric(earliest, "consume_stall_max_ms", 99500, 0.01);
    assert_metric_between(kip_848, "records_skipped", 0, 100 * 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rolling_restart_goes_batch_by_batch),
        cmocka_unit_test(static_members_roll_without_a_rebalance_and_a_kill_repeats_records),
        cmocka_unit_test(an_autoscaler_follows_the_lag_within_its_bounds_and_its_cooldown),
        cmocka_unit_test(a_rewind_repeats_that_much_of_the_log),
        cmocka_unit_test(set_changes_a_rate_a_processing_time_or_a_setting_for_as_long_as_it_says),
        cmocka_unit_test(added_partitions_move_the_keys_that_arithmetic_says),
        cmocka_unit_test(a_new_partition_is_skipped_until_its_group_notices_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
