/* Every event goes to both the wheel and a plain heap, and must leave them in the same order. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/kernel.h"
#include "sim/random.h"
#include "tests/sim/checks.h"
#include "tests/sim/heap.h"

enum { EVENTS_PER_TRIAL = 30000 };

/* Random delays of many magnitudes. Times are rounded up to a grid, which makes ties. */
struct delays {
    int min_bits, max_bits;
    int64_t grid_ns;
};

struct trial {
    struct sim *sim;
    struct stream stream;
    struct delays delays;
    size_t pending_target;
    int64_t scheduled;
    bool stop_asked;
    struct heap oracle;
};

struct ticket {
    struct trial *trial;
    int64_t sequence;
};

static void schedule_some(struct trial *trial);

static void fire(void *owner)
{
    const struct ticket *ticket = owner;
    struct trial *trial = ticket->trial;
    assert_false(trial->stop_asked);
    struct heap_entry expected = heap_pop(&trial->oracle);
    assert_int_equal(trial->sim->now_ns, expected.time_ns);
    assert_int_equal(ticket->sequence, expected.sequence);

    schedule_some(trial);
    trial->stop_asked = stream_below(&trial->stream, 50) == 0;
    if (trial->stop_asked)
        sim_stop(trial->sim);
}

static int64_t draw_time_ns(struct trial *trial)
{
    struct delays delays = trial->delays;
    int bits =
        delays.min_bits + stream_below(&trial->stream, delays.max_bits - delays.min_bits + 1);
    int64_t delay_ns = (int64_t)(stream_bits(&trial->stream) % (UINT64_C(1) << bits));
    int64_t time_ns = MIN(trial->sim->now_ns + delay_ns, 2 * SIM_NEVER);
    return (time_ns + delays.grid_ns - 1) / delays.grid_ns * delays.grid_ns;
}

static void schedule(struct trial *trial)
{
    struct ticket *ticket = SIM_NEW(trial->sim, struct ticket, 1);
    *ticket = (struct ticket){trial, trial->scheduled++};
    int64_t time_ns = draw_time_ns(trial);
    sim_at(trial->sim, time_ns, fire, ticket);
    heap_push(&trial->oracle, (struct heap_entry){time_ns, ticket->sequence});
}

/* None, one or two, so that the number pending wanders around its target. */
static void schedule_some(struct trial *trial)
{
    int32_t count = stream_below(&trial->stream, 2) + (trial->oracle.count < trial->pending_target);
    while (count-- > 0 && trial->scheduled < EVENTS_PER_TRIAL)
        schedule(trial);
}

/* Events are scheduled before the run, while others fire, and while the run is stopped. */
static void run_trial(struct delays delays, size_t pending)
{
    struct trial trial = {
        .sim = sim_new(1),
        .stream = stream_named(pending, "trial", "events"),
        .delays = delays,
        .pending_target = pending,
    };
    while (trial.oracle.count < pending)
        schedule(&trial);
    do {
        schedule_some(&trial);
        trial.stop_asked = false;
        sim_run(trial.sim);
    } while (trial.stop_asked);
    assert_int_equal(trial.oracle.count, 0);
    assert_int_equal(trial.sim->events_fired, EVENTS_PER_TRIAL);
    sim_free(trial.sim);
}

static void assert_order_of_heap(struct delays delays)
{
    for (size_t pending = 1; pending <= 1000; pending *= 10)
        run_trial(delays, pending);
}

static void zero_delays_fire_in_order_of_scheduling(G_GNUC_UNUSED void **state)
{
    assert_order_of_heap((struct delays){.max_bits = 0, .grid_ns = 1});
}

static void delays_of_a_few_nanoseconds(G_GNUC_UNUSED void **state)
{
    assert_order_of_heap((struct delays){.max_bits = 8, .grid_ns = 1});
}

static void delays_of_one_magnitude(G_GNUC_UNUSED void **state)
{
    assert_order_of_heap((struct delays){.min_bits = 30, .max_bits = 30, .grid_ns = 1});
}

static void ties_scheduled_from_near_and_far(G_GNUC_UNUSED void **state)
{
    assert_order_of_heap((struct delays){.min_bits = 16, .max_bits = 28, .grid_ns = NS_PER_MS});
}

static void mixed_delays(G_GNUC_UNUSED void **state)
{
    assert_order_of_heap((struct delays){.max_bits = 45, .grid_ns = 1});
}

static void huge_delays_reach_the_top_level(G_GNUC_UNUSED void **state)
{
    assert_order_of_heap((struct delays){.max_bits = 61, .grid_ns = 1});
}

static void schedule_in_the_past(void *sim)
{
    sim_after(sim, -1, sim_stop, sim);
}

_Noreturn static void break_an_invariant(int error_pipe)
{
    dup2(error_pipe, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    struct sim *sim = sim_new(42);
    sim_at(sim, 1500 * NS_PER_MS, schedule_in_the_past, sim);
    sim_run(sim);
    _exit(0);
}

static void scheduling_in_the_past_aborts_with_seed_and_time(G_GNUC_UNUSED void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0)
        break_an_invariant(ends[1]);
    close(ends[1]);

    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    char message[1024] = "";
    assert_true(read(ends[0], message, sizeof message - 1) > 0);
    assert_non_null(strstr(message, "(seed 42, at 1.500000000 s)"));
    close(ends[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_delays_fire_in_order_of_scheduling),
        cmocka_unit_test(delays_of_a_few_nanoseconds),
        cmocka_unit_test(delays_of_one_magnitude),
        cmocka_unit_test(ties_scheduled_from_near_and_far),
        cmocka_unit_test(mixed_delays),
        cmocka_unit_test(huge_delays_reach_the_top_level),
        cmocka_unit_test(scheduling_in_the_past_aborts_with_seed_and_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
