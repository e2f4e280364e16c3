#include <math.h>

#include "analysis/experiments/requirements.h"
#include "tests/analysis/made_up_run.h"
#include "tests/analysis/testing.h"

static void free_outcome(void *outcome)
{
    outcome_free(outcome);
}

/* Two runs of 100,000 samples each; tests spoil the second. */
static int make_runs(void **state)
{
    struct scenario *scenario = small_scenario(NULL);
    GPtrArray *outcomes = g_ptr_array_new_with_free_func(free_outcome);
    g_ptr_array_add(outcomes, healthy_outcome(scenario));
    g_ptr_array_add(outcomes, healthy_outcome(scenario));
    scenario_free(scenario);
    *state = outcomes;
    return 0;
}

static int free_runs(void **state)
{
    g_ptr_array_unref(*state);
    return 0;
}

static void spoil(const GPtrArray *outcomes, const char *name, double value)
{
    set_cluster_metric(outcomes->pdata[1], name, value);
}

static enum requirement_status status_of(const GPtrArray *outcomes, const char *name,
                                         enum comparator comparator, double bound)
{
    struct requirement requirement = {
        "", {name, metric_find(name), NO_EXCERPT}, comparator, .bound = bound};
    return requirement_check(&requirement, outcomes, NULL).status;
}

static enum requirement_status under_50(const GPtrArray *outcomes, const char *name)
{
    return status_of(outcomes, name, BELOW, 50);
}

static void comparators_hold_on_the_right_side(void **state)
{
    static const char *const met_for_9_10_11[] = {
        [BELOW] = "--+",     [AT_MOST] = "-++",  [EQUAL] = "-+-",
        [NOT_EQUAL] = "+-+", [AT_LEAST] = "++-", [ABOVE] = "+--",
    };
    for (enum comparator comparator = BELOW; comparator <= ABOVE; comparator++)
        for (int i = 0; i < 3; i++)
            assert_int_equal(status_of(*state, "produce_latency_p99_ms", comparator, 9 + i),
                             met_for_9_10_11[comparator][i] == '+' ? REQUIREMENT_MET
                                                                   : REQUIREMENT_MISSED);
}

static void one_bad_seed_misses(void **state)
{
    spoil(*state, "produce_latency_p99_ms", 51);
    spoil(*state, "e2e_latency_p99_ms", NAN);
    assert_int_equal(under_50(*state, "produce_latency_p99_ms"), REQUIREMENT_MISSED);
    assert_int_equal(under_50(*state, "e2e_latency_p99_ms"), REQUIREMENT_NO_SAMPLES);
}

static void failures_that_outnumber_the_tail_miss(void **state)
{
    spoil(*state, "records_failed", 600);
    assert_int_equal(under_50(*state, "produce_latency_p99_ms"), REQUIREMENT_MET);
    spoil(*state, "records_refused", 600);
    assert_int_equal(under_50(*state, "produce_latency_p99_ms"), REQUIREMENT_UNRELIABLE);
    assert_int_equal(under_50(*state, "e2e_latency_p99_ms"), REQUIREMENT_UNRELIABLE);
    assert_int_equal(under_50(*state, "produce_latency_p50_ms"), REQUIREMENT_MET);
}

static void only_overdue_pending_records_count(void **state)
{
    spoil(*state, "records_pending", 20);
    assert_int_equal(under_50(*state, "produce_latency_max_ms"), REQUIREMENT_MET);
    spoil(*state, "records_pending", 2000);
    assert_int_equal(under_50(*state, "produce_latency_p99_ms"), REQUIREMENT_UNRELIABLE);
}

static void records_never_read_spoil_only_end_to_end_latency(void **state)
{
    spoil(*state, "unread_end_records", 5000);
    spoil(*state, "unread_age_end_ms", 20000);
    assert_int_equal(under_50(*state, "e2e_latency_p99_ms"), REQUIREMENT_UNRELIABLE);
    assert_int_equal(under_50(*state, "produce_latency_p99_ms"), REQUIREMENT_MET);
}

static void an_unfinished_operation_has_no_time_yet(void **state)
{
    spoil(*state, "reassignment_s", 20);
    assert_int_equal(under_50(*state, "reassignment_s"), REQUIREMENT_MET);
    spoil(*state, "reassigning_partitions", 1);
    assert_int_equal(under_50(*state, "reassignment_s"), REQUIREMENT_UNRELIABLE);
}

static void every_sign_of_being_unfinished_exists(G_GNUC_UNUSED void **state)
{
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++)
        if (metric->unfinished_if && !metric_find(metric->unfinished_if))
            assert_int_not_equal(finding_code_find(metric->unfinished_if), FINDING_CODE_COUNT);
}

#define WITH_RUNS(test) cmocka_unit_test_setup_teardown(test, make_runs, free_runs)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RUNS(comparators_hold_on_the_right_side),
        WITH_RUNS(an_unfinished_operation_has_no_time_yet),
        cmocka_unit_test(every_sign_of_being_unfinished_exists),
        WITH_RUNS(one_bad_seed_misses),
        WITH_RUNS(failures_that_outnumber_the_tail_miss),
        WITH_RUNS(only_overdue_pending_records_count),
        WITH_RUNS(records_never_read_spoil_only_end_to_end_latency),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
