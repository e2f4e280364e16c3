#include <gsl/gsl_statistics_double.h>

#include "models/protocol/hashes.h"
#include "models/protocol/key_walk.h"
#include "tests/models/runs.h"

enum { TRIALS = 400 };

static void walk_often(const struct key_population *population, int64_t records, double *listed)
{
    for (uint64_t i = 0; i < TRIALS; i++) {
        g_autofree struct key_walk *walk = key_walk_new(population, stream_at(1, i));
        listed[i] = key_walk_to(walk, records);
    }
}

static double mean_listed(const struct keys_spec *keys, int32_t partition, int32_t partition_count,
                          int64_t records)
{
    struct arena arena = {0};
    double listed[TRIALS];
    walk_often(&key_populations_new(&arena, keys, partition_count)[partition], records, listed);
    arena_clear(&arena);
    return gsl_stats_mean(listed, 1, TRIALS);
}

static void even_keys_follow_the_coupon_collector_in_mean_and_spread(G_GNUC_UNUSED void **state)
{
    const struct key_population even = {&(struct key_class){100000, 1e-5}, 1, 0};
    double listed[TRIALS];
    walk_often(&even, 100000, listed);
    assert_near("mean", gsl_stats_mean(listed, 1, TRIALS), 100000 * (1 - exp(-1)), 100);
    /* A leap's keys are spread evenly, which takes a little from the variance. */
    assert_near("spread", gsl_stats_sd(listed, 1, TRIALS), sqrt(1e5 * (exp(-1) - 2 * exp(-2))), 12);
    walk_often(&even, 100000000, listed);
    assert_near("all", gsl_stats_min(listed, 1, TRIALS), 100000, 0);
    assert_near("no more", gsl_stats_max(listed, 1, TRIALS), 100000, 0);
}

static void skewed_keys_are_met_where_their_hashes_put_them(G_GNUC_UNUSED void **state)
{
    enum { KEYS = 5000, PARTITIONS = 4, RECORDS = 3000 };
    for (int32_t partition = 0; partition < PARTITIONS; partition++) {
        double weights[KEYS], total = 0, expected = 0;
        for (int i = 0; i < KEYS; i++) {
            g_autofree char *key = g_strdup_printf("%d", i + 1);
            weights[i] =
                partition_for_key(key, strlen(key), PARTITIONS) == partition ? 1.0 / (i + 1) : 0;
            total += weights[i];
        }
        for (int i = 0; i < KEYS; i++)
            expected += 1 - pow(1 - weights[i] / total, RECORDS);
        const struct keys_spec skewed = {.kind = KEYS_ZIPF, .count = KEYS, .skew = 1};
        assert_near("skewed", mean_listed(&skewed, partition, PARTITIONS, RECORDS), expected,
                    0.02 * expected);
    }
}

static void a_few_records_of_many_keys_are_all_new(G_GNUC_UNUSED void **state)
{
    const struct keys_spec many = {.kind = KEYS_ZIPF, .count = 1000000000};
    assert_near("many", mean_listed(&many, 0, 1, 1000), 1000, 2);
    assert_near("uniform", mean_listed(&(struct keys_spec){.kind = KEYS_UNIFORM}, 0, 1, 1000), 1000,
                0);
}

static void listed_keys_are_met_only_where_they_are_placed(G_GNUC_UNUSED void **state)
{
    struct keys_spec listed = {.kind = KEYS_LISTED,
                               .hash = KEY_HASH_CRC32,
                               .count = 1,
                               .names = (const char *[]){"123456789"},
                               .shares = (double[]){1}};
    assert_near("its own", mean_listed(&listed, 2, 10, 100), 1, 0);
    assert_near("another", mean_listed(&listed, 3, 10, 100), 0, 0);
    listed.shares[0] = 0.3;
    assert_near("among keys that never repeat", mean_listed(&listed, 0, 1, 1000), 701, 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_keys_follow_the_coupon_collector_in_mean_and_spread),
        cmocka_unit_test(skewed_keys_are_met_where_their_hashes_put_them),
        cmocka_unit_test(a_few_records_of_many_keys_are_all_new),
        cmocka_unit_test(listed_keys_are_met_only_where_they_are_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
