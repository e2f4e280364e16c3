#include "models/protocol/hashes.h"
#include "tests/models/runs.h"

#define LOAD(partitions)                        \
    "duration = 40s; brokers = { count = 1; };" \
    "topics = { name = t; partitions = " #partitions "; }; producers = { client = librdkafka;"

static void a_request_carries_one_batch(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(LOAD(20) "rate = 4000; keys = uniform; linger.ms = 10; };");
    /* A partition's batch opens after a mean of 5 ms, and lingers for 10. */
    assert_metric(run, "produce_requests_per_s", 20 / 0.015, 0.02);
    assert_metric(run, "batch_size_avg_bytes", 61 + 3 * 125, 0.02);
}

static void records_without_keys_stick_for_twice_the_linger(G_GNUC_UNUSED void **state)
{
    const char *scenario = LOAD(1000) "rate = 10000; arrivals = even; linger.ms = 50; %s };";
    RESULTS sticking = simulate(scenario, "");
    RESULTS scattered = simulate(scenario, "sticky.partitioning.linger.ms = 0;");
    assert_metric(sticking, "produce_requests_per_s", 20, 0.02);
    assert_metric(scattered, "produce_requests_per_s", 1000 / (0.1 + 0.05), 0.03);
}

static void a_batch_is_full_at_its_count_or_its_plain_size(G_GNUC_UNUSED void **state)
{
    const char *scenario = LOAD(1) "rate = 10000; linger.ms = 1000; %s };";
    RESULTS counted = simulate(scenario, "batch.num.messages = 50;");
    RESULTS sized = simulate(scenario, "batch.size = 11000; compression.codec = zstd;");
    assert_metric(counted, "produce_requests_per_s", 200, 0.01);
    assert_metric(sized, "produce_requests_per_s", 100, 0.02);
}

static void idempotence_lets_one_batch_of_five_records_travel_at_a_time(G_GNUC_UNUSED void **state)
{
    const char *scenario = "network = { rtt = 20ms; };" LOAD(
        1) "rate = max; batch.num.messages = 10;"
           "queue.buffering.max.messages = 200; enable.idempotence = %s; };";
    RESULTS plain = simulate(scenario, "false");
    RESULTS idempotent = simulate(scenario, "true");
    assert_metric(plain, "produced_records_per_s", 200 / 0.02, 0.03);
    assert_metric(idempotent, "produced_records_per_s", 10 / 0.02, 0.02);
    assert_metric(plain, "records_refused", 0, 0);
}

#define ONE_IN_FLIGHT \
    "max.in.flight = 1; keys = uniform; rate = 4000; }; network = { rtt = 20ms; };"

/* A record waits half a round trip for its batch to be made, one for room, and one for the answer.
 */
static void a_request_is_made_before_there_is_room_for_it(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(LOAD(1) ONE_IN_FLIGHT);
    assert_metric(run, "produce_latency_avg_ms", 2.5 * 20, 0.03);
    assert_metric(run, "produce_requests_per_s", 50, 0.03);
}

/* Of eight partitions, two have the turn for a second, and then wait for three. */
static void
without_room_in_flight_turns_are_fair_only_among_an_odd_number(G_GNUC_UNUSED void **state)
{
    RESULTS seven = simulate(LOAD(7) ONE_IN_FLIGHT);
    RESULTS eight = simulate(LOAD(8) ONE_IN_FLIGHT);
    assert_metric(seven, "produce_latency_p50_ms", (7 / 2.0 + 2) * 20, 0.05);
    assert_metric(eight, "produce_latency_max_ms", 3000, 0.05);
}

static void a_full_queue_refuses_at_once(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(LOAD(1) "rate = 1000; arrivals = even; queue.buffering.max.messages = 500; };"
                         "events = { at = 20s; action = pause; broker = 1; for = 2s; };");
    assert_metric(run, "records_refused", 1500, 0.02);
    assert_metric(run, "buffer_wait_ratio", 0, 0);
}

static void each_broker_has_a_thread_that_compresses(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 10s; warmup = 2s; topics = { name = t; partitions = 3; };"
        "producers = { client = %s; rate = max; keys = uniform; record_size = 1000; acks = 1;"
        "  batch.size = 100000; linger.ms = 100; compression.type = gzip; };";
    RESULTS java = simulate(scenario, "java");
    RESULTS librdkafka = simulate(scenario, "librdkafka");
    assert_metric(librdkafka, "produced_records_per_s",
                  3 * of_cluster(java, "produced_records_per_s"), 0.1);
    assert_metric_between(librdkafka, "sending_thread_busy", 0, 0.2);
}

static void keys_are_placed_by_crc32(G_GNUC_UNUSED void **state)
{
    /* The standard check value of CRC-32 is 0xCBF43926, which leaves 2 over by 10. */
    assert_int_equal(partition_for_key_by_crc32("123456789", 9, 10), 2);
    RESULTS run = simulate(LOAD(10) "keys = { list = [\"123456789\"]; }; };");
    assert_true(of_entity(run, SCOPE_PARTITION, "t-2", "produced_records_per_s") ==
                of_cluster(run, "produced_records_per_s"));
}

