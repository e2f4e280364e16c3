/* Rolling restarts, autoscalers, rewinds, new partitions, and `set`. */
#include "tests/reader/support.h"

#define ON_GROUP(settings) WITH_EVENT("at = 1s; group = g;" settings)
#define ON_TOPIC(settings) WITH_EVENT("at = 1s; topic = t;" settings)
#define SET_GROUP(values) ON_GROUP("action = set; values = {" values "};")
#define SET_PRODUCER(producer, values) \
    WITH_PRODUCER(producer)            \
    "events = { at = 1s; action = set; producer = p; values = {" values "}; };"
#define ADD(at, total) \
    "{ at = " at "; action = add_partitions; topic = t; partitions = " total "; }"

static void actions_have_defaults(void **state)
{
    const struct event_spec *event =
        read_spec(state, ON_GROUP("action = rolling_restart;"))->events;
    assert_int_equal(event->batch, 1);
    assert_int_equal(event->down_ns, 10 * NS_PER_S);
    assert_int_equal(event->gap_ns, 10 * NS_PER_S);
    assert_false(event->kills);
    const struct spec *spec = read_spec(state, ON_GROUP("action = autoscale; lag = 10; max = 5;"));
    assert_int_equal(spec->events->least_count, 1);
    assert_int_equal(spec->events->every_ns, 15 * NS_PER_S);
    assert_int_equal(spec->events->cooldown_ns, 300 * NS_PER_S);
    assert_int_equal(spec->groups->most_members, 5);
}

static void partitions_are_added_in_the_order_of_time_and_only_within_the_run(void **state)
{
    const struct spec *spec =
        read_spec(state, WITH_TOPIC("count = 2;") "events = (" ADD("9s", "8") "," ADD(
                             "1s", "4") "," ADD("1h", "99") ");");
    assert_int_equal(spec->topics[0].most_partitions, 8);
    assert_int_equal(spec->topics[1].most_partitions, 8);
    assert_int_equal(spec->topics[1].partitions, 1);
}

static void members_that_wait_for_added_partitions_are_not_idle(void **state)
{
    read_spec(state, WITH_GROUP("count = 8;") "events = " ADD("9s", "7") ";");
    assert_warned(*state, "8 members for 7 partitions");
    assert_int_equal(read_with(state, WITH_GROUP("count = 8;") "events = " ADD("9s", "8") ";", NULL)
                         ->warnings->len,
                     0);
}

static void a_rate_can_be_set_to_nothing(void **state)
{
    const struct rate_shape *shape =
        &read_spec(state, SET_PRODUCER("", "rate = 0;"))->producers->rate_shape;
    assert_near(shape->points[shape->point_count - 1].records_per_s, 0, 0);
}

static void an_autoscaler_with_an_end_is_one_mistake(void **state G_GNUC_UNUSED)
{
    g_autofree char *message =
        refusal_of(ON_GROUP("action = autoscale; lag = 1; max = 3; for = 20s;"), NULL);
    assert_contains(message, "cannot be undone");
    assert_null(strchr(message, '\n'));
}

static int64_t amended_to(void **state, const char *text, size_t offset)
{
    const struct event_spec *event = read_spec(state, text)->events;
    assert_int_equal(event->amendment_count, 1);
    assert_int_equal(event->amendments->offset, offset);
    return *(const int64_t *)event->amendments->value;
}

static void set_reads_a_value_as_its_target_would(void **state)
{
    const size_t linger = offsetof(struct producer_spec, linger_ns),
                 batch = offsetof(struct producer_spec, batch_size_bytes);
    assert_int_equal(amended_to(state, SET_PRODUCER("", "linger_ms = 20;"), linger),
                     20 * NS_PER_MS);
    assert_int_equal(
        amended_to(state, SET_PRODUCER("client = librdkafka;", "queue.buffering.max.ms = 0.5;"),
                   linger),
        NS_PER_MS / 2);
    assert_int_equal(amended_to(state, SET_PRODUCER("", "batch.size = 0;"), batch), 1);
    assert_int_equal(
        amended_to(state, SET_PRODUCER("client = librdkafka;", "batch.size = 5MB;"), batch),
        1000000);
    assert_int_equal(amended_to(state, ON_TOPIC("action = set; values.retention.ms = -1;"),
                                offsetof(struct topic_spec, log.retention_ns)),
                     SIM_NEVER);
    assert_int_equal(read_spec(state, SET_GROUP("slow_record_every = 9; slow_record_time = 1s;"))
                         ->events->amendment_count,
                     2);
}

