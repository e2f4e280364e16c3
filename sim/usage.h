/* Busy time of a resource with one or more units, readable at any moment. */
#pragma once

#include <stdint.h>

struct usage {
    int64_t ends_less_starts_ns;
    int64_t active;
};

static inline void usage_begin(struct usage *usage, int64_t now_ns)
{
    usage->ends_less_starts_ns -= now_ns;
    usage->active++;
}

static inline void usage_end(struct usage *usage, int64_t now_ns)
{
    usage->ends_less_starts_ns += now_ns;
    usage->active--;
}

/* For work whose length is known at once. */
static inline void usage_add(struct usage *usage, int64_t busy_ns)
{
    usage->ends_less_starts_ns += busy_ns;
}

static inline int64_t usage_busy_ns(const struct usage *usage, int64_t now_ns)
{
    return usage->ends_less_starts_ns + usage->active * now_ns;
}
