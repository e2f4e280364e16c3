/* Protocols, assignors, racks and where a group starts, under both client libraries. */
#include "tests/reader/support.h"

#define PACKAGE "org.apache.kafka.clients.consumer."
#define STRATEGY(list) "partition.assignment.strategy = " list ";"
#define KIP_848 "group.protocol = consumer;"
#define LIBRDKAFKA "client = librdkafka;"

static void assignors_are_read_as_people_write_them(void **state)
{
    static const struct {
        const char *text;
        enum assignor assignor;
        enum group_protocol protocol;
    } examples[] = {
        {WITH_GROUP(""), ASSIGNOR_RANGE, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("\"[]\"")), ASSIGNOR_RANGE, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("null")), ASSIGNOR_RANGE, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("round_robin")), ASSIGNOR_ROUND_ROBIN, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("StickyAssignor")), ASSIGNOR_STICKY, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("COOPERATIVE_STICKY")), ASSIGNOR_STICKY, GROUP_COOPERATIVE},
        {WITH_GROUP(STRATEGY(PACKAGE "CooperativeStickyAssignor")), ASSIGNOR_STICKY,
         GROUP_COOPERATIVE},
        {WITH_GROUP(STRATEGY("\"cooperative-sticky, range\"")), ASSIGNOR_STICKY, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("[\"roundrobin\", \"sticky\"]")), ASSIGNOR_ROUND_ROBIN, GROUP_EAGER},
        {WITH_GROUP(STRATEGY("[class " PACKAGE "CooperativeStickyAssignor]")), ASSIGNOR_STICKY,
         GROUP_COOPERATIVE},
        {WITH_GROUP(LIBRDKAFKA), ASSIGNOR_RANGE, GROUP_EAGER},
        {WITH_GROUP(LIBRDKAFKA STRATEGY("\"roundrobin,range\"")), ASSIGNOR_ROUND_ROBIN,
         GROUP_EAGER},
        {WITH_GROUP(LIBRDKAFKA STRATEGY("cooperative-sticky")), ASSIGNOR_STICKY, GROUP_COOPERATIVE},
        {WITH_GROUP("group.protocol = CONSUMER;"), ASSIGNOR_STICKY, GROUP_CONSUMER},
        {WITH_GROUP(KIP_848 STRATEGY("[]") "group.remote.assignor = null;"), ASSIGNOR_STICKY,
         GROUP_CONSUMER},
        {WITH_GROUP(KIP_848 "group.remote.assignor = range;"), ASSIGNOR_RANGE, GROUP_CONSUMER},
        {WITH_GROUP(KIP_848) "brokers.group.consumer.assignors = "
                             "org.apache.kafka.coordinator.group.assignor.RangeAssignor;",
         ASSIGNOR_RANGE, GROUP_CONSUMER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const struct group_spec *group = read_spec(state, examples[i].text)->groups;
        if (group->assignor != examples[i].assignor || group->protocol != examples[i].protocol)
            fail_msg("%s\nwas misread", examples[i].text);
    }
}

static void a_consumers_log_can_be_pasted_into_a_properties_file(void **state)
{
    const struct scenario *scenario = read_with_file(
        state, WITH_GROUP("properties = \"FILE\";"),
        "\tclient.rack = \n\tgroup.instance.id = null\n\tgroup.remote.assignor = null\n"
        "\tpartition.assignment.strategy = [class " PACKAGE "RoundRobinAssignor, class " PACKAGE
        "CooperativeStickyAssignor]\n",
        NULL);
    assert_non_null(scenario);
    assert_string_equal(setting_of(scenario, "group", "partition.assignment.strategy")->value,
                        "roundrobin,cooperative-sticky");
    assert_false(scenario->spec.groups->static_membership);
    assert_int_equal(scenario->warnings->len, 0);
}

static void custom_classes_are_reported(void **state)
{
    assert_int_equal(GROUP_WITH(state, STRATEGY("uniformly.LagAssignor"))->assignor,
                     ASSIGNOR_RANGE);
    assert_int_equal(STATUS_OF(state, "group", "partition.assignment.strategy"),
                     SETTING_NOT_MODELLED);
    read_spec(state,
              WITH_GROUP(KIP_848) "brokers = { group.consumer.assignors = com.acme.Mine; "
                                  "replica.selector.class = com.acme.NearLeaderSelector; };");
    assert_int_equal(STATUS_OF(state, "broker", "group.consumer.assignors"), SETTING_NOT_MODELLED);
    assert_int_equal(STATUS_OF(state, "broker", "replica.selector.class"), SETTING_NOT_MODELLED);
    assert_contains(setting_of(*state, "broker", "replica.selector.class")->remark,
                    "leaders serve all reads");
    read_spec(state, WITH_GROUP(KIP_848
                                "group.remote.assignor = mine;") "brokers.group.consumer.assignors "
                                                                 "= [uniform, com.acme.Mine];");
    assert_int_equal(STATUS_OF(state, "group", "group.remote.assignor"), SETTING_NOT_MODELLED);
}

