/* Groups that forward, and the producer entries that send for them. */
#include "tests/reader/support.h"

#define STAGES(producer, others, groups)                                       \
    "topics = ({ name = a; }, { name = b; }, { name = c; });"                  \
    "producers = (" others "{ name = p; topic = a; rate = 100;" producer "});" \
    "consumers = (" groups ");"
#define A_TO_B(settings) "{ name = g; topics = a; forward_to = b;" settings "}"
#define FORWARDING(settings) STAGES("", "", A_TO_B(settings))
#define WITH_RELAY(relay, group) STAGES("", "{ name = g;" relay "},", A_TO_B(group))

static const struct producer_spec *relay_of(const struct spec *spec, int32_t group)
{
    assert_true(spec->groups[group].application.forwards);
    return &spec->producers[spec->groups[group].application.relay];
}

static void a_relay_is_like_its_group_and_the_records_that_it_reads(void **state)
{
    const struct producer_spec *relay =
        relay_of(read_spec(state, STAGES("record_size = 700; keys = uniform; key_size = 9;", "",
                                         A_TO_B("count = 3; client = librdkafka; start = 2s;"))),
                 0);
    assert_int_equal(relay->topics[0], 1);
    assert_int_equal(relay->count, 3);
    assert_int_equal(relay->start_ns, 2 * NS_PER_S);
    assert_true(relay->is_librdkafka);
    assert_near(distribution_mean(&relay->record_bytes), 700, 0);
    assert_int_equal(relay->key_bytes, 9);
    assert_int_equal(relay->keys.hash, KEY_HASH_CRC32);
}

static void records_without_keys_are_forwarded_without_keys(void **state)
{
    const struct spec *spec =
        read_spec(state, STAGES("client = librdkafka; partitioner = consistent;", "", A_TO_B("")));
    assert_int_equal(relay_of(spec, 0)->keys.kind, KEYS_NONE);
}

static void its_own_entry_wins_except_in_what_it_sends(void **state)
{
    const struct producer_spec *relay =
        relay_of(read_spec(state, WITH_RELAY("client = java; record_size = 5; rate = 7; topic = c;",
                                             "client = librdkafka;")),
                 0);
    assert_false(relay->is_librdkafka);
    assert_near(distribution_mean(&relay->record_bytes), 5, 0);
    assert_int_equal(relay->topics[0], 1);
    assert_int_equal(STATUS_OF(state, "producer", "rate"), SETTING_IRRELEVANT);
}

static void rates_multiply_down_a_pipeline_in_whatever_order_it_is_listed(void **state)
{
    const struct spec *spec = read_spec(
        state, STAGES("", "",
                      "{ name = h; topics = b; forward_to = c; forward_ratio = 3; }," A_TO_B(
                          "forward_ratio = 0.5;")));
    assert_near(relay_of(spec, 0)->records_per_s, 150, 1e-3);
}

static void either_entry_can_ask_for_transactions(void **state)
{
    const struct spec *spec = read_spec(state, FORWARDING("commit = Transaction;"));
    assert_string_equal(relay_of(spec, 0)->transactional_id, "g");
    spec = read_spec(
        state, WITH_RELAY("transactional.id = x; commit_every = 2s;", "commit_after = poll;"));
    assert_int_equal(spec->groups->commit, COMMIT_TRANSACTION);
    assert_int_equal(spec->groups->auto_commit_interval_ns, 2 * NS_PER_S);
    assert_int_equal(STATUS_OF(state, "group", "commit_after"), SETTING_IRRELEVANT);
}

static void overrides_turn_forwarding_on_and_off(void **state)
{
    assert_int_equal(read_with(state, FORWARDING(""), SETS("forward_to="))->spec.producer_count, 1);
    assert_int_equal(read_with(state, FORWARDING(""), SETS("forward_to=null"))->spec.producer_count,
                     1);
    const struct scenario *scenario = read_with(state, STAGES("", "", "{ name = g; topics = a; }"),
                                                SETS("forward_to=b", "producers.g.linger.ms=7"));
    assert_int_equal(relay_of(&scenario->spec, 0)->linger_ns, 7 * NS_PER_MS);
}

static void in_resolved_text_a_relay_still_follows_its_group(void **state)
{
    g_autofree char *text =
        g_strdup(read_with(state, FORWARDING("commit = transaction; client = librdkafka;"), NULL)
                     ->resolved_text);
    assert_string_equal(read_with(state, text, NULL)->resolved_text, text);
    assert_string_equal(relay_of(read_spec(state, text), 0)->transactional_id, "g");
    const struct producer_spec *relay =
        relay_of(&read_with(state, text, SETS("commit=sync", "consumers.client=java"))->spec, 0);
    assert_null(relay->transactional_id);
    assert_false(relay->is_librdkafka);
}

static void a_relay_grows_with_its_group(void **state)
{
    const struct spec *spec = read_spec(
        state, FORWARDING("") "events = { at = 1s; action = scale; group = g; count = 5; };");
    assert_int_equal(relay_of(spec, 0)->count, 5);
}

static void what_cannot_flow_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_GROUP("forward_to = t;"), "forwarded in a circle"},
        {STAGES("", "",
                A_TO_B("") ", { name = h; topics = b; forward_to = c; }, { name = i; topics = c; "
                           "forward_to = a; }"),
         "forwarded in a circle"},
        {WITH_GROUP("forward_to = u;"), "no topic \"u\"; did you mean t?"},
        {WITH_GROUP("commit = transaction;"), "add forward_to"},
        {WITH_RELAY("transactional.id = x;", "commit = sync;"), "remove commit"},
        {WITH_RELAY("transactional.id = null;", "commit = transaction;"), "empty transactional.id"},
        {FORWARDING("") "events = { at = 1s; action = crash; producer = g; };",
         "give group or consumer"},
        {FORWARDING("") "events = { at = 1s; action = set; producer = g; values.rate = 5; };",
         "only one steady rate"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(a_relay_is_like_its_group_and_the_records_that_it_reads),
        READER_TEST(records_without_keys_are_forwarded_without_keys),
        READER_TEST(its_own_entry_wins_except_in_what_it_sends),
        READER_TEST(rates_multiply_down_a_pipeline_in_whatever_order_it_is_listed),
        READER_TEST(either_entry_can_ask_for_transactions),
        READER_TEST(overrides_turn_forwarding_on_and_off),
        READER_TEST(in_resolved_text_a_relay_still_follows_its_group),
        READER_TEST(a_relay_grows_with_its_group),
        READER_TEST(what_cannot_flow_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
