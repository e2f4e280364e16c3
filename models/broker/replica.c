/* A broker's copies of partitions and, for those that it leads, the high watermark and the ISR. */
#include "models/broker/broker_parts.h"

static bool is_caught_up(const struct broker *broker, const struct replica *replica,
                         const struct follower *follower)
{
    return follower->end.offset == replica->ends[READER_FOLLOWER].offset ||
           broker->sim->now_ns - follower->caught_up_ns <= broker->spec->replica_lag_time_max_ns;
}

/* R4, R8. Returns whether it rose. */
static bool raise_high_watermark(struct broker *broker, struct replica *replica)
{
    if (replica->isr_size < replica->min_isr_size)
        return false;
    const struct log_point *lowest = &replica->ends[READER_FOLLOWER];
    for (int32_t i = 0; i < replica->follower_count; i++) {
        const struct follower *follower = &replica->followers[i];
        if (follower->end.offset < lowest->offset &&
            (follower->in_sync || is_caught_up(broker, replica, follower)))
            lowest = &follower->end;
    }
    if (lowest->offset <= replica->ends[READER_CONSUMER].offset)
        return false;
    replica->ends[READER_CONSUMER] = *lowest;
    ledger_high_watermark(broker->ledger, replica->partition, lowest->offset);
    fetch_note_records(replica, READER_CONSUMER);
    stable_offset_raise(broker, replica);
    if (broker->transport->spec->followers_serve_consumers)
        fetch_tell_followers(replica);
    return true;
}

static void commit_replicated(struct replica *replica, struct handler *handler)
{
    if (raise_high_watermark(handler->broker, replica)) {
        produce_release_replicated(replica, handler);
        fetch_wake_consumers(replica, handler);
    }
}

