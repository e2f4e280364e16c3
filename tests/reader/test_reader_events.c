/* Events on producers and brokers. */
#include "tests/reader/support.h"

#define AT_1S(settings)                                                  \
    WITH_PRODUCER("count = 2;")                                          \
    "brokers = ({ name = a; ids = [7]; }, { name = b; ids = [9, 4]; });" \
    "events = ({ at = 1s;" settings "});"

static void a_producer_is_aimed_at_whole_or_by_instance(void **state)
{
    const struct event_spec *event =
        read_spec(state, AT_1S("action = crash; producer = p;"))->events;
    assert_int_equal(event->target, TARGET_PRODUCER);
    assert_int_equal(event->instance, EVERY_INSTANCE);
    assert_int_equal(
        read_spec(state, AT_1S("action = pause; producer = \"p-2\";"))->events->instance, 1);
}

static void a_broker_is_found_by_its_id(void **state)
{
    const struct event_spec *event =
        read_spec(state, AT_1S("action = slow; broker = 4; resource = cpu; factor = 2.5;"))->events;
    assert_int_equal(event->target, TARGET_BROKER);
    assert_int_equal(event->entry, 2);
    assert_int_equal(event->resource, SLOW_CPU);
    assert_near(event->factor, 2.5, 0);
}

static void what_cannot_be_played_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {AT_1S("action = pause; broker = 1; for = 1s;"), "no broker \"1\""},
        {AT_1S("action = slow; broker = 7; factor = 2;"), "needs a resource"},
        {AT_1S("action = slow; broker = 7; resource = disk;"), "needs a factor"},
        {AT_1S("action = stop; producer = p; factor = 2;"), "only slow takes \"factor\""},
        {AT_1S("action = scale; producer = p; count = 3;"), "not an action for producers"},
        {AT_1S("action = stop; producer = \"p-3\";"), "has no instance 3"},
        {AT_1S("action = stop; producer = q;"), "no producer \"q\""},
        {AT_1S("action = stop; producer = p; broker = 7;"), "needs one target"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(a_producer_is_aimed_at_whole_or_by_instance),
        READER_TEST(a_broker_is_found_by_its_id),
        READER_TEST(what_cannot_be_played_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
