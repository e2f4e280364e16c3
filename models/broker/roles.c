/* A broker applies the controller's records in its own time: it makes, leads, follows and deletes
 * replicas (C3, C6, C8). */
#include "models/broker/broker_parts.h"

enum { MOST_PRELOADED_SEGMENTS = 4096 };

static bool is_internal(const struct broker *broker, int32_t partition)
{
    return partition >= broker->ledger->partition_count;
}

void roles_resign(struct broker *broker, struct replica *replica, enum kafka_error error)
{
    replica->leader_epoch = NO_EPOCH;
    replica_fetchers_drop(replica);
    fetch_turn_away(replica,
                    error == ERROR_NOT_LEADER_OR_FOLLOWER ? ERROR_FENCED_LEADER_EPOCH : error);
    if (!replica->leads)
        return;
    isr_end_leading(broker, replica);
    produce_fail_parked(replica, error, &broker->timer_thread);
    if (is_internal(broker, replica->partition))
        coordinator_unload(broker->coordinator, replica->partition);
}

/* It keeps its whole log, and starts from the high watermark that it had heard of. */
static void lead(struct broker *broker, struct replica *replica)
{
    replica_claim_log(broker, replica);
    replica->ends[READER_CONSUMER] = replica->log->high_watermark;
    replica->max_message_bytes =
        topic_of(broker->metadata, replica->partition)->spec->max_message_bytes;
    ledger_led(broker->ledger, replica->state, replica->log, replica->segments.start);
    isr_begin_leading(broker, replica);
    stable_offset_raise(broker, replica);
    if (is_internal(broker, replica->partition))
        coordinator_load(broker->coordinator, replica->state, replica->log);
}

static struct replica *create(struct broker *broker, const struct partition_state *state)
{
    struct replica **replica = &broker->replicas[state->partition];
    if (!*replica) {
        *replica = SIM_NEW(broker->sim, struct replica, 1);
        **replica = (struct replica){
            .partition = state->partition,
            .leader_epoch = NO_EPOCH,
            .segments = {.spec = &topic_of(broker->metadata, state->partition)->spec->log,
                         .roll_ns = SIM_NEVER},
            .log = &broker->context->logs[state->partition],
        };
    }
    (*replica)->file = storage_new_file(&broker->storage);
    cleaners_enlist(broker, *replica);
    if (state->version == 0 && broker->sim->now_ns == 0 && (*replica)->log->end.offset)
        segments_preload(broker, *replica, MOST_PRELOADED_SEGMENTS);
    broker->meter->counts[REPLICA_COUNT]++;
    return *replica;
}

static void remove_replica(struct broker *broker, struct replica *replica)
{
    roles_resign(broker, replica, ERROR_NOT_LEADER_OR_FOLLOWER);
    segments_restart_at(broker, replica, (struct log_point){0});
    replica->file.disk->file_count--;
    replica->file.disk = NULL;
    broker->meter->counts[REPLICA_COUNT]--;
}

static void apply(struct broker *broker, const struct partition_state *state)
{
    struct replica *replica = broker->replicas[state->partition];
    bool is_held = replica && replica->file.disk;
    if (!replica_on(state, broker->index)) {
        if (is_held)
            remove_replica(broker, replica);
        return;
    }
    if (!is_held)
        replica = create(broker, state);
    if (replica->leads && replica->leader_epoch == state->leader_epoch) {
        isr_take_state(broker, replica, state);
        replica_commit(replica, &broker->timer_thread);
        return;
    }
    bool is_new_epoch = replica->leader_epoch != state->leader_epoch;
    if (is_new_epoch)
        roles_resign(broker, replica, ERROR_NOT_LEADER_OR_FOLLOWER);
    replica->state = state;
    if (!is_new_epoch || replica->file.disk->has_failed)
        return;
    replica->leader_epoch = state->leader_epoch;
    if (state->leader == broker->index) {
        lead(broker, replica);
        replica_commit(replica, &broker->timer_thread);
    } else if (state->leader != NO_BROKER) {
        replica_fetchers_follow(broker, replica);
    }
}

static void set_threads_going(struct broker *broker)
{
    replica_fetchers_start(broker);
    timer_thread_run(broker);
}

void roles_take_all(struct broker *broker)
{
    for (int32_t partition = 0; partition < broker->metadata->partition_count; partition++)
        if (partition_exists(broker->metadata, partition))
            apply(broker, state_of(broker->metadata, partition));
    set_threads_going(broker);
}

