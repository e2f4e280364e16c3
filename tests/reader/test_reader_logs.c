/* Segments, retention, flushing, and what a log holds at the start. */
#include "tests/reader/support.h"

#define NS_PER_HOUR (3600 * NS_PER_S)
#define WITH_BOTH(brokers, topic) WITH_TOPIC(topic) "brokers = {" brokers "};"

static struct log_spec log_of(void **state, const char *text)
{
    return read_spec(state, text)->topics[0].log;
}

static void logs_have_kafkas_defaults(void **state)
{
    const struct spec *spec = read_spec(state, MINIMAL);
    const struct log_spec expected = {
        .segment_bytes = GIB,
        .segment_ns = 168 * NS_PER_HOUR,
        .retention_bytes = SIM_NEVER,
        .retention_ns = 168 * NS_PER_HOUR,
        .file_delete_delay_ns = 60 * NS_PER_S,
        .flush_messages = SIM_NEVER,
        .flush_ns = SIM_NEVER,
    };
    assert_memory_equal(&spec->topics[0].log, &expected, sizeof expected);
    assert_int_equal(spec->broker_entries[0].retention_check_interval_ns, 300 * NS_PER_S);
    assert_int_equal(spec->broker_entries[0].flush_scheduler_interval_ns, SIM_NEVER);
}

static void the_topic_wins_and_then_the_finest_unit(void **state)
{
    const struct {
        const char *text;
        int64_t retention_ns;
    } cases[] = {
        {WITH_BROKERS("log.retention.hours = 2;"), 2 * NS_PER_HOUR},
        {WITH_BROKERS("log.retention.hours = 2d;"), 48 * NS_PER_HOUR},
        {WITH_BROKERS("log.retention.hours = -1;"), SIM_NEVER},
        {WITH_BROKERS("log.retention.hours = 2; log.retention.minutes = 3;"), 180 * NS_PER_S},
        {WITH_BROKERS("log.retention.minutes = 3; log.retention.ms = 4;"), 4 * NS_PER_MS},
        {WITH_BROKERS("log.retention.minutes = 3; log.retention.ms = null;"), 180 * NS_PER_S},
        {WITH_BOTH("log.retention.ms = 4;", "retention.ms = 5;"), 5 * NS_PER_MS},
        {WITH_BOTH("log.retention.ms = 4;", "retention.ms = -1;"), SIM_NEVER},
        {MINIMAL "brokers = ({ name = a; }, { name = b; log.retention.hours = 1; });", NS_PER_HOUR},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(log_of(state, cases[i].text).retention_ns, cases[i].retention_ns);

    const struct scenario *scenario =
        read_with(state, WITH_BROKERS("log.roll.hours = 1; log.roll.ms = 1s;"), NULL);
    assert_int_equal(scenario->spec.topics[0].log.segment_ns, NS_PER_S);
    assert_int_equal(setting_of(scenario, "broker", "log.roll.hours")->status, SETTING_IRRELEVANT);
}

static void a_segment_bounds_jitter_and_batches(void **state)
{
    struct log_spec log =
        log_of(state, WITH_BOTH("log.roll.jitter.hours = 1;", "segment.ms = 1s;"));
    assert_int_equal(log.segment_jitter_ns, NS_PER_S);
    const struct spec *spec =
        read_spec(state, WITH_TOPIC("segment.bytes = 20000;") "kafka_version = 3.9;");
    assert_int_equal(spec->topics[0].max_message_bytes, 20000);
}

static void nothing_is_deleted_without_the_delete_policy(void **state)
{
    const struct {
        char *policy;
        int64_t retention_bytes;
    } cases[] = {
        {"cleanup.policy=compact", SIM_NEVER},  {"log.cleanup.policy=compact", SIM_NEVER},
        {"cleanup.policy=compact,delete", GIB}, {"cleanup.policy=[delete, compact]", GIB},
        {"cleanup.policy=\"[delete]\"", GIB},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct scenario *scenario = read_with(state, WITH_TOPIC("retention.bytes = 1GiB;"),
                                                    SETS(cases[i].policy, "keys=uniform"));
        assert_int_equal(scenario->spec.topics[0].log.retention_bytes, cases[i].retention_bytes);
    }
}

static void flushing_by_time_needs_the_scheduler(void **state)
{
    const struct scenario *scenario = read_with(state, WITH_TOPIC("flush.ms = 100;"), NULL);
    assert_int_equal(setting_of(scenario, "topic", "flush.ms")->status, SETTING_IRRELEVANT);
    assert_contains(scenario->warnings->pdata[0], "log.flush.scheduler.interval.ms");

    scenario = read_with(state, WITH_BROKERS("log.flush.scheduler.interval.ms = 2s;"), NULL);
    assert_int_equal(scenario->spec.topics[0].log.flush_ns, 2 * NS_PER_S);
    assert_int_equal(scenario->warnings->len, 0);
}

static void a_backlog_is_records_or_a_size(void **state)
{
    assert_int_equal(read_spec(state, WITH_TOPIC("backlog = 5000;"))->topics[0].backlog_records,
                     5000);
    const struct spec *spec =
        read_spec(state, "topics = { count = 2; backlog = 1MB; history = 1h; };"
                         "producers = ({ name = a; record_size = 500; }, { name = b; });");
    assert_int_equal(spec->topics[1].backlog_records, 2000);
    assert_int_equal(spec->topics[1].history_ns, NS_PER_HOUR);
}

static void impossible_logs_are_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_TOPIC("segment.bytes = 1000;"), "Kafka 4.1 and later refuse"},
        {WITH_BROKERS("log.segment.bytes = 1000;"), "Kafka 4.0 and later refuse"},
        {WITH_TOPIC("cleanup.policy = tidy;"), "no such policy"},
        {WITH_BROKERS("log.retention.hours = 90m;"), "whole hours"},
        {WITH_TOPIC("backlog = 1.5;"), "not a whole number"},
        {WITH_TOPIC("backlog = 5s;"), "not a size"},
        {WITH_TOPIC("backlog = 1e30;"), "over the limit"},
        {"topics = { history = 300d; }; producers = { rate = 1GB/s; };", "over the limit"},
        {"topics = { history = 1h; }; producers = { rate = max; };", "at rate max"},
        {"topics = { backlog = 1MB; }; producers = { record_size = 0; };", "empty records"},
        {"topics = ({ name = a; }, { name = b; backlog = 1; }); producers = { topic = a; };",
         "the backlog of b needs a producer"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(logs_have_kafkas_defaults),
        READER_TEST(the_topic_wins_and_then_the_finest_unit),
        READER_TEST(a_segment_bounds_jitter_and_batches),
        READER_TEST(nothing_is_deleted_without_the_delete_policy),
        READER_TEST(flushing_by_time_needs_the_scheduler),
        READER_TEST(a_backlog_is_records_or_a_size),
        READER_TEST(impossible_logs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
