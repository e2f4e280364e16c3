/* `machine` and `disks.type`. */
#include "scenarios/reader/presets/machines.h"
#include "scenarios/reader/presets/volumes.h"
#include "tests/reader/support.h"

#define BROKERS_WITH(state, settings) (read_spec(state, WITH_BROKERS(settings))->broker_entries)
#define SOURCE_OF(state, scope, name) (setting_of(*(state), scope, name)->source)

static void a_machine_brings_its_cores_memory_network_and_drives(void **state)
{
    const struct broker_spec *broker =
        BROKERS_WITH(state, "machine = I3EN.2xLarge; log.dirs = \"/a,/b,/c\";");
    assert_int_equal(broker->host.cores, 8);
    assert_int_equal(broker->host.memory_bytes, 64 * GIB);
    assert_near(broker->host.nic_bytes_per_s, 8.4e9 / 8, 1);
    assert_near(broker->host.nic_burst_bytes_per_s, 25e9 / 8, 1);
    assert_near(broker->host.flow_bytes_per_s, 5e9 / 8, 1);
    assert_int_equal(broker->disks.count, 2);
    assert_int_equal(broker->disks.capacity_bytes, 2500000000000);
    assert_near(broker->disks.bytes_per_s, 327e6, 1);
    assert_true(broker->disks.link.bytes_per_s == 0);
    assert_string_equal(setting_of(*state, "broker", "machine")->value, "i3en.2xlarge");
    assert_string_equal(SOURCE_OF(state, "broker", "cores"), "preset i3en.2xlarge");
    assert_string_equal(SOURCE_OF(state, "broker", "nic_burst_time"),
                        "preset i3en.2xlarge (assumed)");
    assert_int_equal(STATUS_OF(state, "broker", "log.dirs"), SETTING_IRRELEVANT);
}

static void clients_take_a_machine_too(void **state)
{
    assert_near(PRODUCER_WITH(state, "machine = m5.large;")->host.nic_bytes_per_s, 0.75e9 / 8, 1);
    assert_int_equal(GROUP_WITH(state, "machine = standard_d16s_v5;")->host.cores, 16);
}

static void volumes_replace_local_drives_and_use_the_link(void **state)
{
    const struct disk_spec *disks =
        &BROKERS_WITH(state, "machine = i3en.2xlarge; disks.type = GP3;")->disks;
    assert_int_equal(disks->count, 1);
    assert_int_equal(disks->capacity_bytes, 0);
    assert_near(disks->bytes_per_s, 125 * MIB, 1);
    assert_near(disks->link.bytes_per_s, 288.39e6, 1);
    assert_int_equal(disks->link.burst.lasts_ns, 1800 * NS_PER_S);
    assert_string_equal(SOURCE_OF(state, "broker", "disks.iops"), "preset gp3");
    assert_near(BROKERS_WITH(state, "machine = kafka.m5.8xlarge;")->disks.bytes_per_s, 250 * MIB,
                1);
}

static void gp2_and_st1_follow_their_size(void **state)
{
    /* The rows of AWS's own tables. */
    const struct disk_spec *disks =
        &BROKERS_WITH(state, "disks = { type = gp2; capacity = 334GiB; };")->disks;
    assert_true(disks->iops == 1002 && disks->burst.iops == 3000 &&
                disks->bytes_per_s == 250 * MIB);
    assert_near(ns_to_s(disks->burst.lasts_ns), 2703, 0.5);
    disks = &BROKERS_WITH(state, "disks = { type = gp2; capacity = 10GiB; };")->disks;
    assert_true(disks->iops == 100 && disks->bytes_per_s == 128 * MIB);
    disks = &BROKERS_WITH(state, "disks = { type = gp2; capacity = 6TiB; };")->disks;
    assert_true(disks->iops == 16000 && disks->burst.iops == 0);
    disks = &BROKERS_WITH(state, "disks = { type = st1; capacity = 3TiB; };")->disks;
    assert_true(disks->bytes_per_s == 120 * MIB && disks->burst.bytes_per_s == 500 * MIB);
    assert_near(ns_to_s(disks->burst.lasts_ns), 3.0 * 1024 * 1024 / (500 - 120), 0.01);
    disks = &BROKERS_WITH(state, "disks.type = st1;")->disks;
    assert_true(disks->bytes_per_s == 40 * MIB && disks->burst.bytes_per_s == 250 * MIB);
    assert_contains(SOURCE_OF(state, "broker", "disks.throughput"), "(assumed)");
}

static void stated_values_win_wherever_they_are_given(void **state)
{
    const struct broker_spec *broker =
        read_with(state, WITH_BROKERS("cores = 3; machine = m5.large;"),
                  SETS("brokers.memory=9GiB", "brokers.machine=i3en.6xlarge", "disks.count=1"))
            ->spec.broker_entries;
    assert_int_equal(broker->host.cores, 3);
    assert_int_equal(broker->host.memory_bytes, 9 * GIB);
    assert_int_equal(broker->disks.count, 1);
    assert_near(broker->host.nic_bytes_per_s, 25e9 / 8, 1);

    broker = read_with_file(state, "extends = \"FILE\"; brokers = { machine = m5.xlarge; };",
                            WITH_BROKERS("machine = i3en.large; cores = 3;"), NULL)
                 ->spec.broker_entries;
    assert_int_equal(broker->host.cores, 3);
    assert_int_equal(broker->host.memory_bytes, 16 * GIB);
    assert_int_equal(broker->disks.capacity_bytes, 0);
    assert_int_equal(
        read_with(state, WITH_BROKERS("machine = m5.large;"), SETS("brokers.machine=none"))
            ->spec.broker_entries->host.cores,
        8);
}

