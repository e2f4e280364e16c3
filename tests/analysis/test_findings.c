#include "tests/analysis/made_up_run.h"
#include "tests/analysis/testing.h"

enum { MOST_CHANGES = 4 };

/* To the first entity of the scope. With no scope, it is an event: "kind: detail: entity", or of
 * the group without the last. */
struct metric_change {
    enum scope scope;
    const char *name;
    double value;
};

struct example {
    const char *codes; /* of all its findings, in order */
    const char *sets;  /* separated by spaces */
    struct metric_change changes[MOST_CHANGES];
};

#define COMPACTED "cleanup.policy=compact keys={distribution=zipf;count=100000000;}"
#define EVENT(text) {SCOPE_COUNT, text, 0}
#define CRASH EVENT("crash: killed: broker-1")
#define SCALES(sizes) EVENT("scale: from " sizes " members, for a lag of 9 records")
#define GROWTH "unread_growth_records_per_s"
#define UNACKED_GROWTH "unacked_growth_records_per_s"
#define RAMP "rate={shape=ramp;from=0;to=10000;over=110s;}"
#define ZIPF "keys={distribution=zipf;count=100;skew=1;}"
#define COMMIT_LATENCY "commit_latency_avg_ms"
#define LAG_GROWTH "lag_growth_records_per_s"
#define FETCHES_THROTTLED \
    {SCOPE_GROUP, "fetch_throttle_time_avg_ms", 100}, {SCOPE_GROUP, "fetch_requests_per_s", 5}
#define BURSTS "arrivals={every=30s;for=1s;}"

