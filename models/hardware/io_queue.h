/* A queue of I/O that is limited in bytes and in operations: a disk, or the link that a machine's
 * volumes share (H2, H3). */
#pragma once

#include "models/hardware/credit.h"
#include "sim/usage.h"

struct io_work {
    double bytes, operations;
};

struct io_queue {
    double ns_per_byte, ns_per_operation; /* at the baselines; 0 for no limit */
    struct credit byte_credit, operation_credit;
    int64_t free_ns;                            /* when it will have served its queue */
    struct usage byte_demand, operation_demand; /* of the baselines */
};

/* Rates of 0 are no limit. */
struct io_queue io_queue_new(double bytes_per_s, double iops, const struct io_burst *burst,
                             double credit_share);
/* How long the work would take at the present rates, with nothing ahead of it. */
int64_t io_queue_time_ns(const struct io_queue *queue, struct io_work work);
/* The same without burst credit. */
int64_t io_queue_baseline_ns(const struct io_queue *queue, struct io_work work);
/* Counts work when it is asked for, which may be long before it is queued. */
void io_queue_add_demand(struct io_queue *queue, struct io_work work);
/* Returns when the work is done. */
int64_t io_queue_book(struct io_queue *queue, int64_t now_ns, struct io_work work);
