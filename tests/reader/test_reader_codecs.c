/* Where ratios come from, and who re-encodes. */
#include "tests/reader/support.h"

#include "models/protocol/compression.h"

#define SAMPLED WITH_PRODUCER("compression.type = zstd; sample = \"FILE\";")
#define RECORD "{\"always\":\"the same\"}"

static double full_batch_ratio(const struct compression_spec *compression)
{
    return compression_ratio(compression, 16 * KIB + BATCH_HEADER_BYTES);
}

static void a_stated_ratio_is_read_either_way_up(void **state)
{
    const struct scenario *scenario =
        read_with(state, WITH_PRODUCER("compression.type = lz4; compression_ratio = 0.25;"), NULL);
    assert_int_equal(scenario->spec.producers->compression.codec, CODEC_LZ4);
    assert_near(full_batch_ratio(&scenario->spec.producers->compression), 0.25, 1e-3);
    assert_int_equal(scenario->assumptions->len, 0);
    assert_near(
        full_batch_ratio(
            &PRODUCER_WITH(state, "compression.type = lz4; compression_ratio = 4;")->compression),
        0.25, 1e-3);
}

static void an_assumed_ratio_is_stated(void **state)
{
    const struct scenario *scenario =
        read_with(state, WITH_PRODUCER("compression.type = gzip;"), NULL);
    g_autofree char *ratio =
        g_strdup_printf("to %.2f of", full_batch_ratio(&scenario->spec.producers->compression));
    assert_int_equal(scenario->assumptions->len, 1);
    assert_contains(scenario->assumptions->pdata[0], ratio);
    assert_int_equal(read_with(state, MINIMAL, NULL)->assumptions->len, 0);
}

static void a_higher_level_costs_more(void **state)
{
    double usual_ns =
        PRODUCER_WITH(state, "compression.type = zstd;")->compression.compress_byte_ns;
    assert_true(PRODUCER_WITH(state, "compression.type = zstd; compression.zstd.level = 19;")
                    ->compression.compress_byte_ns > 2 * usual_ns);
}

static const struct compression_spec *recompression(void **state, char *sent, char *stored)
{
    return read_with(state, MINIMAL, SETS(sent, stored))->spec.producers->recompressions[0];
}

static void leaders_re_encode_to_another_codec_only(void **state)
{
    char *lz4 = "producers.compression.type=lz4";
    assert_null(recompression(state, lz4, "topics.compression.type=producer"));
    assert_null(recompression(state, lz4, "topics.compression.type=lz4"));
    assert_null(recompression(state, "acks=1", "topics.compression.type=uncompressed"));
    assert_int_equal(recompression(state, lz4, "topics.compression.type=uncompressed")->codec,
                     CODEC_NONE);
    assert_int_equal(recompression(state, lz4, "brokers.compression.type=zstd")->codec, CODEC_ZSTD);
    assert_near(full_batch_ratio(
                    recompression(state, "compression_ratio=0.5", "topics.compression.type=gzip")),
                0.5, 1e-3);
}

static void a_sample_is_measured_and_stored_as_figures(void **state)
{
    const struct scenario *first = read_with_file(state, SAMPLED, RECORD "\n" RECORD "\n", NULL);
    const struct producer_spec measured = *first->spec.producers;
    assert_near(distribution_mean(&measured.record_bytes), strlen(RECORD), 0);
    assert_int_equal(first->assumptions->len, 0);

    g_autofree char *text = g_strdup(first->resolved_text);
    const struct scenario *second = read_with(state, text, NULL);
    assert_memory_equal(second->spec.producers->compression.ratios, measured.compression.ratios,
                        sizeof measured.compression.ratios);
    assert_string_equal(second->resolved_text, text);
    g_autofree char *message = refusal_of(text, SETS("producers.compression.type=lz4"));
    assert_contains(message, "not measured with lz4");
}

static void what_kafka_would_not_take_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_PRODUCER("compression.type = producer;"), "none, gzip"},
        {WITH_TOPIC("compression.type = none;"), "producer, uncompressed"},
        {WITH_PRODUCER("compression.gzip.level = 0;"), "at least 1"},
        {WITH_PRODUCER("sample = \"nowhere.json\";"), "check the path nowhere.json"},
        {WITH_PRODUCER("sample = \"tests\";"), "cannot read the file"},
        {MINIMAL "brokers = ({ name = a; compression.type = lz4; }, { name = b; compression.type = "
                 "zstd; });",
         "differs between brokers"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(a_stated_ratio_is_read_either_way_up),
        READER_TEST(an_assumed_ratio_is_stated),
        READER_TEST(a_higher_level_costs_more),
        READER_TEST(leaders_re_encode_to_another_codec_only),
        READER_TEST(a_sample_is_measured_and_stored_as_figures),
        READER_TEST(what_kafka_would_not_take_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