static void the_consumer_protocol_takes_its_times_from_the_brokers(void **state)
{
    const struct group_spec *group =
        read_spec(state,
                  WITH_GROUP(
                      KIP_848
                      "restart_backoff = 1s;") "brokers.group.consumer.session.timeout.ms = 50000;")
            ->groups;
    assert_int_equal(group->session_timeout_ns, 50 * NS_PER_S);
    assert_int_equal(group->heartbeat_interval_ns, 5 * NS_PER_S);
    assert_int_equal(STATUS_OF(state, "group", "restart_backoff"), SETTING_IRRELEVANT);
    assert_null(
        strstr(setting_of(*state, "group", "partition.assignment.strategy")->value, "uniform"));
}

static void the_classic_protocol_reports_what_is_the_others(void **state)
{
    assert_int_equal(GROUP_WITH(state, KIP_848 "kafka_version = 3.9;")->protocol, GROUP_EAGER);
    assert_int_equal(STATUS_OF(state, "group", "group.protocol"), SETTING_NOT_MODELLED);
    read_spec(state, WITH_GROUP("group.remote.assignor = uniform;"));
    assert_int_equal(STATUS_OF(state, "group", "group.remote.assignor"), SETTING_IRRELEVANT);
    assert_warned(*state, "set group.protocol to consumer");
}

#define ZONES                                               \
    "brokers = { zones = [a, b]; replica.selector.class = " \
    "org.apache.kafka.common.replica.RackAwareReplicaSelector; };"

static void a_rack_is_a_zone_or_else_each_members_own(void **state)
{
    const struct spec *spec = read_spec(state, ZONES WITH_GROUP("client.rack = b;"));
    assert_true(spec->followers_serve_consumers);
    assert_int_equal(spec->groups->rack, RACK_STATED);
    assert_int_equal(spec->groups->host.zones[0], 1);
    assert_int_equal(spec->producers->host.zones[0], 0);
    spec = read_spec(state, ZONES WITH_GROUP("client.rack = b; zones = [a];"));
    assert_int_equal(spec->groups->stated_zone, 1);
    assert_int_equal(spec->groups->host.zones[0], 0);
    assert_int_equal(read_spec(state, ZONES WITH_GROUP("client.rack = own;"))->groups->rack,
                     RACK_OWN_ZONE);
}

static void a_reset_by_duration_is_in_iso_8601(void **state)
{
    assert_int_equal(
        GROUP_WITH(state, "auto.offset.reset = \"by_duration:P1DT2H3M4.5S\";")->reset_by_ns,
        93784500 * NS_PER_MS);
    assert_int_equal(GROUP_WITH(state, "auto.offset.reset = \"BY_DURATION:pt5m\";")->reset_by_ns,
                     300 * NS_PER_S);
    assert_string_equal(setting_of(*state, "group", "auto.offset.reset")->value,
                        "BY_DURATION:pt5m");
}

static void librdkafka_has_its_own_defaults_whatever_the_kafka_version(void **state)
{
    const struct group_spec *group =
        read_spec(state, WITH_GROUP(LIBRDKAFKA) "kafka_version = 2.8;")->groups;
    assert_true(group->reads_committed);
    assert_int_equal(group->session_timeout_ns, 45 * NS_PER_S);
    assert_int_equal(group->max_poll_records, 1);
    assert_int_equal(group->queue_records, 100000);
    assert_int_equal(group->queue_bytes, 64 * MIB);
    assert_int_equal(group->queue_backoff_ns, NS_PER_S);
    assert_int_equal(group->fetch_max_bytes, 50 * MIB);
    assert_int_equal(
        GROUP_WITH(state, LIBRDKAFKA "queued.max.messages.kbytes = 2048;")->fetch_max_bytes,
        2 * MIB);
    assert_int_equal(
        GROUP_WITH(state, LIBRDKAFKA "queued.max.messages.kbytes = 1;")->fetch_max_bytes, 1000000);
}

