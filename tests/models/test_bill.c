/* The monthly cost, against sums worked out from the prices. */
#include <math.h>

#include "tests/models/runs.h"

#define BRIEF "duration = 8s; topics = { name = t; partitions = 6; replication_factor = 3; };"
#define TRAFFIC "producers = { rate = 1MB/s; record_size = 10000; arrivals = even; };"
#define MACHINES "cost_machines_usd_per_month"
#define STORAGE "cost_storage_usd_per_month"
#define TRANSFER "cost_transfer_usd_per_month"
#define TOTAL "cost_total_usd_per_month"
#define GIB_PER_MONTH(bytes_per_s) ((bytes_per_s) * 3600 * 730 / (double)GIB)

static void machines_and_volumes_add_up(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(BRIEF TRAFFIC "brokers = { machine = m5.2xlarge; disks = { type = gp3;"
                               "  count = 2; capacity = 500GiB; throughput = 1000MiB/s; }; };");
    double volume = 500 * 0.08 + (1000 - 125) * 0.04 + (4000 - 3000) * 0.005;
    assert_metric(run, MACHINES, 3 * 0.384 * 730, 1e-9);
    assert_metric(run, STORAGE, 6 * volume, 1e-9);
    assert_metric(run, TRANSFER, 0, 0);
    assert_metric(run, TOTAL, 3 * 0.384 * 730 + 6 * volume, 1e-9);
}

static void an_unknown_price_leaves_its_part_and_the_total_unknown(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *brokers, *unknown;
    } examples[] = {
        {"machine = i3en.large; price_per_hour = unknown;", MACHINES},
        {"machine = m5.large;", STORAGE},
        {"machine = kafka.m5.large;", STORAGE},
        {"machine = n2-standard-4; disks.price_per_gib_month = 0; zones = [a, b];", TRANSFER},
    };
    static const char *const parts[] = {MACHINES, STORAGE, TRANSFER};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        RESULTS run = simulate(BRIEF TRAFFIC "brokers = { %s };", examples[i].brokers);
        for (size_t part = 0; part < G_N_ELEMENTS(parts); part++)
            assert_true(!isnan(of_cluster(run, parts[part])) ==
                        !g_str_equal(parts[part], examples[i].unknown));
        assert_true(isnan(of_cluster(run, TOTAL)));
    }
}

static void replication_between_zones_is_free_only_on_msk(G_GNUC_UNUSED void **state)
{
    const char *scenario = BRIEF TRAFFIC "brokers = { machine = %s; zones = [a, b, c]; };";
    RESULTS own = simulate(scenario, "m5.large");
    RESULTS managed = simulate(scenario, "kafka.m5.large");
    /* Two thirds of the records go to a leader in another zone, and each to two followers. */
    assert_metric(own, TRANSFER, GIB_PER_MONTH(1e6 * (2.0 / 3 + 2)) * 0.02, 0.05);
    assert_metric(own, TRANSFER, GIB_PER_MONTH(of_cluster(own, "cross_zone_bytes_per_s")) * 0.02,
                  1e-6);
    assert_metric(managed, TRANSFER, GIB_PER_MONTH(1e6 * 2 / 3) * 0.02, 0.1);
}

static void the_cluster_is_priced_as_it_stands_at_the_end(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(BRIEF TRAFFIC "brokers = { price_per_hour = 1; };"
                               "consumers = { name = g; count = 2; price_per_hour = 0.1; };"
                               "events = ({ at = 1s; action = scale; broker = broker; count = 6; },"
                               "  { at = 3s; action = scale; broker = broker; count = 4; },"
                               "  { at = 2s; action = scale; group = g; count = 5; },"
                               "  { at = 7s; action = crash; broker = 1; });");
    assert_metric(run, MACHINES, (4 + 5 * 0.1) * 730, 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(machines_and_volumes_add_up),
        cmocka_unit_test(an_unknown_price_leaves_its_part_and_the_total_unknown),
        cmocka_unit_test(replication_between_zones_is_free_only_on_msk),
        cmocka_unit_test(the_cluster_is_priced_as_it_stands_at_the_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
