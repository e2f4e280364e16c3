/* What a scenario gets when it says nothing. */
#include "tests/reader/support.h"

static void the_shortest_scenario_is_a_topic_and_a_producer(void **state)
{
    const struct spec *spec = read_spec(state, "topics = {}; producers = {};");
    assert_string_equal(spec->name, "s");
    assert_int_equal(spec->seed, 1);
    assert_int_equal(spec->kafka_version, KAFKA_VERSION(4, 4));
    assert_int_equal(spec->duration_ns, 60 * NS_PER_S);
    assert_int_equal(spec->warmup_ns, 10 * NS_PER_S);
    assert_int_equal(spec->tick_ns, NS_PER_S);
    assert_int_equal(spec->network.zone_count, 1);
    assert_int_equal(spec->network.rtt_ns, 200 * NS_PER_US);

    const struct broker_spec *brokers = spec->broker_entries;
    assert_string_equal(brokers->name, "broker");
    assert_int_equal(brokers->count, 3);
    assert_int_equal(brokers->ids[2], 3);
    assert_int_equal(brokers->heap_bytes, 6 * GIB);
    assert_int_equal(brokers->disks.count, 1);
    assert_int_equal(brokers->host.rmem_max_bytes, 212992);
    assert_int_equal(spec->producers[0].topic_count, 1);
    assert_int_equal(spec->producers[0].stop_ns, SIM_NEVER);
}

static void defaults_follow_the_kafka_version(void **state)
{
    const struct {
        char *version;
        enum acks acks;
        bool adaptive;
        int64_t linger_ms, session_s, append_linger_ms;
    } releases[] = {
        {"kafka_version=2.8", ACKS_LEADER, false, 0, 10, 0},
        {"kafka_version=3.0", ACKS_ALL, false, 0, 45, 0},
        {"kafka_version=3.9.1", ACKS_ALL, true, 0, 45, 0},
        {"kafka_version=4.0", ACKS_ALL, true, 5, 45, 5},
        {"kafka_version=4.2", ACKS_ALL, true, 5, 45, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(releases); i++) {
        const struct spec *spec =
            &read_with(state, WITH_GROUP(""), SETS(releases[i].version))->spec;
        assert_int_equal(spec->producers[0].acks, releases[i].acks);
        assert_int_equal(spec->producers[0].adaptive_partitioning, releases[i].adaptive);
        assert_int_equal(spec->producers[0].linger_ns, releases[i].linger_ms * NS_PER_MS);
        assert_int_equal(spec->groups[0].session_timeout_ns, releases[i].session_s * NS_PER_S);
        assert_int_equal(spec->broker_entries[0].group_coordinator_append_linger_ns,
                         releases[i].append_linger_ms * NS_PER_MS);
    }
}

static void a_client_may_have_its_own_version(void **state)
{
    const struct spec *spec = read_spec(state, WITH_PRODUCER("kafka_version = \"2.6\";"));
    assert_int_equal(spec->producers[0].acks, ACKS_LEADER);
    spec = read_spec(state, WITH_PRODUCER("kafka_version = \"2.6\"; enable.idempotence = true;"));
    assert_int_equal(spec->producers[0].acks, ACKS_ALL);
}

static void some_defaults_depend_on_other_settings(void **state)
{
    assert_int_equal(read_spec(state, MINIMAL "duration = \"2000s\";")->tick_ns, 2 * NS_PER_S);
    assert_int_equal(read_spec(state, MINIMAL "duration = \"8s\";")->warmup_ns, 4 * NS_PER_S);
    assert_int_equal(read_spec(state, WITH_BROKERS("memory = 8GiB;"))->broker_entries[0].heap_bytes,
                     2 * GIB);
    assert_int_equal(read_spec(state, WITH_BROKERS("count = 2;"))->offsets_topic_replication_factor,
                     2);
    assert_int_equal(
        read_spec(state, WITH_PRODUCER("linger.ms = 100s;"))->producers[0].delivery_timeout_ns,
        130 * NS_PER_S);
    assert_int_equal(read_spec(state, WITH_GROUP("enable.auto.commit = false;"))->groups[0].commit,
                     COMMIT_SYNC);
    assert_true(
        read_spec(state, WITH_GROUP("group.instance.id = \"a\";"))->groups[0].static_membership);
    assert_false(
        read_spec(state, WITH_GROUP("group.instance.id = null;"))->groups[0].static_membership);
}

static void topics_take_the_defaults_of_any_broker_entry(void **state)
{
    const struct topic_spec *topic =
        read_spec(
            state,
            WITH_TOPIC(
                "") "brokers = ({ name = a; num.partitions = 7; },"
                    "{ name = b; default.replication.factor = 5; min.insync.replicas = 2; });")
            ->topics;
    assert_int_equal(topic->partitions, 7);
    assert_int_equal(topic->replication_factor, 5);
    assert_int_equal(topic->min_insync_replicas, 2);
}

static void ids_and_zones_are_dealt_out(void **state)
{
    const struct spec *spec = read_spec(
        state,
        WITH_PRODUCER(
            "zones = [\"c\", \"a\"];") "consumers = {};"
                                       "brokers = ({ name = x; count = 2; zones = [\"a\", \"b\"]; "
                                       "}, { name = y; ids = [2]; broker.rack = \"c\"; });");
    assert_int_equal(spec->broker_entries[0].ids[1], 3);
    assert_int_equal(spec->broker_entries[1].count, 1);
    assert_int_equal(spec->broker_entries[1].host.zones[0], 2);
    assert_string_equal(spec->network.zone_names[spec->producers[0].host.zones[0]], "c");
    assert_int_equal(spec->groups[0].host.zones[0], 0);
}

static void an_event_may_name_a_member_that_a_scale_brings_in(void **state)
{
    const struct event_spec *events =
        read_spec(state,
                  WITH_GROUP("") "events = ({ at = 9s; action = pause; consumer = \"g-3\"; },"
                                 "{ at = 5s; action = scale; group = g; count = 3; });")
            ->events;
    assert_int_equal(events[0].instance, 2);
    assert_int_equal(events[0].for_ns, SIM_NEVER);
    assert_int_equal(events[0].every_ns, SIM_NEVER);
    assert_int_equal(events[1].instance, EVERY_INSTANCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(the_shortest_scenario_is_a_topic_and_a_producer),
        READER_TEST(defaults_follow_the_kafka_version),
        READER_TEST(a_client_may_have_its_own_version),
        READER_TEST(some_defaults_depend_on_other_settings),
        READER_TEST(topics_take_the_defaults_of_any_broker_entry),
        READER_TEST(ids_and_zones_are_dealt_out),
        READER_TEST(an_event_may_name_a_member_that_a_scale_brings_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
