/* A1-A5, on seeded random groups. Brokers 0 to 2 are each in the zone of their number. */
#include "models/protocol/assignor.h"
#include "sim/random.h"
#include "tests/sim/checks.h"

enum { ZONES = 3, MOST_TOPICS = 4, MOST_PARTITIONS = 30, MOST_MEMBERS = 14, TRIALS = 500 };

struct fixture {
    struct metadata metadata;
    struct group_spec group;
    struct topic_metadata topics[MOST_TOPICS];
    struct partition_metadata partitions[MOST_TOPICS * MOST_PARTITIONS];
    int32_t indexes[MOST_TOPICS * MOST_PARTITIONS]; /* 0, 1, 2 and so on */
    struct partition_state states[MOST_TOPICS * MOST_PARTITIONS];
    const struct partition_state *latest[MOST_TOPICS * MOST_PARTITIONS];
    struct metadata_log log;
    int32_t member_count;
    struct candidate members[MOST_MEMBERS];
    int32_t owners[MOST_TOPICS * MOST_PARTITIONS]; /* by partition; they are also the claims */
};

static void set_up(struct fixture *fixture, enum assignor assignor)
{
    *fixture = (struct fixture){
        .metadata = {.broker_zones = fixture->indexes,
                     .log = &fixture->log,
                     .topics = fixture->topics,
                     .partitions = fixture->partitions},
        .log.latest = fixture->latest,
        .group = {.assignor = assignor, .topics = fixture->indexes},
    };
    for (int32_t i = 0; i < MOST_TOPICS * MOST_PARTITIONS; i++) {
        fixture->indexes[i] = i;
        fixture->owners[i] = NOBODY;
        fixture->latest[i] = &fixture->states[i];
    }
}

/* Each partition has one replica, in the zones by turns. */
static void add_topic(struct fixture *fixture, int32_t size)
{
    static const char *const names[MOST_TOPICS] = {"a", "b", "c", "d"};
    struct metadata *metadata = &fixture->metadata;
    int32_t topic = metadata->topic_count++;
    fixture->group.topic_count++;
    fixture->topics[topic] =
        (struct topic_metadata){.name = names[topic],
                                .partition_count = size,
                                .partitions = &fixture->indexes[metadata->partition_count]};
    for (int32_t number = 0; number < size; number++) {
        fixture->states[metadata->partition_count] = (struct partition_state){
            .replica_count = 1, .replicas = &fixture->indexes[number % ZONES]};
        fixture->partitions[metadata->partition_count++] =
            (struct partition_metadata){topic, number};
    }
}

static void add_member(struct fixture *fixture, uint64_t member_id, const char *instance_id,
                       int32_t zone)
{
    fixture->members[fixture->member_count++] = (struct candidate){member_id, instance_id, zone, 1};
}

static void set_up_at_random(struct fixture *fixture, enum assignor assignor, struct stream *stream)
{
    set_up(fixture, assignor);
    for (int32_t i = stream_below(stream, MOST_TOPICS); i >= 0; i--)
        add_topic(fixture, 1 + stream_below(stream, MOST_PARTITIONS));
    for (int32_t i = stream_below(stream, MOST_MEMBERS); i >= 0; i--)
        add_member(fixture, stream_bits(stream), NULL, NO_ZONE);
}

/* Returns how many partitions left a member that is still there. */
static int32_t assign(struct fixture *fixture)
{
    struct division division;
    int32_t moved = 0;
    division_init(&division, &fixture->metadata, &fixture->group);
    for (int32_t member = 0; member < fixture->member_count; member++) {
        division_add_member(&division, fixture->members[member]);
        for (int32_t partition = 0; partition < fixture->metadata.partition_count; partition++)
            if (fixture->owners[partition] == member)
                division_claim(&division, partition);
    }
    division_assign(&division);
    assert_int_equal(division.lot_count, fixture->metadata.partition_count);
    for (int32_t i = 0; i < division.lot_count; i++) {
        const struct lot *lot = &division.lots[i];
        assert_int_equal(lot->partition, i);
        assert_in_range(lot->owner, 0, (uintmax_t)fixture->member_count - 1);
        moved += lot->claimant != NOBODY && lot->claimant != lot->owner;
        fixture->owners[i] = lot->owner;
    }
    division_clear(&division);
    return moved;
}

static int32_t count_owned(const struct fixture *fixture, int32_t member, int32_t from,
                           int32_t count)
{
    int32_t owned = 0;
    for (int32_t i = from; i < from + count; i++)
        owned += fixture->owners[i] == member;
    return owned;
}

static void assert_balanced(const struct fixture *fixture, int32_t from, int32_t count)
{
    uintmax_t each = (uintmax_t)(count / fixture->member_count);
    for (int32_t member = 0; member < fixture->member_count; member++)
        assert_in_range(count_owned(fixture, member, from, count), each, each + 1);
}

/* Whoever has more than its share keeps it, and as many as there is a surplus keep one more. */
static int32_t fewest_moves(const struct fixture *fixture)
{
    int32_t total = fixture->metadata.partition_count, each = total / fixture->member_count;
    int32_t excess = 0, members_above = 0;
    for (int32_t member = 0; member < fixture->member_count; member++) {
        int32_t above = MAX(count_owned(fixture, member, 0, total) - each, 0);
        excess += above;
        members_above += above > 0;
    }
    return excess - MIN(members_above, total % fixture->member_count);
}

