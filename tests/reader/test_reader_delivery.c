/* Retries, size limits, and what the application does with a failure. */
#include "tests/reader/support.h"

#define WITH_DEAD_LETTERS(settings)                                            \
    "topics = ({ name = t; }, { name = dead; }, { name = many; count = 2; });" \
    "producers = { topic = t;" settings "};"

static void idempotence_is_what_conflicts_leave_of_it(void **state)
{
    assert_true(PRODUCER_WITH(state, "")->idempotent);
    assert_false(PRODUCER_WITH(state, "acks = 1;")->idempotent);
    assert_false(PRODUCER_WITH(state, "retries = 0;")->idempotent);
    assert_false(PRODUCER_WITH(state, "kafka_version = 2.8; acks = all;")->idempotent);
    assert_false(
        PRODUCER_WITH(state, "kafka_version = 3.9; max.in.flight.requests.per.connection = 6;")
            ->idempotent);
}

static void backoffs_follow_the_release(void **state)
{
    const struct {
        const char *text;
        int64_t retry_ms, retry_max_ms, reconnect_ms, reconnect_max_ms;
    } cases[] = {
        {WITH_PRODUCER(""), 100, 1000, 50, 1000},
        {WITH_PRODUCER("kafka_version = 3.6;"), 100, 100, 50, 1000},
        {WITH_PRODUCER("kafka_version = 3.6; retry.backoff.ms = 5000;"), 5000, 5000, 50, 1000},
        {WITH_PRODUCER("retry.backoff.ms = 5000;"), 1000, 1000, 50, 1000},
        {WITH_PRODUCER("reconnect.backoff.ms = 20;"), 100, 1000, 20, 20},
        {WITH_PRODUCER("reconnect.backoff.ms = 20; reconnect.backoff.max.ms = 80;"), 100, 1000, 20,
         80},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const struct producer_spec *producer = read_spec(state, cases[i].text)->producers;
        assert_int_equal(producer->retry_backoff_ns, cases[i].retry_ms * NS_PER_MS);
        assert_int_equal(producer->retry_backoff_max_ns, cases[i].retry_max_ms * NS_PER_MS);
        assert_int_equal(producer->reconnect_backoff_ns, cases[i].reconnect_ms * NS_PER_MS);
        assert_int_equal(producer->reconnect_backoff_max_ns, cases[i].reconnect_max_ms * NS_PER_MS);
    }
}

static void size_limits_reach_the_spec(void **state)
{
    const struct spec *spec =
        read_spec(state, WITH_BROKERS("message.max.bytes = 5MB; socket.request.max.bytes = 6MB;"));
    assert_int_equal(spec->topics->max_message_bytes, 5000000);
    assert_int_equal(spec->broker_entries->socket_request_max_bytes, 6000000);
    assert_int_equal(
        read_spec(state, WITH_TOPIC("max.message.bytes = 20000;"))->topics->max_message_bytes,
        20000);
}

static void a_dead_letter_topic_implies_its_policy(void **state)
{
    const struct producer_spec *producer =
        read_spec(state, WITH_DEAD_LETTERS("dead_letter_topic = dead;"))->producers;
    assert_int_equal(producer->on_failure, ON_FAILURE_DEAD_LETTER);
    assert_int_equal(producer->dead_letter_topic, 1);
    assert_int_equal(PRODUCER_WITH(state, "")->on_failure, ON_FAILURE_DROP);
    assert_int_equal(PRODUCER_WITH(state, "on_failure = resend;")->on_failure, ON_FAILURE_RESEND);
}

static void dead_letters_need_one_topic_of_their_own(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_DEAD_LETTERS("on_failure = dead_letter;"), "need a topic"},
        {WITH_DEAD_LETTERS("dead_letter_topic = deed;"), "did you mean dead"},
        {WITH_DEAD_LETTERS("dead_letter_topic = t;"), "already writes to t"},
        {WITH_DEAD_LETTERS("dead_letter_topic = many;"), "several topics"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(idempotence_is_what_conflicts_leave_of_it),
        READER_TEST(backoffs_follow_the_release),
        READER_TEST(size_limits_reach_the_spec),
        READER_TEST(a_dead_letter_topic_implies_its_policy),
        READER_TEST(dead_letters_need_one_topic_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
