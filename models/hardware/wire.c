#include "models/hardware/wire.h"

/* Out of line, so that wire_book() stays small where nothing bursts. */
__attribute__((noinline, cold)) int64_t wire_book_on_credit(struct wire *wire, int64_t start_ns,
                                                            int64_t bytes)
{
    int64_t baseline_ns = ns_from_double(wire->ns_per_byte * wire->credit->speedup * (double)bytes);
    usage_add(&wire->usage, baseline_ns);
    wire->free_ns = credit_serve(wire->credit, wire_start_ns(wire, start_ns), baseline_ns);
    return wire->free_ns;
}