static void ranges_put_every_topics_surplus_on_the_same_members(G_GNUC_UNUSED void **state)
{
    struct fixture fixture;
    set_up(&fixture, ASSIGNOR_RANGE);
    add_topic(&fixture, 4);
    add_topic(&fixture, 1);
    add_member(&fixture, 1, NULL, NO_ZONE);
    add_member(&fixture, 2, "g-2", NO_ZONE);
    add_member(&fixture, 3, "g-10", NO_ZONE);
    assign(&fixture);
    /* Static members come first, in the order of their ids as text. */
    const int32_t expected[] = {2, 2, 1, 0, 2};
    assert_memory_equal(fixture.owners, expected, sizeof expected);
}

static void ranges_are_runs_that_balance_each_topic(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct stream stream = stream_at(seed, 0);
        struct fixture fixture;
        set_up_at_random(&fixture, ASSIGNOR_RANGE, &stream);
        assign(&fixture);
        for (int32_t i = 0; i < fixture.metadata.topic_count; i++)
            assert_balanced(&fixture, fixture.topics[i].partitions[0],
                            fixture.topics[i].partition_count);
        for (int32_t i = 1; i < fixture.metadata.partition_count; i++)
            assert_true(fixture.partitions[i].number == 0 ||
                        fixture.members[fixture.owners[i - 1]].member_id <=
                            fixture.members[fixture.owners[i]].member_id);
    }
}

static void round_robin_deals_across_topics(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct stream stream = stream_at(seed, 0);
        struct fixture fixture;
        set_up_at_random(&fixture, ASSIGNOR_ROUND_ROBIN, &stream);
        assign(&fixture);
        assert_balanced(&fixture, 0, fixture.metadata.partition_count);
        for (int32_t i = fixture.member_count; i < fixture.metadata.partition_count; i++)
            assert_int_equal(fixture.owners[i], fixture.owners[i - fixture.member_count]);
    }
}

static void sticky_balances_with_the_fewest_moves_and_then_rests(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct stream stream = stream_at(seed, 0);
        struct fixture fixture;
        set_up_at_random(&fixture, ASSIGNOR_STICKY, &stream);
        for (int round = 0; round < 5; round++) {
            int32_t fewest = fewest_moves(&fixture);
            assert_int_equal(assign(&fixture), fewest);
            assert_balanced(&fixture, 0, fixture.metadata.partition_count);
            assert_int_equal(assign(&fixture), 0);
            int32_t count = 1 + stream_below(&stream, MOST_MEMBERS);
            fixture.member_count = MIN(fixture.member_count, count);
            while (fixture.member_count < count)
                add_member(&fixture, stream_bits(&stream), NULL, NO_ZONE);
        }
    }
}

/* A7: were a kept partition to move in the second round, there would be a third. */
static void
what_a_cooperative_round_withholds_is_all_that_the_next_one_places(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct stream stream = stream_at(seed, 0);
        struct fixture fixture;
        set_up_at_random(&fixture, ASSIGNOR_STICKY, &stream);
        for (int32_t i = 0; seed % 2 && i < fixture.member_count; i++)
            fixture.members[i].zone = stream_below(&stream, ZONES);
        int32_t before[G_N_ELEMENTS(fixture.owners)];
        for (size_t i = 0; i < G_N_ELEMENTS(before); i++)
            fixture.owners[i] = before[i] = stream_below(&stream, fixture.member_count);
        assign(&fixture);
        for (size_t i = 0; i < G_N_ELEMENTS(before); i++)
            if (fixture.owners[i] != before[i])
                fixture.owners[i] = NOBODY;
        assert_int_equal(assign(&fixture), 0);
    }
}

static void racks_are_followed_wherever_balance_allows(G_GNUC_UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= TRIALS; seed++) {
        struct stream stream = stream_at(seed, 0);
        struct fixture fixture;
        int32_t members = ZONES * (1 + stream_below(&stream, 3));
        set_up(&fixture, seed % 2 ? ASSIGNOR_RANGE : ASSIGNOR_STICKY);
        for (int32_t i = stream_below(&stream, MOST_TOPICS); i >= 0; i--)
            add_topic(&fixture, members * (1 + stream_below(&stream, 3)));
        for (int32_t i = 0; i < members; i++)
            add_member(&fixture, stream_bits(&stream), NULL, i % ZONES);
        assign(&fixture);
        for (int32_t i = 0; i < fixture.metadata.partition_count; i++)
            assert_int_equal(fixture.members[fixture.owners[i]].zone,
                             fixture.states[i].replicas[0]);

        for (int32_t i = 0; i < members; i++)
            fixture.members[i].zone = stream_below(&stream, ZONES);
        assign(&fixture);
        assert_balanced(&fixture, 0, fixture.metadata.partition_count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_put_every_topics_surplus_on_the_same_members),
        cmocka_unit_test(ranges_are_runs_that_balance_each_topic),
        cmocka_unit_test(round_robin_deals_across_topics),
        cmocka_unit_test(sticky_balances_with_the_fewest_moves_and_then_rests),
        cmocka_unit_test(what_a_cooperative_round_withholds_is_all_that_the_next_one_places),
        cmocka_unit_test(racks_are_followed_wherever_balance_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
