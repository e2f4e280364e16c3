#include "models/hardware/costs.h"

#include <glib.h>

const struct unit_costs fitted_unit_costs = {
    .wake_ns = 16900,

    /* A broker's network thread. Only partitions that carry records count. */
    .network_read = {.fixed_ns = 20500, .partition_ns = 1240, .byte_ns = 0.601},
    .network_write = {.fixed_ns = 24300, .partition_ns = 9410, .byte_ns = 0.904},
    .network_unmute = {.fixed_ns = 5000},

    /* Its I/O thread. */
    .handle_request = {.fixed_ns = 18000},
    .append = {.batch_ns = 15400, .record_ns = 39.4, .byte_ns = 1.07},
    .read_log = {.fixed_ns = 23200, .partition_ns = 14100},
    .leave_out = {.partition_ns = 4400},
    .complete_produce = {.fixed_ns = 10200},

    /* Its replica fetcher: one response and the next request. A partition with records is an
     * append, which counts as a batch. Its bytes cost what they do to read and to append. */
    .replicate = {.fixed_ns = 33700, .batch_ns = 18000},

    /* The shortest young collection, on one core. A partition is a replica that the broker has. */
    .collect = {.fixed_ns = 22.8e6, .partition_ns = 7430},

    /* The controller, for a partition that it changes, and each broker that then has a replica. */
    .decide = {.partition_ns = 30000},
    .change_role = {.fixed_ns = 20000, .partition_ns = 300000},

    /* A start opens each log. After a crash it rebuilds the active segment's indexes, which counts
     * as a batch, and checks its bytes. A coordinator replays its partition. */
    .load_log = {.partition_ns = 3000000, .batch_ns = 6000000, .byte_ns = 2.6},
    .load_state = {.fixed_ns = 1000000, .record_ns = 1000},

    /* A cleaner. A round makes and swaps files, and clears each byte of its map. Both passes read
     * plain bytes, and hash each key. */
    .begin_round = {.fixed_ns = 7e6, .byte_ns = 0.0734},
    .read_to_clean = {.batch_ns = 364, .record_ns = 198, .byte_ns = 0.175},
    .find_uncached_key = {.record_ns = 169},
    .rebuild = {.record_ns = 119},
    .write_cleaned = {.byte_ns = 0.876},

    /* A producer's application thread, and its I/O thread. */
    .send_call = {.record_ns = 400, .byte_ns = 0.1},
    .notice_batch = {.fixed_ns = 8970},
    .send_request = {.fixed_ns = 28400, .batch_ns = 1880, .byte_ns = 0.853},
    .handle_acknowledgement = {.fixed_ns = 18500, .batch_ns = 1840, .record_ns = 130},

    /* A consumer's polling thread. */
    .send_fetch = {.fixed_ns = 17200},
    .handle_fetch_response = {.fixed_ns = 29600, .partition_ns = 6580, .byte_ns = 0.624},
    .hand_over = {.record_ns = 258},

    /* A fetch scans its session once, and again if it was parked, and a replica fetcher all that it
     * follows. A producer scans in each round, and a consumer in each turn of poll, before 2.7 for
     * longer. */
    .scan_session = {.partition_ns = 292, .uncached_ns = 1550},
    .scan_followed = {.partition_ns = 213, .uncached_ns = 392},
    .scan_queues = {.partition_ns = 20.8, .uncached_ns = 62.7},
    .scan_assignment = {.partition_ns = 318, .uncached_ns = 295},
    .check_leaders = {.partition_ns = 252, .uncached_ns = 145},
};

struct unit_costs unit_costs_at_speed(const struct unit_costs *reference, double cpu_speed)
{
    union cost_vector costs = {*reference};
    for (size_t i = 0; i < G_N_ELEMENTS(costs.ns); i++)
        costs.ns[i] /= cpu_speed;
    return costs.table;
}
