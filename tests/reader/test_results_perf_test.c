/* Terminal logs of Kafka's perf-test tools. */
#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "tests/reader/results_support.h"

#define COMMAND(options) "$ bin/kafka-producer-perf-test.sh --record-size 1000 " options "\n"
#define FLAT_OUT(options) COMMAND("--throughput -1 " options)
#define WINDOW(records, rate, mean)                                                        \
    records " records sent, " rate " records/sec (1.00 MB/sec), " mean " ms avg latency, " \
            "90.0 ms max latency.\n"
#define TOTAL                                                                               \
    "1048576 records sent, 52428.800000 records/sec (50.00 MB/sec), 14.85 ms avg latency, " \
    "520.00 ms max latency, 6 ms 50th, 62 ms 95th, 179 ms 99th, 213 ms 99.9th.\n"
#define THROTTLED_TOTAL                                                                 \
    "300000 records sent, 9998.666844 records/sec (9.54 MB/sec), 1.51 ms avg latency, " \
    "455.00 ms max latency, 0 ms 50th, 3 ms 95th, 40 ms 99th, 55 ms 99.9th.\n"
#define CONSUMED(times)                                                             \
    "2025-03-31 14:00:00:000, 2025-03-31 14:00:08:000, 95.3674, 11.9209, 1000000, " \
    "125000.0000, " times ", 19.0735, 200000.0000\n"

static const struct producer_spec *producer_of(void **state, const char *text)
{
    return read_one_run(state, text)->scenario->spec.producers;
}

static void a_run_has_the_tools_traffic_on_the_scenarios_machines(void **state)
{
    const struct measured_run *run = read_one_run(
        state, FLAT_OUT("--topic logs-2 --producer-props batch.size=65536 acks=1") TOTAL);
    const struct spec *spec = &run->scenario->spec;
    assert_int_equal(spec->duration_ns, 20 * NS_PER_S);
    assert_int_equal(spec->warmup_ns + spec->group_count + spec->event_count, 0);
    assert_int_equal(spec->topics[spec->producers->topics[0]].partitions, 2);
    assert_int_equal(spec->topic_count, 1);
    assert_int_equal(spec->producers->count, 1);
    assert_int_equal(spec->producers->keys.kind, KEYS_NONE);
    assert_int_equal(spec->producers->linger_ns, 5 * NS_PER_MS);
    assert_int_equal(spec->producers->batch_size_bytes, 65536);
    assert_near(spec->producers->host.cpu_speed, 2, 0);
    assert_string_equal(run->label, "1000 B unthrottled, acks=1, batch.size=65536");
    assert_near(figure_of(run, "produced_records_per_s", SPAN_WHOLE), 52428.8, 0);
    assert_near(figure_of(run, "send_latency_p50_ms", SPAN_WHOLE), 6, 0);
    assert_int_equal(((struct measured_runs *)*state)->notes->len, 0);
}

static void commands_are_read_as_people_paste_them(void **state)
{
    static const char *const logs[] = {
        COMMAND("--throughput=-1 --command-property linger.ms=7 | tee out.txt") TOTAL,
        COMMAND("\\\r\n>  --throughput -1 \\ \r\n> --producer-props \"linger.ms=7\" 2>&1") TOTAL,
        "ann's box% docker exec k sh -c \"kafka-producer-perf-test --throughput -1 "
        "--record-size 1000 --producer-props acks=all linger.ms=7\"\nk-1  | " TOTAL,
        FLAT_OUT("--producer-props client.id=Åsa linger.ms=7") TOTAL,
        "# --throughput -1 --producer-props linger.ms=1 linger.ms=7 # linger.ms=9\n" TOTAL,
        "+ kafka-run-class.sh org.apache.kafka.tools.ProducerPerformance --throughput 100000000 "
        "--producer-props linger.ms=7\n[2025-03-31] WARN --linger 9\n"
        "1048576 records sent, 52428,800000 records/sec (50,00 MB/sec), 14,85 ms avg latency, "
        "520,00 ms max latency, 6 ms 50th, 62 ms 95th, 179 ms 99th, 213 ms 99.9th.",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        const struct producer_spec *producer = producer_of(state, logs[i]);
        assert_int_equal(producer->linger_ns, 7 * NS_PER_MS);
        assert_near(distribution_mean(&producer->record_bytes), 1000, 0);
        assert_true(isinf(producer->records_per_s));
    }
}

static void each_result_takes_the_command_and_windows_above_it(void **state)
{
    const struct measured_runs *measured = read_results(
        state, FILES("log", FLAT_OUT("") WINDOW("5", "1.0", "99.0") WINDOW("5", "1.0", "99.0")
                                WINDOW("1000", "200.0", "2.0") WINDOW("3000", "600.0", "6.0")
                                    TOTAL COMMAND("--throughput 10000") THROTTLED_TOTAL));
    const struct measured_run *first = measured_run_at(measured, 0);
    assert_near(figure_of(first, "produced_records_per_s", SPAN_SECOND_HALF), 400, 1e-9);
    assert_near(figure_of(first, "send_latency_avg_ms", SPAN_SECOND_HALF), 5, 1e-9);
    assert_false(first->is_throttled);
    assert_true(first[1].is_throttled);
    assert_true(isnan(figure_of(&first[1], "send_latency_avg_ms", SPAN_SECOND_HALF)));
    assert_contains(first[1].source, "log:8");
}

