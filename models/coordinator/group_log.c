/* A group's writes to its partition of the offsets topic (O4). */
#include "models/coordinator/group.h"

/* Typical sizes in a group's stored state. */
#define STATE_BYTES_PER_MEMBER 200
#define STATE_BYTES_PER_PARTITION 4

static void finish_write(struct group_write *write, enum kafka_error error)
{
    write->error = error;
    if (error && write->request)
        group_answer(write->group, write->request,
                     is_about_leader(error) ? ERROR_NOT_COORDINATOR
                                            : ERROR_COORDINATOR_NOT_AVAILABLE);
    else
        write->replicated(write);
    pool_give(&write->group->coordinator->shared->group_writes, write);
}

static void finish_batch(void *owner, enum kafka_error error)
{
    struct group_write *write = owner;
    struct fifo rest = write->batched;
    for (; write; write = fifo_pop(&rest))
        finish_write(write, error);
}

void group_log_fail_lingering(struct group *group)
{
    timer_cancel(&group->linger);
    while (!fifo_is_empty(&group->lingering_writes))
        finish_write(fifo_pop(&group->lingering_writes), ERROR_NOT_LEADER_OR_FOLLOWER);
}

static void flush(void *owner)
{
    struct group *group = owner;
    struct record_batch batch = {.partition = group->log_partition,
                                 .producer_id = NO_PRODUCER_ID,
                                 .bytes = BATCH_HEADER_BYTES};
    for (const struct group_write *write = fifo_first(&group->lingering_writes); write;
         write = fifo_next(&write->link)) {
        batch.records += write->records;
        batch.bytes += write->bytes;
    }
    struct group_write *first = fifo_pop(&group->lingering_writes);
    fifo_append(&first->batched, &group->lingering_writes);
    const struct coordinator_host *host = &group->coordinator->host;
    host->append(host->broker, batch, finish_batch, first);
}

void group_log_init(struct group *group)
{
    timer_init(&group->linger, group->coordinator->sim, flush, group);
}

void group_log_write(struct group_write write)
{
    struct group *group = write.group;
    struct group_write *queued = pool_take(&group->coordinator->shared->group_writes);
    *queued = write;
    fifo_push(&group->lingering_writes, &queued->link);
    int64_t linger_ns = group->coordinator->host.spec->group_coordinator_append_linger_ns;
    if (!linger_ns)
        flush(group);
    else if (!timer_is_set(&group->linger))
        timer_set_after(&group->linger, linger_ns);
}

static int64_t state_bytes(const struct member *member)
{
    return STATE_BYTES_PER_MEMBER + (int64_t)member->partitions->len * STATE_BYTES_PER_PARTITION;
}

static void write_record(struct group *group, int64_t bytes, struct request *request,
                         void (*replicated)(const struct group_write *write))
{
    group_log_write((struct group_write){.group = group,
                                         .request = request,
                                         .generation = group->generation,
                                         .records = 1,
                                         .bytes = bytes,
                                         .replicated = replicated});
}

void group_log_write_member(const struct member *member, struct request *request,
                            void (*replicated)(const struct group_write *write))
{
    write_record(member->group, state_bytes(member), request, replicated);
}

void group_log_write_state(struct group *group, struct request *request,
                           void (*replicated)(const struct group_write *write))
{
    int64_t bytes = 0;
    for (guint i = 0; i < group->members->len; i++)
        bytes += state_bytes(member_at(group, i));
    write_record(group, bytes, request, replicated);
}
