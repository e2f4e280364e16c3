/* The signals that merely ask a process to end: Ctrl-C, `kill` and a closed terminal. */
#pragma once

#include <signal.h>

enum { ENDING_SIGNAL_COUNT = 3 };

struct ending_signals {
    struct sigaction earlier[ENDING_SIGNAL_COUNT];
};

/* Those that are ignored, as under nohup, stay so. */
void ending_signals_catch(struct ending_signals *signals, void (*handle)(int));
void ending_signals_release(const struct ending_signals *signals);
