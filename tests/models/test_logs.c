#include "tests/models/runs.h"

/* One batch of 10,072 bytes every 10 ms, on one broker that checks retention every second. */
#define STEADY_LOG                                                         \
    "brokers = { count = 1; log.retention.check.interval.ms = 1000; %s };" \
    "topics = { name = t; %s };"                                           \
    "producers = { name = p; rate = 100; arrivals = even; record_size = 10000; linger.ms = 0; };"
#define BYTES_PER_S 1007200.0

static double of_broker(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_BROKER, "broker-1", metric);
}

static double of_partition(const struct results *run, const char *metric)
{
    return of_entity(run, SCOPE_PARTITION, "t-0", metric);
}

static void segments_roll_by_size_or_by_time_and_are_flushed(G_GNUC_UNUSED void **state)
{
    RESULTS by_size =
        simulate(STEADY_LOG, "vm.dirty_writeback_centisecs = 0;", "segment.bytes = 2MB;");
    RESULTS by_time = simulate(STEADY_LOG, "", "segment.ms = 5000;");
    RESULTS jittered =
        simulate("duration = 600s;" STEADY_LOG, "", "segment.ms = 5000; segment.jitter.ms = 4000;");
    assert_metric(by_size, "segment_rolls_per_s", BYTES_PER_S / 2e6, 0.03);
    assert_metric(by_size, "log_flushes_per_s", BYTES_PER_S / 2e6, 0.03);
    assert_metric(by_size, "log_flush_time_avg_ms", 2e6 / 500e3 + 0.5, 0.02);
    assert_metric(by_time, "segment_rolls_per_s", 1 / 5.0, 0.01);
    assert_metric(jittered, "segment_rolls_per_s", 1 / 3.0, 0.1);
}

static void retention_drops_whole_segments_and_frees_their_space_later(G_GNUC_UNUSED void **state)
{
    const char *delay = "segment.bytes = 2MB; file.delete.delay.ms = 5000;";
    g_autofree char *timed = g_strconcat(delay, "retention.ms = 10000;", NULL);
    g_autofree char *sized = g_strconcat(delay, "retention.bytes = 10MB;", NULL);
    RESULTS by_time = simulate(STEADY_LOG, "", timed);
    RESULTS by_size = simulate(STEADY_LOG, "", sized);
    assert_between("kept", of_partition(by_time, "log_bytes"), 10e6, 13.1e6);
    assert_between("kept", of_partition(by_size, "log_bytes"), 10e6, 13.1e6);
    assert_between("on disk", of_broker(by_time, "log_bytes") - of_partition(by_time, "log_bytes"),
                   3.9e6, 6.1e6);
    /* A segment holds 198 of these batches. */
    assert_int_equal((int64_t)of_partition(by_size, "log_start_offset") % 198, 0);
}

static void the_active_segment_outlives_retention_until_it_goes_quiet(G_GNUC_UNUSED void **state)
{
    const char *scenario = "brokers = { log.retention.check.interval.ms = 1000; };"
                           "topics = { name = t; retention.ms = 5000; };"
                           "producers = { rate = 100; stop = %ds; };";
    RESULTS busy = simulate(scenario, 59);
    RESULTS quiet = simulate(scenario, 50);
    assert_true(of_partition(busy, "log_start_offset") == 0);
    assert_true(of_partition(quiet, "log_bytes") == 0);
}

static void a_group_that_falls_off_retention_loses_more_with_latest(G_GNUC_UNUSED void **state)
{
    const char *scenario = STEADY_LOG "consumers = { start = 47s; auto.offset.reset = %s; };";
    const char *topic = "segment.bytes = 1MiB; retention.ms = 10000;";
    RESULTS earliest = simulate(scenario, "", topic, "earliest");
    RESULTS latest = simulate(scenario, "", topic, "latest");
    RESULTS none = simulate(scenario, "", topic, "none");
    /* It first fetches at 50 s. */
    assert_metric_between(earliest, "records_expired_unread", 3800, 4000);
    assert_metric(earliest, "records_skipped", 0, 0);
    assert_near("missed",
                of_cluster(latest, "records_expired_unread") +
                    of_cluster(latest, "records_skipped"),
                5000, 5);
    assert_metric_between(latest, "records_skipped", 1000, 1200);
    assert_metric(none, "live_consumers", 0, 0);
}

static void
a_follower_that_falls_off_retention_starts_again_at_the_logs_start(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        "duration = 200s; network = { rtt = 20ms; };"
        "brokers = { replica.fetch.max.bytes = 20000; log.retention.check.interval.ms = 5000; };"
        "topics = { name = t; replication_factor = 2; segment.bytes = 1MiB;"
        "  retention.bytes = 2MB; file.delete.delay.ms = 0; };"
        "producers = { rate = 1600; record_size = 1000; acks = 1; linger.ms = 50; stop = 100s; };");
    /* It copies 0.8 MB a second of the 160 MB, so it could not have caught up by 110 s. */
    assert_between("back", event_time_s(run, "isr_expand", 0), 100, 110);
    for (size_t i = 0; i < 3; i++)
        assert_between("on disk", results_summary(run, SCOPE_BROKER, i, "log_bytes"), 0, 3.1e6);
}

static void flush_messages_puts_the_disk_inside_the_append(G_GNUC_UNUSED void **state)
{
    const char *disk = "disks = { latency = 4ms; };";
    RESULTS never = simulate(STEADY_LOG, disk, "");
    RESULTS always = simulate(STEADY_LOG, disk, "flush.messages = 1;");
    RESULTS tenth = simulate(STEADY_LOG, disk, "flush.messages = 10;");
    double usual_ms = of_cluster(never, "produce_local_time_avg_ms");
    assert_metric(always, "produce_local_time_avg_ms", usual_ms + 4, 0.01);
    assert_metric(tenth, "produce_local_time_avg_ms", usual_ms + 0.4, 0.06);
    assert_metric(always, "io_wait", 100 * 0.004 / 8, 0.01);
    assert_true(of_broker(always, "dirty_bytes") == 0);
}

