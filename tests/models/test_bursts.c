/* Burst credit, the storage link and the limit on one connection, each against its arithmetic. */
#include <math.h>

#include "models/hardware/credit.h"
#include "tests/models/runs.h"

#define ONE_BROKER "topics = { name = t; partitions = 4; }; brokers = { count = 1;"
#define LARGE "record_size = 10000; batch.size = 200000; arrivals = even;"
#define PAYLOAD_SHARE (1448.0 / 1538)
/* So that appends soon go at the disks' pace. */
#define FEW_DIRTY_PAGES "vm.dirty_background_bytes = 1MB; vm.dirty_bytes = 40MB;"

static void count_call(void *calls)
{
    ++*(int *)calls;
}

/* Offers `rate` times the baseline from a time on. Returns how long that goes unhindered. */
static double seconds_until_spent(struct credit *credit, int64_t from_ns, double rate)
{
    int64_t now_ns = from_ns;
    do {
        credit_serve(credit, now_ns, (int64_t)(rate * NS_PER_MS));
        now_ns += NS_PER_MS;
    } while (!credit->is_spent);
    return ns_to_s(now_ns - from_ns);
}

static void a_bucket_lasts_its_credit_over_the_excess(G_GNUC_UNUSED void **state)
{
    /* 10 s at 500 over a baseline of 100 is a credit of 4,000. */
    static const struct {
        double share, rate, seconds;
    } examples[] = {{1, 5, 10}, {1, 2, 40}, {0.25, 3, 5}, {0, 2, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        struct credit credit = credit_new(100, 500, 10 * NS_PER_S, examples[i].share);
        assert_near("seconds", seconds_until_spent(&credit, 0, examples[i].rate),
                    examples[i].seconds, 0.003);
    }
}

static void a_bucket_refills_at_the_baseline_and_no_higher_than_full(G_GNUC_UNUSED void **state)
{
    int calls = 0;
    struct credit credit = credit_new(100, 500, 10 * NS_PER_S, 0);
    credit.on_spent = count_call;
    credit.owner = &calls;
    seconds_until_spent(&credit, 0, 2);
    assert_int_equal(calls, 0);
    assert_near("after 8 s", seconds_until_spent(&credit, 8 * NS_PER_S, 2), 8, 0.005);
    assert_near("after an hour", seconds_until_spent(&credit, 3600 * NS_PER_S, 2), 40, 0.005);
    seconds_until_spent(&credit, 3640 * NS_PER_S + 10 * NS_PER_MS, 2);
    assert_int_equal(calls, 2);
}

#define BURSTING_NIC ONE_BROKER "nic = 2MB/s; nic_burst = 10MB/s; nic_burst_time = 5s; };"

static void an_interface_falls_to_its_baseline_when_credit_runs_out(G_GNUC_UNUSED void **state)
{
    const char *scenario = BURSTING_NIC "producers = { rate = 4MB/s;" LARGE "}; %s";
    RESULTS early = simulate(scenario, "duration = 15s; warmup = 2s;");
    RESULTS late = simulate(scenario, "duration = 40s; warmup = 25s;");
    assert_metric(early, "produced_bytes_per_s", 4e6, 0.01);
    assert_metric(early, "nic_in_busy", 2 / PAYLOAD_SHARE, 0.02);
    assert_true(isnan(event_time_s(early, "credit_spent", 0)));
    assert_near("spent", event_time_s(late, "credit_spent", 0), 40 / (4 / PAYLOAD_SHARE - 2), 0.5);
    assert_true(isnan(event_time_s(late, "credit_spent", 1)));
    assert_metric(late, "produced_bytes_per_s", 2e6 * PAYLOAD_SHARE, 0.02);
}

static void a_run_can_start_with_its_credit_spent(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = %ds; warmup = 1s; burst_credit = %d;" BURSTING_NIC
                           "producers = { rate = max;" LARGE "};";
    RESULTS full = simulate(scenario, 5, 1);
    RESULTS spent = simulate(scenario, 30, 0);
    assert_metric(full, "produced_bytes_per_s", 10e6 * PAYLOAD_SHARE, 0.03);
    assert_metric(spent, "produced_bytes_per_s", 2e6 * PAYLOAD_SHARE, 0.04);
}

static void each_connection_has_the_flow_limit_of_its_slower_end(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 6s;" ONE_BROKER "%s }; producers = { rate = max; %s" LARGE "};";
    RESULTS one = simulate(scenario, "nic_flow = 10MB/s;", "nic_flow = 50MB/s;");
    RESULTS three = simulate(scenario, "", "nic_flow = 10MB/s; count = 3;");
    assert_metric(one, "produced_bytes_per_s", 10e6 * PAYLOAD_SHARE, 0.03);
    assert_metric(three, "produced_bytes_per_s", 30e6 * PAYLOAD_SHARE, 0.03);
}

