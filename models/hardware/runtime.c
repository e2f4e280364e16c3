#include "models/hardware/runtime.h"

/* The load above which Linux's ondemand governor goes to full speed. */
#define UP_THRESHOLD 0.8
#define MOST_SWAPPINESS 200

static int64_t young_bytes(const struct broker_spec *spec)
{
    return (int64_t)((double)spec->heap_bytes * spec->runtime.young_share);
}

/* Once the cache is full, Linux splits what it must free between files and the heap, by their
 * sizes and by swappiness. Only the old generation lies still for long enough. */
static void swap_out(struct runtime *runtime)
{
    const struct broker_spec *spec = runtime->spec;
    double heap_weight = (double)(spec->heap_bytes * spec->virtual_memory.swappiness);
    double file_weight = (double)runtime->storage->cache_bytes *
                         (double)(MOST_SWAPPINESS - spec->virtual_memory.swappiness);
    double freed_bytes = (double)(runtime->storage->evicted_bytes - runtime->evicted_bytes_seen);
    runtime->evicted_bytes_seen = runtime->storage->evicted_bytes;
    int64_t wanted_bytes =
        runtime->swapped_bytes + (int64_t)(freed_bytes * heap_weight / (heap_weight + file_weight));
    int64_t room_bytes =
        least(spec->virtual_memory.swap_bytes, spec->heap_bytes - young_bytes(spec));
    runtime->swapped_bytes = least(wanted_bytes, room_bytes);
}

static void end_pause(void *cores)
{
    server_resume(cores);
}

void runtime_collect(struct runtime *runtime)
{
    const struct broker_spec *spec = runtime->spec;
    swap_out(runtime);
    int64_t touched_bytes =
        (int64_t)((double)runtime->swapped_bytes * spec->virtual_memory.swap_touch_share);
    runtime->swapped_bytes -= touched_bytes;
    /* The cache gains what the heap has lost. */
    runtime->storage->cache_bytes =
        greatest(spec->host.memory_bytes - spec->heap_bytes + runtime->swapped_bytes, CACHE_MARKS);

    int64_t pause_ns = spec->runtime.gc_pause_ns +
                       storage_paging_ns(runtime->storage, touched_bytes, spec->host.cores);
    runtime->young_free_bytes = young_bytes(spec);
    runtime->collections++;
    runtime->collection_ns += pause_ns;
    if (pause_ns) {
        server_suspend(&runtime->cpu->cores);
        sim_after(runtime->sim, pause_ns, end_pause, &runtime->cpu->cores);
    }
}

/* The speed follows the load of the last interval, so a sudden load meets a slow clock. */
static void govern(void *owner)
{
    struct runtime *runtime = owner;
    const struct runtime_spec *spec = &runtime->spec->runtime;
    const struct server *cores = &runtime->cpu->cores;
    int64_t busy_ns = usage_busy_ns(&cores->usage, runtime->sim->now_ns);
    double load = fmax((double)(busy_ns - runtime->busy_ns_seen), 0) /
                  (double)(spec->governor_interval_ns * cores->units);
    runtime->busy_ns_seen = busy_ns;
    double speed = load > UP_THRESHOLD ? 1 : spec->lowest_speed + load * (1 - spec->lowest_speed);
    cpu_change_slowdown(runtime->cpu, &runtime->clock_slowdown, 1 / speed);
    sim_after(runtime->sim, spec->governor_interval_ns, govern, runtime);
}

void runtime_init(struct runtime *runtime, const struct broker_spec *spec, struct cpu *cpu,
                  struct storage *storage)
{
    *runtime = (struct runtime){
        .sim = storage->sim,
        .spec = spec,
        .cpu = cpu,
        .storage = storage,
        /* Brokers do not collect in step. */
        .young_free_bytes = (int64_t)((double)young_bytes(spec) * stream_uniform(&cpu->noise)),
        .clock_slowdown = 1,
    };
    cpu->context_switch_ns = spec->runtime.context_switch_ns;
    jit_start(&runtime->jit, cpu, spec->runtime.jit_warmup_ns, spec->runtime.jit_slowdown);
    if (spec->runtime.governor == GOVERNOR_ONDEMAND)
        govern(runtime);
    else if (spec->runtime.governor == GOVERNOR_POWERSAVE)
        cpu_change_slowdown(cpu, &runtime->clock_slowdown, 1 / spec->runtime.lowest_speed);
}
