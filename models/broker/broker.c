#include "models/broker/broker_parts.h"

static void set_disk_counts(struct meter *meter, const struct disk *totals)
{
    meter->counts[LOG_BYTES] = totals->stored_bytes;
    meter->counts[DISK_APPENDED_BYTES] = totals->appended_bytes - totals->rewritten_bytes;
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
    replicas_note_under_replicated(broker);
}

static void watch_disks(struct broker *broker)
{
    struct observer *observer = broker->ledger->observer;
    broker->disk_meters = SIM_NEW(broker->sim, struct meter *, broker->spec->disks.count);
    for (int i = 0; i < broker->spec->disks.count; i++) {
        const struct disk *disk = &broker->storage.disks[i];
        g_autofree char *name = g_strdup_printf("%s/disk-%d", broker->name, i + 1);
        broker->disk_meters[i] = observer_add_entity(observer, SCOPE_DISK, name);
        struct meter *const meters[] = {broker->meter, broker->disk_meters[i]};
        for (size_t j = 0; j < G_N_ELEMENTS(meters); j++) {
            observer_watch(observer, meters[j], RESOURCE_DISK, &disk->usage, 1);
            observer_watch(observer, meters[j], RESOURCE_DISK_DEMAND, &disk->byte_demand, 1);
            observer_watch(observer, meters[j], RESOURCE_DISK_DEMAND, &disk->operation_demand, 1);
        }
    }
}

struct broker *broker_new(struct transport *transport, struct ledger *ledger, int32_t index,
                          const struct broker_spec *spec, int64_t instance)
{
    struct sim *sim = transport->sim;
    struct observer *observer = ledger->observer;
    struct broker *broker = SIM_NEW(sim, struct broker, 1);
    const char *name = arena_printf(&sim->arena, "broker-%d", spec->ids[instance]);
    *broker = (struct broker){
        .sim = sim,
        .transport = transport,
        .ledger = ledger,
        .meter = observer_add_entity(observer, SCOPE_BROKER, name),
        .spec = spec,
        .name = name,
        .index = index,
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
    watch_disks(broker);
    observer_add_refresher(observer, refresh, broker);

    socket_server_start(broker);
    handlers_start(broker);
    return broker;
}

void broker_start(struct broker *broker, const struct metadata *metadata, struct record_log *logs)
{
    broker->logs = logs;
    broker->replicas = SIM_NEW(broker->sim, struct replica *, metadata->partition_count);
    control_start(broker);
    broker_update(broker, metadata);
    replicas_start(broker);
    segments_start(broker);
}

void broker_update(struct broker *broker, const struct metadata *metadata)
{
    broker->metadata = metadata;
    for (int32_t i = 0; i < metadata->partition_count; i++) {
        struct replica *replica = replica_take_up(broker, i);
        if (replica)
            cleaners_enlist(broker, replica);
        if (replica && !replica->leads)
            replica_fetchers_follow(broker, replica);
    }
    replica_fetchers_start(broker);
}

static void slow_down(struct broker *broker, enum slow_resource resource, double factor)
{
    switch (resource) {
    case SLOW_DISK:
        broker->storage.slowdown *= factor;
        break;
    case SLOW_NETWORK:
        broker->host.nic_in.ns_per_byte *= factor;
        broker->host.nic_out.ns_per_byte *= factor;
        break;
    case SLOW_CPU:
        broker->host.cpu.slowdown *= factor;
        break;
    }
}

/* A frozen process runs nothing, while its machine's kernel goes on taking bytes. */
void broker_act(struct broker *broker, const struct event_spec *event)
{
    if (event->action == ACTION_SLOW)
        slow_down(broker, event->resource, event->factor);
    else if (event->action == ACTION_PAUSE)
        server_suspend(&broker->host.cpu.cores);
    else
        server_resume(&broker->host.cpu.cores);
}
