#include "tests/models/runs.h"

/* 1 MB/s over 10,000 keys of 1 kB, so 10 MB survive. */
#define TOPIC(settings)                                                                           \
    "kafka_version = 3.9; brokers = { count = 1; log.cleaner.backoff.ms = 200; };"                \
    "topics = { name = t; cleanup.policy = compact; segment.bytes = 1MB; file.delete.delay.ms = " \
    "0;" settings "};"                                                                            \
    "producers = { rate = 1000; record_size = 1000; linger.ms = 50; batch.size = 100000;"         \
    "  keys = { distribution = zipf; count = 10000; skew = 0; }; };"

static void a_lower_dirty_ratio_buys_space_with_io(G_GNUC_UNUSED void **state)
{
    const char *scenario = "duration = 20m; warmup = 2m;" TOPIC("min.cleanable.dirty.ratio = %s;");
    RESULTS half = simulate(scenario, "0.5");
    RESULTS fifth = simulate(scenario, "0.2");
    /* A round reads the dirty bytes twice, and reads and writes the clean ones. It comes with the
     * segment that passes the ratio: at 11 MB dirty, or at 3. */
    assert_metric(half, "cleaner_bytes_per_s", 1.03e6 * (2 + 2 * 10.3 / 11), 0.05);
    assert_metric(fifth, "cleaner_bytes_per_s", 1.03e6 * (2 + 2 * 10.3 / 3), 0.08);
    assert_between("half", of_entity(half, SCOPE_TOPIC, "t", "log_bytes"), 10e6, 22.5e6);
    assert_between("fifth", of_entity(fifth, SCOPE_TOPIC, "t", "log_bytes"), 10e6, 14.5e6);
    assert_near("disk", of_entity(half, SCOPE_BROKER, "broker-1", "log_bytes"),
                of_entity(half, SCOPE_TOPIC, "t", "log_bytes"), 1000);
}

/* It is slow, so that it gets only 3 MB ahead between the throttle's checks. */
static void a_throttled_cleaner_is_always_busy_and_the_log_grows(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 10m; warmup = 1m;" TOPIC(
        "") "brokers.log.cleaner.io.max.bytes.per.second = 1000000;"
            "brokers.cleaner_record_time = 0.1ms;");
    assert_metric(run, "cleaner_bytes_per_s", 1e6, 0.01);
    assert_metric_between(run, "cleaner_busy", 0.99, 1);
    assert_true(of_entity(run, SCOPE_TOPIC, "t", "log_bytes") > 300e6);
}

/* Rounds of 44 MB every 11 s ask for four fifths of it, but end before its next check. */
static void a_rest_pays_for_a_brief_round(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 10m; warmup = 1m;" TOPIC(
        "") "brokers.log.cleaner.io.max.bytes.per.second = 5000000;");
    assert_metric(run, "cleaner_bytes_per_s", 4e6, 0.05);
    assert_metric_between(run, "cleaner_busy", 0, 0.3 / 11);
}

static void young_records_are_left_alone(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 10m;" TOPIC("min.compaction.lag.ms = 100s;"));
    assert_between("size", of_entity(run, SCOPE_TOPIC, "t", "log_bytes"), 112e6, 126e6);
}

static void
a_new_group_reads_one_record_a_key_and_one_that_keeps_up_reads_all(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 30s; warmup = 0s;" TOPIC(
        "history = 1h; min.cleanable.dirty.ratio = 0.9;") "consumers = ({ name = old; }, { name = "
                                                          "new; new_group = true; "
                                                          "auto.offset.reset = earliest; });");
    double live = 30 * of_entity(run, SCOPE_GROUP, "old", "consumed_records_per_s");
    assert_near("old", live, of_cluster(run, "records_acked"), 100);
    /* The history's last segment is not compacted. */
    assert_between("new", 30 * of_entity(run, SCOPE_GROUP, "new", "consumed_records_per_s") - live,
                   9900, 11100);
    assert_metric(run, "consumed_bytes_per_s", 1016 * of_cluster(run, "consumed_records_per_s"),
                  0.001);
    assert_metric_between(run, "unread_end_records", 0, 200);
}

