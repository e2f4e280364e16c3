#include "tests/sim/heap.h"

#include <stdbool.h>

#include "tests/sim/checks.h"

static bool precedes(struct heap_entry a, struct heap_entry b)
{
    return a.time_ns != b.time_ns ? a.time_ns < b.time_ns : a.sequence < b.sequence;
}

void heap_push(struct heap *heap, struct heap_entry entry)
{
    assert_true(heap->count < HEAP_CAPACITY);
    size_t hole = heap->count++;
    while (hole > 0 && precedes(entry, heap->entries[(hole - 1) / 2])) {
        heap->entries[hole] = heap->entries[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap->entries[hole] = entry;
}

struct heap_entry heap_pop(struct heap *heap)
{
    assert_true(heap->count > 0);
    struct heap_entry first = heap->entries[0];
    struct heap_entry last = heap->entries[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        if (child + 1 < heap->count && precedes(heap->entries[child + 1], heap->entries[child]))
            child++;
        if (!precedes(heap->entries[child], last))
            break;
        heap->entries[hole] = heap->entries[child];
        hole = child;
    }
    heap->entries[hole] = last;
    return first;
}
