/* Threads that take turns on a machine's cores, one step of work at a time. */
#pragma once

#include "sim/random.h"
#include "sim/server.h"

struct cpu {
    struct server cores;
    struct stream noise;
    double slowdown;
    int64_t wake_ns, context_switch_ns;
    struct thread *threads; /* a list */
    int64_t last_unblock_ns;
};

/* Awake from its first step until thread_sleep(), whether it runs, waits or queues for a core. */
struct thread {
    struct job step;
    struct cpu *cpu;
    struct thread *next;
    struct usage usage;
    int64_t slept_ns;
    event_fn *frozen_next; /* what a frozen thread will go on with */
    void *owner;
    bool step_ended_while_frozen;
};

void cpu_init(struct cpu *cpu, struct sim *sim, int64_t cores, const char *machine);

/* Replaces one of the factors of its slowdown. */
static inline void cpu_change_slowdown(struct cpu *cpu, double *factor, double slowdown)
{
    cpu->slowdown *= slowdown / *factor;
    *factor = slowdown;
}

/* Puts all its threads to sleep. None may begin a step until those under way have run out. */
void cpu_kill_threads(struct cpu *cpu);
bool cpu_is_quiet(const struct cpu *cpu);

void thread_init(struct thread *thread, struct cpu *cpu, void *owner);
/* Each of these is one step, and calls `next` with the owner when it ends. */
void thread_run(struct thread *thread, double cpu_ns, event_fn *next);
void thread_block(struct thread *thread, int64_t wait_ns, event_fn *next);
void thread_sleep(struct thread *thread);
/* Counts work as done since the thread last fell asleep, and returns how much of it fitted there.
 */
double thread_did_while_idle(struct thread *thread, double cpu_ns);

static inline bool thread_is_awake(const struct thread *thread)
{
    return thread->usage.active;
}

/* Holds back the end of the step under way: until thread_thaw(), or for ever after a crash.
 * No step may be begun meanwhile. */
void thread_freeze(struct thread *thread);
void thread_thaw(struct thread *thread);
