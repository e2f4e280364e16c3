#include <gsl/gsl_cdf.h>

#include "sim/random.h"
#include "tests/sim/checks.h"

enum { DRAWS = 50000 };

static double *draw_uniforms(struct stream stream)
{
    double *draws = g_new(double, DRAWS);
    for (int i = 0; i < DRAWS; i++)
        draws[i] = stream_uniform(&stream);
    return draws;
}

static double uniform_cdf(double x)
{
    return gsl_cdf_flat_P(x, 0, 1);
}

/* The output of the authors' xoshiro256plusplus.c from the same state. */
static void gives_the_reference_output(G_GNUC_UNUSED void **state)
{
    const uint64_t expected[] = {
        41943041U,
        58720359U,
        3588806011781223U,
        3591011842654386U,
        9228616714210784205U,
        9973669472204895162U,
        14011001112246962877U,
        12406186145184390807U,
    };
    struct stream stream = {{1, 2, 3, 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_int_equal(stream_bits(&stream), expected[i]);
}

static void the_same_name_repeats_its_draws(G_GNUC_UNUSED void **state)
{
    g_autofree char *owner = g_strdup("web-1");
    g_autofree double *first = draw_uniforms(stream_named(7, "web-1", "sizes"));
    g_autofree double *again = draw_uniforms(stream_named(7, owner, "sizes"));
    assert_memory_equal(first, again, DRAWS * sizeof *first);
}

static void streams_with_similar_names_are_independent(G_GNUC_UNUSED void **state)
{
    const struct stream neighbours[] = {
        stream_named(8, "web-1", "sizes"),
        stream_named(7 + (UINT64_C(1) << 32), "web-1", "sizes"),
        stream_named(7, "web-2", "sizes"),
        stream_named(7, "web-1", "size"),
        stream_named(7, "web-1s", "izes"),
        stream_named(7, "sizes", "web-1"),
        stream_at(stream_key(7, "web-1", "sizes"), 1),
    };
    g_autofree double *draws = draw_uniforms(stream_named(7, "web-1", "sizes"));
    for (size_t i = 0; i < G_N_ELEMENTS(neighbours); i++) {
        g_autofree double *others = draw_uniforms(neighbours[i]);
        assert_uncorrelated(draws, others, DRAWS);
    }
}

static void assert_uniform_and_independent(double *draws)
{
    assert_uncorrelated(draws, draws + 1, DRAWS - 1);
    assert_distributed(draws, DRAWS, uniform_cdf);
    assert_true(draws[0] >= 0 && draws[DRAWS - 1] < 1);
}

static void successive_draws_are_uniform_and_independent(G_GNUC_UNUSED void **state)
{
    g_autofree double *draws = draw_uniforms(stream_named(1, "web-1", "sizes"));
    assert_uniform_and_independent(draws);
}

static void so_are_the_first_draws_of_successive_indexes(G_GNUC_UNUSED void **state)
{
    g_autofree double *draws = g_new(double, DRAWS);
    for (uint64_t index = 0; index < DRAWS; index++) {
        struct stream stream = stream_at(stream_key(1, "web-1", "arrivals"), index);
        draws[index] = stream_uniform(&stream);
    }
    assert_uniform_and_independent(draws);
}

static double die_cdf(double face)
{
    return (face + 1) / 6;
}

static void integers_are_equally_likely(G_GNUC_UNUSED void **state)
{
    struct stream stream = stream_named(1, "die", "faces");
    g_autofree double *draws = g_new(double, DRAWS);
    for (int i = 0; i < DRAWS; i++)
        draws[i] = stream_below(&stream, 6);
    assert_distributed(draws, DRAWS, die_cdf);
}

static void gsl_draws_from_the_stream_itself(G_GNUC_UNUSED void **state)
{
    struct stream stream = stream_named(1, "web-1", "sizes");
    struct stream copy = stream;
    gsl_rng generator = stream_as_gsl(&stream);
    assert_int_equal(gsl_rng_get(&generator), stream_bits(&copy));
    assert_true(gsl_rng_uniform(&generator) == stream_uniform(&copy));
    assert_int_equal(stream_bits(&stream), stream_bits(&copy));
    assert_int_equal(gsl_rng_max(&generator), UINT64_MAX);
}

static void gsl_can_seed_a_stream(G_GNUC_UNUSED void **state)
{
    struct stream stream = {0};
    gsl_rng generator = stream_as_gsl(&stream);
    gsl_rng_set(&generator, 5);
    uint64_t first = gsl_rng_get(&generator);
    gsl_rng_set(&generator, 6);
    assert_int_not_equal(gsl_rng_get(&generator), first);
    gsl_rng_set(&generator, 5);
    assert_int_equal(gsl_rng_get(&generator), first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_the_reference_output),
        cmocka_unit_test(the_same_name_repeats_its_draws),
        cmocka_unit_test(streams_with_similar_names_are_independent),
        cmocka_unit_test(successive_draws_are_uniform_and_independent),
        cmocka_unit_test(so_are_the_first_draws_of_successive_indexes),
        cmocka_unit_test(integers_are_equally_likely),
        cmocka_unit_test(gsl_draws_from_the_stream_itself),
        cmocka_unit_test(gsl_can_seed_a_stream),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
