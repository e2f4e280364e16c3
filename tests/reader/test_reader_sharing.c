/* Entries that have a file or a value in common, or depend on one another. */
#include "tests/reader/support.h"

#include "models/spec/amendments.h"

static const struct spec *read_sharing(void **state, const char *scenario, const char *text)
{
    g_autoptr(GError) error = NULL;
    const struct scenario *read = read_with_file(state, scenario, text, &error);
    assert_string_equal(error ? error->message : "", "");
    return &read->spec;
}

static void each_entry_overrides_a_shared_file_for_itself(void **state)
{
    const struct spec *spec =
        read_sharing(state,
                     TOPIC "producers = ({ name = a; linger.ms = 1; properties = FILE; }, "
                           "{ name = b; properties = FILE; });"
                           "consumers = { properties = FILE; };",
                     "client.id=voilà#1\nlinger.ms=7\nfetch.min.bytes=9\n");
    assert_int_equal(spec->producers[0].linger_ns, NS_PER_MS);
    assert_int_equal(spec->producers[1].linger_ns, 7 * NS_PER_MS);
    assert_int_equal(spec->groups[0].fetch_min_bytes, 9);
    assert_int_equal(STATUS_OF(state, "producer", "fetch.min.bytes"), SETTING_MISPLACED);
}

static void a_shared_rate_follows_each_entrys_unit_and_size(void **state)
{
    const struct spec *spec =
        read_sharing(state,
                     TOPIC "producers = ({ name = a; }, { name = b; record_size = 100; }, "
                           "{ name = c; record_size = 500; });"
                           "producers.rate = { shape = csv; file = FILE; };"
                           "producers.b.rate.unit = \"kB/s\"; producers.c.rate.unit = \"kB/s\";",
                     "0,30\n60,30\n");
    assert_near(spec->producers[0].records_per_s, 30, 1e-9);
    assert_near(spec->producers[1].records_per_s, 300, 1e-9);
    assert_near(spec->producers[2].records_per_s, 60, 1e-9);
}

static void defaults_follow_each_entrys_library_and_version(void **state)
{
    const struct spec *spec =
        read_spec(state, TOPIC
                  "producers = ({ name = a; batch.size = 5; }, { name = b; kafka_version = 3.9; },"
                  "{ name = c; client = librdkafka; }, { name = d; });");
    assert_int_equal(spec->producers[1].linger_ns, 0);
    assert_int_equal(spec->producers[2].batch_size_bytes, 1000000);
    assert_int_equal(spec->producers[3].linger_ns, 5 * NS_PER_MS);
    assert_int_equal(spec->producers[3].batch_size_bytes, 16384);
}

static void an_entry_with_many_settings_finds_each(void **state)
{
    g_autoptr(GString) text =
        g_string_new(TOPIC "producers = { client = librdkafka; request.required.acks = 1;");
    for (int i = 0; i < 50; i++)
        g_string_append_printf(text, "config.providers.p%d = a;", i);
    g_string_append(text, "queue.buffering.max.ms = 9; };");
    const struct producer_spec *producer = read_spec(state, text->str)->producers;
    assert_int_equal(producer->linger_ns, 9 * NS_PER_MS);
    assert_int_not_equal(producer->acks, ACKS_ALL);
}

static void rates_flow_down_relays_in_any_order_of_entries(void **state)
{
    const struct spec *spec = read_spec(
        state, "topics = { name = t; count = 4; }; producers = { topics = t-1; rate = 100; };"
               "consumers = ({ name = last; topics = [t-2, t-3]; forward_to = t-4; },"
               "{ name = middle; topics = t-2; forward_to = t-3; forward_ratio = 3; },"
               "{ name = first; topics = t-1; forward_to = t-2; forward_ratio = 2; });");
    assert_near(spec->producers[1].records_per_s, 200 + 600, 1e-3);
}

static double rate_by_events(const struct spec *spec, int64_t time_ns)
{
    int64_t latest_ns = NOT_YET;
    double rate = spec->producers->records_per_s;
    for (int32_t i = 0; i < spec->event_count; i++) {
        int64_t play_ns = event_last_play_ns(&spec->events[i], time_ns + 1);
        if (event_is_in_force(&spec->events[i], time_ns + 1) && play_ns >= latest_ns) {
            latest_ns = play_ns;
            rate = i + 1;
        }
    }
    return rate;
}

static void of_overlapping_rates_the_latest_wins(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 50; trial++) {
        g_autoptr(GString) text =
            g_string_new(WITH_PRODUCER("rate = 99;") "duration = 60s; events = (");
        for (int i = 0; i < 6; i++) {
            int for_s = g_rand_int_range(random, 0, 15), rest_s = g_rand_int_range(random, 0, 9);
            g_string_append_printf(text,
                                   "{ action = set; producer = p; values.rate = %d; at = %ds;",
                                   i + 1, g_rand_int_range(random, 0, 65));
            if (for_s)
                g_string_append_printf(text, "for = %ds;", for_s);
            if (rest_s)
                g_string_append_printf(text, "every = %ds;", for_s + rest_s);
            g_string_append(text, "},");
        }
        const struct spec *spec = read_spec(state, g_string_append(text, ");")->str);
        const struct rate_shape *shape = &spec->producers->rate_shape;
        const struct rate_point *step = shape->points;
        for (int64_t time_ns = 0; time_ns < spec->duration_ns; time_ns += NS_PER_S / 2) {
            while (step[1].at_ns <= time_ns)
                step += 2;
            assert_near(step->records_per_s, rate_by_events(spec, time_ns), 0);
        }
        assert_ptr_equal(step + 2, shape->points + shape->point_count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(each_entry_overrides_a_shared_file_for_itself),
        READER_TEST(a_shared_rate_follows_each_entrys_unit_and_size),
        READER_TEST(defaults_follow_each_entrys_library_and_version),
        READER_TEST(an_entry_with_many_settings_finds_each),
        READER_TEST(rates_flow_down_relays_in_any_order_of_entries),
        READER_TEST(of_overlapping_rates_the_latest_wins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
