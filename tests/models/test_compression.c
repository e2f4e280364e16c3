#include "models/protocol/compression.h"
#include "scenarios/reader/scenario.h"
#include "tests/models/runs.h"

/* Full batches, once the estimate of the ratio has settled. */
#define PIPELINE                                                                                 \
    "duration = 30s; warmup = 15s; brokers = { count = 1; }; topics = { name = t; %s };"         \
    "producers = { rate = 20000; record_size = 500; linger.ms = 1000; compression_ratio = 0.25;" \
    "  compression.type = %s; }; consumers = { name = g; };"

static struct compression_spec spec_of(const char *codec)
{
    g_autofree char *text = g_strdup_printf(PIPELINE, "", codec);
    struct scenario *scenario = scenario_read_text(text, "scenario", NULL, NULL);
    struct compression_spec compression = scenario->spec.producers[0].compression;
    scenario_free(scenario);
    return compression;
}

static double handler_cores(const struct results *run)
{
    return 8 * (1 - of_cluster(run, "request_handler_idle"));
}

static void ratios_are_read_between_doublings_of_the_size(G_GNUC_UNUSED void **state)
{
    struct compression_spec compression = {.codec = CODEC_LZ4, .ratios = {1, 0.8, 0.6}};
    compression.ratios[RATIO_POINTS - 1] = 0.1;
    assert_near("below", compression_ratio(&compression, BATCH_HEADER_BYTES + 10), 1, 0);
    assert_near("on", compression_ratio(&compression, BATCH_HEADER_BYTES + 128), 0.8, 1e-12);
    assert_near("between", compression_ratio(&compression, BATCH_HEADER_BYTES + 181), 0.7, 1e-3);
    assert_near("above", compression_ratio(&compression, GIB), 0.1, 0);
}

static void batch_size_counts_compressed_bytes_with_a_margin(G_GNUC_UNUSED void **state)
{
    RESULTS run = simulate(PIPELINE, "", "zstd");
    assert_metric(run, "compression_rate_avg", 0.25, 0.01);
    assert_metric(run, "bytes_in_per_s", 20000 * 510 * 0.25, 0.02);
    /* P3, P6: the last record must fit uncompressed, and the estimate, with its margin of 5%, runs
     * down again and again from 0.30 to 0.25. */
    assert_metric(run, "batch_size_avg_bytes", (16384 - 510) / 1.05 * 0.25 / 0.275, 0.04);
    /* Consumers get the plain records back. */
    assert_near("fetched",
                of_cluster(run, "fetch_size_avg_bytes") * of_cluster(run, "fetch_requests_per_s"),
                20000 * 510, 20000 * 510 * 0.02);
}

static void the_estimate_improves_by_half_a_percent_with_each_batch(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 10s; warmup = 0s; topics = { name = t; };"
                 "producers = { rate = 1000; arrivals = even; record_size = 100;"
                 "  linger.ms = 9000; compression.type = lz4; compression_ratio = 0.25; };");
    /* The nth batch holds 16,300 / (111 * 1.05 * (1 - 0.005 n)) records, and these sum to 10,000.
     */
    double batches = (1 - exp(-10000 * 0.005 * 111 * 1.05 / 16300)) / 0.005;
    assert_metric(run, "produce_requests_per_s", batches / 10, 0.03);
}

static void small_batches_compress_worse(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("topics = { name = t; }; producers = { rate = 20; record_size = 500;"
                 "  linger.ms = 0; compression.type = zstd; compression_ratio = 0.25; };");
    struct compression_spec zstd = spec_of("zstd");
    double lone_record_ratio = compression_ratio(&zstd, BATCH_HEADER_BYTES + 509);
    assert_true(lone_record_ratio > 0.4);
    assert_metric(run, "compression_rate_avg", lone_record_ratio, 0.01);
}

