/* One direction of a network interface or link: a queue served at a fixed rate. */
#pragma once

#include <glib.h>

#include "sim/units.h"
#include "sim/usage.h"

struct wire {
    double ns_per_byte;
    int64_t free_ns;
    struct usage usage;
};

static inline struct wire wire_new(double bytes_per_s)
{
    /* A full Ethernet frame takes 1,538 bytes of the line for 1,448 of TCP payload. */
    return (struct wire){.ns_per_byte = (double)NS_PER_S / bytes_per_s * 1538 / 1448};
}

static inline int64_t wire_time_ns(const struct wire *wire, int64_t bytes)
{
    return ns_from_double(wire->ns_per_byte * (double)bytes);
}

/* Queues bytes that can start at `start_ns`, and returns when the last of them has passed. */
static inline int64_t wire_book(struct wire *wire, int64_t start_ns, int64_t bytes)
{
    int64_t busy_ns = wire_time_ns(wire, bytes);
    usage_add(&wire->usage, busy_ns);
    wire->free_ns = greatest(wire->free_ns, start_ns) + busy_ns;
    return wire->free_ns;
}
