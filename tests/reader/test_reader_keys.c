/* Keys and partitioners. */
#include "tests/reader/support.h"

static void weights_become_shares_of_partitions(void **state)
{
    const struct producer_spec *producer = PRODUCER_WITH(state, "keys = [5, 3, 2, 0, 0, 0];");
    assert_int_equal(producer->keys.kind, KEYS_PARTITION_SHARES);
    assert_int_equal(producer->keys.count, 6);
    assert_near(producer->keys.shares[1], 0.3, 1e-12);

    producer = PRODUCER_WITH(
        state, "keys = { shares = [1, 1, 1, 1, 0, 0]; }; partitioner.ignore.keys = true;");
    assert_near(producer->keys.shares[0], 0.25, 0);
    assert_false(producer->partitioner_ignore_keys);
}

static void listed_keys_set_the_size_of_a_key(void **state)
{
    const struct producer_spec *producer =
        PRODUCER_WITH(state, "keys = { list = [\"a\", \"bcdef\"]; shares = [3, 1]; };");
    assert_int_equal(producer->keys.kind, KEYS_LISTED);
    assert_string_equal(producer->keys.names[1], "bcdef");
    assert_near(producer->keys.shares[0], 0.75, 0);
    assert_int_equal(producer->key_bytes, 2);
    assert_near(PRODUCER_WITH(state, "keys = { list = [a, b]; };")->keys.shares[1], 0.5, 0);
}

static void hot_keys_split_their_share(void **state)
{
    const struct producer_spec *producer =
        PRODUCER_WITH(state, "keys = { distribution = hot; count = 2; share = 0.3; };");
    assert_int_equal(producer->keys.kind, KEYS_LISTED);
    assert_string_equal(producer->keys.names[1], "2");
    assert_near(producer->keys.hot_share, 0.15, 0);
    assert_int_equal(producer->key_bytes, 16);
}

static void the_partitioner_follows_version_and_class(void **state)
{
    const struct {
        char *version, *class;
        enum partitioner partitioner;
        bool ignores_keys, is_adaptive;
    } cases[] = {
        {"kafka_version=3.2", "partitioner.class=null", PARTITIONER_STICKY_BY_BATCH, false, false},
        {"kafka_version=3.3", "partitioner.class=null", PARTITIONER_STICKY_BY_BYTES, false, true},
        {"kafka_version=3.9",
         "partitioner.class=class org.apache.kafka.clients.producer.internals.DefaultPartitioner",
         PARTITIONER_STICKY_BY_BATCH, false, false},
        {"kafka_version=3.9", "partitioner.class=UniformStickyPartitioner",
         PARTITIONER_STICKY_BY_BATCH, true, false},
        {"kafka_version=4.0",
         "partitioner.class=org.apache.kafka.clients.producer.RoundRobinPartitioner",
         PARTITIONER_ROUND_ROBIN, true, false},
        {"kafka_version=4.0", "partitioner.class=com.shop.RoundRobinPartitioner",
         PARTITIONER_STICKY_BY_BYTES, false, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct producer_spec *producer =
            read_with(state, MINIMAL, SETS(cases[i].version, cases[i].class))->spec.producers;
        assert_int_equal(producer->partitioner, cases[i].partitioner);
        assert_int_equal(producer->partitioner_ignore_keys, cases[i].ignores_keys);
        assert_int_equal(producer->adaptive_partitioning, cases[i].is_adaptive);
    }
}

static void only_adaptive_partitioning_avoids_brokers(void **state)
{
    const char *text = WITH_PRODUCER("partitioner.availability.timeout.ms = 7;");
    assert_int_equal(read_spec(state, text)->producers->partitioner_availability_timeout_ns,
                     7 * NS_PER_MS);
    const struct scenario *fixed =
        read_with(state, text, SETS("partitioner.adaptive.partitioning.enable=false"));
    assert_int_equal(fixed->spec.producers->partitioner_availability_timeout_ns, 0);
}

static void impossible_keys_are_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_PRODUCER("keys = [0.9, 0.1];"), "2 shares for the 6 partitions of t"},
        {WITH_PRODUCER("keys = [0, 0, 0, 0, 0, 0];"), "all are 0"},
        {WITH_PRODUCER("keys = [];"), "it is empty"},
        {WITH_PRODUCER("keys = { list = [a, b]; shares = [1]; };"), "1 shares for 2 keys"},
        {WITH_PRODUCER("keys = { list = ([a]); };"), "not a key"},
        {WITH_PRODUCER("keys = hot;"), "it has no share"},
        {WITH_PRODUCER("keys = { distribution = hot; share = 30; };"), "at most 1"},
        {WITH_PRODUCER("partitioner.class = DefaultPartitioner;"), "4.0 and later have no"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(weights_become_shares_of_partitions),
        READER_TEST(listed_keys_set_the_size_of_a_key),
        READER_TEST(hot_keys_split_their_share),
        READER_TEST(the_partitioner_follows_version_and_class),
        READER_TEST(only_adaptive_partitioning_avoids_brokers),
        READER_TEST(impossible_keys_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
