/* What work costs on a core: the only fitted numbers in the models. See docs/accuracy.md. */
#pragma once

#include <stdint.h>

struct work {
    int64_t partitions, batches, records, bytes;
};

struct cost {
    double fixed_ns, partition_ns, batch_ns, record_ns, byte_ns;
};

struct unit_costs {
    double wake_ns; /* from signalling a sleeping thread until it runs; no CPU time */

    struct cost network_read, network_write, network_unmute;
    struct cost handle_request, append, scan_session, read_log, complete_produce;
    struct cost replicate;
    struct cost decide, change_role, load_log, load_state;

    struct cost send_call, notice_batch, send_request, handle_acknowledgement;
    struct cost send_fetch, handle_fetch_response, hand_over;
};

/* On the reference core. */
extern const struct unit_costs fitted_unit_costs;

/* Every field is a double, so that the table can also be taken as a vector. */
union cost_vector {
    struct unit_costs table;
    double ns[sizeof(struct unit_costs) / sizeof(double)];
};

struct unit_costs unit_costs_at_speed(const struct unit_costs *reference, double cpu_speed);

static inline double cost_ns(const struct cost *cost, struct work work)
{
    return cost->fixed_ns + cost->partition_ns * (double)work.partitions +
           cost->batch_ns * (double)work.batches + cost->record_ns * (double)work.records +
           cost->byte_ns * (double)work.bytes;
}