static void begin_applying(struct broker *broker);

static void finish_applying(void *owner)
{
    struct broker *broker = owner;
    const struct metadata *before = broker->metadata;
    broker->metadata = broker->process.applying;
    if (broker->process.state >= PROCESS_JOINING) {
        for (int32_t version = before->version; version < broker->metadata->version; version++) {
            const struct partition_state *state = change_after(broker->metadata, version);
            if (state &&
                state->leader_epoch == state_of(broker->metadata, state->partition)->leader_epoch)
                apply(broker, state);
        }
        if (before->brokers != broker->metadata->brokers)
            replicas_visit(broker, isr_reconsider);
        set_threads_going(broker);
    }
    lifecycle_note_metadata(broker);
    begin_applying(broker);
}

/* Only a change of leader costs a replica much. Kafka goes through them in turn and starts its
 * fetchers last, so a partition that it gives up may wait for all the others. */
static void begin_applying(struct broker *broker)
{
    struct process *process = &broker->process;
    if (process->newest == broker->metadata) {
        thread_sleep(&process->metadata_thread);
        return;
    }
    struct work work = {0};
    process->applying = process->newest;
    for (int32_t version = broker->metadata->version;
         process->state >= PROCESS_JOINING && version < process->applying->version; version++) {
        const struct partition_state *state = change_after(process->applying, version);
        struct replica *replica = state ? broker->replicas[state->partition] : NULL;
        work.partitions += state && replica_on(state, broker->index) &&
                           (!replica || replica->leader_epoch != state->leader_epoch);
        if (replica && replica->leads && replica->leader_epoch != state->leader_epoch)
            roles_resign(broker, replica, ERROR_NOT_LEADER_OR_FOLLOWER);
    }
    timer_thread_run(broker);
    thread_run(&process->metadata_thread, cost_ns(&broker->spec->host.costs.change_role, work),
               finish_applying);
}

static void take_metadata(void *owner, const struct metadata *metadata)
{
    struct broker *broker = owner;
    struct process *process = &broker->process;
    if (process->state < PROCESS_REGISTERING || process->state == PROCESS_CLOSING ||
        metadata->version <= process->newest->version)
        return;
    process->newest = metadata;
    if (!thread_is_awake(&process->metadata_thread))
        begin_applying(broker);
}

static void forget_role(struct broker *broker, struct replica *replica)
{
    replica->parked_parts = replica->lock_waiters = (struct fifo){0};
    replica->locked = false;
    roles_resign(broker, replica, ERROR_NOT_LEADER_OR_FOLLOWER);
}

/* A replica that was moved away may still have had a handler at its lock. */
void roles_clear(struct broker *broker)
{
    for (int32_t partition = 0; partition < broker->metadata->partition_count; partition++)
        if (broker->replicas[partition])
            forget_role(broker, broker->replicas[partition]);
    broker->process.newest = broker->process.applying = broker->metadata;
}

enum kafka_error roles_refusal(const struct broker *broker, int32_t partition, int32_t leader_epoch)
{
    const struct replica *replica = broker->replicas[partition];
    if (!replica || !replica->file.disk)
        return ERROR_NOT_LEADER_OR_FOLLOWER;
    if (replica->file.disk->has_failed)
        return ERROR_KAFKA_STORAGE_ERROR;
    if (leader_epoch == NO_EPOCH)
        return replica->leads ? ERROR_NONE : ERROR_NOT_LEADER_OR_FOLLOWER;
    if (leader_epoch == replica->leader_epoch)
        return ERROR_NONE;
    return leader_epoch < replica->leader_epoch ? ERROR_FENCED_LEADER_EPOCH
                                                : ERROR_UNKNOWN_LEADER_EPOCH;
}

const struct partition_state *roles_hint(const struct broker *broker, int32_t partition)
{
    const struct partition_state *state = state_of(broker->process.applying, partition);
    return broker->transport->spec->kafka_version >= KAFKA_VERSION(3, 7) &&
                   state->leader != NO_BROKER
               ? state
               : NULL;
}

void roles_init(struct broker *broker)
{
    broker->process.newest = broker->process.applying = broker->metadata;
    thread_init(&broker->process.metadata_thread, &broker->host.cpu, broker);
    controller_subscribe(broker->context->controller, broker->index, take_metadata, broker);
}
