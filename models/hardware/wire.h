/* One direction of a network interface or link: a queue served at a fixed rate, or at one of two
 * by its credit. */
#pragma once

#include <glib.h>

#include "models/hardware/credit.h"
#include "sim/usage.h"

struct wire {
    double ns_per_byte; /* at its fastest */
    int64_t turn_bytes; /* the most that one connection passes before the others' turn */
    int64_t free_ns;
    struct usage usage;    /* of its baseline */
    struct credit *credit; /* NULL unless it can burst */
};

/* Beyond its MTU, a frame takes Ethernet's framing and gap. Within it are IP's and TCP's headers.
 */
#define ETHERNET_MTU_BYTES 1500
#define FRAMING_BYTES 38
#define HEADER_BYTES 52

static inline double payload_ns_per_byte(double line_bytes_per_s, int64_t mtu_bytes)
{
    return (double)NS_PER_S / line_bytes_per_s * (double)(mtu_bytes + FRAMING_BYTES) /
           (double)(mtu_bytes - HEADER_BYTES);
}

/* Turns are those of TCP offload. On a slow line they shrink to a frame, so that connections still
 * share it, and a change of speed soon takes effect. */
static inline void wire_set_pace(struct wire *wire, double ns_per_byte)
{
    wire->ns_per_byte = ns_per_byte;
    wire->turn_bytes = (int64_t)CLAMP(10 * (double)NS_PER_MS / ns_per_byte,
                                      ETHERNET_MTU_BYTES - HEADER_BYTES, 64 * KIB);
}

static inline struct wire wire_new(double bytes_per_s, int64_t mtu_bytes)
{
    struct wire wire = {0};
    wire_set_pace(&wire, payload_ns_per_byte(bytes_per_s, mtu_bytes));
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

int64_t wire_book_on_credit(struct wire *wire, int64_t start_ns, int64_t bytes);

/* Queues bytes that can start at `start_ns`, and returns when the last of them has passed. */
static inline int64_t wire_book(struct wire *wire, int64_t start_ns, int64_t bytes)
{
    if (G_UNLIKELY(wire->credit))
        return wire_book_on_credit(wire, start_ns, bytes);
    int64_t busy_ns = wire_time_ns(wire, bytes);
    usage_add(&wire->usage, busy_ns);
    wire->free_ns = wire_start_ns(wire, start_ns) + busy_ns;
    return wire->free_ns;
}