static void
what_was_fetched_is_handed_over_though_it_is_compacted_meanwhile(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate("duration = 200s; warmup = 0s;" TOPIC(
        "min.compaction.lag.ms = 35s;") "producers.stop = 20s;"
                                        "consumers = { start = 21s; processing_time = 5ms; "
                                        "max.partition.fetch.bytes = 30MB; };");
    assert_true(of_cluster(run, "compactions") > 0);
    assert_metric(run, "consumed_records_per_s", of_cluster(run, "records_acked") / 200, 1e-9);
}

static void
a_round_takes_only_the_keys_that_its_share_of_the_buffer_can_list(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *settings;
        double keys;
    } buffers[] = {
        {"brokers.log.cleaner.dedupe.buffer.size = 80000;", 80000 * 0.9 / 24},
        {"brokers.log.cleaner.dedupe.buffer.size = 80000; brokers.log.cleaner.threads = 2;",
         40000 * 0.9 / 24},
        {"brokers.log.cleaner.dedupe.buffer.size = 80000; "
         "brokers.log.cleaner.io.buffer.load.factor = 0.6;",
         80000 * 0.6 / 24},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++) {
        RESULTS run = simulate("duration = 6m; warmup = 1m;" TOPIC("") "%s", buffers[i].settings);
        /* It takes this many records to show so many keys, and a round ends with a whole batch. */
        double round_records = -10000 * log(1 - buffers[i].keys / 10000) + 25;
        assert_metric(run, "compactions", 300 * 1000 / round_records, 0.03);
    }
}

/* Those of the last t seconds are the keys among them, 10,000 (1 - exp(-t / 10)). Were they spread
 * evenly over the hour, there would be 3 for each second. */
static void survivors_are_denser_at_the_young_end(G_GNUC_UNUSED void **state)
{
    for (int age_s = 10; age_s <= 40; age_s *= 2) {
        RESULTS run = simulate(
            "duration = 10s; warmup = 0s;" TOPIC(
                "history = 1h; min.cleanable.dirty.ratio = 0.9;") "consumers = ({ name = old; }, { "
                                                                  "name = new; new_group = true; "
                                                                  "kafka_version = 4.0;"
                                                                  "  auto.offset.reset = "
                                                                  "\"by_duration:PT%dS\"; }); "
                                                                  "brokers.group.initial.rebalance."
                                                                  "delay.ms = 0;",
            age_s);
        double survivors = 10 * (of_entity(run, SCOPE_GROUP, "new", "consumed_records_per_s") -
                                 of_entity(run, SCOPE_GROUP, "old", "consumed_records_per_s"));
        /* Bands cut that curve short by up to 5%, and the last segment is not compacted. */
        double keys = 10000 * (1 - exp(-age_s / 10.0));
        assert_between("survivors", survivors, 0.95 * keys, keys + 1000);
    }
}

#define NEW_GROUP "{ name = new; new_group = true; auto.offset.reset = earliest; start = %ds; }"

/* A key's latest record is older than t seconds for exp(-t / 10) of the keys. */
static void a_tombstone_goes_once_its_retention_is_over(G_GNUC_UNUSED void **state)
{
    static const int retentions_s[] = {1, 10, 86400};
    for (size_t i = 0; i < G_N_ELEMENTS(retentions_s); i++) {
        RESULTS run = simulate(
            TOPIC("min.cleanable.dirty.ratio = 0.01; segment.ms = 100; delete.retention.ms = "
                  "%ds;") "duration = 110s; warmup = 0s; producers.stop = 100s; "
                          "producers.tombstone_share = 0.5;"
                          "consumers = " NEW_GROUP ";",
            retentions_s[i], 101);
        /* Bands flatten that curve, and the active segment is not compacted. */
        assert_near("records", 110 * of_cluster(run, "consumed_records_per_s"),
                    10000 - 5000 * exp(-retentions_s[i] / 10.0), 350);
    }
}

