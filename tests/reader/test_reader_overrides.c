/* What the command line adds. */
#include "tests/reader/support.h"

#define TWO_PRODUCERS                                                                            \
    TOPIC "producers = ({ name = \"web\"; keys = zipf; }, { name = \"app.v2\"; }); consumers = " \
          "{};"

static void a_bare_key_finds_its_section(void **state)
{
    const struct scenario *scenario = read_with(
        state, TWO_PRODUCERS, SETS("linger.ms=20", "duration=2m", "num_io_threads = 4", "rtt=5ms"));
    assert_int_equal(scenario->spec.producers[0].linger_ns, 20 * NS_PER_MS);
    assert_int_equal(scenario->spec.producers[1].linger_ns, 20 * NS_PER_MS);
    assert_int_equal(scenario->spec.duration_ns, 120 * NS_PER_S);
    assert_int_equal(scenario->spec.broker_entries[0].num_io_threads, 4);
    assert_int_equal(scenario->spec.network.rtt_ns, 5 * NS_PER_MS);
    assert_string_equal(setting_of(scenario, "producer", "linger.ms")->source, "--set");
}

static void events_are_replaced_as_a_whole(void **state)
{
    const char *text = MINIMAL "events = ({ at = 5s; action = stop; broker = 1; });";
    const struct spec *spec =
        &read_with(state, text, SETS("events={ at = 9s; action = crash; broker = 2; }"))->spec;
    assert_int_equal(spec->event_count, 1);
    assert_int_equal(spec->events[0].action, ACTION_CRASH);
    assert_int_equal(read_with(state, text, SETS("events=()"))->spec.event_count, 0);
}

static void a_bare_key_goes_where_it_has_an_effect(void **state)
{
    const struct scenario *scenario = read_with(state, TWO_PRODUCERS, SETS("client.rack=a"));
    assert_string_equal(setting_of(scenario, "group", "client.rack")->value, "a");
}

static void a_path_picks_a_section_or_an_entry(void **state)
{
    const struct spec *spec =
        &read_with(state, TWO_PRODUCERS,
                   SETS("producers.count=8", "producers.app.v2.linger.ms=20", "network.rtt=5ms",
                        "brokers.disks.throughput=1GB/s", "producers.web.keys.skew=2"))
             ->spec;
    assert_int_equal(spec->producers[0].count, 8);
    assert_int_equal(spec->producers[0].linger_ns, 5 * NS_PER_MS);
    assert_int_equal(spec->producers[1].linger_ns, 20 * NS_PER_MS);
    assert_int_equal(spec->network.rtt_ns, 5 * NS_PER_MS);
    assert_true(spec->broker_entries[0].disks.bytes_per_s == 1e9);
    assert_true(spec->producers[0].keys.skew == 2);
}

static void values_may_be_lists_and_groups(void **state)
{
    const struct spec *spec =
        &read_with(state, MINIMAL,
                   SETS("brokers.zones=a, b", "brokers.ids=[7, 8]",
                        "record_size={ distribution = exponential; mean = 1kB; }"))
             ->spec;
    assert_int_equal(spec->network.zone_count, 2);
    assert_int_equal(spec->broker_entries[0].ids[1], 8);
    assert_true(distribution_mean(&spec->producers[0].record_bytes) == 1000);
}

static void requirements_add_to_those_of_the_file(void **state)
{
    const struct scenario_overrides overrides = {.requirements =
                                                     (char *[]){"rebalances>=1.5", NULL}};
    const GArray *requirements =
        read_with(state, MINIMAL "require = \"records_failed == 0\";", &overrides)->requirements;
    assert_int_equal(requirements->len, 2);
    const struct requirement *added = &g_array_index(requirements, struct requirement, 1);
    assert_ptr_equal(added->measure.metric, metric_find("rebalances"));
    assert_int_equal(added->comparator, AT_LEAST);
    assert_true(added->bound == 1.5);
}

static void mistakes_say_what_to_write(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {"send.buffer.bytes=1024",
         "write producers.send.buffer.bytes or consumers.send.buffer.bytes"},
        {"lingr.ms=5", "did you mean linger.ms?"},
        {"brokers=()", "brokers is a section; name one of its settings"},
        {"producer.count=5", "did you mean producers.count?"},
        {"app.v2.rate=5", "did you mean producers.app.v2.rate?"},
        {"consumer.max.pol.records=5", "did you mean consumers.max.poll.records?"},
        {"producers.wbe.linger.ms=5", "did you mean web?"},
        {"producers.web.lingr.ms=5", "did you mean linger.ms?"},
        {"events.at=5s", "has no events"},
        {"linger.ms", "write KEY=VALUE"},
        {"linger.ms=soon", "--set: linger.ms = \"soon\": not a time"},
        {"brokers.ids=[1", "--set: a bracket opened here"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autofree char *message = refusal_of(TWO_PRODUCERS, SETS((char *)examples[i].text));
        assert_contains(message, examples[i].expected);
        assert_null(strchr(message, '\n'));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(a_bare_key_finds_its_section),
        READER_TEST(a_bare_key_goes_where_it_has_an_effect),
        READER_TEST(a_path_picks_a_section_or_an_entry),
        READER_TEST(values_may_be_lists_and_groups),
        READER_TEST(requirements_add_to_those_of_the_file),
        READER_TEST(mistakes_say_what_to_write),
        READER_TEST(events_are_replaced_as_a_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
