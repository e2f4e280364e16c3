/* Moving a partition's replicas to other brokers (C8, C9). */
#include <string.h>

#include "models/controller/controller_parts.h"

static replica_set same_brokers(const struct partition_state *from, replica_set set,
                                const struct partition_state *to)
{
    replica_set same = 0;
    for (int32_t i = 0; i < from->replica_count; i++)
        if (set >> i & 1)
            same |= replica_on(to, from->replicas[i]);
    return same;
}

static replica_set all_of(int32_t count)
{
    return count ? UINT64_MAX >> (64 - count) : 0;
}

/* The leavers are the last of the list. A new order of the same replicas waits for none of them. */
void reassignment_finish_if_done(struct partition_state *next, replica_set *isr)
{
    replica_set kept = all_of(next->replica_count) & ~next->leavers;
    if ((next->newcomers | next->leavers && kept & ~*isr) || !(*isr & kept))
        return;
    *isr &= kept;
    next->isr &= kept;
    next->eligible &= kept;
    next->offline &= kept;
    next->newcomers &= kept;
    next->replica_count -= count_replicas(next->leavers);
    next->leavers = 0;
    next->is_moving = false;
}

/* A newcomer of an earlier move that is not wanted any more is dropped, unless it is in sync. */
void controller_move(struct controller *controller, int32_t partition, const int32_t *replicas,
                     int32_t count)
{
    const struct partition_state *before = controller->log->latest[partition];
    struct partition_state next = *before;
    int32_t *all = SIM_NEW(controller->sim, int32_t, count + before->replica_count);
    memcpy(all, replicas, (size_t)count * sizeof *all);
    next.replicas = all;
    next.replica_count = count;
    replica_set unfinished = before->is_moving ? before->newcomers & ~before->isr : 0;
    for (int32_t i = 0; i < before->replica_count && next.replica_count < MOST_REPLICAS; i++)
        if (!replica_on(&next, before->replicas[i]) && !(unfinished >> i & 1))
            all[next.replica_count++] = before->replicas[i];
    next.isr = same_brokers(before, before->isr, &next);
    next.eligible = same_brokers(before, before->eligible, &next);
    next.offline = same_brokers(before, before->offline, &next);
    next.newcomers =
        all_of(count) & ~same_brokers(before, all_of(before->replica_count) & ~unfinished, &next);
    next.leavers = all_of(next.replica_count) & ~all_of(count);
    next.is_moving = true;
    next.throttle_round = controller->draft.throttle_round;
    elections_settle(controller, next, next.isr);
    controller->tally = (struct tally){0};
}

void controller_throttle(struct controller *controller, double bytes_per_s)
{
    if (!controller->moving_count)
        controller->draft.throttle_round++;
    controller->draft.throttle_bytes_per_s = bytes_per_s;
    record_other(controller);
}

int32_t controller_count_moving(const struct controller *controller)
{
    return controller->moving_count;
}