static void a_batch_above_the_topics_limit_is_not_split(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate(LOAD(1) "rate = 1000; linger.ms = 100; }; topics.max.message.bytes = 2000;");
    assert_metric(run, "produced_records_per_s", 0, 0);
    assert_metric(run, "batch_splits_per_s", 0, 0);
    assert_true(of_cluster(run, "records_failed") > 39000);
}

/* FNV's published vectors. Like Sarama, librdkafka takes the magnitude of a hash that is negative.
 */
static void fnv1a_gives_its_published_values(G_GNUC_UNUSED void **state)
{
    assert_int_equal(partition_for_key_by_fnv1a("", 0, INT32_MAX), -0x811c9dc5U);
    assert_int_equal(partition_for_key_by_fnv1a("a", 1, INT32_MAX), -0xe40c292cU);
    assert_int_equal(partition_for_key_by_fnv1a("fo", 2, INT32_MAX), 0x6222e842);
    assert_int_equal(partition_for_key_by_fnv1a("foobar", 6, INT32_MAX), -0xbf9cf968U);
}

#define PARTITIONS 13
#define PLACING LOAD(13) "rate = 500; sticky.partitioning.linger.ms = 0; partitioner = %s%s; %s };"
#define ONE_KEY "keys = { list = [\"foobar\"]; };"

static double share_in(const struct results *run, uint32_t partition)
{
    g_autofree char *name = g_strdup_printf("t-%u", partition);
    return of_entity(run, SCOPE_PARTITION, name, "produced_records_per_s") /
           of_cluster(run, "produced_records_per_s");
}

/* Within four standard deviations, for 15,000 records. */
static void assert_spread(const struct results *run)
{
    for (uint32_t partition = 0; partition < PARTITIONS; partition++)
        assert_near("share", share_in(run, partition), 1.0 / PARTITIONS, 0.009);
}

static void
each_partitioner_hashes_keys_and_only_the_random_ones_spread_the_rest(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *name;
        uint32_t of_foobar, of_nothing;
    } hashes[] = {
        {"consistent", 0x9ef61f95, 0},
        {"murmur2", -790332482 & INT32_MAX, 0x106e08d9},
        {"fnv1a", -0xbf9cf968U, -0x811c9dc5U},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(hashes); i++) {
        RESULTS keyed = simulate(PLACING, hashes[i].name, "", ONE_KEY);
        RESULTS keyless = simulate(PLACING, hashes[i].name, "", "");
        RESULTS random_keyed = simulate(PLACING, hashes[i].name, "_random", ONE_KEY);
        RESULTS random_keyless = simulate(PLACING, hashes[i].name, "_random", "");
        assert_near("keyed", share_in(keyed, hashes[i].of_foobar % PARTITIONS), 1, 0);
        assert_near("keyless", share_in(keyless, hashes[i].of_nothing % PARTITIONS), 1, 0);
        assert_near("keyed, or else random",
                    share_in(random_keyed, hashes[i].of_foobar % PARTITIONS), 1, 0);
        assert_spread(random_keyless);
    }
    RESULTS ignoring = simulate(PLACING, "random", "", ONE_KEY);
    assert_spread(ignoring);
}

/* L2. While the socket is full, each request that may wait takes one linger's records, and the
 * rest go in one batch afterwards. */
static void
the_backpressure_threshold_is_the_requests_that_wait_for_the_socket(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        LOAD(1) "rate = 1000; arrivals = even; record_size = 300; linger.ms = 10;"
                "  socket.send.buffer.bytes = 4096; queue.buffering.backpressure.threshold = %d; };"
                "brokers.socket.receive.buffer.bytes = 4096;"
                "events = { at = 20s; action = pause; broker = 1; for = 2s; };";
    RESULTS one = simulate(scenario, 1);
    RESULTS hundred = simulate(scenario, 100);
    assert_near("more requests",
                30 * (of_cluster(hundred, "produce_requests_per_s") -
                      of_cluster(one, "produce_requests_per_s")),
                99, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_carries_one_batch),
        cmocka_unit_test(records_without_keys_stick_for_twice_the_linger),
        cmocka_unit_test(a_batch_is_full_at_its_count_or_its_plain_size),
        cmocka_unit_test(idempotence_lets_one_batch_of_five_records_travel_at_a_time),
        cmocka_unit_test(a_request_is_made_before_there_is_room_for_it),
        cmocka_unit_test(without_room_in_flight_turns_are_fair_only_among_an_odd_number),
        cmocka_unit_test(a_full_queue_refuses_at_once),
        cmocka_unit_test(each_broker_has_a_thread_that_compresses),
        cmocka_unit_test(keys_are_placed_by_crc32),
        cmocka_unit_test(a_batch_above_the_topics_limit_is_not_split),
        cmocka_unit_test(fnv1a_gives_its_published_values),
        cmocka_unit_test(each_partitioner_hashes_keys_and_only_the_random_ones_spread_the_rest),
        cmocka_unit_test(the_backpressure_threshold_is_the_requests_that_wait_for_the_socket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
