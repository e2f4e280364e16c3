#include "tests/reader/support.h"

#define LIBRDKAFKA "client = librdkafka;"

static void it_has_its_own_defaults_whatever_the_kafka_version(void **state)
{
    const struct producer_spec *producer =
        read_spec(state, WITH_PRODUCER(LIBRDKAFKA) "kafka_version = 2.8;")->producers;
    assert_int_equal(producer->acks, ACKS_ALL);
    assert_false(producer->idempotent);
    assert_int_equal(producer->linger_ns, 5 * NS_PER_MS);
    assert_int_equal(producer->sticky_ns, 10 * NS_PER_MS);
    assert_int_equal(producer->batch_size_bytes, 1000000);
    assert_int_equal(producer->buffer_memory_bytes, GIB);
    assert_int_equal(producer->max_in_flight_requests, 1000000);
    assert_int_equal(producer->delivery_timeout_ns, 300 * NS_PER_S);
    assert_int_equal(
        PRODUCER_WITH(state, LIBRDKAFKA "enable.idempotence = true;")->max_in_flight_requests, 5);
}

static void either_of_its_names_for_a_setting_works(void **state)
{
    const struct producer_spec *producer =
        PRODUCER_WITH(state, "queue.buffering.max.ms = 0.5; request.required.acks = 1; "
                             "delivery.timeout.ms = 0;" LIBRDKAFKA);
    assert_int_equal(producer->linger_ns, NS_PER_MS / 2);
    assert_int_equal(producer->acks, ACKS_LEADER);
    assert_int_equal(producer->delivery_timeout_ns, SIM_NEVER);
    const struct scenario *both = read_with(
        state, WITH_PRODUCER(LIBRDKAFKA "queue.buffering.max.ms = 1;"), SETS("linger.ms=9"));
    assert_int_equal(both->spec.producers->linger_ns, 9 * NS_PER_MS);
    assert_int_equal(setting_of(both, "producer", "queue.buffering.max.ms")->status,
                     SETTING_IRRELEVANT);
}

static void a_setting_of_the_other_library_is_reported_and_does_nothing(void **state)
{
    const struct scenario *scenario =
        read_with(state, WITH_PRODUCER(LIBRDKAFKA "buffer.memory = 5;"), NULL);
    assert_int_equal(scenario->spec.producers->buffer_memory_bytes, GIB);
    assert_int_equal(setting_of(scenario, "producer", "buffer.memory")->status, SETTING_MISPLACED);
    scenario = read_with(state, WITH_PRODUCER("message.max.bytes = 5000;"), NULL);
    assert_int_equal(scenario->spec.producers->max_request_size_bytes, MIB);
    assert_int_equal(setting_of(scenario, "producer", "message.max.bytes")->status,
                     SETTING_MISPLACED);
}

static void a_name_that_brokers_have_too_is_ambiguous_only_beside_librdkafka(void **state)
{
    assert_int_equal(
        read_with(state, MINIMAL, SETS("message.max.bytes=50000"))->spec.topics->max_message_bytes,
        50000);
    g_autofree char *refusal =
        refusal_of(WITH_PRODUCER(LIBRDKAFKA) "brokers = {};", SETS("message.max.bytes=50000"));
    assert_contains(refusal, "several sections");
}

static void its_secrets_are_dropped(void **state)
{
    const struct scenario *scenario = read_with(
        state, WITH_PRODUCER(LIBRDKAFKA "sasl.password = hunter2; ssl.key.pem = hunter2;"), NULL);
    assert_null(strstr(scenario->resolved_text, "hunter2"));
    assert_string_equal(setting_of(scenario, "producer", "sasl.password")->value, "(hidden)");
}

static void nothing_outlives_its_transaction(void **state)
{
    const struct producer_spec *producer =
        PRODUCER_WITH(state, LIBRDKAFKA "transactional.id = x; transaction.timeout.ms = 5000;");
    assert_int_equal(producer->delivery_timeout_ns, 5 * NS_PER_S);
    assert_int_equal(producer->request_timeout_ns, 4900 * NS_PER_MS);
    g_autofree char *refusal = refusal_of(
        WITH_PRODUCER(LIBRDKAFKA "transactional.id = x; message.timeout.ms = 60001;"), NULL);
    assert_contains(refusal, "lower it to 60s");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(it_has_its_own_defaults_whatever_the_kafka_version),
        READER_TEST(either_of_its_names_for_a_setting_works),
        READER_TEST(a_setting_of_the_other_library_is_reported_and_does_nothing),
        READER_TEST(a_name_that_brokers_have_too_is_ambiguous_only_beside_librdkafka),
        READER_TEST(its_secrets_are_dropped),
        READER_TEST(nothing_outlives_its_transaction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
