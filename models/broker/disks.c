/* What failed and full disks, a loss of power and a restart do to a broker's logs (S7). */
#include "models/broker/broker_parts.h"

static void list_as_offline(struct broker *broker, struct replica *replica)
{
    if (replica->file.disk->has_failed)
        g_array_append_val(broker->process.offline_partitions, replica->partition);
}

static void take_offline(struct broker *broker, struct replica *replica)
{
    if (!replica->file.disk->has_failed)
        return;
    roles_resign(broker, replica, ERROR_KAFKA_STORAGE_ERROR);
    replica->segments.cleaner = NULL;
    list_as_offline(broker, replica);
}

bool disks_have_all_failed(const struct broker *broker)
{
    for (int64_t i = 0; i < broker->spec->disks.count; i++)
        if (!broker->storage.disks[i].has_failed)
            return false;
    return true;
}

/* The controller hears of it with the next heartbeat. */
void disks_fail(struct broker *broker, struct disk *disk, const char *kind)
{
    if (disk->has_failed)
        return;
    disk->has_failed = true;
    broker_count(broker, FAILED_DISKS, 1);
    if (broker->process.state == PROCESS_LOADING)
        replicas_visit(broker, list_as_offline);
    if (broker->process.state < PROCESS_JOINING || broker->process.state == PROCESS_CLOSING)
        return;
    if (disks_have_all_failed(broker)) {
        observer_event(broker->ledger->observer, "broker_exited", broker->name, "its last disk %s",
                       kind);
        lifecycle_act(broker, ACTION_CRASH);
        broker->process.exited_for_disks = true;
        return;
    }
    replicas_visit(broker, take_offline);
    timer_thread_run(broker);
}

static void fail_full_disks(void *owner)
{
    struct broker *broker = owner;
    for (int i = 0; i < broker->spec->disks.count; i++) {
        struct disk *disk = &broker->storage.disks[i];
        if (disk->has_failed || disk->stored_bytes <= broker->spec->disks.capacity_bytes)
            continue;
        g_autofree char *name = g_strdup_printf("%s/disk-%d", broker->name, i + 1);
        observer_event(broker->ledger->observer, "disk_full", name, "its log directory is offline");
        controller_note_fault(broker->context->controller);
        ledger_note_fault(broker->ledger);
        disks_fail(broker, disk, "is full");
    }
}

/* Not in the midst of the append that filled it. */
void disks_note_full(struct broker *broker)
{
    sim_after(broker->sim, 0, fail_full_disks, broker);
}

/* With an empty one. Only a new process takes it into use. */
void disks_replace(struct broker *broker, struct disk *disk)
{
    if (!disk->has_failed)
        return;
    disk->is_replaced = true;
    if (broker_has_process(broker) || broker->process.exited_for_disks)
        lifecycle_restart(broker);
}

static void wipe_if_replaced(struct broker *broker, struct replica *replica)
{
    if (!replica->file.disk->is_replaced)
        return;
    segments_truncate(broker, replica, (struct log_point){0});
    replica->has_lost_records = true;
}

static void drop_unwritten(struct broker *broker, struct replica *replica)
{
    int64_t bytes = file_unwritten_bytes(&replica->file);
    struct log_point end =
        record_log_cut(replica->log, thinning_back_up(&replica->segments.thinning,
                                                      replica->ends[READER_FOLLOWER].bytes, bytes));
    if (!bytes || end.offset >= replica->ends[READER_FOLLOWER].offset)
        return;
    segments_truncate(broker, replica, end);
    replica->has_lost_records = true;
}

void disks_lose_power(struct broker *broker)
{
    replicas_visit(broker, drop_unwritten);
    storage_lose_power(&broker->storage);
}

/* Each disk has its own threads. After an unclean end they read every active segment through. */
static int64_t load_ns(struct broker *broker, struct disk *disk)
{
    struct work work = {0};
    int64_t reading_ns = 0;
    for (int32_t partition = 0; partition < broker->metadata->partition_count; partition++) {
        const struct replica *replica = broker->replicas[partition];
        if (!replica || replica->file.disk != disk)
            continue;
        work.partitions++;
        if (broker->process.last_exit_was_clean)
            continue;
        int64_t bytes =
            thinned_bytes(&replica->segments.thinning, replica->segments.active_from_bytes,
                          replica->ends[READER_FOLLOWER].bytes);
        work.batches += bytes > 0;
        work.bytes += bytes;
        if (bytes > 0 &&
            !storage_has_cached(
                &broker->storage,
                record_log_cut(replica->log, replica->segments.active_from_bytes + bytes / 2)
                    .appended_ns))
            reading_ns = disk_read(disk, bytes);
    }
    const struct broker_spec *spec = broker->spec;
    double threads = fmin((double)spec->recovery_threads_per_disk,
                          (double)spec->host.cores / (double)spec->disks.count);
    double cpu_ns = cost_ns(&spec->host.costs.load_log, work) * broker->host.cpu.slowdown;
    usage_add(&broker->host.cpu.cores.usage, ns_from_double(cpu_ns));
    return greatest(reading_ns,
                    ns_from_double(cpu_ns / fmin(threads, fmax((double)work.partitions, 1))));
}

int64_t disks_load_logs(struct broker *broker)
{
    int64_t longest_ns = 0;
    replicas_visit(broker, wipe_if_replaced);
    for (struct disk *disk = broker->storage.disks;
         disk < broker->storage.disks + broker->spec->disks.count; disk++) {
        if (disk->is_replaced) {
            disk->has_failed = disk->is_replaced = false;
            broker_count(broker, FAILED_DISKS, -1);
        }
        if (!disk->has_failed)
            longest_ns = greatest(longest_ns, load_ns(broker, disk));
    }
    replicas_visit(broker, list_as_offline);
    return longest_ns;
}