static void before_3_1_a_tombstone_waits_for_later_writes(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "kafka_version = %s; duration = 70s; warmup = 0s;"
        "brokers = { count = 1; log.cleaner.backoff.ms = 200; };"
        "topics = { name = t; cleanup.policy = compact; max.compaction.lag.ms = 1s;"
        "  delete.retention.ms = 20s; };"
        "producers = ({ name = a; rate = 1000; stop = 10s; tombstone_share = 0.999; linger.ms = 50;"
        "    keys = { distribution = zipf; count = 1000000000; skew = 0; }; },"
        "  { name = b; rate = 10; arrivals = even; start = 50s; stop = 50.5s; keys = uniform; });"
        "consumers = " NEW_GROUP ";";
    RESULTS old = simulate(scenario, "3.0", 60);
    RESULTS new = simulate(scenario, "3.1", 60);
    /* One round follows the pause, whose length only the newer counts. */
    assert_true(70 * of_cluster(old, "consumed_records_per_s") > 9000);
    assert_true(70 * of_cluster(new, "consumed_records_per_s") < 1100);
}

static void a_new_replica_copies_and_stores_only_what_is_left(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        "duration = 60s; warmup = 0s; brokers = { count = 2; };"
        "topics = { name = t; cleanup.policy = compact; segment.bytes = 1MiB; history = 1d;"
        "  assignment = ([1]); file.delete.delay.ms = 0; };"
        "producers = { rate = 1000; record_size = 1000; stop = 1s;"
        "  keys = { distribution = zipf; count = 10000; skew = 0; }; };"
        "consumers = " NEW_GROUP "; events = ({ at = 5s; action = reassign;"
        "  plan = ({ topic = t; partition = 0; replicas = [2]; }); });",
        30);
    double log_bytes = of_entity(run, SCOPE_TOPIC, "t", "log_bytes");
    assert_between("log", log_bytes, 11e6, 13e6);
    assert_metric(run, "replication_bytes_in_per_s", log_bytes / 60, 0.001);
    assert_near("disk", of_entity(run, SCOPE_BROKER, "broker-2", "log_bytes"), log_bytes, 20000);
    assert_between("read from the copy", 60 * of_cluster(run, "consumed_records_per_s"), 10900,
                   12100);
}

#define ONE_COPY_AND(events)                                                              \
    "duration = 30s; warmup = 0s; brokers = { count = 2; };"                              \
    "topics = { name = t; cleanup.policy = compact; segment.bytes = 100MB; history = 1d;" \
    "  assignment = ([1]); file.delete.delay.ms = 0; };"                                  \
    "producers = { rate = 1000; record_size = 1000; stop = 1s;"                           \
    "  keys = { distribution = zipf; count = 50000; skew = 0; }; };"                      \
    "events = ({ at = 5s; action = reassign; throttle = %s;"                              \
    "  plan = ({ topic = t; partition = 0; replicas = [2]; }); }, " events ");"

static void a_copy_that_is_moved_away_frees_exactly_what_it_took(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(ONE_COPY_AND("{ at = 15s; action = reassign;"
                              "plan = ({ topic = t; partition = 0; replicas = [1]; }); }"),
                 "unlimited");
    assert_near("left", of_entity(run, SCOPE_BROKER, "broker-2", "log_bytes"), 0, 0);
    assert_near("back", of_entity(run, SCOPE_BROKER, "broker-1", "log_bytes"),
                of_entity(run, SCOPE_TOPIC, "t", "log_bytes"), 0);
}

