#include <gsl/gsl_cdf.h>

#include "sim/distribution.h"
#include "tests/sim/checks.h"

enum { DRAWS = 100000 };

static void assert_follows(struct distribution distribution, double (*cdf)(double))
{
    struct stream stream = stream_named(1, "distribution", "draws");
    g_autofree double *draws = g_new(double, DRAWS);
    for (int i = 0; i < DRAWS; i++)
        draws[i] = distribution_draw(&distribution, &stream);
    assert_distributed(draws, DRAWS, cdf);
    assert_true(draws[0] >= 0);
    assert_mean("the mean", draws, DRAWS, distribution_mean(&distribution));
}

static double uniform_cdf(double x)
{
    return gsl_cdf_flat_P(x, 100, 300);
}

static void uniform(G_GNUC_UNUSED void **state)
{
    assert_follows(distribution_uniform(100, 300), uniform_cdf);
}

static double exponential_cdf(double x)
{
    return gsl_cdf_exponential_P(x, 40);
}

static void exponential(G_GNUC_UNUSED void **state)
{
    assert_follows(distribution_exponential(40), exponential_cdf);
}

static double normal_cdf(double x)
{
    return gsl_cdf_gaussian_P(x - 10, 20);
}

static void normal_with_a_third_of_its_draws_raised_to_zero(G_GNUC_UNUSED void **state)
{
    assert_follows(distribution_normal(10, 20), normal_cdf);
}

static double lognormal_cdf(double x)
{
    const double p99_deviations = 2.326348;
    return gsl_cdf_lognormal_P(x, log(2), log(40.0 / 2) / p99_deviations);
}

static void lognormal_by_median_and_p99(G_GNUC_UNUSED void **state)
{
    assert_follows(distribution_lognormal(2, 40), lognormal_cdf);
}

static void assert_constant(struct distribution distribution, double value)
{
    struct stream stream = stream_named(1, "distribution", "draws");
    assert_near("a draw", distribution_draw(&distribution, &stream), value, 0);
    assert_near("a sum", distribution_draw_sum(&distribution, &stream, 3), 3 * value, 0);
    assert_near("the mean", distribution_mean(&distribution), value, 0);
}

static void no_spread_gives_a_constant(G_GNUC_UNUSED void **state)
{
    assert_constant((struct distribution){0}, 0);
    assert_constant(distribution_constant(8), 8);
    assert_constant(distribution_normal(0, 0), 0);
    assert_constant(distribution_uniform(8, 8), 8);
    assert_constant(distribution_lognormal(8, 8), 8);
}

static double erlang_cdf(double x)
{
    return gsl_cdf_gamma_P(x, 5, 40);
}

static void a_sum_of_exponentials_is_erlang(G_GNUC_UNUSED void **state)
{
    struct distribution distribution = distribution_exponential(40);
    struct stream stream = stream_named(1, "distribution", "sums");
    g_autofree double *sums = g_new(double, DRAWS);
    for (int i = 0; i < DRAWS; i++)
        sums[i] = distribution_draw_sum(&distribution, &stream, 5);
    assert_distributed(sums, DRAWS, erlang_cdf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniform),
        cmocka_unit_test(exponential),
        cmocka_unit_test(normal_with_a_third_of_its_draws_raised_to_zero),
        cmocka_unit_test(lognormal_by_median_and_p99),
        cmocka_unit_test(no_spread_gives_a_constant),
        cmocka_unit_test(a_sum_of_exponentials_is_erlang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
