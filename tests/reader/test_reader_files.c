/* Scenarios that extend others, and properties files. */
#include "tests/reader/support.h"

#define FILES "tests/reader/files/"
#define SHOP "extends = \"" FILES "base/shop.cfg\";"
#define VARIANT "extends = \"" FILES "variant.cfg\";"
#define WITH_PROPERTIES(file) WITH_PRODUCER("properties = \"" FILES file "\";")

static void entries_are_merged_by_name(void **state)
{
    const struct spec *spec = read_spec(state, VARIANT);
    const struct producer_spec *site = &spec->producers[0];
    assert_int_equal(site->linger_ns, 20 * NS_PER_MS);
    assert_int_equal(site->acks, ACKS_LEADER);
    assert_int_equal(spec->group_count, 2);
    assert_int_equal(spec->broker_entries[0].disks.latency_ns, 2 * NS_PER_MS);
    assert_true(spec->broker_entries[0].disks.bytes_per_s == 200e6);
    assert_true(site->keys.count == 500 && site->keys.skew == 1.5);
    assert_int_equal(site->record_bytes.kind, DISTRIBUTION_EXPONENTIAL);
}

static void events_are_replaced_and_the_name_is_not_inherited(void **state)
{
    *state = scenario_read_file(FILES "variant.cfg", NULL, NULL);
    const struct scenario *scenario = *state;
    assert_non_null(scenario);
    assert_string_equal(scenario->spec.name, "variant");
    assert_int_equal(scenario->spec.event_count, 1);
    assert_int_equal(scenario->spec.events[0].action, ACTION_SCALE);
}

static void a_topic_entry_stands_for_all_its_topics(void **state)
{
    const struct spec *spec = read_spec(state, SHOP);
    assert_string_equal(spec->topics[2].name, "clicks-2");
    assert_int_equal(spec->producers[0].topic_count, 3);
    assert_true(spec->producers[0].topic_shares[2] == 0.375);
    assert_int_equal(spec->producers[1].topics[0], 2);
}

static void properties_are_read_as_java_reads_them(void **state)
{
    const struct scenario *scenario = read_with(state, SHOP, NULL);
    const struct broker_spec *brokers = scenario->spec.broker_entries;
    assert_int_equal(brokers->num_network_threads, 5);
    assert_int_equal(brokers->num_replica_fetchers, 2);
    assert_int_equal(brokers->disks.count, 3);
    assert_int_equal(scenario->spec.topics[0].replication_factor, 3);
    assert_int_equal(scenario->spec.topics[0].min_insync_replicas, 2);
    assert_string_equal(setting_of(scenario, "broker", "default.replication.factor")->source,
                        FILES "base/server.properties:10");
}

static void an_entry_wins_over_its_properties(void **state)
{
    assert_int_equal(read_spec(state, SHOP)->broker_entries[0].num_io_threads, 6);
}

static void a_windows_file_reads_like_any_other(void **state)
{
    const struct producer_spec *producer =
        read_spec(state, WITH_PROPERTIES("windows.properties"))->producers;
    assert_int_equal(producer->linger_ns, 7 * NS_PER_MS);
    assert_int_equal(producer->batch_size_bytes, 1000);
}

static void names_that_kafka_would_ignore_are_reported_and_not_applied(void **state)
{
    const struct scenario *scenario = read_with(state, SHOP, NULL);
    const struct setting_in_effect *misspelt = setting_of(scenario, "producer", "Linger_ms");
    assert_int_equal(misspelt->status, SETTING_NOT_KAFKAS);
    assert_contains(misspelt->remark, "linger.ms");
    assert_int_equal(scenario->spec.producers[1].linger_ns, 0);
    assert_contains(setting_of(scenario, "broker", "message.max.byte")->remark,
                    "message.max.bytes");
    assert_int_equal(setting_of(scenario, "producer", "min.insync.replicas")->status,
                     SETTING_MISPLACED);
    assert_int_equal(setting_of(scenario, "broker", "port")->status, SETTING_REMOVED);
}