/* Nothing that it has copied is old enough to have been written back. */
static void
a_loss_of_power_takes_as_many_bytes_of_a_copy_as_a_crash_keeps(G_GNUC_UNUSED void **state)
{
    const char *scenario = ONE_COPY_AND("{ at = 15s; action = %s; broker = 2; }");
    RESULTS crashed = simulate(scenario, "2MB/s", "crash");
    RESULTS dark = simulate(scenario, "2MB/s", "power_loss");
    assert_between("kept", of_entity(crashed, SCOPE_BROKER, "broker-2", "log_bytes"), 15e6, 45e6);
    assert_near("lost", of_entity(dark, SCOPE_BROKER, "broker-2", "log_bytes"), 0, 1000);
}

static void an_open_transaction_holds_up_the_cleaner_of_a_follower_too(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(
        "duration = 50s; brokers = { count = 2; log.cleaner.backoff.ms = 200; };"
        "topics = { name = t; cleanup.policy = compact; segment.bytes = 1MiB;"
        "  assignment = ([1, 2]); file.delete.delay.ms = 0; };"
        "producers = { rate = 500; record_size = 1000; transactional.id = x; commit_every = 55s;"
        "  keys = { distribution = zipf; count = 1000; skew = 0; }; };");
    assert_metric(run, "compactions", 0, 0);
    assert_between("follower", of_entity(run, SCOPE_BROKER, "broker-2", "log_bytes"), 25e6, 28e6);
}

/* Rounds join the small clean segments, so the oldest always holds a record that is young. */
static void retention_spares_old_keys_in_a_segment_with_young_ones(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 5m; brokers = { count = 1; log.retention.check.interval.ms = 1s; };"
                 "topics = { name = t; cleanup.policy = [compact, delete]; segment.ms = 5s;"
                 "  retention.ms = 60s; };"
                 "producers = { rate = 100; keys = { distribution = zipf; count = 100; }; };");
    assert_near("start", of_entity(run, SCOPE_PARTITION, "t-0", "log_start_offset"), 0, 0);
}

/* Were the limit applied first, 15 MB of records would leave 7,800 keys. */
static void a_history_is_compacted_before_it_is_held_to_a_size(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 1s; warmup = 0s; brokers = { count = 1; };"
                 "topics = { name = t; cleanup.policy = [compact, delete]; segment.bytes = 1MiB;"
                 "  retention.bytes = 15MB; history = 1h; };"
                 "producers = { rate = 1000; record_size = 1000; stop = 1ms;"
                 "  keys = { distribution = zipf; count = 10000; skew = 0; }; };");
    assert_between("size", of_entity(run, SCOPE_TOPIC, "t", "log_bytes"), 10.2e6, 11.9e6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lower_dirty_ratio_buys_space_with_io),
        cmocka_unit_test(a_throttled_cleaner_is_always_busy_and_the_log_grows),
        cmocka_unit_test(a_rest_pays_for_a_brief_round),
        cmocka_unit_test(young_records_are_left_alone),
        cmocka_unit_test(a_new_group_reads_one_record_a_key_and_one_that_keeps_up_reads_all),
        cmocka_unit_test(what_was_fetched_is_handed_over_though_it_is_compacted_meanwhile),
        cmocka_unit_test(a_round_takes_only_the_keys_that_its_share_of_the_buffer_can_list),
        cmocka_unit_test(survivors_are_denser_at_the_young_end),
        cmocka_unit_test(a_tombstone_goes_once_its_retention_is_over),
        cmocka_unit_test(before_3_1_a_tombstone_waits_for_later_writes),
        cmocka_unit_test(a_new_replica_copies_and_stores_only_what_is_left),
        cmocka_unit_test(a_copy_that_is_moved_away_frees_exactly_what_it_took),
        cmocka_unit_test(a_loss_of_power_takes_as_many_bytes_of_a_copy_as_a_crash_keeps),
        cmocka_unit_test(an_open_transaction_holds_up_the_cleaner_of_a_follower_too),
        cmocka_unit_test(retention_spares_old_keys_in_a_segment_with_young_ones),
        cmocka_unit_test(a_history_is_compacted_before_it_is_held_to_a_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
