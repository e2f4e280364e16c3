/* A large run's state is far beyond the processor's cache. What a later event will need can be
 * fetched while those in between fire. None of this changes a result. */
#pragma once

#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

/* The memory need not exist. */
static inline void prefetch(const void *memory, size_t bytes)
{
    for (size_t at = 0; memory && at < bytes + CACHE_LINE_BYTES / 2; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)memory + at, 0, 2);
}

#define PREFETCH(pointer) prefetch(pointer, sizeof *(pointer))
