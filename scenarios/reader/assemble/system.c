/* Linux and the JVM under a broker. */
#include "scenarios/reader/assemble/assembly.h"

enum { LEAST_DIRTY_LIMIT_BYTES = 2 * 4096 };

static int64_t threshold_bytes(struct dirty_threshold threshold, int64_t cache_bytes)
{
    return threshold.bytes > 0 ? MIN(threshold.bytes, cache_bytes)
                               : cache_bytes * threshold.percent / 100;
}

static void settle_dirty_thresholds(struct assembly *assembly, struct entry *entry,
                                    struct broker_fields *fields)
{
    struct virtual_memory_spec *memory = &fields->spec.virtual_memory;
    int64_t cache_bytes = fields->spec.host.memory_bytes - fields->spec.heap_bytes;
    bool background_is_ratio = fields->dirty_background.bytes == 0;
    bool limit_is_ratio = fields->dirty_limit.bytes == 0;
    depend_on(assembly, entry, "vm.dirty_background_ratio", background_is_ratio,
              "vm.dirty_background_bytes is given, and wins");
    depend_on(assembly, entry, "vm.dirty_ratio", limit_is_ratio,
              "vm.dirty_bytes is given, and wins");

    memory->dirty_background_bytes = threshold_bytes(fields->dirty_background, cache_bytes);
    memory->dirty_limit_bytes =
        MAX(threshold_bytes(fields->dirty_limit, cache_bytes), LEAST_DIRTY_LIMIT_BYTES);
    if (memory->dirty_background_bytes < memory->dirty_limit_bytes)
        return;
    memory->dirty_background_bytes = memory->dirty_limit_bytes / 2;
    const char *background =
        background_is_ratio ? "vm.dirty_background_ratio" : "vm.dirty_background_bytes";
    const char *limit = limit_is_ratio ? "vm.dirty_ratio" : "vm.dirty_bytes";
    note_warning(assembly->reading, entry_blame(entry, background, limit),
                 "%s is not below %s, so Linux starts write-back at half of the second; lower the "
                 "first",
                 background, limit);
}

static void settle_memory(struct assembly *assembly, struct entry *entry,
                          struct virtual_memory_spec *memory)
{
    static const char no_swap[] = "there is no swap; give its size, as in swap = \"4GiB\"";
    depend_on(assembly, entry, "vm.swappiness", memory->swap_bytes > 0, no_swap);
    depend_on(assembly, entry, "swap_touch", memory->swap_bytes > 0, no_swap);
    depend_on(assembly, entry, "vm.dirty_expire_centisecs", memory->dirty_writeback_ns != SIM_NEVER,
              "vm.dirty_writeback_centisecs is 0");
}

static void settle_runtime(struct assembly *assembly, struct entry *entry,
                           const struct broker_spec *broker)
{
    const struct runtime_spec *runtime = &broker->runtime;
    depend_on(assembly, entry, "cpu_lowest_speed", runtime->governor != GOVERNOR_PERFORMANCE,
              "cpu_governor is performance");
    depend_on(assembly, entry, "cpu_governor_interval", runtime->governor == GOVERNOR_ONDEMAND,
              "cpu_governor is not ondemand");
    if (runtime->gc_pause_ns != GC_PAUSE_AS_G1)
        depend_on(assembly, entry, "gc_young_share",
                  runtime->gc_pause_ns > 0 || broker->virtual_memory.swap_bytes > 0,
                  "with gc_pause at 0 and no swap, collections take no time");
    depend_on(assembly, entry, "jit_slowdown", runtime->jit_warmup_ns > 0, "jit_warmup is 0");
}

void settle_system(struct assembly *assembly, struct entry *entry, struct broker_fields *fields)
{
    settle_dirty_thresholds(assembly, entry, fields);
    settle_memory(assembly, entry, &fields->spec.virtual_memory);
    settle_runtime(assembly, entry, &fields->spec);
}
