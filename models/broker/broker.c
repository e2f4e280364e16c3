#include "models/broker/broker_parts.h"
#include "models/observer/credits.h"

static void set_disk_counts(struct meter *meter, const struct disk *totals)
{
    meter->counts[LOG_BYTES] = totals->stored_bytes;
    meter->counts[DISK_APPENDED_BYTES] = disk_logged_bytes(totals);
    meter->counts[DISK_WRITE_BYTES] = totals->written_bytes;
    meter->counts[DIRTY_BYTES] = totals->appended_bytes - totals->written_bytes;
    meter->counts[DISK_READ_BYTES] = totals->read_bytes;
}

static void raise_count(struct broker *broker, enum counter counter, int64_t total)
{
    broker_count(broker, (int)counter, total - broker->meter->counts[counter]);
}

static void refresh(void *owner)
{
    struct broker *broker = owner;
    struct disk sum = {0};
    for (int64_t i = 0; i < broker->spec->disks.count; i++) {
        const struct disk *disk = &broker->storage.disks[i];
        set_disk_counts(broker->disk_meters[i], disk);
        sum.appended_bytes += disk->appended_bytes;
        sum.rewritten_bytes += disk->rewritten_bytes;
        sum.inherited_bytes += disk->inherited_bytes;
        sum.written_bytes += disk->written_bytes;
        sum.read_bytes += disk->read_bytes;
        sum.stored_bytes += disk->stored_bytes;
    }
    raise_count(broker, DISK_READ_BYTES, sum.read_bytes);
    raise_count(broker, COLLECTIONS, broker->runtime.collections);
    raise_count(broker, COLLECTION_NS, broker->runtime.collection_ns);
    broker->meter->counts[SWAPPED_BYTES] = broker->runtime.swapped_bytes;
    broker->meter->counts[FOLLOWER_LAG_RECORDS] = replica_fetchers_max_lag(broker);
    set_disk_counts(broker->meter, &sum);
    broker->meter->counts[REQUEST_QUEUE_SIZE] = broker->request_queue_size;
    raise_count(broker, SERVING_BROKERS, broker_is_serving(broker));
    isr_note_peaks(broker);
}

static void watch_demand(struct observer *observer, struct meter *meter, enum resource resource,
                         const struct io_queue *queue)
{
    if (!queue)
        return;
    observer_watch(observer, meter, resource, &queue->byte_demand, 1);
    observer_watch(observer, meter, resource, &queue->operation_demand, 1);
}

void broker_watch_disks(struct broker *broker)
{
    struct observer *observer = broker->ledger->observer;
    struct io_queue *link = broker->storage.link;
    broker->disk_meters = SIM_NEW(broker->sim, struct meter *, broker->spec->disks.count);
    for (int i = 0; i < broker->spec->disks.count; i++) {
        struct disk *disk = &broker->storage.disks[i];
        const char *name = arena_printf(&broker->sim->arena, "%s/disk-%d", broker->name, i + 1);
        broker->disk_meters[i] = observer_add_entity(observer, SCOPE_DISK, name);
        io_queue_watch_credits(observer, &disk->queue, name, "disk");
        struct meter *const meters[] = {broker->meter, broker->disk_meters[i]};
        for (size_t j = 0; j < G_N_ELEMENTS(meters); j++) {
            observer_watch(observer, meters[j], RESOURCE_DISK, &disk->usage, 1);
            watch_demand(observer, meters[j], RESOURCE_DISK_DEMAND, &disk->queue);
            watch_demand(observer, meters[j], RESOURCE_DISK_DEMAND, link);
        }
    }
    watch_demand(observer, broker->meter, RESOURCE_STORAGE_LINK_DEMAND, link);
    if (link)
        io_queue_watch_credits(observer, link, broker->name, "storage link");
}

