/* Fetching from followers, and the bytes between zones (F9, F10, A5). */
#include "tests/models/runs.h"

#define SELECTOR \
    "replica.selector.class = \"org.apache.kafka.common.replica.RackAwareReplicaSelector\";"
/* 1 MB/s into a partition that zone a leads, with followers in b and c. */
#define BYTES_PER_S 1.015e6

static struct results *play(const char *brokers, const char *group, double records_per_s)
{
    return simulate("brokers = { count = 3; zones = [a, b, c]; %s };"
                    "topics = { name = t; assignment = ([1, 2, 3]); };"
                    "producers = { zones = [a]; rate = %g; arrivals = even; record_size = 1000; "
                    "linger.ms = 20; };"
                    "consumers = { zones = [c]; %s };",
                    brokers, records_per_s, group);
}

static void assert_route(const struct results *run, const char *route, const char *metric,
                         double bytes_per_s)
{
    assert_near(route, of_entity(run, SCOPE_ROUTE, route, metric), bytes_per_s,
                0.025 * BYTES_PER_S);
}

static void bytes_are_counted_by_pair_of_zones_and_kind_of_client(G_GNUC_UNUSED void **state)
{
    RESULTS run = play("", "", 1000);
    assert_route(run, "a->a", "producers_bytes_per_s", BYTES_PER_S);
    assert_route(run, "a->b", "brokers_bytes_per_s", BYTES_PER_S);
    assert_route(run, "a->c", "consumers_bytes_per_s", BYTES_PER_S);
    assert_route(run, "c->a", "consumers_bytes_per_s", 0);
    assert_metric(run, "cross_zone_bytes_per_s", 3 * BYTES_PER_S, 0.04);
}

static void a_follower_serves_only_with_both_a_selector_and_a_rack(G_GNUC_UNUSED void **state)
{
    RESULTS both = play(SELECTOR, "client.rack = c;", 1000);
    RESULTS no_rack = play(SELECTOR, "", 1000);
    RESULTS no_selector = play("", "client.rack = c;", 1000);
    assert_route(both, "c->c", "consumers_bytes_per_s", BYTES_PER_S);
    assert_route(both, "a->c", "consumers_bytes_per_s", 0);
    assert_metric(both, "consumed_records_per_s", 1000, 0.002);
    assert_route(no_rack, "a->c", "consumers_bytes_per_s", BYTES_PER_S);
    assert_route(no_selector, "a->c", "consumers_bytes_per_s", BYTES_PER_S);
}

/* Of two followers, only the later one learns the high watermark at once. */
static void a_quiet_partition_is_late_by_up_to_the_followers_wait(G_GNUC_UNUSED void **state)
{
    RESULTS leader = play("", "", 0.7);
    RESULTS follower = play(SELECTOR, "client.rack = c;", 0.7);
    assert_metric_between(leader, "e2e_latency_max_ms", 20, 30);
    assert_metric_between(follower, "e2e_latency_max_ms", 500, 530);
}

static void
a_rack_aware_assignment_keeps_reads_of_single_replicas_in_their_zone(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "brokers = { count = 3; zones = [a, b, c]; };"
        "topics = { name = t; partitions = 12; replication_factor = 1; };"
        "producers = { rate = 1000; record_size = 1000; keys = uniform; linger.ms = 100; };"
        "consumers = { count = 3; zones = [a, b, c]; %s };";
    RESULTS blind = simulate(scenario, "");
    RESULTS aware = simulate(scenario, "client.rack = own;");
    assert_metric_between(blind, "cross_zone_consumers_bytes_per_s", 0.45e6, 0.85e6);
    assert_metric_between(aware, "cross_zone_consumers_bytes_per_s", 0, 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_are_counted_by_pair_of_zones_and_kind_of_client),
        cmocka_unit_test(a_follower_serves_only_with_both_a_selector_and_a_rack),
        cmocka_unit_test(a_quiet_partition_is_late_by_up_to_the_followers_wait),
        cmocka_unit_test(a_rack_aware_assignment_keeps_reads_of_single_replicas_in_their_zone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
