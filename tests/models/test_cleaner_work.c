/* The lab holds a cleaner's CPU time against real Kafka. These are the rules that it leaves out. */
#include "tests/models/runs.h"

#define KEYS "keys = { distribution = zipf; count = 10000; skew = 0; };"
#define PRODUCER(name, settings) \
    "{ name = " name "; rate = 500; record_size = 1000; linger.ms = 200; " KEYS settings " }"
#define GZIP "compression.type = gzip; compression_ratio = 0.5;"

/* Disks that take no time leave only the CPU's. */
static double busy(const char *brokers, const char *topic, const char *producers)
{
    RESULTS run =
        simulate("duration = 10m; warmup = 2m;"
                 "brokers = { count = 1; log.cleaner.backoff.ms = 200; %s"
                 "  disks = { throughput = \"100GB/s\"; iops = 10000000; latency = 0ms; }; };"
                 "topics = { name = t; cleanup.policy = compact; segment.bytes = 2MB; %s };"
                 "producers = (%s);",
                 brokers, topic, producers);
    return of_cluster(run, "cleaner_busy");
}

/* A round comes with 12 MB dirty, which it reads twice, and the 10,000 clean records once. */
static void a_stated_time_is_for_each_record_and_pass_at_any_speed(G_GNUC_UNUSED void **state)
{
    double reads_per_s = 500 * (2 + 10000 / (12e6 / 1020));
    assert_near("at 1", busy("cleaner_record_time = 0.1ms;", "", PRODUCER("p", "")),
                reads_per_s * 1e-4, 0.008);
    assert_near("at 4", busy("cleaner_record_time = 0.1ms; cpu_speed = 4;", "", PRODUCER("p", "")),
                reads_per_s * 1e-4, 0.008);
}

static void a_core_of_half_the_speed_takes_twice_as_long(G_GNUC_UNUSED void **state)
{
    assert_near("ratio",
                busy("cpu_speed = 0.5;", "", PRODUCER("p", GZIP)) /
                    busy("", "", PRODUCER("p", GZIP)),
                2, 0.06);
}

static void rebuilding_uses_the_stored_codec_at_its_default_level(G_GNUC_UNUSED void **state)
{
    double usual = busy("", "", PRODUCER("p", GZIP));
    assert_true(usual > 5 * busy("", "", PRODUCER("p", "")));
    assert_near("level 9", busy("", "", PRODUCER("p", GZIP "compression.gzip.level = 9;")) / usual,
                1, 0.05);
    assert_near("re-encoded",
                busy("", "compression.type = gzip;", PRODUCER("p", "compression_ratio = 0.5;")) /
                    usual,
                1, 0.1);
}

static void only_the_batches_that_are_compressed_cost_a_codec(G_GNUC_UNUSED void **state)
{
    double none = busy("", "", PRODUCER("p", "") "," PRODUCER("q", ""));
    double half = busy("", "", PRODUCER("p", "") "," PRODUCER("q", GZIP));
    double all = busy("", "", PRODUCER("p", GZIP) "," PRODUCER("q", GZIP));
    assert_near("share", (half - none) / (all - none), 0.5, 0.08);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stated_time_is_for_each_record_and_pass_at_any_speed),
        cmocka_unit_test(a_core_of_half_the_speed_takes_twice_as_long),
        cmocka_unit_test(rebuilding_uses_the_stored_codec_at_its_default_level),
        cmocka_unit_test(only_the_batches_that_are_compressed_cost_a_codec),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
