/* No setting silently does nothing: each is reported with its standing. */
#include "tests/reader/support.h"

#include "scenarios/reader/settings/sections.h"

static void each_setting_has_a_status(void **state)
{
    const struct {
        char *assignment;
        const char *scope, *name;
        enum setting_status status;
    } cases[] = {
        {"index.interval.bytes=5", "topic", "index.interval.bytes", SETTING_NOT_MODELLED},
        {"cleanup.policy=delete", "topic", "cleanup.policy", SETTING_APPLIED},
        {"producers.request.timeout.ms=1s", "producer", "request.timeout.ms", SETTING_APPLIED},
        {"consumers.request.timeout.ms=1s", "group", "request.timeout.ms", SETTING_APPLIED},
        {"consumers.reconnect.backoff.ms=9", "group", "reconnect.backoff.ms", SETTING_NOT_MODELLED},
        {"partitioner.class=com.shop.ByRegion", "producer", "partitioner.class",
         SETTING_NOT_MODELLED},
        {"producers.compression.zstd.level=9", "producer", "compression.zstd.level",
         SETTING_IRRELEVANT},
        {"producers.client.id=x", "producer", "client.id", SETTING_IRRELEVANT},
        {"producers.max.poll.records=1", "producer", "max.poll.records", SETTING_MISPLACED},
        {"group.protocol=consumer", "group", "group.protocol", SETTING_APPLIED},
        {"group.protocol=classic", "group", "group.protocol", SETTING_APPLIED},
        {"partition.assignment.strategy=org.apache.kafka.clients.consumer.RangeAssignor", "group",
         "partition.assignment.strategy", SETTING_APPLIED},
        {"partition.assignment.strategy=StickyAssignor,RangeAssignor", "group",
         "partition.assignment.strategy", SETTING_APPLIED},
        {"partition.assignment.strategy=com.example.OwnAssignor", "group",
         "partition.assignment.strategy", SETTING_NOT_MODELLED},
        {"zookeeper.connect=localhost", "broker", "zookeeper.connect", SETTING_REMOVED},
        {"brokers.vm_swappiness=1", "broker", "vm.swappiness", SETTING_IRRELEVANT},
        {"producers.vm_swappiness=1", "producer", "vm.swappiness", SETTING_NOT_MODELLED},
        {"gc_pause=20ms", "broker", "gc_pause", SETTING_APPLIED},
        {"brokers.tls=true", "broker", "tls", SETTING_APPLIED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct scenario *scenario =
            read_with(state, WITH_GROUP(""), SETS(cases[i].assignment));
        const struct setting_in_effect *setting =
            setting_of(scenario, cases[i].scope, cases[i].name);
        assert_int_equal(setting->status, cases[i].status);
        assert_int_equal(setting->remark == NULL, setting->status == SETTING_APPLIED);
    }
}

static void a_setting_from_a_later_version_is_not_applied(void **state)
{
    const struct scenario *scenario = read_with(
        state, WITH_PRODUCER("kafka_version = 3.2; partitioner.ignore.keys = true;"), NULL);
    assert_false(scenario->spec.producers[0].partitioner_ignore_keys);
    assert_contains(setting_of(scenario, "producer", "partitioner.ignore.keys")->remark,
                    "from 3.3");
}

static void values_are_in_kafkas_own_units(void **state)
{
    const struct scenario *scenario =
        read_with(state, MINIMAL, SETS("linger.ms=1s", "batch.size=64KiB", "retention.ms=30d"));
    assert_string_equal(setting_of(scenario, "producer", "linger.ms")->value, "1000");
    assert_string_equal(setting_of(scenario, "producer", "batch.size")->value, "65536");
    assert_string_equal(setting_of(scenario, "topic", "retention.ms")->value, "2592000000");
    assert_string_equal(setting_of(scenario, "producer", "acks")->source, "default");
}

static void every_row_is_found_by_its_name_and_explains_itself(void **state G_GNUC_UNUSED)
{
    for (enum section_id id = 0; id < SECTION_COUNT; id++) {
        for (struct row_walk walk = {.section = &sections[id]}; next_row(&walk);) {
            const struct setting *row = walk.row;
            assert_ptr_equal(section_find(&sections[id], row->name, ANY_ROW), row);
            assert_true(row->excuse ? excuses[row->excuse].remark != NULL : row->type && row->help);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(each_setting_has_a_status),
        READER_TEST(a_setting_from_a_later_version_is_not_applied),
        READER_TEST(values_are_in_kafkas_own_units),
        READER_TEST(every_row_is_found_by_its_name_and_explains_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
