#pragma once

#include <stdint.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

/* About 73 years. Any two times up to this can be added without overflow. */
#define SIM_NEVER (INT64_C(1) << 61)

static inline double ns_to_s(int64_t ns)
{
    return (double)ns / (double)NS_PER_S;
}

/* Saturates, so that a vanishing rate means "never" and not an overflow. */
static inline int64_t ns_from_double(double ns)
{
    return ns < (double)SIM_NEVER ? (int64_t)ns : SIM_NEVER;
}

/* Unlike GLib's MIN and MAX, these evaluate each argument once. */
static inline int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greatest(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* `whole` times `parts` over `of_parts`, rounded towards 0 and without overflow. */
static inline int64_t share_of(int64_t whole, int64_t parts, int64_t of_parts)
{
    if (parts == 0 || parts == of_parts)
        return parts ? whole : 0;
    return (int64_t)((__int128)whole * parts / of_parts);
}
