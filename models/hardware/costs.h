/* What work costs on a core: the only fitted numbers in the models. See docs/accuracy.md. */
#pragma once

#include <stdint.h>

struct work {
    int64_t partitions, batches, records, bytes;
};

struct cost {
    double fixed_ns, partition_ns, batch_ns, record_ns, byte_ns;
};

/* Of looking at one partition, and besides if its objects have left the processor's cache. */
struct scan_cost {
    double partition_ns, uncached_ns;
};

struct unit_costs {
    double wake_ns; /* from signalling a sleeping thread until it runs; no CPU time */

    struct cost network_read, network_write, network_unmute;
    struct cost handle_request, append, read_log, leave_out, complete_produce;
    struct cost replicate, collect;
    struct cost decide, change_role, load_log, load_state;
    struct cost begin_round, read_to_clean, find_uncached_key, rebuild, write_cleaned;

    struct cost send_call, notice_batch, send_request, handle_acknowledgement;
    struct cost send_fetch, handle_fetch_response, hand_over;

    struct scan_cost scan_session, scan_followed, scan_queues, scan_assignment, check_leaders;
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

/* The most that the lab's cases had, in which scans were not yet slower. */
#define CACHED_PARTITIONS 1000

/* For a process that holds `held` partitions, and looks at `scanned` of them. */
static inline double scan_ns(const struct scan_cost *cost, int64_t scanned, int64_t held)
{
    double partition_ns = cost->partition_ns;
    if (held > CACHED_PARTITIONS)
        partition_ns += cost->uncached_ns * (1 - CACHED_PARTITIONS / (double)held);
    return partition_ns * (double)scanned;
}
