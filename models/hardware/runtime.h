/* What a broker's JVM and its cores' governor do to its speed: collections, swapping, JIT warm-up
 * and clock speed. */
#pragma once

#include "models/hardware/jit.h"
#include "models/hardware/storage.h"

/* What a broker allocates besides the bytes that it reads, as measured in the lab. */
enum {
    REQUEST_GARBAGE_BYTES = 19000,
    RECORD_GARBAGE_BYTES = 130,
    SCANNED_PARTITION_GARBAGE_BYTES = 750,
};

struct runtime {
    struct sim *sim;
    const struct broker_spec *spec;
    struct cpu *cpu;
    struct storage *storage;

    int64_t young_free_bytes;
    int64_t collections, collection_ns;
    int64_t swapped_bytes, evicted_bytes_seen;

    struct jit jit;
    double clock_slowdown; /* as now applied to the cores */
    int64_t busy_ns_seen;
};

void runtime_init(struct runtime *runtime, const struct broker_spec *spec, struct cpu *cpu,
                  struct storage *storage);
void runtime_collect(struct runtime *runtime);

/* Requests and followers' responses are read onto the heap. */
static inline void runtime_allocate(struct runtime *runtime, int64_t bytes)
{
    runtime->young_free_bytes -= bytes;
    if (runtime->young_free_bytes < 0)
        runtime_collect(runtime);
}