struct broker *broker_new(const struct broker_context *context, int32_t index,
                          const struct broker_spec *spec, int64_t instance)
{
    struct sim *sim = context->transport->sim;
    struct observer *observer = context->ledger->observer;
    const struct metadata *metadata = context->transport->first_metadata;
    struct broker *broker = SIM_NEW(sim, struct broker, 1);
    const char *name = arena_printf(&sim->arena, "broker-%d", spec->ids[instance]);
    *broker = (struct broker){
        .sim = sim,
        .transport = context->transport,
        .ledger = context->ledger,
        .context = context,
        .metadata = metadata,
        .replicas = SIM_NEW(sim, struct replica *, metadata->partition_count),
        .log_transactions = {&sim->arena, log_transaction_bytes, NULL},
        .meter = observer_add_entity(observer, SCOPE_BROKER, name),
        .spec = spec,
        .name = name,
        .index = index,
        .has_rounds_due = context->transport->spec->compaction_starts_due,
        .jitter = stream_named(sim->seed, name, "jitter"),
    };
    host_init(&broker->host, sim, &spec->host, instance, name);
    observer_watch(observer, broker->meter, RESOURCE_CPU, &broker->host.cpu.cores.usage,
                   spec->host.cores);
    observer_watch_nics(observer, broker->meter, &broker->host);
    storage_init(&broker->storage, sim, spec, name);
    runtime_init(&broker->runtime, spec, &broker->host.cpu, &broker->storage);
    observer_watch(observer, broker->meter, RESOURCE_IO_WAIT, &broker->storage.blocked_threads,
                   spec->host.cores);
    broker_watch_disks(broker);
    observer_add_refresher(observer, refresh, broker);

    socket_server_start(broker);
    handlers_start(broker);
    control_start(broker);
    roles_init(broker);
    heartbeats_init(broker);
    lifecycle_init(broker);
    broker->throttled_in = broker->throttled_out =
        (struct windowed_rate){.window_count = spec->replication_quota_window_count,
                               .window_ns = spec->replication_quota_window_ns,
                               .least_windows = 1};
    return broker;
}

static void prefill_cache(struct broker *broker)
{
    int64_t bytes = 0;
    double bytes_per_s = 0;
    for (int32_t i = 0; i < broker->metadata->partition_count; i++) {
        const struct record_log *log = &broker->context->logs[i];
        if (!broker->replicas[i] || !log->end.offset)
            continue;
        bytes += log->end.bytes;
        bytes_per_s += (double)log->end.bytes / ns_to_s(-log->runs[0].end.appended_ns);
    }
    storage_prefill_cache(&broker->storage, bytes, bytes_per_s);
}

void broker_begin(struct broker *broker)
{
    segments_start(broker);
    if (!broker_has_process(broker))
        return;
    roles_take_all(broker);
    prefill_cache(broker);
    struct stream phase = stream_named(broker->sim->seed, broker->name, "heartbeat phase");
    heartbeats_start(
        broker, (int64_t)(stream_uniform(&phase) * (double)broker->spec->heartbeat_interval_ns));
}

static void slow_down(struct broker *broker, enum slow_resource resource, double factor)
{
    switch (resource) {
    case SLOW_DISK:
        broker->storage.slowdown *= factor;
        break;
    case SLOW_NETWORK:
        wire_set_pace(&broker->host.nic_in, broker->host.nic_in.ns_per_byte * factor);
        wire_set_pace(&broker->host.nic_out, broker->host.nic_out.ns_per_byte * factor);
        break;
    case SLOW_CPU:
        broker->host.cpu.slowdown *= factor;
        break;
    }
}

void broker_act(struct broker *broker, const struct event_spec *event)
{
    switch (event->action) {
    case ACTION_SLOW:
        slow_down(broker, event->resource, event->factor);
        break;
    case ACTION_ISOLATE:
    case ACTION_RECONNECT:
        network_isolate(&broker->transport->network, &broker->host.isolations,
                        event->action == ACTION_ISOLATE ? 1 : -1);
        break;
    case ACTION_FAIL_DISK:
        disks_fail(broker, &broker->storage.disks[event->disk - 1], "failed");
        break;
    case ACTION_REPLACE_DISK:
        disks_replace(broker, &broker->storage.disks[event->disk - 1]);
        break;
    default:
        lifecycle_act(broker, event->action);
    }
}

bool broker_has_process(const struct broker *broker)
{
    return broker->process.state != PROCESS_DOWN;
}

bool broker_is_serving(const struct broker *broker)
{
    return broker->process.state == PROCESS_SERVING;
}

struct replica_view broker_view_replica(const struct broker *broker, int32_t partition)
{
    const struct replica *replica = broker->replicas[partition];
    if (!replica || !replica->file.disk)
        return (struct replica_view){0};
    return (struct replica_view){replica->log, replica->segments.start,
                                 replica->ends[READER_FOLLOWER], replica->has_lost_records};
}
