/* TLS, quotas, and the machine under a broker. */
#include "tests/reader/support.h"

static void either_end_turns_tls_on(void **state)
{
    const struct {
        char *assignment;
        bool broker, followers, producer;
    } cases[] = {
        {"security.protocol=sasl_plaintext", false, false, false},
        {"security.protocol=SASL_SSL", false, false, true},
        {"producers.tls=true", false, false, true},
        {"brokers.tls=true", true, true, true},
        {"security.inter.broker.protocol=SSL", false, true, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct spec *spec = &read_with(state, MINIMAL, SETS(cases[i].assignment))->spec;
        assert_int_equal(spec->broker_entries[0].host.tls, cases[i].broker);
        assert_int_equal(spec->broker_entries[0].inter_broker_tls, cases[i].followers);
        assert_int_equal(spec->producers[0].host.tls, cases[i].producer);
    }
    const struct spec *spec =
        read_spec(state, WITH_BROKERS("tls = true; security.inter.broker.protocol = PLAINTEXT;"));
    assert_false(spec->broker_entries[0].inter_broker_tls);
}

static void a_clients_quota_wins_over_the_brokers(void **state)
{
    const struct scenario *scenario =
        read_with(state, WITH_GROUP("consumer_byte_rate = 2MB/s; request_percentage = unlimited;"),
                  SETS("brokers.producer_byte_rate=1048576", "brokers.consumer_byte_rate=1",
                       "brokers.request_percentage=50"));
    assert_near(scenario->spec.producers[0].quota.bytes_per_s, 1048576, 0);
    assert_near(scenario->spec.producers[0].quota.thread_share, 0.5, 0);
    assert_near(scenario->spec.groups[0].quota.bytes_per_s, 2e6, 0);
    assert_near(scenario->spec.groups[0].quota.thread_share, 0, 0);
    assert_string_equal(setting_of(scenario, "group", "consumer_byte_rate")->value, "2000000");
    assert_int_equal(scenario->spec.broker_entries[0].quota_window_ns, NS_PER_S);
}

static void dirty_thresholds_follow_linux(void **state)
{
    const struct {
        char *assignment;
        int64_t background_bytes, limit_bytes;
    } cases[] = {
        {"vm.dirty_bytes=0", GIB, 2 * GIB},
        {"vm.dirty_ratio=80", GIB, 8 * GIB},
        {"vm.dirty_background_bytes=1MiB", MIB, 2 * GIB},
        {"vm.dirty_bytes=64MiB", 32 * MIB, 64 * MIB},
        {"vm.dirty_ratio=10", GIB / 2, GIB},
        {"vm.dirty_ratio=0", 4096, 8192},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct scenario *scenario = read_with(
            state, WITH_BROKERS("memory = 12GiB; heap = 2GiB;"), SETS(cases[i].assignment));
        const struct virtual_memory_spec *memory = &scenario->spec.broker_entries[0].virtual_memory;
        assert_int_equal(memory->dirty_background_bytes, cases[i].background_bytes);
        assert_int_equal(memory->dirty_limit_bytes, cases[i].limit_bytes);
    }
    const struct spec *spec = read_spec(state, WITH_BROKERS("vm.dirty_writeback_centisecs = 0;"));
    assert_int_equal(spec->broker_entries[0].virtual_memory.dirty_writeback_ns, SIM_NEVER);
    assert_int_equal(spec->broker_entries[0].virtual_memory.dirty_expire_ns, 30 * NS_PER_S);
}

static void a_guess_is_stated_once_while_its_feature_is_on(void **state)
{
    const struct example examples[] = {
        {WITH_BROKERS("tls = true;"), "tls_throughput is assumed to be 1GB/s"},
        {WITH_BROKERS("swap = 1GiB; gc_young_share = 0.5;"), "swap_touch"},
        {WITH_BROKERS("cpu_governor = powersave;"), "cpu_lowest_speed"},
        {WITH_BROKERS("cpu_governor = ondemand; cpu_lowest_speed = 0.5;"), "cpu_governor_interval"},
        {WITH_BROKERS("gc_pause = 20ms;"), "gc_young_share"},
        {WITH_BROKERS("jit_warmup = 30s;"), "jit_slowdown"},
    };
    assert_int_equal(read_with(state, MINIMAL, NULL)->assumptions->len, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const GPtrArray *assumptions = read_with(state, examples[i].text, NULL)->assumptions;
        assert_int_equal(assumptions->len, 1);
        assert_contains(assumptions->pdata[0], examples[i].expected);
    }
}

static void a_setting_says_when_its_feature_is_off(void **state)
{
    const struct example examples[] = {
        {WITH_BROKERS("vm.swappiness = 1;"), "vm.swappiness"},
        {WITH_BROKERS("tls_throughput = 2GB/s;"), "tls_throughput"},
        {WITH_BROKERS("jit_slowdown = 2;"), "jit_slowdown"},
        {WITH_BROKERS("disks.stall_every = 5s;"), "disks.stall_every"},
        {WITH_BROKERS("vm.dirty_ratio = 50; vm.dirty_bytes = 9GiB;"), "vm.dirty_ratio"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const struct scenario *scenario = read_with(state, examples[i].text, NULL);
        assert_int_equal(setting_of(scenario, "broker", examples[i].expected)->status,
                         SETTING_IRRELEVANT);
    }
}

static void stalls_need_time_between_them(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_BROKERS("disks.stall = 1s;"), "needs the time between stalls"},
        {WITH_BROKERS("disks = { stall = 1s; stall_every = 1s; };"), "never stop stalling"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(either_end_turns_tls_on),
        READER_TEST(a_clients_quota_wins_over_the_brokers),
        READER_TEST(dirty_thresholds_follow_linux),
        READER_TEST(a_guess_is_stated_once_while_its_feature_is_on),
        READER_TEST(a_setting_says_when_its_feature_is_off),
        READER_TEST(stalls_need_time_between_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
