#include "models/hardware/io_queue.h"

#include <math.h>

static double ns_for_one(double per_s)
{
    return per_s > 0 ? (double)NS_PER_S / per_s : 0;
}

struct io_queue io_queue_new(double bytes_per_s, double iops, const struct io_burst *burst,
                             double credit_share)
{
    return (struct io_queue){
        .ns_per_byte = ns_for_one(bytes_per_s),
        .ns_per_operation = ns_for_one(iops),
        .byte_credit = credit_new(bytes_per_s, burst->bytes_per_s, burst->lasts_ns, credit_share),
        .operation_credit = credit_new(iops, burst->iops, burst->lasts_ns, credit_share),
    };
}

int64_t io_queue_time_ns(const struct io_queue *queue, struct io_work work)
{
    return ns_from_double(
        fmax(work.bytes * queue->ns_per_byte / credit_pace(&queue->byte_credit),
             work.operations * queue->ns_per_operation / credit_pace(&queue->operation_credit)));
}

static int64_t bytes_ns(const struct io_queue *queue, struct io_work work)
{
    return ns_from_double(work.bytes * queue->ns_per_byte);
}

static int64_t operations_ns(const struct io_queue *queue, struct io_work work)
{
    return ns_from_double(work.operations * queue->ns_per_operation);
}

int64_t io_queue_baseline_ns(const struct io_queue *queue, struct io_work work)
{
    return greatest(bytes_ns(queue, work), operations_ns(queue, work));
}

void io_queue_add_demand(struct io_queue *queue, struct io_work work)
{
    usage_add(&queue->byte_demand, bytes_ns(queue, work));
    usage_add(&queue->operation_demand, operations_ns(queue, work));
}

int64_t io_queue_book(struct io_queue *queue, int64_t now_ns, struct io_work work)
{
    int64_t start_ns = greatest(queue->free_ns, now_ns);
    int64_t by_bytes_ns = credit_serve(&queue->byte_credit, start_ns, bytes_ns(queue, work));
    int64_t by_operations_ns =
        credit_serve(&queue->operation_credit, start_ns, operations_ns(queue, work));
    queue->free_ns = greatest(by_bytes_ns, by_operations_ns);
    return queue->free_ns;
}
