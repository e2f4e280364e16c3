#include "models/hardware/runtime.h"

/* The load above which Linux's ondemand governor goes to full speed. */
#define UP_THRESHOLD 0.8
#define MOST_SWAPPINESS 200
/* Kafka's start script sets the first, and the second is G1's own. */
#define PAUSE_GOAL_NS 20e6
#define LEAST_YOUNG_SHARE 0.05
/* No measurement shows that more would help. */
#define MOST_COLLECTORS 8

struct collection {
    int64_t pause_ns, young_bytes;
};

static int64_t most_young_bytes(const struct broker_spec *spec)
{
    return (int64_t)((double)spec->heap_bytes * spec->runtime.young_share);
}

/* Each replica keeps objects alive, and threads share that work poorly. */
static double shortest_pause_ns(const struct runtime *runtime)
{
    const struct host_spec *host = &runtime->spec->host;
    struct work work = {0};
    for (int64_t i = 0; i < runtime->spec->disks.count; i++)
        work.partitions += runtime->storage->disks[i].file_count;
    return cost_ns(&host->costs.collect, work) / sqrt((double)least(host->cores, MOST_COLLECTORS));
}

/* G1 takes the largest young generation that meets its goal. From the smallest to the largest, the
 * pause doubles. A goal that it cannot meet therefore makes collections both long and frequent. */
static struct collection plan_collection(const struct runtime *runtime)
{
    const struct broker_spec *spec = runtime->spec;
    if (spec->runtime.gc_pause_ns != GC_PAUSE_AS_G1)
        return (struct collection){spec->runtime.gc_pause_ns, most_young_bytes(spec)};
    double shortest_ns = shortest_pause_ns(runtime);
    double growth = CLAMP(PAUSE_GOAL_NS / shortest_ns - 1, 0, 1);
    double least_share = fmin(LEAST_YOUNG_SHARE, spec->runtime.young_share);
    double share = least_share + growth * (spec->runtime.young_share - least_share);
    return (struct collection){ns_from_double(shortest_ns * (1 + growth)),
                               (int64_t)((double)spec->heap_bytes * share)};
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
        least(spec->virtual_memory.swap_bytes, spec->heap_bytes - most_young_bytes(spec));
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

    struct collection collection = plan_collection(runtime);
    int64_t pause_ns =
        collection.pause_ns + storage_paging_ns(runtime->storage, touched_bytes, spec->host.cores);
    runtime->young_free_bytes = collection.young_bytes;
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

/* Once the broker has its replicas. Brokers do not collect in step. */
static void fill_heap_partly(void *owner)
{
    struct runtime *runtime = owner;
    runtime->young_free_bytes = (int64_t)((double)plan_collection(runtime).young_bytes *
                                          stream_uniform(&runtime->cpu->noise));
}

void runtime_init(struct runtime *runtime, const struct broker_spec *spec, struct cpu *cpu,
                  struct storage *storage)
{
    *runtime = (struct runtime){
        .sim = storage->sim,
        .spec = spec,
        .cpu = cpu,
        .storage = storage,
        .clock_slowdown = 1,
    };
    sim_after(runtime->sim, 0, fill_heap_partly, runtime);
    cpu->context_switch_ns = spec->runtime.context_switch_ns;
    jit_start(&runtime->jit, cpu, spec->runtime.jit_warmup_ns, spec->runtime.jit_slowdown);
    if (spec->runtime.governor == GOVERNOR_ONDEMAND)
        govern(runtime);
    else if (spec->runtime.governor == GOVERNOR_POWERSAVE)
        cpu_change_slowdown(cpu, &runtime->clock_slowdown, 1 / spec->runtime.lowest_speed);
}
