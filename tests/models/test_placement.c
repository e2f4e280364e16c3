#include "models/consumer/assignor.h"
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

static void ranges_put_every_topics_surplus_on_the_same_members(G_GNUC_UNUSED void **state)
{
    int32_t partitions[] = {0, 1, 2, 3, 4};
    struct topic_metadata topics[] = {{.partition_count = 4, .partitions = partitions},
                                      {.partition_count = 1, .partitions = partitions + 4}};
    struct metadata metadata = {.topics = topics};
    struct group_spec group = {.topic_count = 2, .topics = (int32_t[]){0, 1}};
    /* A1: static members first, by the text of their ids. */
    struct group_part members[] = {{.member_id = 1},
                                   {.member_id = 2, .instance_id = "g-2"},
                                   {.member_id = 10, .instance_id = "g-10"}};
    struct arena arena = {0};
    struct pool requests = {&arena, sizeof(struct request), NULL};
    struct request *sync = request_new(&requests, API_SYNC_GROUP);
    assign_ranges(&metadata, &group, members, 3, &requests, sync);
    static const uint64_t owners[] = {10, 10, 2, 1, 10};
    assert_int_equal(sync->part_count, 5);
    for (int i = 0; i < 5; i++)
        assert_int_equal(sync->group_parts[i].member_id, owners[sync->group_parts[i].partition]);
    arena_clear(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replicas_take_different_racks_and_leaders_are_even),
        cmocka_unit_test(a_small_rack_gets_more_for_each_broker),
        cmocka_unit_test(ranges_put_every_topics_surplus_on_the_same_members),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
