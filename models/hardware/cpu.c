#include "models/hardware/cpu.h"

#include <glib.h>

/* A step varies as if it were made of independent pieces of this mean length, so short steps vary
 * most. Real latencies are skewed likewise, and equal steps would hold threads in lockstep. */
#define PIECE_NS 20000

void cpu_init(struct cpu *cpu, struct sim *sim, int64_t cores, const char *machine)
{
    server_init(&cpu->cores, sim, cores);
    cpu->slowdown = 1;
    cpu->noise = stream_named(sim->seed, machine, "cpu");
}

void thread_init(struct thread *thread, struct cpu *cpu, void *owner)
{
    *thread =
        (struct thread){.step.owner = owner, .cpu = cpu, .next = cpu->threads, .owner = owner};
    cpu->threads = thread;
}

/* Returns the delay of waking. With every core taken, the wait for one stands in for it. */
static int64_t wake(struct thread *thread)
{
    if (thread_is_awake(thread))
        return 0;
    struct server *cores = &thread->cpu->cores;
    int64_t delay_ns = server_has_idle_unit(cores) ? thread->cpu->wake_ns : 0;
    usage_begin(&thread->usage, cores->sim->now_ns + delay_ns);
    usage_add(&cores->usage, -delay_ns);
    return delay_ns;
}

void thread_run(struct thread *thread, double cpu_ns, event_fn *next)
{
    double deviation_ns = sqrt(cpu_ns * MIN(cpu_ns, PIECE_NS));
    double varied_ns = cpu_ns + deviation_ns * (stream_exponential(&thread->cpu->noise) - 1);
    thread->step.service_ns = wake(thread) + (int64_t)(varied_ns * thread->cpu->slowdown);
    if (!server_has_idle_unit(&thread->cpu->cores))
        thread->step.service_ns += thread->cpu->context_switch_ns;
    thread->step.done = next;
    server_submit(&thread->cpu->cores, &thread->step);
}

static void unblock(void *owner)
{
    struct thread *thread = owner;
    thread->step.done(thread->step.owner);
}

void thread_block(struct thread *thread, int64_t wait_ns, event_fn *next)
{
    struct sim *sim = thread->cpu->cores.sim;
    if (!thread_is_awake(thread))
        usage_begin(&thread->usage, sim->now_ns);
    thread->step.done = next;
    thread->cpu->last_unblock_ns = greatest(thread->cpu->last_unblock_ns, sim->now_ns + wait_ns);
    sim_after(sim, wait_ns, unblock, thread);
}

void thread_sleep(struct thread *thread)
{
    if (!thread_is_awake(thread))
        return;
    thread->slept_ns = thread->cpu->cores.sim->now_ns;
    usage_end(&thread->usage, thread->slept_ns);
}

double thread_did_while_idle(struct thread *thread, double cpu_ns)
{
    struct server *cores = &thread->cpu->cores;
    if (thread_is_awake(thread) || !server_has_idle_unit(cores))
        return 0;
    int64_t busy_ns = least(ns_from_double(cpu_ns * thread->cpu->slowdown),
                            cores->sim->now_ns - thread->slept_ns);
    usage_add(&thread->usage, busy_ns);
    usage_add(&cores->usage, busy_ns);
    return (double)busy_ns / thread->cpu->slowdown;
}

static void note_end_of_step(void *owner)
{
    ((struct thread *)owner)->step_ended_while_frozen = true;
}

void thread_freeze(struct thread *thread)
{
    if (thread->step.done == note_end_of_step)
        return;
    thread->frozen_next = thread->step.done;
    thread->step.done = note_end_of_step;
    thread->step.owner = thread;
    thread->step_ended_while_frozen = false;
}

void thread_thaw(struct thread *thread)
{
    thread->step.done = thread->frozen_next;
    thread->step.owner = thread->owner;
    if (thread->step_ended_while_frozen)
        thread->step.done(thread->owner);
}

void cpu_kill_threads(struct cpu *cpu)
{
    cpu->cores.waiting = (struct fifo){0};
    for (struct thread *thread = cpu->threads; thread; thread = thread->next) {
        thread->step.done = sim_do_nothing;
        thread_sleep(thread);
    }
}

bool cpu_is_quiet(const struct cpu *cpu)
{
    return !cpu->cores.usage.active && cpu->cores.sim->now_ns > cpu->last_unblock_ns;
}
