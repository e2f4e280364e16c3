#include "models/controller/placement.h"
#include "tests/sim/checks.h"

enum { BROKERS = 6, PARTITIONS = 60, REPLICAS = 3 };

static void replicas_take_different_racks_and_leaders_are_even(G_GNUC_UNUSED void **state)
{
    static const int32_t racks[BROKERS] = {0, 1, 2, 0, 1, 2};
    for (uint64_t seed = 0; seed < 50; seed++) {
        struct stream stream = stream_at(seed, 0);
        int32_t replicas[PARTITIONS][REPLICAS];
        place_replicas(&stream, BROKERS, racks, PARTITIONS, REPLICAS, replicas[0]);
        int led[BROKERS] = {0};
        for (int i = 0; i < PARTITIONS; i++) {
            led[replicas[i][0]]++;
            int racks_used = 0;
            for (int j = 0; j < REPLICAS; j++)
                racks_used |= 1 << racks[replicas[i][j]];
            assert_int_equal(racks_used, 7);
        }
        for (int broker = 0; broker < BROKERS; broker++)
            assert_int_equal(led[broker], PARTITIONS / BROKERS);
    }
}

static void a_small_rack_gets_more_for_each_broker(G_GNUC_UNUSED void **state)
{
    static const int32_t racks[BROKERS] = {0, 1, 1, 1, 1, 1};
    struct stream stream = stream_at(1, 0);
    int32_t replicas[PARTITIONS][REPLICAS];
    place_replicas(&stream, BROKERS, racks, PARTITIONS, REPLICAS, replicas[0]);
    for (int i = 0; i < PARTITIONS; i++) {
        int brokers_used = 0;
        for (int j = 0; j < REPLICAS; j++)
            brokers_used |= 1 << replicas[i][j];
        assert_int_equal(__builtin_popcount((unsigned)brokers_used), REPLICAS);
        assert_true(brokers_used & 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_take_different_racks_and_leaders_are_even),
        cmocka_unit_test(a_small_rack_gets_more_for_each_broker),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