static void no_properties_file_sets_a_quota(void **state)
{
    static const struct {
        const char *scenario, *scope;
    } cases[] = {
        {WITH_GROUP("") "brokers = { properties = \"FILE\"; };", "broker"},
        {WITH_PRODUCER("properties = \"FILE\";") "consumers = {};", "producer"},
        {WITH_GROUP("properties = \"FILE\";"), "group"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct scenario *scenario = read_with_file(
            state, cases[i].scenario,
            "producer_byte_rate=9\nconsumer_byte_rate=9\nrequest_percentage=9", NULL);
        assert_non_null(scenario);
        const struct spec *spec = &scenario->spec;
        assert_near(spec->producers[0].quota.bytes_per_s + spec->groups[0].quota.bytes_per_s, 0, 0);
        assert_near(spec->producers[0].quota.thread_share + spec->groups[0].quota.thread_share, 0,
                    0);
        assert_null(strstr(scenario->resolved_text, "_byte_rate"));
        assert_null(strstr(scenario->resolved_text, "request_percentage"));
        int misplaced = 0;
        for (guint j = 0; j < scenario->settings->len; j++) {
            const struct setting_in_effect *setting =
                &g_array_index(scenario->settings, struct setting_in_effect, j);
            misplaced +=
                setting->status == SETTING_MISPLACED && g_str_equal(setting->scope, cases[i].scope);
        }
        assert_int_equal(misplaced, 3);
    }
    assert_false(setting_of(*state, "broker", "producer_byte_rate")->is_kafkas);
}

static void secrets_are_never_kept(void **state)
{
    const struct scenario *scenario = read_with(
        state, SHOP "description = \"see https://me:hunter2@localhost\";",
        SETS("consumers.ssl.keystore.password=hunter2", "topics.sasl.jaas.config=hunter2"));
    assert_null(strstr(scenario->resolved_text, "hunter2"));
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting =
            &g_array_index(scenario->settings, struct setting_in_effect, i);
        assert_null(strstr(setting->name, "hunter2"));
        assert_null(strstr(setting->value, "hunter2"));
    }
    g_autofree char *message =
        refusal_of(WITH_PRODUCER("ssl.key.pasword = \"hunter2\"; acks = \"password=hunter2\";"),
                   SETS("api.token=hunter2"));
    assert_null(strstr(message, "hunter2"));
}

/* Applied settings are shown from the fields of the spec, so equal lists mean equal specs. */
static char *applied_settings(const struct scenario *scenario)
{
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting =
            &g_array_index(scenario->settings, struct setting_in_effect, i);
        if (setting->status == SETTING_APPLIED && !g_str_equal(setting->name, "properties"))
            g_string_append_printf(out, "%s %s=%s\n", setting->entity, setting->name,
                                   setting->value);
    }
    return g_string_free(out, FALSE);
}

static void resolved_text_reads_back_the_same_with_no_other_file(void **state)
{
    const uint64_t seed = UINT64_MAX;
    const struct scenario_overrides overrides = {
        .sets = (char *[]){"producers.app.rate=2MB/s", "description=a \"b\"\n\\c", NULL},
        .requirements = (char *[]){"rebalances <= 2", NULL},
        .seed = &seed,
    };
    const struct scenario *first = read_with(state, VARIANT, &overrides);
    g_autofree char *text = g_strdup(first->resolved_text);
    g_autofree char *first_settings = applied_settings(first);
    assert_null(strstr(text, "extends"));
    assert_null(strstr(text, "properties"));

    const struct scenario *second = read_with(state, text, NULL);
    g_autofree char *second_settings = applied_settings(second);
    assert_string_equal(second_settings, first_settings);
    assert_string_equal(second->resolved_text, text);
    assert_string_equal(second->spec.description, "a \"b\"\n\\c");
    assert_true(second->spec.seed == seed);
    assert_int_equal(second->requirements->len, 2);
}

static void trouble_with_a_file_is_named(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {"extends = \"nowhere.cfg\";", "s.cfg:1: cannot read the file"},
        {"extends = \"" FILES "circle.cfg\";", "circle.cfg:1: extending"},
        {SHOP "producers = { rate = 5; };", "there are several producers"},
        {WITH_PROPERTIES("pasted.properties"),
         "pasted.properties:2: linger.ms has a comment after it"},
        {WITH_PROPERTIES("pasted.properties"), "pasted.properties:3: batch.size is a placeholder"},
        {WITH_PROPERTIES("pasted.properties"), "pasted.properties:1: acks is in quotes"},
        {WITH_PROPERTIES("utf16.properties"), "save it as UTF-8"},
        {WITH_PRODUCER("properties = \"/dev/zero\";"), "over the limit of 16 MiB"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(entries_are_merged_by_name),
        READER_TEST(events_are_replaced_and_the_name_is_not_inherited),
        READER_TEST(a_topic_entry_stands_for_all_its_topics),
        READER_TEST(properties_are_read_as_java_reads_them),
        READER_TEST(an_entry_wins_over_its_properties),
        READER_TEST(a_windows_file_reads_like_any_other),
        READER_TEST(names_that_kafka_would_ignore_are_reported_and_not_applied),
        READER_TEST(no_properties_file_sets_a_quota),
        READER_TEST(secrets_are_never_kept),
        READER_TEST(resolved_text_reads_back_the_same_with_no_other_file),
        READER_TEST(trouble_with_a_file_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
