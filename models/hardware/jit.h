/* A JVM that has just started, and speeds up as it compiles. */
#pragma once

#include "models/hardware/cpu.h"
#include "sim/timer.h"

/* How many times as long a client's work takes at first. */
#define CLIENT_JIT_SLOWDOWN 4

struct jit {
    struct cpu *cpu; /* NULL until it first starts */
    struct timer step;
    int64_t started_ns, warmup_ns;
    double first_slowdown, slowdown; /* the second as now applied to the cores */
};

/* Starts it anew, if it has been started. With no `warmup_ns`, it does nothing. */
void jit_start(struct jit *jit, struct cpu *cpu, int64_t warmup_ns, double first_slowdown);