static const struct example examples[] = {
    {"", "", {{0}}},
    {"disk_saturated", "", {{SCOPE_BROKER, "disk_demand", 1.1}}},
    {"little_headroom", "", {{SCOPE_BROKER, "disk_demand", 0.9}}},
    {"little_headroom", "", {{SCOPE_BROKER, "request_handler_idle", 0.01}}},
    {"network_saturated producer_backlog buffer_exhausted",
     "",
     {{SCOPE_BROKER, "nic_in_busy", 1},
      {SCOPE_CLUSTER, UNACKED_GROWTH, 50},
      {SCOPE_PRODUCER, UNACKED_GROWTH, 50},
      {SCOPE_PRODUCER, "buffer_wait_ratio", 0.5}}},
    {"cpu_saturated slow_followers",
     "",
     {{SCOPE_BROKER, "cpu_busy", 1},
      {SCOPE_CLUSTER, "unreplicated_growth_records_per_s", 9},
      {SCOPE_TOPIC, "unreplicated_growth_records_per_s", 9}}},
    {"threads_saturated producer_backlog",
     "",
     {{SCOPE_PRODUCER, "sending_thread_busy", 1}, {SCOPE_PRODUCER, UNACKED_GROWTH, 50}}},
    {"max_rate",
     "rate=max",
     {{SCOPE_BROKER, "nic_in_busy", 1},
      {SCOPE_PRODUCER, "buffer_wait_ratio", 0.9},
      {SCOPE_PRODUCER, UNACKED_GROWTH, 50},
      {SCOPE_CLUSTER, UNACKED_GROWTH, 50}}},
    {"compaction_load", COMPACTED, {{SCOPE_BROKER, "lasting_cleaner_busy", 1}}},
    {"compaction_load", COMPACTED, {{SCOPE_BROKER, "lasting_disk_demand", 1.1}}},
    {"little_headroom", COMPACTED, {{SCOPE_BROKER, "lasting_cleaner_busy", 0.9}}},
    {"",
     COMPACTED " rate={shape=steps;steps=([0s,5000],[50s,1000]);}",
     {{SCOPE_BROKER, "lasting_cleaner_busy", 1}}},
    {"compaction_load",
     COMPACTED " disks.throughput=200KB/s rate={shape=steps;steps=([0s,10],[40s,1000]);}",
     {{0}}},
    {"",
     COMPACTED,
     {{SCOPE_BROKER, "disk_demand", 2},
      {SCOPE_BROKER, "cleaner_bytes_per_s", 1e8},
      {SCOPE_BROKER, "lasting_disk_demand", 0.5}}},
    {"disk_saturated",
     COMPACTED,
     {{SCOPE_BROKER, "disk_demand", 3},
      {SCOPE_BROKER, "cleaner_bytes_per_s", 1e5},
      {SCOPE_BROKER, "lasting_disk_demand", 2}}},
    {"rate_unsustainable max_rate", "rate=max", {{SCOPE_BROKER, "disk_demand", 2}}},
    {"on_burst_credit rate_unsustainable max_rate",
     "rate=max brokers.nic_burst=40Gbit/s",
     {{SCOPE_BROKER, "nic_in_busy", 2}}},
    {"disk_saturated storage_link_limit",
     "",
     {{SCOPE_BROKER, "disk_demand", 1.1}, {SCOPE_BROKER, "storage_link_demand", 1.1}}},
    {"lag_growing expiry_ahead max_rate", "rate=max", {{SCOPE_GROUP, GROWTH, 10}}},
    {"producer_behind", "", {{SCOPE_PRODUCER, "records_pending", 9000}}},
    {"", "linger.ms=10000", {{SCOPE_PRODUCER, "records_pending", 9000}}},
    {"records_lost records_failed records_refused request_timeout",
     "",
     {{SCOPE_PRODUCER, "request_timeouts", 2},
      {SCOPE_PRODUCER, "records_refused", 1},
      {SCOPE_PRODUCER, "records_failed", 1},
      {SCOPE_TOPIC, "records_lost", 1}}},
    {"isr_shrinks produce_stall",
     "",
     {{SCOPE_TOPIC, "produce_stall_max_ms", 9000}, {SCOPE_CLUSTER, "isr_shrinks", 2}}},
    {"producer_behind",
     "",
     {{SCOPE_TOPIC, "produce_stall_max_ms", 9000}, {SCOPE_PRODUCER, "records_pending", 9000}}},
    {"records_duplicated records_reordered batch_splits records_resent",
     "",
     {{SCOPE_TOPIC, "records_duplicated", 3},
      {SCOPE_TOPIC, "records_reordered", 3},
      {SCOPE_PRODUCER, "batch_splits_per_s", 0.1},
      {SCOPE_PRODUCER, "records_resent", 3}}},
    {"disk_filling", "", {{SCOPE_DISK, "disk_appended_bytes_per_s", 1e7}}},
    {"",
     "topics.retention.ms=1h topics.segment.ms=1h",
     {{SCOPE_DISK, "disk_appended_bytes_per_s", 1e7}}},
    {"disk_filling", "topics.retention.ms=-1", {{0}}},
    {"", "topics.retention.ms=-1 topics.retention.bytes=1GB", {{0}}},
    {"passing_overload", "producers.stop=50s", {{SCOPE_BROKER, "disk_demand", 1.2}}},
    {"cold_reads",
     "",
     {{SCOPE_BROKER, "disk_demand", 1.05},
      {SCOPE_BROKER, "disk_read_bytes_per_s", 5e8},
      {SCOPE_BROKER, "io_wait", 0.1}}},
    {"",
     "",
     {{SCOPE_BROKER, "page_cache_hit_ratio", 0.999},
      {SCOPE_BROKER, "disk_read_bytes_per_s", 100},
      {SCOPE_BROKER, "io_wait", 0.1}}},
    {"swapping", "", {{SCOPE_BROKER, "swapped_bytes", 1e9}}},
    {"", "", {{SCOPE_BROKER, "swapped_bytes", 1e6}}},
    {"gc_pauses",
     "",
     {{SCOPE_BROKER, "gc_pauses_per_s", 0.6}, {SCOPE_BROKER, "gc_pause_avg_ms", 100}}},
    {"", "", {{SCOPE_BROKER, "gc_pauses_per_s", 0.4}, {SCOPE_BROKER, "gc_pause_avg_ms", 100}}},
    {"records_aborted", "", {{SCOPE_TOPIC, "records_aborted", 5}}},
    {"open_transaction",
     "isolation.level=read_committed",
     {{SCOPE_TOPIC, "transaction_stall_max_ms", 5000}}},
    {"", "", {{SCOPE_TOPIC, "transaction_stall_max_ms", 5000}}},
    {"disk_full", "", {EVENT("disk_full: its log directory is offline: broker-1/disk-1")}},
    {"no_controller", "", {{SCOPE_CLUSTER, "active_controllers", 0}}},
    {"controller_outage", "", {{SCOPE_CLUSTER, "no_controller_s", 2}}},
    {"partitions_offline", "", {{SCOPE_CLUSTER, "offline_partitions", 1}}},
    {"partitions_offline", "", {{SCOPE_CLUSTER, "serving_brokers", 0}}},
    {"was_offline", "", {{SCOPE_CLUSTER, "offline_s", 5}, {SCOPE_CLUSTER, "below_min_isr_s", 5}}},
    {"was_below_min_isr", "", {{SCOPE_CLUSTER, "below_min_isr_s", 5}}},
    {"below_min_isr",
     "",
     {{SCOPE_CLUSTER, "below_min_isr_s", 5}, {SCOPE_CLUSTER, "under_min_isr_partitions", 1}}},
    {"under_replicated unclean_elections",
     "topics.unclean.leader.election.enable=true",
     {{SCOPE_CLUSTER, "ailing_partitions", 1}, {SCOPE_CLUSTER, "unclean_elections", 1}}},
    {"recovered leaders_not_returned",
     "",
     {CRASH, {SCOPE_CLUSTER, "under_replicated_s", 9}, {SCOPE_BROKER, "leader_count", 0}}},
    {"timeout_by_fault blocked_by_fault",
     "",
     {CRASH,
      EVENT("request_timeout: closed its connection: p"),
      {SCOPE_PRODUCER, "request_timeouts", 1},
      {SCOPE_PRODUCER, "buffer_wait_ratio", 0.1}}},
    {"producer_backlog", "", {CRASH, {SCOPE_PRODUCER, UNACKED_GROWTH, 50}}},
    {"producer_behind",
     "",
     {CRASH,
      {SCOPE_PRODUCER, UNACKED_GROWTH, 50},
      {SCOPE_PRODUCER, "records_pending", 9000},
      {SCOPE_CLUSTER, "produce_stall_max_ms", 100000}}},
    {"rolling_restart_finished reassignment_finished",
     "",
     {{SCOPE_CLUSTER, "rolling_restart_s", 9}, {SCOPE_CLUSTER, "reassignment_s", 9}}},
    {"reassignment_unfinished rolling_restart_unfinished",
     "",
     {EVENT("reassign_unfinished: has 1 MB left: brokers"),
      EVENT("rolling_restart_unfinished: has 1 broker still to stop: brokers")}},
    {"reassignment_stuck", "", {EVENT("reassign_stuck: never finishes: brokers")}},

    {"slow_consumers expiry_ahead",
     "",
     {{SCOPE_GROUP, GROWTH, 10}, {SCOPE_GROUP, "poll_loop_busy", 1}}},
    {"slow_consumers expiry_ahead", "processing_time=2.1ms", {{0}}},
    {"slow_consumers expiry_ahead idle_consumers",
     "processing_time=5ms",
     {{SCOPE_GROUP, "live_consumers", 50}, {SCOPE_GROUP, "idle_consumers", 46}}},
    {"uneven_partitions", ZIPF, {{SCOPE_PARTITION, "produced_records_per_s", 700}}},
    {"hot_partition expiry_ahead uneven_partitions",
     ZIPF " processing_time=1.5ms",
     {{SCOPE_PARTITION, "produced_records_per_s", 700}}},
    {"lag_growing expiry_ahead", "", {{SCOPE_GROUP, GROWTH, 10}}},
    {"no_consumers expiry_ahead",
     "",
     {{SCOPE_GROUP, "live_consumers", 0}, {SCOPE_GROUP, "unread_end_records", 10}}},
    {"group_behind",
     "",
     {{SCOPE_GROUP, "unread_age_end_ms", 20000}, {SCOPE_GROUP, "consume_stall_max_ms", 20000}}},
    {"group_behind",
     "",
     {{SCOPE_GROUP, "unread_age_end_ms", 20000}, {SCOPE_GROUP, "e2e_latency_p50_ms", 30000}}},
    {"", "fetch.max.wait.ms=20000", {{SCOPE_GROUP, "unread_age_end_ms", 20000}}},
    {"consume_stall records_reprocessed rebalances",
     "",
     {{SCOPE_GROUP, "consume_stall_max_ms", 45000},
      {SCOPE_GROUP, "rebalances", 1},
      {SCOPE_GROUP, "records_reprocessed", 40}}},
    {"rebalance_loop not_committing",
     "",
     {{SCOPE_GROUP, "rebalances", 11}, {SCOPE_GROUP, "commits_per_s", 0}}},
    {"", "auto.commit.interval.ms=200000", {{SCOPE_GROUP, "commits_per_s", 0}}},
    {"little_headroom", "", {{SCOPE_GROUP, "poll_loop_busy", 0.9}}},
    {"", "commit=sync", {{SCOPE_GROUP, "poll_loop_busy", 1}}},
    {"records_skipped", "", {{SCOPE_GROUP, "records_skipped", 7}}},
    {"fetch_timeout", "", {{SCOPE_GROUP, "fetch_timeouts", 2}}},
    {"records_expired", "", {{SCOPE_GROUP, "records_expired_unread", 7}}},
    {"lag_growing disk_filling", "topics.retention.ms=-1", {{SCOPE_GROUP, GROWTH, 10}}},
    {"catching_up",
     "backlog=1000000",
     {{SCOPE_GROUP, "consumed_records_per_s", 5000},
      {SCOPE_GROUP, "unread_age_end_ms", 500000},
      {SCOPE_GROUP, "poll_loop_busy", 1}}},
    {"rebalance_unfinished",
     "",
     {{SCOPE_GROUP, GROWTH, 10},
      {SCOPE_GROUP, "unread_age_end_ms", 40000},
      {SCOPE_GROUP, "rebalancing_end_ms", 35000},
      EVENT("rebalance_unfinished: still waits for g-1")}},
    {"rebalance_unfinished lag_growing expiry_ahead",
     "",
     {{SCOPE_GROUP, GROWTH, 10},
      {SCOPE_GROUP, "unread_age_end_ms", 40000},
      {SCOPE_GROUP, "rebalancing_end_ms", 3000},
      EVENT("rebalance_unfinished: still waits for g-1")}},
    {"autoscaler_unsettled",
     "",
     {SCALES("4 to 2"), SCALES("2 to 4"), SCALES("4 to 2"), SCALES("2 to 4")}},
    {"", "", {SCALES("2 to 4"), SCALES("4 to 2"), SCALES("2 to 4"), SCALES("4 to 2")}},
    {"first_join",
     "consumers.start=108s",
     {{SCOPE_GROUP, "consumed_records_per_s", 0}, {SCOPE_GROUP, "unread_end_records", 100}}},

    {"slow_commits",
     "commit=async",
     {{SCOPE_GROUP, LAG_GROWTH, 10}, {SCOPE_GROUP, COMMIT_LATENCY, 300}}},
    {"", "commit=async", {{SCOPE_GROUP, LAG_GROWTH, 10}, {SCOPE_GROUP, COMMIT_LATENCY, 3}}},
    {"", "", {{SCOPE_GROUP, LAG_GROWTH, 1000}, {SCOPE_GROUP, COMMIT_LATENCY, 300}}},

    {"quota_exceeded", "producers.producer_byte_rate=100000", {{0}}},
    {"quota_exceeded lag_growing expiry_ahead", "", {FETCHES_THROTTLED, {SCOPE_GROUP, GROWTH, 10}}},
    {"quota_backlog group_behind",
     "",
     {FETCHES_THROTTLED, {SCOPE_GROUP, "unread_age_end_ms", 20000}}},
    {"quota_blocks group_behind",
     "",
     {FETCHES_THROTTLED,
      {SCOPE_GROUP, "unread_age_end_ms", 20000},
      {SCOPE_GROUP, "consumed_records_per_s", 0}}},
    {"throttled", "", {FETCHES_THROTTLED}},
    {"quota_limit max_rate",
     "rate=max",
     {{SCOPE_PRODUCER, "produce_throttle_time_avg_ms", 100},
      {SCOPE_PRODUCER, "produce_requests_per_s", 5}}},

    {"size_limit records_refused",
     "max.request.size=100",
     {{SCOPE_PRODUCER, "records_refused", 9}}},
    {"buffer_too_small buffer_exhausted",
     "buffer.memory=64KiB",
     {{SCOPE_PRODUCER, "buffer_wait_ratio", 0.1}}},
    {"socket_window", "rtt=900ms", {{0}}},
    {"hot_network_thread",
     "",
     {{SCOPE_BROKER, "network_thread_busy", 0.9}, {SCOPE_BROKER, "network_processor_idle", 0.7}}},
    {"little_headroom",
     "",
     {{SCOPE_BROKER, "network_thread_busy", 0.9}, {SCOPE_BROKER, "network_processor_idle", 0.2}}},
    {"tiny_batches", "linger.ms=0", {{SCOPE_PRODUCER, "produce_requests_per_s", 1000}}},
    {"tiny_batches little_headroom",
     "linger.ms=0",
     {{SCOPE_PRODUCER, "produce_requests_per_s", 900}, {SCOPE_BROKER, "cpu_busy", 0.9}}},
    {"", "linger.ms=0", {{SCOPE_PRODUCER, "produce_requests_per_s", 900}}},
    {"in_flight_limit producer_backlog",
     "",
     {{SCOPE_PRODUCER, UNACKED_GROWTH, 50},
      {SCOPE_PRODUCER, "produce_requests_per_s", 50},
      {SCOPE_PRODUCER, "request_latency_avg_ms", 100}}},
    {"replication_round",
     "",
     {{SCOPE_CLUSTER, "produce_remote_time_avg_ms", 40},
      {SCOPE_CLUSTER, "produce_total_time_avg_ms", 41}}},
    {"unsafe_durability", "acks=0", {{0}}},
    {"network_saturated network_saturated disk_saturated",
     "brokers.nic=50kB/s",
     {{SCOPE_BROKER, "disk_demand", 1.1}}},

    {"", RAMP, {{SCOPE_PRODUCER, UNACKED_GROWTH, 5}, {SCOPE_PRODUCER, "records_pending", 15000}}},
    {"producer_backlog",
     RAMP,
     {{SCOPE_PRODUCER, UNACKED_GROWTH, 5}, {SCOPE_PRODUCER, "records_pending", 25000}}},
    {"", BURSTS, {{SCOPE_PRODUCER, UNACKED_GROWTH, 5}, {SCOPE_PRODUCER, "records_pending", 25000}}},
    {"producer_backlog",
     BURSTS,
     {{SCOPE_PRODUCER, UNACKED_GROWTH, 5}, {SCOPE_PRODUCER, "records_pending", 35000}}},
    {"", RAMP, {{SCOPE_TOPIC, "unreplicated_growth_records_per_s", 9}}},
    {"little_headroom",
     RAMP,
     {{SCOPE_BROKER, "cpu_busy", 1}, {SCOPE_CLUSTER, GROWTH, 10}, {SCOPE_GROUP, GROWTH, 10}}},
    {"lag_growing expiry_ahead",
     RAMP,
     {{SCOPE_GROUP, GROWTH, 10}, {SCOPE_GROUP, "unread_age_end_ms", 20000}}},
    {"", BURSTS, {{SCOPE_GROUP, GROWTH, 10}, {SCOPE_GROUP, "unread_age_end_ms", 20000}}},
};

