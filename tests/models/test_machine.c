/* The operating system and the JVM under a broker. */
#include "models/hardware/runtime.h"
#include "tests/models/runs.h"

/* 10 MB/s, in a hundred requests a second. */
#define LOAD                                               \
    "brokers = { count = 1; %s }; topics = { name = t; };" \
    "producers = { rate = 100; arrivals = even; record_size = 100000; linger.ms = 0; };"
/* For each response. A classic consumer wakes more often the sooner it has read each part. */
#define WAKES_ONCE "group.protocol = consumer;"

static double of_broker(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_BROKER, "broker-1", metric);
}

static double network_cores(const struct results *run)
{
    return 3 * (1 - of_cluster(run, "network_processor_idle"));
}

static void tls_costs_each_end_and_takes_zero_copy_from_each_reader(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        LOAD "consumers = ({ name = a; " WAKES_ONCE " }, { name = b; " WAKES_ONCE " });";
    RESULTS plain = simulate(scenario, "");
    RESULTS secure = simulate(scenario, "tls = true; tls_throughput = 500MB/s;");
    double cores = 10e6 * (3 * 2 + 2 * fitted_unit_costs.network_read.byte_ns) / 1e9;
    assert_near("broker", network_cores(secure) - network_cores(plain), cores, cores * 0.03);
    assert_near("producer",
                of_cluster(secure, "sender_thread_busy") - of_cluster(plain, "sender_thread_busy"),
                0.01, 0.0005);
    assert_near("consumer",
                of_cluster(secure, "poll_loop_busy") - of_cluster(plain, "poll_loop_busy"), 0.01,
                0.0005);
}

static void faster_cores_shorten_only_their_own_work(G_GNUC_UNUSED void **state)
{
    const char *scenario = LOAD "consumers = { name = a; cpu_speed = %d; " WAKES_ONCE " };";
    RESULTS usual = simulate(scenario, "", 1);
    RESULTS broker = simulate(scenario, "cpu_speed = 2;", 1);
    RESULTS consumer = simulate(scenario, "", 4);
    double polling = of_cluster(usual, "poll_loop_busy");
    assert_near("broker", network_cores(broker) / network_cores(usual), 0.5, 0.02);
    assert_metric(broker, "poll_loop_busy", polling, 0.03);
    assert_metric(consumer, "poll_loop_busy", polling / 4, 0.03);
}

static void threads_beyond_the_cores_pay_for_context_switches(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 3s; warmup = 1s; network = { window = unlimited; };"
                           "brokers = { count = 1; cores = %d; context_switch = %dus; };"
                           "topics = { name = t; partitions = 64; };"
                           "producers = { count = 32; rate = max; send = sync; linger.ms = 0; };";
    RESULTS ample = simulate(scenario, 16, 0);
    RESULTS ample_dear = simulate(scenario, 16, 20);
    RESULTS crowded = simulate(scenario, 1, 0);
    RESULTS crowded_dear = simulate(scenario, 1, 20);
    assert_metric(ample_dear, "produce_requests_per_s", of_cluster(ample, "produce_requests_per_s"),
                  0);
    /* A request is five steps: read, handle, append, answer, write. */
    assert_near("us",
                1e6 / of_cluster(crowded_dear, "produce_requests_per_s") -
                    1e6 / of_cluster(crowded, "produce_requests_per_s"),
                5 * 20, 3);
}

static void collections_follow_allocation_and_stop_every_thread(G_GNUC_UNUSED void **state)
{
    RESULTS small = simulate(LOAD, "heap = 100MB; gc_young_share = 0.5; gc_pause = 200ms;");
    RESULTS large = simulate(LOAD, "heap = 200MB; gc_young_share = 0.5; gc_pause = 200ms;");
    double allocated = 10e6 + 100 * REQUEST_GARBAGE_BYTES;
    assert_metric(small, "gc_pauses_per_s", allocated / 50e6, 0.1);
    assert_metric(large, "gc_pauses_per_s", allocated / 100e6, 0.2);
    assert_metric(small, "produce_latency_max_ms", 200, 0.02);
    /* Paused for 4% of the time, so the slowest 1% came in a pause's first quarter. */
    assert_metric(small, "produce_latency_p99_ms", 150, 0.1);
}

static void a_larger_heap_leaves_less_cache_for_a_reader_that_is_behind(G_GNUC_UNUSED void **state)
{
    const char *scenario = "warmup = 40s;" LOAD "consumers = { start = 40s; };";
    RESULTS small = simulate(scenario, "memory = 2GB; heap = 1GB;");
    RESULTS large = simulate(scenario, "memory = 2GB; heap = 1900MB;");
    assert_metric(small, "page_cache_hit_ratio", 1, 0);
    assert_metric_between(large, "page_cache_hit_ratio", 0.1, 0.4);
}

static void
swappiness_trades_cache_for_long_collections_once_memory_is_full(G_GNUC_UNUSED void **state)
{
    const char *memory = "memory = %s; heap = 200MB; gc_young_share = 0.25; swap = 1GB;"
                         "gc_pause = 0; swap_touch = 0.1; vm.swappiness = %d;";
    g_autofree char *eager_text = g_strdup_printf(memory, "300MB", 60);
    g_autofree char *reluctant_text = g_strdup_printf(memory, "300MB", 1);
    g_autofree char *roomy_text = g_strdup_printf(memory, "8GB", 60);
    RESULTS eager = simulate("duration = 120s; warmup = 90s;" LOAD, eager_text);
    RESULTS reluctant = simulate("duration = 120s; warmup = 90s;" LOAD, reluctant_text);
    RESULTS roomy = simulate(LOAD, roomy_text);
    assert_true(of_broker(roomy, "swapped_bytes") == 0);
    assert_true(of_broker(reluctant, "swapped_bytes") < of_broker(eager, "swapped_bytes") / 20);
    /* A tenth of the swapped heap comes back at 500 MB/s. */
    assert_metric(eager, "gc_pause_avg_ms", of_broker(eager, "swapped_bytes") / 9 / 500e3, 0.1);
}

