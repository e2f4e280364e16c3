#include "analysis/arithmetic/durability.h"

#include <glib.h>

#include "analysis/arithmetic/schedule.h"

static int acks_rank(enum acks acks)
{
    return acks == ACKS_ALL ? ACKS_LEADER + 1 : (int)acks;
}

static const char *in_producer(const struct producer_spec *before,
                               const struct producer_spec *after)
{
    if (acks_rank(after->acks) < acks_rank(before->acks))
        return "acks";
    if (before->idempotent && !after->idempotent)
        return "idempotence";
    if (before->transactional_id && !after->transactional_id)
        return "transactions";
    if (before->on_failure != after->on_failure && after->on_failure == ON_FAILURE_DROP)
        return "on_failure";
    if (after->max_block_ns < before->max_block_ns)
        return "the wait for a full buffer";
    return after->retries < before->retries ||
                   after->delivery_timeout_ns < before->delivery_timeout_ns
               ? "retries"
               : NULL;
}

static const char *in_topic(const struct topic_spec *before, const struct topic_spec *after)
{
    if (after->replication_factor < before->replication_factor)
        return "the replication factor";
    if (after->min_insync_replicas < before->min_insync_replicas)
        return "the minimum ISR";
    if (after->elects_uncleanly && !before->elects_uncleanly)
        return "leader election";
    if (after->log.flush_messages > before->log.flush_messages ||
        after->log.flush_ns > before->log.flush_ns)
        return "flushing";
    if (after->compaction.is_on && !before->compaction.is_on)
        return "retention, by compaction";
    return after->log.retention_ns < before->log.retention_ns ||
                   after->log.retention_bytes < before->log.retention_bytes
               ? "retention"
               : NULL;
}

static bool can_skip(const struct group_spec *group)
{
    return group->application.workers > 0 && group->commit_point == COMMIT_AFTER_POLL;
}

/* How far back it reads when it has no offset. */
static int64_t reset_reach_ns(const struct group_spec *group)
{
    if (group->auto_offset_reset == OFFSET_RESET_BY_TIME)
        return group->reset_by_ns;
    return group->auto_offset_reset == OFFSET_RESET_LATEST ? 0 : INT64_MAX;
}

static const char *in_group(const struct group_spec *before, const struct group_spec *after)
{
    if (before->reads_committed && !after->reads_committed)
        return "the isolation level";
    if (reset_reach_ns(after) < reset_reach_ns(before))
        return "the offset reset";
    return (can_skip(after) && !can_skip(before)) ||
                   (before->commit == COMMIT_TRANSACTION && after->commit != COMMIT_TRANSACTION)
               ? "commits"
               : NULL;
}

static bool has_broker_in(const struct spec *spec, int32_t zone)
{
    for (int32_t i = 0; i < spec_broker_count(spec); i++)
        if (spec_broker_at(spec, i).zone == zone)
            return true;
    return false;
}

static int count_broker_zones(const struct spec *spec)
{
    int count = 0;
    for (int32_t zone = 0; zone < spec->network.zone_count; zone++)
        count += has_broker_in(spec, zone);
    return count;
}

const char *durability_weakened(const struct spec *before, const struct spec *after)
{
    const char *way = NULL;
    for (int32_t i = 0; !way && i < MIN(before->producer_count, after->producer_count); i++)
        way = in_producer(&before->producers[i], &after->producers[i]);
    for (int32_t i = 0; !way && i < MIN(before->topic_count, after->topic_count); i++)
        if (g_str_equal(before->topics[i].name, after->topics[i].name))
            way = in_topic(&before->topics[i], &after->topics[i]);
    for (int32_t i = 0; !way && i < MIN(before->group_count, after->group_count); i++)
        way = in_group(&before->groups[i], &after->groups[i]);
    if (!way && after->offsets_topic_replication_factor < before->offsets_topic_replication_factor)
        way = "the replication of offsets";
    return !way && count_broker_zones(after) < count_broker_zones(before) ? "the spread over zones"
                                                                          : way;
}
