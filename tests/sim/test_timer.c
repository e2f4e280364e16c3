#include "sim/random.h"
#include "sim/timer.h"
#include "tests/sim/checks.h"

/* A timer beside its naive model, which is only the time at which it must expire. */
struct subject {
    struct timer timer;
    int64_t expected_ns;
    struct stream stream;
    int32_t horizon_ns;
    int moves_left, expiries;
};

static void set_at_random(struct subject *subject)
{
    int64_t delay_ns = stream_below(&subject->stream, subject->horizon_ns);
    subject->expected_ns = subject->timer.sim->now_ns + delay_ns;
    timer_set_after(&subject->timer, delay_ns);
}

static void expire(void *owner)
{
    struct subject *subject = owner;
    assert_int_equal(subject->timer.sim->now_ns, subject->expected_ns);
    assert_false(timer_is_set(&subject->timer));
    subject->expected_ns = SIM_NEVER;
    subject->expiries++;
    if (stream_below(&subject->stream, 2))
        set_at_random(subject);
}

static void move_or_cancel(void *owner)
{
    struct subject *subject = owner;
    struct sim *sim = subject->timer.sim;
    assert_true(subject->expected_ns >= sim->now_ns);
    assert_int_equal(timer_is_set(&subject->timer), subject->expected_ns != SIM_NEVER);
    if (stream_below(&subject->stream, 4)) {
        set_at_random(subject);
    } else {
        subject->expected_ns = SIM_NEVER;
        timer_cancel(&subject->timer);
    }
    if (--subject->moves_left)
        sim_after(sim, stream_below(&subject->stream, subject->horizon_ns / 2), move_or_cancel,
                  subject);
}

/* On the short horizons, moves, expiries and stale wake-ups often share an instant. */
static void expires_as_the_naive_model_does(G_GNUC_UNUSED void **state)
{
    struct subject subjects[] = {{.horizon_ns = 4}, {.horizon_ns = 20}, {.horizon_ns = 1000000}};
    struct sim *sim = sim_new(1);
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        timer_init(&subjects[i].timer, sim, expire, &subjects[i]);
        subjects[i].expected_ns = SIM_NEVER;
        subjects[i].stream = stream_named(i, "timer", "moves");
        subjects[i].moves_left = 50000;
        sim_at(sim, 0, move_or_cancel, &subjects[i]);
    }
    sim_run(sim);
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        assert_int_equal(subjects[i].expected_ns, SIM_NEVER);
        assert_true(subjects[i].expiries > 1000);
    }
    sim_free(sim);
}

static void count_expiry(void *expiries)
{
    ++*(int *)expiries;
}

static void only_moving_earlier_queues_an_event(G_GNUC_UNUSED void **state)
{
    struct sim *sim = sim_new(1);
    struct timer timer;
    int expiries = 0;
    timer_init(&timer, sim, count_expiry, &expiries);
    timer_set(&timer, 500);
    for (int64_t deadline_ns = 1; deadline_ns <= 1000; deadline_ns++)
        timer_set(&timer, deadline_ns);
    sim_run(sim);
    assert_int_equal(expiries, 1);
    assert_int_equal(sim->now_ns, 1000);
    assert_int_equal(sim->events_fired, 3); /* at 1, 500 and 1000 */
    sim_free(sim);
}

static void a_deadline_at_or_past_never_does_not_expire(G_GNUC_UNUSED void **state)
{
    struct sim *sim = sim_new(1);
    struct timer timer;
    int expiries = 0;
    timer_init(&timer, sim, count_expiry, &expiries);
    for (int i = 0; i < 2; i++) {
        timer_set_after(&timer, NS_PER_S);
        timer_set_after(&timer, ns_from_double(INFINITY));
        assert_false(timer_is_set(&timer));
        sim_run(sim);
    }
    assert_int_equal(expiries, 0);
    assert_int_equal(sim->now_ns, 2 * NS_PER_S);
    sim_free(sim);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expires_as_the_naive_model_does),
        cmocka_unit_test(only_moving_earlier_queues_an_event),
        cmocka_unit_test(a_deadline_at_or_past_never_does_not_expire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
