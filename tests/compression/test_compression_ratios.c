#include "scenarios/reader/compression/compression.h"
#include "tests/compression/samples.h"

enum { AT_64, AT_128, AT_1K = 4, AT_2K, AT_16K = 8, AT_64K = 10, AT_1M = 14 };

static const struct compressor NONE = {CODEC_NONE, 0};
static const struct compressor GZIP = {CODEC_GZIP, GZIP_LEVEL_DEFAULT};
static const struct compressor SNAPPY = {CODEC_SNAPPY, 0};
static const struct compressor LZ4 = {CODEC_LZ4, LZ4_LEVEL_DEFAULT};
static const struct compressor ZSTD = {CODEC_ZSTD, ZSTD_LEVEL_DEFAULT};
static const struct compressor *const DEFAULTS[] = {&GZIP, &SNAPPY, &LZ4, &ZSTD};

static void assert_same(struct compression_spec a, struct compression_spec b)
{
    assert_int_equal(a.codec, b.codec);
    assert_memory_equal(a.ratios, b.ratios, sizeof a.ratios);
    assert_true(a.compress_byte_ns == b.compress_byte_ns);
    assert_true(a.compress_batch_ns == b.compress_batch_ns);
    assert_true(a.decompress_byte_ns == b.decompress_byte_ns);
    assert_true(a.decompress_batch_ns == b.decompress_batch_ns);
}

static void assert_plausible(struct compression_spec spec)
{
    for (int i = 1; i < RATIO_POINTS; i++)
        assert_true(spec.ratios[i] > 0 && spec.ratios[i] <= spec.ratios[i - 1]);
    assert_true(spec.compress_byte_ns > 0 && spec.decompress_byte_ns > 0);
    assert_true(spec.compress_batch_ns > 0 && spec.decompress_batch_ns > 0);
}

/* The sizes are those that Kafka 3.9's own streams write for these bytes. */
static void framing_is_kafkas(G_GNUC_UNUSED void **state)
{
    const char plain[] = "no repeats";
    assert_int_equal(compressed_bytes(GZIP, plain, strlen(plain)), 30);
    assert_int_equal(compressed_bytes(SNAPPY, plain, strlen(plain)), 32);
    assert_int_equal(compressed_bytes(LZ4, plain, strlen(plain)), 25);
    assert_int_equal(compressed_bytes(ZSTD, plain, strlen(plain)), 22);
}

static void a_lone_value_of_100_bytes_is_a_record_of_109(G_GNUC_UNUSED void **state)
{
    struct sample *sample = sample_of_noise(1, 100);
    struct compression_spec spec = compression_of_sample(LZ4, sample);
    for (int i = 0; i < RATIO_POINTS; i++)
        assert_near("ratio", spec.ratios[i], (109 + 15) / 109.0, 1e-6);
    sample_free(sample);
}

static void larger_batches_compress_better(G_GNUC_UNUSED void **state)
{
    struct sample *sample = sample_of_events(2000);
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTS); i++) {
        struct compression_spec spec = compression_of_sample(*DEFAULTS[i], sample);
        assert_true(spec.ratios[AT_64] > 0.9 && spec.ratios[AT_64] == spec.ratios[AT_128]);
        assert_true(spec.ratios[AT_1K] < 0.6 * spec.ratios[AT_128]);
        assert_true(spec.ratios[AT_16K] < 0.8 * spec.ratios[AT_1K]);
        assert_same(spec, compression_of_sample(*DEFAULTS[i], sample));
    }
    sample_free(sample);
}

static void a_short_sample_is_never_repeated_to_fill_a_batch(G_GNUC_UNUSED void **state)
{
    struct sample *sample = sample_of_noise(10, 200);
    struct compression_spec spec = compression_of_sample(ZSTD, sample);
    assert_true(spec.ratios[AT_1M] == spec.ratios[AT_2K + 1]);
    assert_true(spec.ratios[AT_1M] > 0.5);
    sample_free(sample);
}

static void only_entropy_coders_gain_on_noise(G_GNUC_UNUSED void **state)
{
    struct sample *sample = sample_of_noise(100, 1000);
    assert_near("ratio", compression_of_sample(GZIP, sample).ratios[AT_16K], 0.55, 0.05);
    assert_near("ratio", compression_of_sample(ZSTD, sample).ratios[AT_16K], 0.55, 0.05);
    assert_true(compression_of_sample(SNAPPY, sample).ratios[AT_16K] > 0.9);
    assert_true(compression_of_sample(LZ4, sample).ratios[AT_16K] > 0.9);
    sample_free(sample);
}

