#include "analysis/ending_signals.h"

#include <stddef.h>

static const int numbers[ENDING_SIGNAL_COUNT] = {SIGINT, SIGTERM, SIGHUP};

void ending_signals_catch(struct ending_signals *signals, void (*handle)(int))
{
    const struct sigaction catching = {.sa_handler = handle, .sa_flags = SA_RESTART};
    for (int i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        sigaction(numbers[i], NULL, &signals->earlier[i]);
        if (signals->earlier[i].sa_handler != SIG_IGN)
            sigaction(numbers[i], &catching, NULL);
    }
}

void ending_signals_release(const struct ending_signals *signals)
{
    for (int i = 0; i < ENDING_SIGNAL_COUNT; i++)
        sigaction(numbers[i], &signals->earlier[i], NULL);
}
