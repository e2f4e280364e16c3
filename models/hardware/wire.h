/* One direction of a network interface or link: a queue served at a fixed rate. */
#pragma once

#include <glib.h>

#include "sim/units.h"
#include "sim/usage.h"

struct wire {
    double ns_per_byte;
    int64_t turn_bytes; /* the most that one connection passes before the others' turn */
    int64_t free_ns;
    struct usage usage;
};

/* A full Ethernet frame takes 1,538 bytes of the line for this much TCP payload. */
#define FRAME_PAYLOAD_BYTES 1448
#define FRAME_BYTES 1538

/* Turns are those of TCP offload. On a slow line they shrink to a frame, so that connections still
 * share it, and a change of speed soon takes effect. */
static inline void wire_set_pace(struct wire *wire, double ns_per_byte)
{
    wire->ns_per_byte = ns_per_byte;
    wire->turn_bytes =
        (int64_t)CLAMP(10 * (double)NS_PER_MS / ns_per_byte, FRAME_PAYLOAD_BYTES, 64 * KIB);
}

static inline struct wire wire_new(double bytes_per_s)
{
    struct wire wire = {0};
    wire_set_pace(&wire, (double)NS_PER_S / bytes_per_s * FRAME_BYTES / FRAME_PAYLOAD_BYTES);
    return wire;
}

static inline int64_t wire_time_ns(const struct wire *wire, int64_t bytes)
{
    return ns_from_double(wire->ns_per_byte * (double)bytes);
}

static inline int64_t wire_start_ns(const struct wire *wire, int64_t ready_ns)
{
    return greatest(wire->free_ns, ready_ns);
}

/* Queues bytes that can start at `start_ns`, and returns when the last of them has passed. */
static inline int64_t wire_book(struct wire *wire, int64_t start_ns, int64_t bytes)
{
    int64_t busy_ns = wire_time_ns(wire, bytes);
    usage_add(&wire->usage, busy_ns);
    wire->free_ns = wire_start_ns(wire, start_ns) + busy_ns;
    return wire->free_ns;
}
