#include "models/hardware/jit.h"

#define JIT_STEPS 64

/* The slowdown falls by the same factor in each step, to 1 at the end of the warm-up. */
static void compile(void *owner)
{
    struct jit *jit = owner;
    int64_t age_ns = jit->cpu->cores.sim->now_ns - jit->started_ns;
    double left = fmax(1 - (double)age_ns / (double)jit->warmup_ns, 0);
    cpu_change_slowdown(jit->cpu, &jit->slowdown, pow(jit->first_slowdown, left));
    if (left > 0)
        timer_set_after(&jit->step, jit->warmup_ns / JIT_STEPS + 1);
}

void jit_start(struct jit *jit, struct cpu *cpu, int64_t warmup_ns, double first_slowdown)
{
    if (!warmup_ns)
        return;
    if (!jit->cpu) {
        *jit = (struct jit){.cpu = cpu, .slowdown = 1};
        timer_init(&jit->step, cpu->cores.sim, compile, jit);
    }
    jit->started_ns = cpu->cores.sim->now_ns;
    jit->warmup_ns = warmup_ns;
    jit->first_slowdown = first_slowdown;
    compile(jit);
}