static void flush_ms_needs_the_scheduler(G_GNUC_UNUSED void **state)
{
    const char *scenario = "warmup = 31s; duration = 61s;" STEADY_LOG;
    RESULTS alone = simulate(scenario, "", "flush.ms = 2000;");
    RESULTS scheduled =
        simulate(scenario, "log.flush.scheduler.interval.ms = 500;", "flush.ms = 2000;");
    assert_metric(alone, "log_flushes_per_s", 0, 0);
    assert_metric(scheduled, "log_flushes_per_s", 0.5, 0);
}

static double highest_tick(const struct results *run, const char *metric, double above, int *count)
{
    const struct scope_results *cluster = &run->scopes[SCOPE_CLUSTER];
    guint column = 0;
    assert_true(g_ptr_array_find(cluster->columns, metric_find(metric), &column));
    double highest = 0;
    for (size_t time = 0; time < cluster->ticks.time_count; time++) {
        double value = metric_table_row(&cluster->ticks, time, 0)[column];
        highest = fmax(highest, value);
        *count += value > above;
    }
    return highest;
}

/* KAFKA-9693. The four partitions roll together, and so meet one another's flushes. */
static void rolls_make_spikes_whose_period_follows_throughput_until_3_7(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "kafka_version = \"%s\"; duration = 62s; brokers = { count = 1;"
        "  gc_pause = 0; vm.dirty_expire_centisecs = 100000; disks = { throughput = 250MB/s; }; };"
        "topics = { name = t; partitions = 4; segment.bytes = 100MB; };"
        "producers = { rate = %dMB/s; record_size = 10000; keys = [1, 1, 1, 1]; };";
    int spikes[3] = {0};
    RESULTS slow = simulate(scenario, "3.6", 20);
    RESULTS fast = simulate(scenario, "3.6", 40);
    RESULTS mended = simulate(scenario, "3.7", 40);
    const char *metric = "produce_latency_p99_ms";
    assert_between("spike", highest_tick(slow, metric, 50, &spikes[0]), 100, 500);
    highest_tick(fast, metric, 50, &spikes[1]);
    assert_between("mended", highest_tick(mended, metric, 50, &spikes[2]), 0, 5);
    assert_in_range(spikes[0], 2, 6);
    assert_in_range(spikes[1], spikes[0] + 1, 12);
}

static void a_backlog_is_read_before_the_new_records(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("warmup = 0s; topics = { name = t; partitions = 3; backlog = 20000; };"
                           "producers = { rate = 500; }; consumers = { processing_time = 1ms; };");
    assert_near("read", of_cluster(run, "consumed_records_per_s") * 60,
                20000 + of_cluster(run, "records_acked"), 10);
    /* The oldest is 40 s old at the start, and the group takes 3 s to join. */
    assert_metric_between(run, "e2e_latency_max_ms", 43000, 60000);
    assert_metric(run, "records_reprocessed", 0, 0);
}

static void history_is_on_disk_as_far_as_retention_allows_and_is_not_lag(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 20s;" STEADY_LOG "consumers = { name = g; };";
    RESULTS whole = simulate(scenario, "", "history = 2d;");
    RESULTS trimmed = simulate(scenario, "", "history = 30d; retention.ms = 1d;");
    assert_near("whole", of_broker(whole, "log_bytes"), 2 * 86400 * BYTES_PER_S, 1e8);
    assert_between("trimmed", of_broker(trimmed, "log_bytes") - 86400 * BYTES_PER_S, 0, 1.1 * GIB);
    assert_metric_between(trimmed, "lag_max_records", 0, 510);
    assert_metric(trimmed, "records_expired_unread", 0, 0);
}

static void only_the_newest_history_is_in_the_cache(G_GNUC_UNUSED void **state)
{
    /* The cache holds 100 MB: 100 s of this log. */
    const char *scenario = "warmup = 0s; duration = 20s;" STEADY_LOG "consumers = { name = g; };";
    const char *memory = "memory = 1100MB; heap = 1GB;";
    RESULTS recent = simulate(scenario, memory, "history = 1h; backlog = 5000;");
    RESULTS old = simulate(scenario, memory, "history = 1h; backlog = 50000;");
    assert_metric(recent, "page_cache_hit_ratio", 1, 0);
    /* Reading the old records pushes the recent ones out too. */
    assert_metric_between(old, "page_cache_hit_ratio", 0.01, 20 / 520.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_roll_by_size_or_by_time_and_are_flushed),
        cmocka_unit_test(retention_drops_whole_segments_and_frees_their_space_later),
        cmocka_unit_test(the_active_segment_outlives_retention_until_it_goes_quiet),
        cmocka_unit_test(a_group_that_falls_off_retention_loses_more_with_latest),
        cmocka_unit_test(a_follower_that_falls_off_retention_starts_again_at_the_logs_start),
        cmocka_unit_test(flush_messages_puts_the_disk_inside_the_append),
        cmocka_unit_test(flush_ms_needs_the_scheduler),
        cmocka_unit_test(rolls_make_spikes_whose_period_follows_throughput_until_3_7),
        cmocka_unit_test(a_backlog_is_read_before_the_new_records),
        cmocka_unit_test(history_is_on_disk_as_far_as_retention_allows_and_is_not_lag),
        cmocka_unit_test(only_the_newest_history_is_in_the_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
