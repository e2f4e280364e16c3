/* Units, distributions, ranges and limits. */
#include "tests/reader/support.h"

#include <math.h>

#include "scenarios/reader/text/quantity.h"

static double quantity(const char *text, enum dimension dimension)
{
    double parsed = -1;
    assert_null(quantity_parse(text, dimension, &parsed));
    return parsed;
}

static void units_are_converted(void **state G_GNUC_UNUSED)
{
    assert_true(quantity("7d", DIMENSION_TIME) == 7 * 86400e9);
    assert_true(quantity("250 us", DIMENSION_TIME) == 250e3);
    assert_true(quantity("0", DIMENSION_TIME) == 0);
    assert_true(quantity("5", DIMENSION_MILLISECONDS) == 5e6);
    assert_true(quantity("16KiB", DIMENSION_SIZE) == 16384);
    assert_true(quantity("16kb", DIMENSION_SIZE) == 16000);
    assert_true(quantity("2Gi", DIMENSION_SIZE) == 0x1p31);
    assert_true(quantity("250MB/s", DIMENSION_BYTE_RATE) == 250e6);
    assert_true(quantity("10Gbit/s", DIMENSION_BYTE_RATE) == 1.25e9);
    assert_true(quantity("10Gbps", DIMENSION_BYTE_RATE) == 1.25e9);
}

static void a_byte_rate_counts_keys_and_values(void **state)
{
    const struct spec *spec =
        read_spec(state, WITH_PRODUCER("rate = \"1MB/s\"; record_size = 484; keys = \"uniform\";"));
    assert_true(spec->producers[0].records_per_s == 2000);
    assert_true(
        isinf(read_spec(state, WITH_PRODUCER("rate = \"max\";"))->producers[0].records_per_s));
}

static void distributions_take_units(void **state)
{
    const struct scenario *scenario =
        read_with(state,
                  WITH_GROUP("processing_time = { distribution = \"lognormal\"; median = \"2ms\"; "
                             "p99 = \"40ms\"; };"),
                  NULL);
    struct distribution expected = distribution_lognormal(2e6, 40e6);
    assert_true(scenario->spec.groups[0].application.processing_ns.centre == expected.centre);
    assert_true(scenario->spec.groups[0].application.processing_ns.spread == expected.spread);
    assert_string_equal(setting_of(scenario, "group", "processing_time")->value,
                        "lognormal median=2ms p99=40ms");
}

static void special_values_mean_what_they_do_to_kafka_and_linux(void **state)
{
    const struct producer_spec *producer =
        read_spec(state, WITH_PRODUCER("acks = -1; send.buffer.bytes = -1; batch.size = 0; "
                                       "max.block.ms = 9223372036854775807;"
                                       "net_ipv4_tcp_wmem = \"4096 65536 16777216\"; "
                                       "net.ipv4.tcp_rmem = [4096, 65536, \"8MiB\"];"))
            ->producers;
    assert_int_equal(producer->acks, ACKS_ALL);
    assert_int_equal(producer->send_buffer_bytes, SOCKET_BUFFER_AUTOTUNED);
    assert_int_equal(producer->batch_size_bytes, 1);
    assert_int_equal(producer->max_block_ns, SIM_NEVER);
    assert_int_equal(producer->host.tcp_wmem_max_bytes, 16 * MIB);
    assert_int_equal(producer->host.tcp_rmem_max_bytes, 8 * MIB);
}

static void unclear_values_are_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {MINIMAL "duration = 60;", "a time needs a unit"},
        {MINIMAL "kafka_version = 3.10;", "not a known release"},
        {MINIMAL "seed = -1;", "not a seed"},
        {MINIMAL "require = [\"records_failed < 5ms\"];", "not a requirement"},
        {WITH_BROKERS("heap = \"6G\";"), "not a size"},
        {WITH_BROKERS("nic = \"100Mb/s\";"), "not a clear rate"},
        {WITH_BROKERS("cores = 2.5;"), "not a whole number"},
        {WITH_BROKERS("cores = [2];"), "it takes one value"},
        {WITH_BROKERS("cores = nan;"), "not a number"},
        {WITH_PRODUCER("record_size = \"1,000\";"), "ambiguous"},
        {WITH_PRODUCER("linger.ms = 0.5;"), "whole milliseconds"},
        {WITH_PRODUCER("linger.ms = -1;"), "use at least 0"},
        {WITH_PRODUCER("rate = 0;"), "above 0"},
        {WITH_PRODUCER("rate = \"1MB/s\"; record_size = 0;"), "empty records"},
        {WITH_PRODUCER("record_size = { mean = 5; };"), "no distribution is named"},
        {WITH_PRODUCER("record_size = { distribution = normal; mean = 5; };"), "it has no stddev"},
        {WITH_PRODUCER("record_size = { distribution = uniform; min = 5; max = 4; };"),
         "min is above max"},
        {WITH_PRODUCER("record_size = { distribution = lognormal; median = 0; p99 = 4; };"),
         "a median above 0"},
        {WITH_PRODUCER("keys = { distribution = zipf; skwe = 1; };"), "it takes count and skew"},
        {WITH_GROUP("heartbeat.interval.ms = 0;"), "use at least 1"},
        {WITH_GROUP("new_group = maybe;"), "write true or false"},
        {WITH_EVENT("at = 1s; action = stop; group = g; every = 0;"), "use at least 1ms"},
    };
    ASSERT_REFUSED(examples);
}