static void rates_become_steps_and_leave_the_past_alone(void **state)
{
    const struct producer_spec *producer =
        read_spec(
            state,
            WITH_PRODUCER(
                "rate = 10; record_size = 100;") "events = ({ at = 10s; for = 30s; action = set; "
                                                 "producer = p; values.rate = 20; },"
                                                 "{ at = 20s; for = 5s; every = 30s; action = set; "
                                                 "producer = p; values.rate = \"3kB/s\"; });")
            ->producers;
    static const struct {
        int64_t from_s;
        double records_per_s;
    } steps[] = {{0, 10}, {10, 20}, {20, 30}, {25, 20}, {40, 10}, {50, 30}, {55, 10}};
    assert_int_equal(producer->rate_shape.point_count, 2 * G_N_ELEMENTS(steps));
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const struct rate_point *point = &producer->rate_shape.points[2 * i];
        assert_int_equal(point->at_ns, steps[i].from_s * NS_PER_S);
        assert_near(point->records_per_s, steps[i].records_per_s, 0);
    }
    assert_near(producer->records_per_s, 10, 0);
}

static void an_action_that_does_not_fit_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {WITH_EVENT("at = 1s; action = rolling_restart; consumer = g-1;"),
         "needs a group, not one member"},
        {WITH_EVENT("at = 1s; action = set; producer = p-1; values.rate = 5;"),
         "needs a whole entry"},
        {ON_GROUP("action = rolling_restart; for = 1s;"), "cannot be undone"},
        {ON_GROUP("action = stop; kill = true;"), "only rolling_restart takes \"kill\""},
        {ON_GROUP("action = autoscale; max = 3;"), "as in lag = 1000"},
        {ON_GROUP("action = autoscale; lag = 3;"), "as in max = 12"},
        {ON_GROUP("action = autoscale; lag = 1; min = 4; max = 3;"), "min above its max"},
        {ON_GROUP("action = rewind;"), "needs a time"},
        {ON_GROUP("action = add_partitions; partitions = 9;"), "not an action for consumers"},
        {ON_TOPIC("action = crash;"), "use add_partitions, reassign or set"},
        {ON_TOPIC("action = add_partitions;"), "needs the new total"},
        {ON_TOPIC("action = add_partitions; partitions = 6;"), "already has 6 partitions"},
        {ON_TOPIC("action = add_partitions; partitions = 9; every = 5s;"), "cannot repeat"},
        {MINIMAL "events = (" ADD("9s", "8") "," ADD("1s", "12") ");", "already has 12 partitions"},
        {WITH_TOPIC("count = 9;") "events = " ADD("1s", "1000000") ";", "over the limit"},
        {WITH_EVENT("at = 1s; action = set; topic = u; values.retention.ms = 1;"),
         "no topic \"u\""},
    };
    ASSERT_REFUSED(examples);
}

static void a_value_that_cannot_be_set_or_would_do_nothing_is_refused(void **state G_GNUC_UNUSED)
{
    const struct example examples[] = {
        {ON_GROUP("action = set;"), "needs values"},
        {ON_GROUP("action = set; values = 5;"), "settings in braces"},
        {SET_GROUP(""), "settings in braces"},
        {SET_GROUP("session.timeout.ms = 9000;"), "cannot be changed during a run; use one of"},
        {SET_GROUP("max.poll.records = 0;"), "too low"},
        {SET_GROUP("worker_queue = 5;"), "does nothing without workers"},
        {SET_GROUP("forward_ratio = 2;"), "does nothing without forward_to"},
        {SET_GROUP("slow_record_time = 1s;"), "does nothing alone"},
        {SET_PRODUCER("", "linger.ms = 1; linger_ms = 2;"), "given twice"},
        {SET_PRODUCER("", "linger.ms = 90001;"), "raise delivery.timeout.ms"},
        {SET_PRODUCER("client = librdkafka;", "linger.ms = 300000;"), "below message.timeout.ms"},
        {SET_PRODUCER("", "batch.size = 33MiB;"), "above buffer.memory"},
        {SET_PRODUCER("", "rate = max;"), "only one steady rate"},
        {SET_PRODUCER("rate = max;", "rate = 5;"), "only one steady rate"},
        {WITH_EVENT("at = 1s; action = set; producer = p; for = 1ms; every = 2ms; values.rate "
                    "= 5;") "duration = 10m;",
         "use a shape that repeats"},
        {WITH_TOPIC("cleanup.policy = compact;") "producers.keys = uniform; events = { at = "
                                                 "1s; action = set; topic = t; "
                                                 "values.retention.ms = 1; };",
         "cleanup.policy needs delete"},
    };
    ASSERT_REFUSED(examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READER_TEST(actions_have_defaults),
        READER_TEST(partitions_are_added_in_the_order_of_time_and_only_within_the_run),
        READER_TEST(members_that_wait_for_added_partitions_are_not_idle),
        READER_TEST(a_rate_can_be_set_to_nothing),
        READER_TEST(an_autoscaler_with_an_end_is_one_mistake),
        READER_TEST(set_reads_a_value_as_its_target_would),
        READER_TEST(rates_become_steps_and_leave_the_past_alone),
        READER_TEST(an_action_that_does_not_fit_is_refused),
        READER_TEST(a_value_that_cannot_be_set_or_would_do_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