static void a_cold_jvm_speeds_up_over_its_warm_up(G_GNUC_UNUSED void **state)
{
    const char *cold = "jit_warmup = 40s; jit_slowdown = 4;";
    RESULTS warm = simulate(LOAD, "");
    RESULTS halfway = simulate("duration = 21s; warmup = 19s;" LOAD, cold);
    RESULTS after = simulate("warmup = 41s;" LOAD, cold);
    assert_metric(halfway, "cpu_busy", 2 * of_cluster(warm, "cpu_busy"), 0.08);
    assert_metric(after, "cpu_busy", of_cluster(warm, "cpu_busy"), 0.03);
}

static void a_governor_slows_a_light_load_and_not_a_full_one(G_GNUC_UNUSED void **state)
{
    RESULTS light = simulate(LOAD, "");
    RESULTS light_ondemand = simulate(LOAD, "cpu_governor = ondemand; cpu_lowest_speed = 0.5;");
    assert_metric(light_ondemand, "cpu_busy", 2 * of_cluster(light, "cpu_busy"), 0.03);

    const char *full =
        "duration = 2s; warmup = 1s; topics = { name = t; partitions = 8; };"
        "brokers = { count = 1; cores = 1; cpu_governor = %s; cpu_lowest_speed = 0.5;"
        "  context_switch = 0; gc_pause = 0; };"
        "producers = { count = 16; rate = max; send = sync; linger.ms = 0; };";
    RESULTS performance = simulate(full, "performance");
    RESULTS ondemand = simulate(full, "ondemand");
    RESULTS powersave = simulate(full, "powersave");
    double rate = of_cluster(performance, "produce_requests_per_s");
    assert_metric(ondemand, "produce_requests_per_s", rate, 0.02);
    assert_metric(powersave, "produce_requests_per_s", rate / 2, 0.02);
}

static void the_dirty_settings_decide_how_much_waits_in_memory(G_GNUC_UNUSED void **state)
{
    RESULTS by_threshold = simulate(LOAD, "vm.dirty_background_bytes = 20MB;");
    RESULTS by_age =
        simulate(LOAD, "vm.dirty_expire_centisecs = 200; vm.dirty_writeback_centisecs = 100;");
    RESULTS limited =
        simulate(LOAD, "disks = { throughput = 5MB/s; }; vm.dirty_background_bytes = 10MB;"
                       "vm.dirty_bytes = 50MB;");
    assert_between("threshold", of_broker(by_threshold, "dirty_bytes"), 18.9e6, 20.1e6);
    assert_between("age", of_broker(by_age, "dirty_bytes"), 0, 3 * 100 * 100072);
    assert_near("limit", of_broker(limited, "dirty_bytes"), 40e6, 2e6);
    assert_metric(limited, "produced_bytes_per_s", 5e6, 0.03);
}

static void a_stalled_disk_holds_up_syncs_for_its_share_of_the_time(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        "duration = 2000s; brokers = { count = 1; disks = { stall = 100ms; stall_every = 2s; }; };"
        "topics = { name = t; flush.messages = 1; };"
        "producers = { rate = 5; linger.ms = 0; };");
    assert_metric(run, "disk_busy", 0.05, 0.1);
    /* One record in twenty meets a stall, so the slowest 1% met its first fifth. */
    assert_metric(run, "produce_latency_p99_ms", 80, 0.15);
}

static void many_partitions_cost_scans_and_scattered_writes(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 130s; warmup = 60s; brokers = { count = 2; disks = { iops = 1000; }; };"
        "topics = { name = t; partitions = %d; replication_factor = 2; };"
        "producers = { rate = 500; keys = uniform; linger.ms = 0; };";
    RESULTS few = simulate(scenario, 10);
    RESULTS many = simulate(scenario, 2000);
    /* A parked fetch examines its thousand partitions twice, and write-back visits each file
     * every 35 s. */
    double scan_ms = scan_ns(&fitted_unit_costs.scan_session, 1000, 2000) / 1e6;
    assert_between("scan",
                   of_cluster(many, "replica_fetch_local_time_avg_ms") -
                       of_cluster(few, "replica_fetch_local_time_avg_ms"),
                   scan_ms * 0.95, scan_ms * 2);
    assert_metric(many, "disk_demand", 2000 / 35.0 / 1000, 0.15);
    assert_metric_between(few, "disk_demand", 0, 0.002);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tls_costs_each_end_and_takes_zero_copy_from_each_reader),
        cmocka_unit_test(faster_cores_shorten_only_their_own_work),
        cmocka_unit_test(threads_beyond_the_cores_pay_for_context_switches),
        cmocka_unit_test(collections_follow_allocation_and_stop_every_thread),
        cmocka_unit_test(a_larger_heap_leaves_less_cache_for_a_reader_that_is_behind),
        cmocka_unit_test(swappiness_trades_cache_for_long_collections_once_memory_is_full),
        cmocka_unit_test(a_cold_jvm_speeds_up_over_its_warm_up),
        cmocka_unit_test(a_governor_slows_a_light_load_and_not_a_full_one),
        cmocka_unit_test(the_dirty_settings_decide_how_much_waits_in_memory),
        cmocka_unit_test(a_stalled_disk_holds_up_syncs_for_its_share_of_the_time),
        cmocka_unit_test(many_partitions_cost_scans_and_scattered_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