int64_t replica_append_as_leader(struct broker *broker, struct replica *replica,
                                 const struct record_batch *batch)
{
    /* A follower at the end has a fetch parked there, which shows it caught up until now. */
    for (int32_t i = 0; i < replica->follower_count; i++)
        if (replica->followers[i].end.offset == replica->log->end.offset)
            replica->followers[i].caught_up_ns = broker->sim->now_ns;

    if (batch->transaction_epoch)
        stable_offset_note_append(broker, replica, batch);
    record_log_append(replica->log, broker->sim, batch, replica->leader_epoch);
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
    const int64_t offsets[] = {
        [READER_CONSUMER] = part->high_watermark, [READER_COMMITTED] = part->stable_offset};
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

int64_t replica_append_as_follower(struct broker *broker, struct replica *replica,
                                   const struct fetch_part *part)
{
    if (part->out_of_range) {
        segments_restart_at(broker, replica, part->point);
        return 0;
    }
    broker_count(broker, REPLICATION_BYTES_IN, part->whole_bytes);
    int64_t blocked_ns =
        part->whole_bytes ? segments_append(broker, replica, part->point, part->whole_bytes) : 0;
    if (broker->transport->spec->followers_serve_consumers)
        follow_watermarks(broker, replica, part);
    return blocked_ns;
}

static void resize_isr(struct broker *broker, struct replica *replica, int32_t isr_size)
{
    int32_t replica_count = replica->follower_count + 1;
    bool shrinks = isr_size < replica->isr_size;
    broker_count(broker, shrinks ? ISR_SHRINKS : ISR_EXPANDS, 1);
    broker_count(broker, UNDER_MIN_ISR_PARTITIONS,
                 (isr_size < replica->min_isr_size) - (replica->isr_size < replica->min_isr_size));
    broker_count(broker, UNDER_REPLICATED_PARTITIONS,
                 (isr_size < replica_count) - (replica->isr_size < replica_count));
    replica->isr_size = isr_size;
    replicas_note_under_replicated(broker);

    const struct partition_metadata *partition = &broker->metadata->partitions[replica->partition];
    g_autofree char *name = g_strdup_printf(
        "%s-%d", broker->metadata->topics[partition->topic].name, partition->number);
    observer_event(broker->ledger->observer, shrinks ? "isr_shrink" : "isr_expand", name,
                   "%d of %d replicas in sync", isr_size, replica_count);
}

void replicas_note_under_replicated(struct broker *broker)
{
    struct meter *const meters[] = {broker->meter, broker->ledger->observer->cluster};
    for (size_t i = 0; i < G_N_ELEMENTS(meters); i++)
        meter_peak(meters[i], PEAK_UNDER_REPLICATED,
                   meters[i]->counts[UNDER_REPLICATED_PARTITIONS]);
}

/* R6, R7. */
void replica_note_follower_fetch(struct replica *replica, struct follower *follower,
                                 struct log_point from, struct handler *handler)
{
    if (from.offset >= follower->leader_end_at_last_fetch)
        follower->caught_up_ns = greatest(follower->caught_up_ns, follower->last_fetch_ns);
    follower->end = from;
    follower->last_fetch_ns = handler->broker->sim->now_ns;
    follower->leader_end_at_last_fetch = replica->ends[READER_FOLLOWER].offset;
    if (!follower->in_sync && from.offset >= replica->ends[READER_CONSUMER].offset) {
        follower->in_sync = true;
        resize_isr(handler->broker, replica, replica->isr_size + 1);
    }
    commit_replicated(replica, handler);
}

static void drop_laggards(struct broker *broker, struct replica *replica)
{
    int32_t isr_size = 1;
    for (int32_t i = 0; i < replica->follower_count; i++) {
        struct follower *follower = &replica->followers[i];
        follower->in_sync = follower->in_sync && is_caught_up(broker, replica, follower);
        isr_size += follower->in_sync;
    }
    if (isr_size < replica->isr_size) {
        resize_isr(broker, replica, isr_size);
        commit_replicated(replica, &broker->timer_thread);
    }
}

static void plan_isr_check(struct broker *broker)
{
    timer_set_after(&broker->isr_check,
                    greatest(broker->spec->replica_lag_time_max_ns / 2, NS_PER_MS));
}

void replicas_visit(struct broker *broker, void (*visit)(struct broker *, struct replica *))
{
    for (int32_t i = 0; i < broker->metadata->partition_count; i++)
        if (broker->replicas[i])
            visit(broker, broker->replicas[i]);
}

static void check_isrs(void *owner)
{
    struct broker *broker = owner;
    replicas_visit(broker, drop_laggards);
    timer_thread_run(broker);
    plan_isr_check(broker);
}

static void lead(struct broker *broker, struct replica *replica,
                 const struct partition_metadata *partition)
{
    replica->leads = true;
    if (replica->log->end.offset)
        ledger_preloaded(broker->ledger, replica->partition, replica->log, replica->segments.start);
    replica->followers = SIM_NEW(broker->sim, struct follower, partition->replica_count - 1);
    for (int32_t i = 0; i < partition->replica_count; i++)
        if (partition->replicas[i] != broker->index)
            replica->followers[replica->follower_count++] = (struct follower){
                .broker = partition->replicas[i], .in_sync = true, .end = replica->log->end};
    replica->isr_size = partition->replica_count;
    replica->min_isr_size = broker->metadata->topics[partition->topic].min_insync_replicas;
    replica->max_message_bytes = broker->metadata->topics[partition->topic].max_message_bytes;
    broker->meter->counts[LEADER_COUNT]++;
}

static bool holds(const struct broker *broker, const struct partition_metadata *partition)
{
    for (int32_t i = 0; i < partition->replica_count; i++)
        if (partition->replicas[i] == broker->index)
            return true;
    return false;
}

struct replica *replica_take_up(struct broker *broker, int32_t partition)
{
    const struct partition_metadata *metadata = &broker->metadata->partitions[partition];
    if (broker->replicas[partition] || !holds(broker, metadata) ||
        !partition_exists(broker->metadata, partition))
        return NULL;
    struct replica *replica = SIM_NEW(broker->sim, struct replica, 1);
    *replica = (struct replica){
        .partition = partition,
        .leader_epoch = metadata->leader_epoch,
        .file = storage_new_file(&broker->storage),
        .segments = {.spec = broker->metadata->topics[metadata->topic].log, .roll_ns = SIM_NEVER},
        .log = &broker->logs[partition],
    };
    if (replica->log->end.offset)
        segments_preload(broker, replica);
    if (metadata->leader == broker->index)
        lead(broker, replica, metadata);
    broker->meter->counts[REPLICA_COUNT]++;
    return broker->replicas[partition] = replica;
}

void replicas_start(struct broker *broker)
{
    int64_t preloaded_bytes = 0;
    double preloaded_bytes_per_s = 0;
    for (int32_t i = 0; i < broker->metadata->partition_count; i++) {
        const struct record_log *log = &broker->logs[i];
        if (!broker->replicas[i] || !log->end.offset)
            continue;
        preloaded_bytes += log->end.bytes;
        preloaded_bytes_per_s += (double)log->end.bytes / ns_to_s(-log->runs[0].end.appended_ns);
    }
    storage_prefill_cache(&broker->storage, preloaded_bytes, preloaded_bytes_per_s);
    timer_init(&broker->isr_check, broker->sim, check_isrs, broker);
    plan_isr_check(broker);
}