static void input_past_a_limit_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {MINIMAL "duration = \"400d\";", "use at most 366d"},
        {MINIMAL "duration = \"1h\"; tick = \"1ms\";", "use a tick of at least 36ms"},
        {MINIMAL "brokers = ({ name = a; count = 2000; }, { name = b; });",
         "limit of 2000 brokers"},
        {WITH_TOPIC("count = 100000; partitions = 1000000;"), "1000000 partitions in all"},
        {WITH_GROUP("count = 100000;"), "limit of 100000 clients"},
        {WITH_PRODUCER("rate = 1e9;"), "lower the rate"},
        {WITH_BROKERS("num.io.threads = 100000;"), "use at most 1024"},
        {WITH_EVENT("at = 0; action = stop; group = g; every = 1ms;") "duration = 1h;",
         "limit of 100000 repeats"},
    };
    ASSERT_REFUSED(examples);
}

static void a_long_assignment_is_read(void **state)
{
    enum { PARTITIONS = 200000 };
    g_autoptr(GString) text = g_string_new("producers = {}; topics = { assignment = (");
    for (int i = 0; i < PARTITIONS; i++)
        g_string_append_printf(text, "[%d, %d],\n", 1 + (i % 3), 1 + ((i + 1) % 3));
    g_string_append(text, "); };");
    const struct topic_spec *topic = read_spec(state, text->str)->topics;
    assert_int_equal(topic->partitions, PARTITIONS);
    assert_int_equal(topic->replication_factor, 2);
    assert_int_equal(topic->assignment[(2 * PARTITIONS) - 1], 1 + (PARTITIONS % 3));
}

static void an_assignment_may_be_in_kafkas_notation(void **state)
{
    static const int32_t ids[] = {1, 2, 2, 3, 3, 1};
    static const char *const texts[] = {
        WITH_TOPIC("assignment = \"1:2,2:3,3:1\";"),
        WITH_TOPIC("assignment = \" 1 : 2 ,\t2:3,, 3:1, \";"),
        WITH_TOPIC("assignment = \"1:2, 2:3, \"\n\"3:1\";"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        const struct topic_spec *topic = read_spec(state, texts[i])->topics;
        assert_int_equal(topic->partitions, 3);
        assert_int_equal(topic->replication_factor, 2);
        assert_memory_equal(topic->assignment, ids, sizeof ids);
    }
    const struct topic_spec *lone = read_spec(state, WITH_TOPIC("assignment = \"3,1\";"))->topics;
    assert_int_equal(lone->partitions, 2);
    assert_int_equal(lone->replication_factor, 1);
}

static void numbers_are_read_as_strtod_reads_them(void **state G_GNUC_UNUSED)
{
    static const char letters[] = "0011223456789999..ex-k ";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        char text[20] = "", *end = NULL;
        for (int k = g_rand_int_range(random, 0, sizeof text); k-- > 0;)
            text[k] = letters[g_rand_int_range(random, 0, sizeof letters - 1)];
        const char *rest = NULL;
        assert_true(number_at_start(text, &rest) == g_ascii_strtod(text, &end));
        assert_ptr_equal(rest, end);
    }
}

static void whole_numbers_are_digits_up_to_the_highest_int(void **state G_GNUC_UNUSED)
{
    assert_int_equal(whole_number("0", -1), 0);
    assert_int_equal(whole_number("+000000000000000012", -1), 12);
    assert_int_equal(whole_number("2147483647", -1), INT32_MAX);
    const char *const others[] = {NULL, "",    "+",   "-1",  " 1",
                                  "1 ", "1.0", "1e3", "0x1", "2147483648"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        assert_int_equal(whole_number(others[i], -1), -1);
}

/* A run that any release stored must go on opening. */
static void a_stored_text_has_no_limit_of_steps(void **state)
{
    g_autofree char *notes = g_strnfill(60000000, '#');
    g_autofree char *text = g_strconcat(MINIMAL, notes, NULL);
    assert_int_equal(read_spec(state, text)->producer_count, 1);
    g_autofree char *message = refusal_of(text, &(struct scenario_overrides){.steps_before = 1});
    assert_contains(message, "over the limit of 800 million steps");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(numbers_are_read_as_strtod_reads_them),
        READER_TEST(whole_numbers_are_digits_up_to_the_highest_int),
        READER_TEST(a_stored_text_has_no_limit_of_steps),
        READER_TEST(units_are_converted),
        READER_TEST(a_byte_rate_counts_keys_and_values),
        READER_TEST(distributions_take_units),
        READER_TEST(special_values_mean_what_they_do_to_kafka_and_linux),
        READER_TEST(unclear_values_are_refused),
        READER_TEST(input_past_a_limit_is_refused),
        READER_TEST(a_long_assignment_is_read),
        READER_TEST(an_assignment_may_be_in_kafkas_notation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