static void a_stated_rate_is_not_exceeded_by_a_presets_burst(void **state)
{
    const struct broker_spec *broker =
        BROKERS_WITH(state, "machine = m5.large; nic = 1Gbit/s; storage_link.throughput = 1GB/s;"
                            "disks = { type = st1; throughput = 600MB/s; latency = 3ms; };");
    assert_true(broker->host.nic_burst_bytes_per_s == 0 &&
                broker->disks.link.burst.bytes_per_s == 0);
    assert_true(broker->disks.burst.bytes_per_s == 0 && broker->disks.iops == 0);
    assert_int_equal(broker->disks.read_latency_ns, 3 * NS_PER_MS);
}

static void assert_reads_back(void **state, const char *brokers)
{
    g_autofree char *text = g_strdup_printf(WITH_BROKERS("%s"), brokers);
    const struct scenario *first = read_with(state, text, NULL);
    assert_int_equal(first->warnings->len, 0);
    struct scenario *again = scenario_read_text(first->resolved_text, "s.cfg", NULL, NULL);
    assert_non_null(again);
    assert_int_equal(again->settings->len, first->settings->len);
    for (guint i = 0; i < first->settings->len; i++)
        assert_string_equal(g_array_index(again->settings, struct setting_in_effect, i).value,
                            g_array_index(first->settings, struct setting_in_effect, i).value);
    scenario_free(again);
}

static void every_preset_is_valid_and_its_stored_text_reads_back(void **state)
{
    for (size_t i = 0; i < machine_count; i++) {
        g_autofree char *brokers = g_strdup_printf("machine = %s;", machines[i].name);
        assert_reads_back(state, brokers);
    }
    static const char *const sizes[] = {"1MB", "1000GiB", "12799GiB", "16TiB"};
    for (size_t i = 0; i < volume_count * G_N_ELEMENTS(sizes); i++) {
        g_autofree char *brokers =
            g_strdup_printf("disks = { type = %s; capacity = %s; };",
                            volumes[i % volume_count].name, sizes[i / volume_count]);
        assert_reads_back(state, brokers);
    }
}

static void mistakes_are_named(G_GNUC_UNUSED void **state)
{
    static const struct example examples[] = {
        {WITH_BROKERS("machine = m5.2xlarg;"),
         "s.cfg:1: machine = \"m5.2xlarg\": no such preset; did you mean m5.2xlarge?"},
        {WITH_PRODUCER("machine = n2-standard8;"), "did you mean n2-standard-8?"},
        {WITH_BROKERS("machine = [m5.large];"), "takes one value"},
        {WITH_BROKERS("disks.type = gp33;"), "did you mean gp3?"},
        {WITH_BROKERS("machine = m5.large; disks.type = local;"), "needs a machine with drives"},
        {WITH_BROKERS("disks = { type = gp2; capacity = large; };"), "not a size"},
        {WITH_BROKERS("nic_burst = 1Gbit/s;"), "nic_burst is below nic"},
        {WITH_BROKERS("disks.burst_iops = 3000;"), "disks.burst_iops is below disks.iops"},
        {"burst_credit = 2;" MINIMAL, "at most 1"},
    };
    ASSERT_REFUSED(examples);
}

static void what_cannot_be_ordered_gets_a_warning(void **state)
{
    static const struct example examples[] = {
        {WITH_BROKERS("disks = { type = gp3; throughput = 3GB/s; };"), "above the 1000MiB/s"},
        {WITH_BROKERS("disks = { type = st1; capacity = 20TiB; };"), "above the 16TiB"},
        {WITH_BROKERS("machine = i3en.2xlarge; disks.count = 3;"), "above the 2 of i3en.2xlarge"},
        {WITH_BROKERS("machine = n2-standard-8; disks.type = gp3;"), "a volume of AWS"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        assert_warned(read_with(state, examples[i].text, NULL), examples[i].expected);
}

static void settings_of_bursts_are_irrelevant_without_one(void **state)
{
    read_spec(state,
              "burst_credit = 0;" WITH_BROKERS("machine = m5.8xlarge; nic_burst_time = 1m;"));
    assert_int_equal(STATUS_OF(state, "scenario", "burst_credit"), SETTING_IRRELEVANT);
    assert_int_equal(STATUS_OF(state, "broker", "nic_burst_time"), SETTING_IRRELEVANT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(a_machine_brings_its_cores_memory_network_and_drives),
        READER_TEST(clients_take_a_machine_too),
        READER_TEST(volumes_replace_local_drives_and_use_the_link),
        READER_TEST(gp2_and_st1_follow_their_size),
        READER_TEST(stated_values_win_wherever_they_are_given),
        READER_TEST(a_stated_rate_is_not_exceeded_by_a_presets_burst),
        READER_TEST(every_preset_is_valid_and_its_stored_text_reads_back),
        READER_TEST(mistakes_are_named),
        READER_TEST(what_cannot_be_ordered_gets_a_warning),
        READER_TEST(settings_of_bursts_are_irrelevant_without_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
