/* Times the hold model on one scheduler. Prints events per CPU second, then the clock after
 * warm-up, which is the same for all schedulers if they did the same work. */
#include "tests/bench/hold.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#define MIN_TIMED_CPU_S 0.25
/* Enough that reading the CPU clock between rounds costs nothing. */
#define MIN_ROUND_EVENTS 20000

static double cpu_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static int64_t round_events(const struct hold *hold)
{
    return MAX(hold->pending, MIN_ROUND_EVENTS);
}

static int64_t run_round(const struct engine *engine, struct hold *hold)
{
    hold->events_left = round_events(hold);
    return engine->run(hold);
}

static double events_per_cpu_s(const struct engine *engine, struct hold *hold)
{
    double start_s = cpu_s();
    int64_t events = 0;
    for (; cpu_s() - start_s < MIN_TIMED_CPU_S; events += round_events(hold))
        run_round(engine, hold);
    return (double)events / (cpu_s() - start_s);
}

int main(int argc, char **argv)
{
    struct hold hold = {.delays = stream_named(1, "hold", "delays")};
    if (argc != 3 || !g_ascii_string_to_signed(argv[2], 10, 1, INT32_MAX, &hold.pending, NULL)) {
        fputs("Usage: hold wheel|ns3::SCHEDULER PENDING_EVENTS\n", stderr);
        return 2;
    }
    hold.scheduler = argv[1];
    const struct engine *engine = g_str_equal(argv[1], "wheel") ? &wheel_engine : &ns3_engine;

    engine->fill(&hold);
    int64_t warm_ns = run_round(engine, &hold);
    printf("%.0f %" PRId64 "\n", events_per_cpu_s(engine, &hold), warm_ns);
    engine->clear(&hold);
    return 0;
}