static void add_event(struct results *results, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, ": ", 3);
    struct timeline_event event = {0, g_intern_string(parts[0]),
                                   g_strdup(parts[2] ? parts[2] : "g"), g_strdup(parts[1])};
    g_array_append_val(results->timeline, event);
}

static char *codes_found_in(const struct example *example)
{
    g_auto(GStrv) sets = g_strsplit(example->sets, " ", -1);
    struct scenario *scenario = small_scenario(sets);
    struct results *results = healthy_results();
    for (size_t i = 0; i < MOST_CHANGES && example->changes[i].name; i++) {
        const struct metric_change *change = &example->changes[i];
        if (change->scope == SCOPE_COUNT)
            add_event(results, change->name);
        else
            set_metric(results, change->scope, 0, change->name, change->value);
    }
    struct outcome *outcome = outcome_assess(&scenario->spec, results);
    GString *codes = g_string_new(NULL);
    for (size_t i = 0; i < outcome->findings->len; i++) {
        enum finding_code code = g_array_index(outcome->findings, struct finding, i).code;
        g_string_append_printf(codes, "%s%s", i > 0 ? " " : "", finding_kinds[code].code);
    }
    outcome_free(outcome);
    results_free(results);
    scenario_free(scenario);
    return g_string_free(codes, FALSE);
}

static void each_example_gives_its_findings(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *codes = codes_found_in(&examples[i]);
        if (!g_str_equal(codes, examples[i].codes))
            fail_msg("example %zu gave \"%s\", not \"%s\"", i, codes, examples[i].codes);
    }
}

static void every_code_has_an_example(G_GNUC_UNUSED void **state)
{
    for (size_t code = 0; code < FINDING_CODE_COUNT; code++) {
        /* These take a second broker, so the tests of the program have their examples. */
        bool seen = code == FINDING_EMPTY_BROKERS || code == FINDING_BROKER_DOWN ||
                    code == FINDING_SLOW_BROKER;
        for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
            seen = seen || g_strrstr(examples[i].codes, finding_kinds[code].code);
        if (!seen)
            fail_msg("no example of %s", finding_kinds[code].code);
    }
}

static void codes_are_in_order_of_severity(G_GNUC_UNUSED void **state)
{
    for (size_t code = 1; code < FINDING_CODE_COUNT; code++)
        assert_true(finding_kinds[code - 1].severity <= finding_kinds[code].severity);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_example_gives_its_findings),
        cmocka_unit_test(every_code_has_an_example),
        cmocka_unit_test(codes_are_in_order_of_severity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
