/* A broker's copies of partitions: their appends and, for those that it leads, the high watermark.
 */
#include "models/broker/broker_parts.h"

/* One that is about to join counts too, or it might never catch up. */
static bool is_awaited(const struct broker *broker, const struct replica *replica,
                       const struct follower *follower)
{
    return follower->in_sync ||
           (isr_is_caught_up(broker, replica, follower) &&
            broker->metadata->brokers[follower->broker].status == BROKER_ACTIVE);
}

/* R4, R8. Returns whether it rose. */
static bool raise_high_watermark(struct broker *broker, struct replica *replica)
{
    if (replica->isr_size < replica->min_isr_size &&
        broker->transport->spec->kafka_version >= KAFKA_VERSION(3, 7))
        return false;
    const struct log_point *lowest = &replica->ends[READER_FOLLOWER];
    for (int32_t i = 0; i < replica->follower_count; i++) {
        const struct follower *follower = &replica->followers[i];
        if (follower->end.offset < lowest->offset && is_awaited(broker, replica, follower))
            lowest = &follower->end;
    }
    if (lowest->offset <= replica->ends[READER_CONSUMER].offset)
        return false;
    replica->ends[READER_CONSUMER] = *lowest;
    if (lowest->offset > replica->log->high_watermark.offset)
        replica->log->high_watermark = *lowest;
    ledger_high_watermark(broker->ledger, replica->partition, replica->log);
    fetch_note_records(replica, READER_CONSUMER);
    stable_offset_raise(broker, replica);
    if (broker->transport->spec->followers_serve_consumers)
        fetch_tell_followers(replica);
    return true;
}

void replica_commit(struct replica *replica, struct handler *handler)
{
    if (raise_high_watermark(handler->broker, replica)) {
        produce_release_replicated(replica, handler);
        fetch_wake_consumers(replica, handler);
    }
}

void replica_claim_log(struct broker *broker, struct replica *replica)
{
    struct record_log *log = replica->log;
    if (log->end.offset != replica->ends[READER_FOLLOWER].offset ||
        log->leader_epoch > replica->leader_epoch) {
        replica->log = record_log_branch(log, broker->sim, replica->ends[READER_FOLLOWER]);
        admission_copy_producers(broker, log, replica->log);
        stable_offset_copy_transactions(broker, log, replica->log);
    }
    replica->ends[READER_FOLLOWER] = replica->log->end;
    replica->log->leader_epoch = replica->leader_epoch;
    segments_lead(broker, replica);
}

int64_t replica_append_as_leader(struct broker *broker, struct replica *replica,
                                 const struct record_batch *batch)
{
    /* A member at the end has a fetch parked there, which shows it caught up until now. */
    for (int32_t i = 0; i < replica->follower_count; i++)
        if (replica->followers[i].end.offset == replica->log->end.offset &&
            replica->followers[i].in_sync)
            replica->followers[i].caught_up_ns = broker->sim->now_ns;
    if (batch->transaction_epoch)
        stable_offset_note_append(broker, replica, batch);
    record_log_append(replica->log, broker->sim, batch);
    int64_t blocked_ns = segments_append(broker, replica, replica->log->end, batch->bytes);
    ledger_appended(broker->ledger, batch, replica->log);
    fetch_note_records(replica, READER_FOLLOWER);
    if (replica->isr_size == 1)
        raise_high_watermark(broker, replica);
    return blocked_ns;
}

/* F10. */
static void follow_watermarks(struct broker *broker, struct replica *replica,
                              const struct fetch_part *part)
{
    const int64_t offsets[] = {[READER_CONSUMER] = part->high_watermark,
                               [READER_COMMITTED] = part->stable_offset};
    for (enum reader_kind kind = READER_CONSUMER; kind < READER_KINDS; kind++) {
        struct log_point end =
            record_log_locate(replica->log, least(offsets[kind], part->point.offset));
        if (end.offset <= replica->ends[kind].offset)
            continue;
        replica->ends[kind] = end;
        fetch_note_records(replica, kind);
        fetch_wake(replica, kind, &broker->timer_thread);
    }
    timer_thread_run(broker);
}

static int64_t append_copy(struct broker *broker, struct replica *replica,
                           const struct fetch_part *part)
{
    int64_t bytes = part->whole_bytes;
    if (replica->log->thinning.band_count || replica->segments.thinning.band_count) {
        segments_follow_thinning(broker, replica);
        /* As the growth of the whole, so that roundings do not add up. */
        const struct segments *segments = &replica->segments;
        bytes = segments_bytes(segments, segments->start, part->point) -
                segments_bytes(segments, segments->start, replica->ends[READER_FOLLOWER]);
    }
    return segments_append(broker, replica, part->point, bytes);
}

int64_t replica_append_as_follower(struct broker *broker, struct replica *replica,
                                   const struct fetch_part *part)
{
    if (part->has_diverged)
        segments_truncate(broker, replica, part->point);
    else if (part->error == ERROR_OFFSET_OUT_OF_RANGE)
        segments_restart_at(broker, replica, part->point);
    replica->log = (struct record_log *)part->log; /* it may come to lead */
    replica->lags = part->point.offset < part->high_watermark;
    replica->has_lost_records &= replica->lags;
    if (part->has_diverged || part->error)
        return 0;
    broker_count(broker, REPLICATION_BYTES_IN, part->whole_bytes);
    if (broker->metadata->throttle_bytes_per_s > 0)
        throttle_note_fetched(broker, replica, part->sent_bytes);
    int64_t blocked_ns = part->whole_bytes ? append_copy(broker, replica, part) : 0;
    if (broker->transport->spec->followers_serve_consumers)
        follow_watermarks(broker, replica, part);
    return blocked_ns;
}

void replicas_visit(struct broker *broker, void (*visit)(struct broker *, struct replica *))
{
    for (int32_t i = 0; i < broker->metadata->partition_count; i++)
        if (broker->replicas[i] && broker->replicas[i]->file.disk)
            visit(broker, broker->replicas[i]);
}