static void a_higher_level_buys_ratio_with_cpu(G_GNUC_UNUSED void **state)
{
    const struct compressor pairs[][2] = {
        {{CODEC_GZIP, GZIP_LEVEL_MIN}, {CODEC_GZIP, GZIP_LEVEL_MAX}},
        {LZ4, {CODEC_LZ4, LZ4_LEVEL_MIN}}, /* the default is the fastest of all */
        {{CODEC_LZ4, LZ4_LEVEL_MIN}, {CODEC_LZ4, LZ4_LEVEL_MAX}},
        {{CODEC_ZSTD, ZSTD_LEVEL_MIN}, ZSTD},
        {ZSTD, {CODEC_ZSTD, ZSTD_LEVEL_MAX}},
    };
    struct sample *sample = sample_of_events(500);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        struct compression_spec fast = compression_of_sample(pairs[i][0], sample);
        struct compression_spec thorough = compression_of_sample(pairs[i][1], sample);
        assert_true(thorough.ratios[AT_64K] < fast.ratios[AT_64K]);
        assert_true(thorough.compress_byte_ns > 2 * fast.compress_byte_ns);
        assert_true(compression_of_typical_json(pairs[i][1]).ratios[AT_16K] <
                    compression_of_typical_json(pairs[i][0]).ratios[AT_16K]);
    }
    sample_free(sample);
}

static void every_level_has_an_assumed_curve_and_costs(G_GNUC_UNUSED void **state)
{
    assert_plausible(compression_of_typical_json(SNAPPY));
    for (int level = GZIP_LEVEL_MIN; level <= GZIP_LEVEL_MAX; level++)
        assert_plausible(compression_of_typical_json((struct compressor){CODEC_GZIP, level}));
    for (int level = LZ4_LEVEL_MIN; level <= LZ4_LEVEL_MAX; level++)
        assert_plausible(compression_of_typical_json((struct compressor){CODEC_LZ4, level}));
    for (int level = ZSTD_LEVEL_MIN; level <= ZSTD_LEVEL_MAX; level++)
        assert_plausible(compression_of_typical_json((struct compressor){CODEC_ZSTD, level}));
}

static void a_default_by_another_name_is_the_same(G_GNUC_UNUSED void **state)
{
    assert_same(compression_of_typical_json(GZIP),
                compression_of_typical_json((struct compressor){CODEC_GZIP, 6}));
    assert_same(compression_of_typical_json(ZSTD),
                compression_of_typical_json((struct compressor){CODEC_ZSTD, 0}));
}

static void a_stated_ratio_holds_from_16_kib(G_GNUC_UNUSED void **state)
{
    const double ratios[] = {0.001, 0.3, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
        struct compression_spec spec = compression_at_ratio(LZ4, ratios[i]);
        assert_plausible(spec);
        assert_true(spec.ratios[AT_16K] == ratios[i] && spec.ratios[AT_1M] == ratios[i]);
        assert_true(spec.ratios[AT_16K - 1] > ratios[i] && spec.ratios[AT_64] > 1);
    }
}

static void a_stated_ratio_carries_over_to_another_codec(G_GNUC_UNUSED void **state)
{
    double as_zstd = equivalent_ratio(LZ4, 0.5, ZSTD);
    assert_near("ratio", as_zstd, 0.32, 0.02);
    assert_near("ratio", equivalent_ratio(ZSTD, as_zstd, LZ4), 0.5, 1e-6);
    assert_true(equivalent_ratio(ZSTD, 0.9, LZ4) == 1);
    assert_true(equivalent_ratio(LZ4, 1, ZSTD) == 1);
}

static void stored_ratios_give_the_same_spec(G_GNUC_UNUSED void **state)
{
    struct sample *sample = sample_of_events(100);
    struct compression_spec spec = compression_of_sample(GZIP, sample);
    assert_same(compression_from_ratios(GZIP, spec.ratios), spec);
    sample_free(sample);
}

static void no_codec_is_all_zero(G_GNUC_UNUSED void **state)
{
    const struct compression_spec zero = {0};
    struct sample *sample = sample_of_events(1);
    assert_same(compression_of_sample(NONE, sample), zero);
    assert_same(compression_at_ratio(NONE, 0.5), zero);
    assert_same(compression_of_typical_json(NONE), zero);
    assert_same(compression_from_ratios(NONE, (double[RATIO_POINTS]){0.5}), zero);
    sample_free(sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(framing_is_kafkas),
        cmocka_unit_test(a_lone_value_of_100_bytes_is_a_record_of_109),
        cmocka_unit_test(larger_batches_compress_better),
        cmocka_unit_test(a_short_sample_is_never_repeated_to_fill_a_batch),
        cmocka_unit_test(only_entropy_coders_gain_on_noise),
        cmocka_unit_test(a_higher_level_buys_ratio_with_cpu),
        cmocka_unit_test(every_level_has_an_assumed_curve_and_costs),
        cmocka_unit_test(a_default_by_another_name_is_the_same),
        cmocka_unit_test(a_stated_ratio_holds_from_16_kib),
        cmocka_unit_test(a_stated_ratio_carries_over_to_another_codec),
        cmocka_unit_test(stored_ratios_give_the_same_spec),
        cmocka_unit_test(no_codec_is_all_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