static void librdkafka_has_its_own_names_and_words(void **state)
{
    const struct group_spec *group = GROUP_WITH(
        state, LIBRDKAFKA "fetch.wait.max.ms = 20; fetch.max.wait.ms = 30; max.poll.records = 9;"
                          "fetch.message.max.bytes = 4096; auto.offset.reset = smallest; "
                          "auto.commit.interval.ms = 0;");
    assert_int_equal(group->fetch_max_wait_ns, 20 * NS_PER_MS);
    assert_int_equal(group->max_partition_fetch_bytes, 4096);
    assert_int_equal(group->auto_offset_reset, OFFSET_RESET_EARLIEST);
    assert_int_equal(group->auto_commit_interval_ns, SIM_NEVER);
    assert_string_equal(setting_of(*state, "group", "auto.commit.interval.ms")->value, "0");
    assert_int_equal(STATUS_OF(state, "group", "fetch.max.wait.ms"), SETTING_MISPLACED);
    assert_int_equal(STATUS_OF(state, "group", "max.poll.records"), SETTING_IRRELEVANT);
    assert_int_equal(GROUP_WITH(state, LIBRDKAFKA "enable.auto.commit = 0;")->commit, COMMIT_SYNC);
    assert_int_equal(GROUP_WITH(state, LIBRDKAFKA "enable.auto.commit = t;")->commit, COMMIT_AUTO);
}

static void librdkafka_wants_a_poll_interval_as_long_as_the_session(void **state)
{
    g_autofree char *message =
        refusal_of(WITH_GROUP(LIBRDKAFKA "max.poll.interval.ms = 44999;"), NULL);
    assert_contains(message, "session.timeout.ms, which is 45s");
    assert_int_equal(
        read_with(state, WITH_GROUP("max.poll.interval.ms = 44999;"), NULL)->warnings->len, 0);
}

static void what_kafka_would_refuse_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_GROUP(STRATEGY("stiky")), "no such assignor; use a class"},
        {WITH_GROUP(STRATEGY("\"range,uniform\"")), "uniform is an assignor of the brokers"},
        {WITH_GROUP(KIP_848 STRATEGY("range")), "or set group.remote.assignor"},
        {WITH_GROUP(KIP_848 "session.timeout.ms = 9000;"), "group.consumer.session.timeout.ms"},
        {WITH_GROUP(KIP_848 "heartbeat.interval.ms = 900;"),
         "group.consumer.heartbeat.interval.ms"},
        {WITH_GROUP(KIP_848 "group.remote.assignor = unifrom;"), "no assignor unifrom"},
        {WITH_GROUP(KIP_848 "group.remote.assignor = sticky;"), "use uniform or range"},
        {WITH_GROUP(KIP_848
                    "group.remote.assignor = range;") "brokers.group.consumer.assignors = uniform;",
         "UNSUPPORTED_ASSIGNOR"},
        {WITH_GROUP(KIP_848) "brokers.group.consumer.heartbeat.interval.ms = 45000;",
         "not below group.consumer.session"},
        {WITH_GROUP("auto.offset.reset = \"by_duration:1h\";"), "write it as by_duration:PT1H30M"},
        {WITH_GROUP("auto.offset.reset = \"by_duration:PT\";"), "not an ISO 8601 duration"},
        {WITH_GROUP("auto.offset.reset = \"by_duration:P1D\"; kafka_version = 3.9;"),
         "from 4.0 on"},
        {WITH_GROUP("auto.offset.reset = smallest;"), "no such choice"},
        {WITH_GROUP("enable.auto.commit = 0;"), "write true or false"},
        {WITH_GROUP(LIBRDKAFKA "auto.offset.reset = none;"), "beginning, error"},
        {WITH_GROUP(LIBRDKAFKA STRATEGY("\"range,cooperative-sticky\"")),
         "librdkafka refuses this list"},
        {WITH_GROUP(LIBRDKAFKA STRATEGY("\"range,sticky\"")), "librdkafka refuses this list"},
        {WITH_GROUP(LIBRDKAFKA STRATEGY("com.acme.Mine")), "librdkafka refuses this list"},
        {WITH_GROUP(LIBRDKAFKA "fetch.max.bytes = 999999;"), "below message.max.bytes"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(assignors_are_read_as_people_write_them),
        READER_TEST(a_consumers_log_can_be_pasted_into_a_properties_file),
        READER_TEST(custom_classes_are_reported),
        READER_TEST(the_consumer_protocol_takes_its_times_from_the_brokers),
        READER_TEST(the_classic_protocol_reports_what_is_the_others),
        READER_TEST(a_rack_is_a_zone_or_else_each_members_own),
        READER_TEST(a_reset_by_duration_is_in_iso_8601),
        READER_TEST(librdkafka_has_its_own_defaults_whatever_the_kafka_version),
        READER_TEST(librdkafka_has_its_own_names_and_words),
        READER_TEST(librdkafka_wants_a_poll_interval_as_long_as_the_session),
        READER_TEST(what_kafka_would_refuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
