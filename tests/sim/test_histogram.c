#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "sim/histogram.h"
#include "sim/random.h"
#include "tests/sim/checks.h"

enum { VALUES = 5000, MAX_WEIGHT = 8 };

/* Holds every sample, a weighted one repeatedly. */
struct oracle {
    size_t count;
    double samples[2 * VALUES * MAX_WEIGHT];
};

struct fixture {
    struct arena arena;
    struct histogram histogram, other;
    struct oracle oracle;
};

static int set_up(void **state)
{
    struct fixture *fixture = *state = g_new0(struct fixture, 1);
    histogram_init(&fixture->histogram, &fixture->arena);
    histogram_init(&fixture->other, &fixture->arena);
    return 0;
}

static int tear_down(void **state)
{
    struct fixture *fixture = *state;
    arena_clear(&fixture->arena);
    g_free(fixture);
    return 0;
}

/* Weights grow with the value, so that ignoring them would move every quantile. */
static void add_between(struct histogram *histogram, struct oracle *oracle, double min, double max)
{
    struct stream stream = stream_named(oracle->count, "histogram", "values");
    for (int i = 0; i < VALUES; i++) {
        double position = stream_uniform(&stream);
        int64_t value = (int64_t)(min * pow(max / min, position));
        int weight = 1 + (int)(position * (double)MAX_WEIGHT);
        histogram_add(histogram, value, weight);
        while (weight-- > 0)
            oracle->samples[oracle->count++] = (double)value;
    }
}

static void assert_agree(const struct histogram *histogram, struct oracle *oracle)
{
    gsl_sort(oracle->samples, 1, oracle->count);
    assert_int_equal(histogram->weight, oracle->count);
    for (int permille = 0; permille < 1000; permille++) {
        double quantile = permille / 1000.0;
        double exact = oracle->samples[(size_t)(quantile * (double)oracle->count)];
        /* No bucket is narrower than 1. */
        assert_near("a quantile", histogram_quantile(histogram, quantile), exact,
                    fmax(1, 0.008 * exact));
    }
    assert_near("the minimum", histogram_quantile(histogram, 0), oracle->samples[0], 0);
    assert_near("the maximum", histogram_quantile(histogram, 1), oracle->samples[oracle->count - 1],
                0);
    double mean = gsl_stats_mean(oracle->samples, 1, oracle->count);
    assert_near("the mean", histogram_mean(histogram), mean, 1e-12 * mean);
}

static void assert_empty(const struct histogram *histogram)
{
    assert_true(isnan(histogram_mean(histogram)));
    assert_true(isnan(histogram_quantile(histogram, 0.5)));
}

static void agrees_with_sorted_samples_over_the_whole_range(void **state)
{
    struct fixture *fixture = *state;
    add_between(&fixture->histogram, &fixture->oracle, 0.5, 9e18);
    assert_agree(&fixture->histogram, &fixture->oracle);
}

static void merging_gives_the_union(void **state)
{
    struct fixture *fixture = *state;
    add_between(&fixture->histogram, &fixture->oracle, 1e5, 1e7);
    add_between(&fixture->other, &fixture->oracle, 1e3, 1e9);
    histogram_merge(&fixture->histogram, &fixture->other);
    assert_agree(&fixture->histogram, &fixture->oracle);
}

static void merging_an_empty_one_changes_nothing(void **state)
{
    struct fixture *fixture = *state;
    histogram_merge(&fixture->histogram, &fixture->other);
    assert_empty(&fixture->histogram);
    add_between(&fixture->histogram, &fixture->oracle, 1e5, 1e7);
    histogram_merge(&fixture->histogram, &fixture->other);
    assert_agree(&fixture->histogram, &fixture->oracle);
}

static void clearing_forgets_everything(void **state)
{
    struct fixture *fixture = *state;
    add_between(&fixture->histogram, &fixture->oracle, 1e3, 1e9);
    histogram_clear(&fixture->histogram);
    assert_empty(&fixture->histogram);
    fixture->oracle.count = 0;
    add_between(&fixture->histogram, &fixture->oracle, 1e5, 1e7);
    assert_agree(&fixture->histogram, &fixture->oracle);
}

static void a_single_value_is_exact_whatever_its_weight(void **state)
{
    struct fixture *fixture = *state;
    histogram_add(&fixture->histogram, 70 * NS_PER_MS, INT64_C(1) << 50);
    assert_near("the median", histogram_quantile(&fixture->histogram, 0.5), 70e6, 0);
    assert_near("the mean", histogram_mean(&fixture->histogram), 70e6, 0);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(agrees_with_sorted_samples_over_the_whole_range),
        WITH_FIXTURE(merging_gives_the_union),
        WITH_FIXTURE(merging_an_empty_one_changes_nothing),
        WITH_FIXTURE(clearing_forgets_everything),
        WITH_FIXTURE(a_single_value_is_exact_whatever_its_weight),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