static void without_a_command_the_guesses_are_stated(void **state)
{
    const char *bare = TOTAL;
    assert_string_equal(read_one_run(state, THROTTLED_TOTAL)->label,
                        "1000 B at 10000/s, linger.ms=30");
    assert_noted(state, "there is no command line");
    assert_true(isinf(producer_of(state, bare)->records_per_s));
    const struct measured_runs *told =
        read_results(state, FILES("log", bare, "rate=60000", "linger.ms=2"));
    assert_string_equal(measured_run_at(told, 0)->label, "1000 B at 60000/s, linger.ms=2");
    assert_int_equal(told->notes->len, 0);
}

static void a_config_file_is_found_beside_the_log(void **state)
{
    const char *log =
        FLAT_OUT("--producer.config /etc/kafka/p.properties --producer-props acks=0") TOTAL;
    const struct measured_runs *measured =
        read_results(state, FILES("p.properties", "acks=1\nlinger.ms=9", "log", log));
    assert_string_equal(measured_run_at(measured, 0)->label,
                        "1000 B unthrottled, acks=0, linger.ms=9");
    read_one_run(state, log);
    assert_noted(state, "--producer.config is missing");
}

static void a_topic_is_as_the_log_created_it(void **state)
{
    const struct spec *spec =
        &read_one_run(state,
                      "kafka-topics --create --topic p --partitions 7 --replication-factor 2 "
                      "--config flush.messages=1\n" FLAT_OUT("--topic p") TOTAL)
             ->scenario->spec;
    const struct topic_spec *topic = &spec->topics[spec->producers->topics[0]];
    assert_int_equal(topic->partitions, 7);
    assert_int_equal(topic->replication_factor, 2);
    assert_int_equal(topic->log.flush_messages, 1);
    read_one_run(state, FLAT_OUT("--topic p") TOTAL);
    assert_noted(state, "assumed to be like its orders");
}

static void a_consumer_reads_a_backlog_in_its_fetch_time(void **state)
{
    static const char *const logs[] = {
        "kafka-consumer-perf-test.sh --messages 9 --fetch-size 4096\n" CONSUMED("3000, 5000"),
        "kafka-consumer-perf-test.sh --show-detailed-stats --fetch-size 4096\n"
        "2025-03-31 14:00:05:000, 0, 38.1470, 7.6294, 400000, 80000.0000, 3000, 2000, 1.0, 1.0\n"
        "2025-03-31 14:00:08:000, 0, 95.3674, 7.6294, 1000000, 80000.0000, 0, 3000, 1.0, 1.0\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        const struct measured_run *run = read_one_run(state, logs[i]);
        const struct spec *spec = &run->scenario->spec;
        assert_near(figure_of(run, "consumed_records_per_s", SPAN_FETCHING), 200000, 1e-6);
        assert_string_equal(run->label, "100 B consumed");
        assert_int_equal(spec->topics[0].backlog_records, 1000000);
        assert_int_equal(spec->groups->count, 1);
        assert_int_equal(spec->groups->max_partition_fetch_bytes, 4096);
        assert_near(spec->groups->host.nic_bytes_per_s, 125e6, 0);
    }
}

static void results_that_would_mislead_are_refused(G_GNUC_UNUSED void **state)
{
    static const struct example examples[] = {
        {FLAT_OUT("--num-records 2000000") TOTAL, "some sends failed"},
        {FLAT_OUT("") WINDOW("5", "1.0", "99.0"), "no run here has its total"},
        {FLAT_OUT("--record-size 100") TOTAL, "result:2: this result is of 1000-byte records"},
        {COMMAND("--throughput $RATE") TOTAL, "result:1: --throughput is not followed by a number"},
        {FLAT_OUT("--producer-props linger.ms=soon") TOTAL, "result:1: linger.ms"},
        {"kafka-consumer-perf-test --from-latest\n" CONSUMED("3000, 5000"), "--from-latest"},
        {CONSUMED("1569431435702, -1569431409285"), "negative"},
        {"WARNING: Exiting before consuming the expected\n" CONSUMED("3000, 5000"), "ran out"},
        {"Dear diary", "no result that can be read"},
        {"", "no result that can be read"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        assert_results_refused(examples[i].text, examples[i].expected);
}

static void runs_with_a_mistake_count_toward_the_limit(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) log = g_string_new(FLAT_OUT("--producer-props linger.ms=soon"));
    for (int i = 0; i <= MAX_MEASURED_RUNS; i++)
        g_string_append(log, TOTAL);
    assert_results_refused(log->str, "over the limit of 100 runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RESULTS_TEST(a_run_has_the_tools_traffic_on_the_scenarios_machines),
        RESULTS_TEST(commands_are_read_as_people_paste_them),
        RESULTS_TEST(each_result_takes_the_command_and_windows_above_it),
        RESULTS_TEST(without_a_command_the_guesses_are_stated),
        RESULTS_TEST(a_config_file_is_found_beside_the_log),
        RESULTS_TEST(a_topic_is_as_the_log_created_it),
        RESULTS_TEST(a_consumer_reads_a_backlog_in_its_fetch_time),
        RESULTS_TEST(results_that_would_mislead_are_refused),
        RESULTS_TEST(runs_with_a_mistake_count_toward_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
