/* The arithmetic that predicts a run's length, against what runs really do. */

#include "analysis/arithmetic/effort.h"
#include "analysis/arithmetic/traffic.h"
#include "models/cluster.h"
#include "scenarios/reader/scenario.h"
#include "tests/analysis/testing.h"

static const char base[] = "duration = 12s; warmup = 6s;"
                           "topics = { partitions = 12; replication_factor = 3; };"
                           "producers = { count = 2; rate = 2000; record_size = 500; };"
                           "consumers = { count = 3; };";

static double real_requests(const struct spec *spec)
{
    static const char *const kinds[] = {"produce_requests_per_s", "fetch_requests_per_s",
                                        "replica_fetch_requests_per_s"};
    struct results *results = cluster_simulate(spec, 1, NULL);
    double per_s = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        per_s += results_summary(results, SCOPE_CLUSTER, 0, kinds[i]);
    results_free(results);
    return per_s * ns_to_s(spec->duration_ns);
}

static void assert_foreseen(const char *changes, double least_ratio, double most_ratio)
{
    g_auto(GStrv) sets = g_strsplit(changes, " ", -1);
    struct scenario *scenario =
        scenario_read_text(base, "base", &(struct scenario_overrides){.sets = sets}, NULL);
    assert_non_null(scenario);
    double ratio = effort_estimate(&scenario->spec).requests / real_requests(&scenario->spec);
    scenario_free(scenario);
    print_message("%s: %.2f of the real number\n", changes, ratio);
    assert_true(ratio > least_ratio && ratio < most_ratio);
}

static void requests_are_foreseen_within_a_factor_of_three(G_GNUC_UNUSED void **state)
{
    static const char *const changes[] = {
        "seed=1",
        "rate=0.1",
        "linger.ms=0",
        "linger.ms=200",
        "record_size=20000",
        "keys=uniform key_size=8",
        "rate=max send=sync",
        "network.rtt=50ms",
        "replication_factor=1 fetch.min.bytes=1000000",
        "brokers.count=12 partitions=100 producers.count=20 linger.ms=100",
        "producers.client=librdkafka",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        assert_foreseen(changes[i], 1.0 / 3, 3);
}

/* There are 2^40 ways from the first topic to the last. */
static void a_pipeline_that_splits_and_joins_keeps_its_rate(G_GNUC_UNUSED void **state)
{
    enum { STAGES = 40 };
    g_autoptr(GString) text = g_string_new("topics = { name = t; count = 41; }; producers = { "
                                           "topics = t-1; rate = 10; }; consumers = (");
    for (int i = 2 * STAGES - 1; i >= 0; i--)
        g_string_append_printf(
            text, "{ name = g%d; topics = t-%d; forward_to = t-%d; forward_ratio = 0.5; },", i,
            i / 2 + 1, i / 2 + 2);
    struct scenario *scenario =
        scenario_read_text(g_string_append(text, ");")->str, "s", NULL, NULL);
    struct traffic traffic = traffic_over(&scenario->spec, end_of_run(&scenario->spec));
    assert_float_equal(traffic.topics[STAGES].records_per_s, 10, 1e-6);
    traffic_clear(&traffic);
    scenario_free(scenario);
}

/* It knows that round trips hold a producer back, but not that socket buffers do too. */
static void over_a_long_link_it_errs_high(G_GNUC_UNUSED void **state)
{
    assert_foreseen("network.rtt=50ms rate=max partitions=1 buffer.memory=1MiB", 1, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_foreseen_within_a_factor_of_three),
        cmocka_unit_test(a_pipeline_that_splits_and_joins_keeps_its_rate),
        cmocka_unit_test(over_a_long_link_it_errs_high),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
