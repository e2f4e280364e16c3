#include "tests/models/random_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/sim/checks.h"

/* A run takes well under a second. */
enum { HANG_S = 120 };

void append_choices(GString *text, struct stream *stream, const char *pattern)
{
    g_auto(GStrv) pieces = g_strsplit_set(pattern, "<>", -1);
    for (int i = 0; pieces[i]; i++) {
        g_auto(GStrv) choices = g_strsplit(pieces[i], "|", i % 2 ? -1 : 1);
        if (choices[0])
            g_string_append(text, choices[stream_below(stream, (int32_t)g_strv_length(choices))]);
    }
}

static uint64_t from_environment(const char *name, uint64_t usual)
{
    const char *text = g_getenv(name);
    return text ? g_ascii_strtoull(text, NULL, 10) : usual;
}

/* In a process of its own, so that a crash or a hang is one more failure. */
static bool passes(const char *scenario, property_fn *broken_property)
{
    (void)fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        g_setenv("CMOCKA_TEST_ABORT", "1", TRUE);
        alarm(HANG_S);
        const char *broken = broken_property(scenario);
        if (broken)
            g_printerr("# %s\n", broken);
        exit(broken != NULL);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

void check_random_scenarios(uint64_t trials, scenario_fn *random_scenario,
                            property_fn *broken_property)
{
    uint64_t first = from_environment("BROKERSIM_FIRST_SEED", 1);
    for (uint64_t seed = first; seed < first + from_environment("BROKERSIM_TRIALS", trials);
         seed++) {
        g_autofree char *scenario = random_scenario(seed);
        if (!passes(scenario, broken_property)) {
            g_printerr("%s", scenario);
            fail_msg("save the scenario above to repeat this");
        }
    }
}
