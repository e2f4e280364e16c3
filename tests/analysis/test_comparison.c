#include <gsl/gsl_randist.h>
#include <math.h>

#include "analysis/experiments/comparison.h"
#include "tests/analysis/made_up_run.h"
#include "tests/analysis/testing.h"

#define P99 "produce_latency_p99_ms"

enum { SEEDS = 5, A = 0, B = 1 };

static int make_experiment(void **state)
{
    struct experiment *experiment = experiment_new("compare", SEEDS);
    for (int side = A; side <= B; side++)
        g_assert_true(experiment_add(experiment, small_scenario(NULL), "small", 0, NULL));
    for (size_t i = 0; i < experiment->trials->len; i++) {
        struct trial *trial = &g_array_index(experiment->trials, struct trial, i);
        trial->outcome = healthy_outcome(trial->variant->scenario);
        g_ptr_array_add(trial->variant->outcomes, trial->outcome);
    }
    *state = experiment;
    return 0;
}

static int free_experiment(void **state)
{
    experiment_free(*state);
    return 0;
}

static void set_side(const struct experiment *experiment, int side, const char *name,
                     const double values[SEEDS])
{
    const struct variant *variant = experiment->variants->pdata[side];
    for (size_t i = 0; i < SEEDS; i++)
        set_cluster_metric(variant->outcomes->pdata[i], name, values[i]);
}

static enum reading reading_of(const struct experiment *experiment, const char *name)
{
    struct comparison comparison = comparison_make(experiment);
    const struct change *change = &g_array_index(comparison.changes, struct change, 0);
    while (change->metric != metric_find(name))
        change++;
    enum reading reading = change->reading;
    comparison_clear(&comparison);
    return reading;
}

static void intervals_match_the_t_table(G_GNUC_UNUSED void **state)
{
    const double samples[] = {1, 2, 3, 4, 5};
    double standard_error = sqrt(2.5 / 5);
    assert_true(estimate_mean(samples, 5, 1).mean == 3);
    assert_true(fabs(estimate_mean(samples, 5, 1).margin / standard_error - 2.776) < 0.001);
    assert_true(fabs(estimate_mean(samples, 5, 5).margin / standard_error - 4.604) < 0.001);
    assert_true(isnan(estimate_mean(samples, 1, 1).margin));
}

static void pairing_finds_a_change_smaller_than_the_spread_between_seeds(void **state)
{
    set_side(*state, A, P99, (double[]){10, 20, 30, 40, 50});
    set_side(*state, B, P99, (double[]){10, 20, 30, 40, 50});
    assert_int_equal(reading_of(*state, P99), READING_SAME);
    set_side(*state, B, P99, (double[]){8, 18.1, 27.9, 38, 48});
    assert_int_equal(reading_of(*state, P99), READING_BETTER);
    set_side(*state, B, P99, (double[]){12, 22.1, 31.9, 42, 52});
    assert_int_equal(reading_of(*state, P99), READING_WORSE);
    set_side(*state, B, P99, (double[]){10.1, 20.1, 30.1, 40.1, 50.1});
    assert_int_equal(reading_of(*state, P99), READING_NEGLIGIBLE);
    set_side(*state, B, P99, (double[]){8, 18, NAN, 38, 48});
    assert_int_equal(reading_of(*state, P99), READING_NO_SAMPLES);
}

static void a_change_that_only_an_uncorrected_interval_would_claim_is_noise(void **state)
{
    set_side(*state, B, P99, (double[]){11, 12, 13, 14, 15});
    assert_int_equal(reading_of(*state, P99), READING_WITHIN_NOISE);
}

static void a_latency_that_leaves_records_out_wins_nothing_but_can_lose(void **state)
{
    set_side(*state, B, "records_refused", (double[]){0, 0, 5000, 0, 0});
    set_side(*state, B, P99, (double[]){5, 5, 5, 5, 5});
    assert_int_equal(reading_of(*state, P99), READING_UNRELIABLE);
    set_side(*state, B, P99, (double[]){50, 50, 50, 50, 50});
    assert_int_equal(reading_of(*state, P99), READING_WORSE);
}

static bool claims_anything(const struct experiment *experiment)
{
    struct comparison comparison = comparison_make(experiment);
    bool claims = false;
    for (size_t i = 0; i < comparison.changes->len; i++)
        claims |=
            g_array_index(comparison.changes, struct change, i).reading > READING_WITHIN_NOISE;
    comparison_clear(&comparison);
    return claims;
}

static void noise_in_every_metric_is_claimed_about_once_in_twenty(void **state)
{
    enum { TRIALS = 400 };
    const struct experiment *experiment = *state;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    int claims = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        for (size_t run = 0; run < experiment->trials->len; run++)
            for (size_t metric = 0; metric < metric_count; metric++)
                g_array_index(experiment->trials, struct trial, run).outcome->cluster[metric] =
                    100 + gsl_ran_gaussian(random, 10);
        claims += claims_anything(experiment);
    }
    gsl_rng_free(random);
    assert_in_range(claims, TRIALS / 50, TRIALS / 12);
}

#define WITH_EXPERIMENT(test) \
    cmocka_unit_test_setup_teardown(test, make_experiment, free_experiment)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_match_the_t_table),
        WITH_EXPERIMENT(pairing_finds_a_change_smaller_than_the_spread_between_seeds),
        WITH_EXPERIMENT(a_change_that_only_an_uncorrected_interval_would_claim_is_noise),
        WITH_EXPERIMENT(a_latency_that_leaves_records_out_wins_nothing_but_can_lose),
        WITH_EXPERIMENT(noise_in_every_metric_is_claimed_about_once_in_twenty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