/* At equal ratios the batches are the same, so the difference is the codecs' alone. */
static void producer_leader_and_consumer_each_pay_for_the_codec(G_GNUC_UNUSED void **state)
{
    struct compression_spec gzip = spec_of("gzip");
    struct compression_spec lz4 = spec_of("lz4");
    RESULTS dear = simulate(PIPELINE, "", "gzip");
    RESULTS cheap = simulate(PIPELINE, "", "lz4");
    double batches_per_s =
        of_cluster(dear, "bytes_in_per_s") / of_cluster(dear, "batch_size_avg_bytes");
    int64_t plain_bytes = (int64_t)(20000 * 510 / batches_per_s);
    double packing = (gzip.compress_byte_ns - lz4.compress_byte_ns) * 20000 * 504 / 1e9;
    double unpacking = (decompress_ns(&gzip, plain_bytes) - decompress_ns(&lz4, plain_bytes)) *
                       batches_per_s / 1e9;
    assert_near("producer",
                of_cluster(dear, "sending_thread_busy") - of_cluster(cheap, "sending_thread_busy"),
                packing, packing * 0.03);
    assert_near("leader", handler_cores(dear) - handler_cores(cheap), unpacking, unpacking * 0.15);
    assert_near("consumer",
                of_cluster(dear, "poll_loop_busy") - of_cluster(cheap, "poll_loop_busy"), unpacking,
                unpacking * 0.15);
}

static void a_codec_can_limit_the_sending_thread(G_GNUC_UNUSED void **state)
{
    RESULTS run =
        simulate("duration = 15s; topics = { name = t; partitions = 6; };"
                 "producers = { rate = max; record_size = 1000; compression.type = gzip; };");
    assert_metric(run, "sending_thread_busy", 1, 0.001);
    assert_metric(run, "produced_bytes_per_s", 1e9 / spec_of("gzip").compress_byte_ns, 0.1);
}

static void a_topic_with_another_codec_makes_its_leaders_encode(G_GNUC_UNUSED void **state)
{
    RESULTS plain = simulate(PIPELINE, "", "none");
    RESULTS encoded = simulate(PIPELINE, "compression.type = gzip;", "none");
    assert_metric(encoded, "bytes_in_per_s", of_cluster(plain, "bytes_in_per_s"), 0.001);
    assert_metric(encoded, "bytes_out_per_s", of_cluster(plain, "bytes_out_per_s") / 4, 0.03);
    struct compression_spec gzip = spec_of("gzip");
    double cores = compress_ns(&gzip, 16349) * of_cluster(plain, "bytes_in_per_s") / 16349 / 1e9;
    assert_near("leader", handler_cores(encoded) - handler_cores(plain), cores, cores * 0.15);
}

static void dead_letters_are_stored_with_their_own_topics_codec(G_GNUC_UNUSED void **state)
{
    const char *scenario =
        "duration = 20s; brokers = { count = 1; };"
        "topics = ({ name = t; max.message.bytes = 1000; compression.type = %s; },"
        "  { name = dead; compression.type = %s; });"
        "producers = { topic = t; dead_letter_topic = dead; client = librdkafka; rate = 2000;"
        "  record_size = 500; batch.size = 16384; linger.ms = 100; compression_ratio = 0.25; };";
    RESULTS plain = simulate(scenario, "gzip", "producer");
    RESULTS encoded = simulate(scenario, "producer", "gzip");
    double bytes = 20 * 2000 * 511;
    assert_near("plain", of_entity(plain, SCOPE_TOPIC, "dead", "log_bytes"), bytes, 0.02 * bytes);
    assert_near("encoded", of_entity(encoded, SCOPE_TOPIC, "dead", "log_bytes"), bytes / 4,
                0.03 * bytes / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ratios_are_read_between_doublings_of_the_size),
        cmocka_unit_test(batch_size_counts_compressed_bytes_with_a_margin),
        cmocka_unit_test(the_estimate_improves_by_half_a_percent_with_each_batch),
        cmocka_unit_test(small_batches_compress_worse),
        cmocka_unit_test(producer_leader_and_consumer_each_pay_for_the_codec),
        cmocka_unit_test(a_codec_can_limit_the_sending_thread),
        cmocka_unit_test(a_topic_with_another_codec_makes_its_leaders_encode),
        cmocka_unit_test(dead_letters_are_stored_with_their_own_topics_codec),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
