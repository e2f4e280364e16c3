/* A textbook binary heap, the oracle for the order of events. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HEAP_CAPACITY = 4096 };

struct heap_entry {
    int64_t time_ns;
    int64_t sequence; /* settles ties */
};

struct heap {
    size_t count;
    struct heap_entry entries[HEAP_CAPACITY];
};

void heap_push(struct heap *heap, struct heap_entry entry);
struct heap_entry heap_pop(struct heap *heap);