static void jumbo_frames_leave_more_for_payload(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 12s;" ONE_BROKER "nic = 10MB/s; mtu = 9001; };"
                           "producers = { count = 2; rate = max;" LARGE "};");
    assert_metric(run, "produced_bytes_per_s", 10e6 * 8949 / 9039, 0.01);
}

#define FLAT_OUT_ONTO \
    "duration = 30s;" ONE_BROKER FEW_DIRTY_PAGES "%s }; producers = { rate = max;" LARGE "};"

static void disks_share_their_link_and_keep_their_own_limits(G_GNUC_UNUSED void **state)
{
    RESULTS shared = simulate(FLAT_OUT_ONTO, "disks = { count = 4; throughput = 10MB/s; };"
                                             "storage_link.throughput = 16MB/s;");
    RESULTS own = simulate(FLAT_OUT_ONTO, "disks = { count = 2; throughput = 5MB/s; };"
                                          "storage_link.throughput = 16MB/s;");
    assert_metric(shared, "produced_bytes_per_s", 16e6, 0.03);
    assert_metric(shared, "disk_demand", 1, 0.03);
    assert_metric(own, "produced_bytes_per_s", 10e6, 0.03);
    assert_metric(own, "storage_link_demand", 10.0 / 16, 0.03);
}

static void a_tiny_page_cache_still_keeps_the_link_busy(G_GNUC_UNUSED void **state)
{
    for (int disks = 1; disks <= 4; disks *= 4) {
        RESULTS run = simulate("duration = 30s;" ONE_BROKER "memory = 528MiB; heap = 512MiB;"
                               "disks.count = %d; storage_link.throughput = 16MB/s; };"
                               "producers = { count = 4; rate = max;" LARGE "};",
                               disks);
        assert_metric(run, "produced_bytes_per_s", 16e6, 0.03);
    }
}

static void a_link_counts_operations_too(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 20s; topics = { name = t; partitions = 8; flush.messages = 1; };"
                 "brokers = { count = 1; disks.count = 2; storage_link.iops = 200; };"
                 "producers = { count = 8; rate = max; send = sync; linger.ms = 0; };");
    assert_metric(run, "produced_records_per_s", 200, 0.03);
}

static void storage_bursts_until_its_credit_is_spent(G_GNUC_UNUSED void **state)
{
    static const char *const parts[] = {"disks", "storage_link"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        RESULTS run =
            simulate("duration = 70s; warmup = 35s;" ONE_BROKER FEW_DIRTY_PAGES
                     "%s = { throughput = 4MB/s; burst_throughput = 20MB/s; burst_time = 5s; }; };"
                     "producers = { rate = 8MB/s;" LARGE "};",
                     parts[i]);
        assert_near(parts[i], event_time_s(run, "credit_spent", 0), 80.0 / (8 - 4), 0.7);
        assert_metric(run, "produced_bytes_per_s", 4e6, 0.03);
    }
}

static void a_burst_does_not_hide_the_demand_on_a_baseline(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 20s;" ONE_BROKER FEW_DIRTY_PAGES
                           "storage_link = { throughput = 4MB/s; burst_throughput = 20MB/s; }; };"
                           "producers = { rate = 8MB/s;" LARGE "};");
    assert_metric(run, "produced_bytes_per_s", 8e6, 0.01);
    assert_metric(run, "disk_demand", 2, 0.02);
}

static void a_small_gp2_volume_without_credit_is_held_to_its_iops(G_GNUC_UNUSED void **state)
{
    /* AWS's formula: 100 IOPS of 256 KiB. Each dirty file costs one more. */
    RESULTS run = simulate("burst_credit = 0; duration = 30s; topics = { name = t; };"
                           "brokers = { count = 1; memory = 1GiB; heap = 512MiB;"
                           "  disks = { type = gp2; capacity = 20GiB; }; };"
                           "producers = { rate = max;" LARGE "};");
    assert_metric(run, "produced_bytes_per_s", 100 * 256 * 1024, 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bucket_lasts_its_credit_over_the_excess),
        cmocka_unit_test(a_bucket_refills_at_the_baseline_and_no_higher_than_full),
        cmocka_unit_test(an_interface_falls_to_its_baseline_when_credit_runs_out),
        cmocka_unit_test(a_run_can_start_with_its_credit_spent),
        cmocka_unit_test(each_connection_has_the_flow_limit_of_its_slower_end),
        cmocka_unit_test(jumbo_frames_leave_more_for_payload),
        cmocka_unit_test(disks_share_their_link_and_keep_their_own_limits),
        cmocka_unit_test(a_tiny_page_cache_still_keeps_the_link_busy),
        cmocka_unit_test(a_link_counts_operations_too),
        cmocka_unit_test(storage_bursts_until_its_credit_is_spent),
        cmocka_unit_test(a_burst_does_not_hide_the_demand_on_a_baseline),
        cmocka_unit_test(a_small_gp2_volume_without_credit_is_held_to_its_iops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
