#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>
#include <string.h>

#include "scenarios/reader/settings/tables.h"

enum { MAX_DISKS = 256 };

/* Leaves `ids` NULL if the entry lists none. */
static void read_ids(struct assembly *assembly, const struct entry *entry,
                     struct broker_spec *broker)
{
    static const struct setting id_row = {.name = "ids", .type = &count_type, .max = JAVA_INT_MAX};
    struct value ids = entry_list(assembly->reading, entry, "ids");
    if (ids.count == 0)
        return;
    if (entry_has(entry, "count") && broker->count != (int64_t)ids.count)
        note_mistake(assembly->reading, entry_source(entry, "count"),
                     "count is %" PRId64 ", but there are %zu ids; make them agree", broker->count,
                     ids.count);
    broker->count = (int64_t)ids.count;
    broker->ids = ARENA_NEW(assembly->arena, int32_t, ids.count);
    for (size_t i = 0; i < ids.count; i++) {
        int64_t id = 0;
        if (count_type.parse(assembly->reading, &id_row, &ids.items[i], &id) &&
            !g_hash_table_add(assembly->broker_ids, GINT_TO_POINTER(id)))
            note_mistake(assembly->reading, ids.source,
                         "two brokers have the id %" PRId64 "; give each its own", id);
        broker->ids[i] = (int32_t)id;
    }
}

static void deal_ids(struct assembly *assembly, struct broker_spec *broker, int32_t *next_id)
{
    broker->ids = ARENA_NEW(assembly->arena, int32_t, broker->count);
    for (int64_t i = 0; i < broker->count; i++) {
        while (!g_hash_table_add(assembly->broker_ids, GINT_TO_POINTER(*next_id)))
            ++*next_id;
        broker->ids[i] = *next_id;
    }
}

static void place_broker(struct assembly *assembly, struct entry *entry,
                         struct broker_fields *fields)
{
    struct value zones = entry_list(assembly->reading, entry, "zones");
    const struct value rack = {.source = entry_source(entry, "broker.rack"), .text = fields->rack};
    if (zones.count > 0)
        entry_overrule(entry, "broker.rack", "zones is given, and wins");
    else if (fields->rack)
        zones = (struct value){.kind = VALUE_LIST, .count = 1, .items = &rack};
    place_host(assembly, &fields->spec.host, &zones);
}

static void size_storage(struct assembly *assembly, struct entry *entry, struct broker_spec *broker)
{
    struct value directories = entry_list(assembly->reading, entry, "log.dirs");
    if (entry_has(entry, "disks.count"))
        entry_overrule(entry, "log.dirs",
                       entry_given(entry, "disks.count")->is_implied
                           ? "the machine's drives are counted"
                           : "disks.count is given, and wins");
    else
        broker->disks.count = (int64_t)MAX(directories.count, 1);
    if (broker->disks.count > MAX_DISKS)
        note_mistake(assembly->reading, directories.source,
                     "log.dirs is over the limit of %d disks; list fewer", MAX_DISKS);
    if (!entry_has(entry, "disks.read_latency"))
        broker->disks.read_latency_ns = broker->disks.latency_ns;

    if (!entry_has(entry, "heap"))
        broker->heap_bytes = MIN(6 * GIB, broker->host.memory_bytes / 4);
    if (broker->heap_bytes >= broker->host.memory_bytes)
        note_mistake(assembly->reading, entry_source(entry, "heap"),
                     "the heap leaves no memory for the page cache; make it smaller than memory");
}

static void check_stalls(struct assembly *assembly, struct entry *entry,
                         const struct disk_spec *disks)
{
    depend_on(assembly, entry, "disks.stall_every", disks->stall_ns > 0, "disks.stall is 0");
    if (disks->stall_ns > 0 && !entry_given(entry, "disks.stall_every"))
        note_mistake(assembly->reading, entry_source(entry, "disks.stall"),
                     "disks.stall needs the time between stalls; add one, as in "
                     "disks.stall_every = \"30s\";");
    else if (disks->stall_ns >= disks->stall_every_ns)
        note_mistake(assembly->reading, entry_source(entry, "disks.stall_every"),
                     "the disks would never stop stalling; make disks.stall_every longer than "
                     "disks.stall");
}

static bool is_for_controllers(const struct value *listener, const struct value *controller_names)
{
    for (size_t i = 0; i < controller_names->count; i++) {
        const char *name = controller_names->items[i].text;
        size_t length = strlen(name);
        if (g_ascii_strncasecmp(listener->text, name, length) == 0 && listener->text[length] == ':')
            return true;
    }
    return false;
}

static void count_listeners(struct assembly *assembly, const struct entry *entry,
                            struct broker_spec *broker)
{
    struct value listeners = entry_list(assembly->reading, entry, "listeners");
    struct value controller_names =
        entry_list(assembly->reading, entry, "controller.listener.names");
    int64_t count = 0;
    bool has_many_names = controller_names.count > MAX_LISTENERS;
    for (size_t i = 0; !has_many_names && i < listeners.count && count <= MAX_LISTENERS; i++)
        count += !is_for_controllers(&listeners.items[i], &controller_names);
    if (has_many_names || count > MAX_LISTENERS)
        note_mistake(assembly->reading, has_many_names ? controller_names.source : listeners.source,
                     "%s is over the limit of %d; list fewer",
                     has_many_names ? "controller.listener.names" : "listeners", MAX_LISTENERS);
    broker->listener_count = MAX(count, 1);
}

static void check_replication(struct assembly *assembly, const struct entry *entry,
                              const struct broker_fields *fields)
{
    int64_t wait_ns = fields->spec.replica_fetch_wait_max_ns;
    const char *exceeded = NULL;
    if (wait_ns > fields->spec.replica_lag_time_max_ns)
        exceeded = "replica.lag.time.max.ms";
    else if (wait_ns > fields->replica_socket_timeout_ns)
        exceeded = "replica.socket.timeout.ms";
    if (exceeded)
        note_mistake(assembly->reading, entry_blame(entry, "replica.fetch.wait.max.ms", exceeded),
                     "replica.fetch.wait.max.ms is above %s, so Kafka would not start; lower the "
                     "first or raise the second",
                     exceeded);
}

static void settle_append_linger(struct assembly *assembly, struct entry *entry,
                                 struct broker_fields *fields)
{
    const char *name = "group.coordinator.append.linger.ms";
    if (fields->append_linger_ns < 0 && entry->kafka_version < KAFKA_VERSION(4, 2))
        note_mistake(assembly->reading, entry_source(entry, name),
                     "Kafka takes -1 for %s only from 4.2 on; use 0 or more", name);
    if (entry->kafka_version < KAFKA_VERSION(4, 0))
        entry_overrule(entry, name, "the coordinator that uses it is off before Kafka 4.0");
    else
        fields->spec.group_coordinator_append_linger_ns = MAX(fields->append_linger_ns, 0);
}

static struct broker_spec assemble_broker(struct assembly *assembly, struct entry *entry)
{
    struct broker_fields *fields = bind_entry(assembly, entry);
    fields->spec.name = entry->name;
    read_ids(assembly, entry, &fields->spec);
    fields->spec.initial_count = fields->spec.count;
    place_broker(assembly, entry, fields);
    size_storage(assembly, entry, &fields->spec);
    settle_nic_burst(assembly, entry, &fields->spec.host);
    settle_disk_bursts(assembly, entry, &fields->spec.disks);
    check_stalls(assembly, entry, &fields->spec.disks);
    settle_system(assembly, entry, fields);
    settle_broker_tls(entry, fields);
    count_listeners(assembly, entry, &fields->spec);
    check_replication(assembly, entry, fields);
    settle_append_linger(assembly, entry, fields);
    if (!fields->cleaner_enabled) {
        fields->spec.cleaner_count = 0;
        entry_overrule(entry, "log.cleaner.threads", "log.cleaner.enable is false");
    }
    return fields->spec;
}

/* After all the listed ids are known, so that none of them is dealt out again. */
static void number_brokers(struct assembly *assembly)
{
    int64_t brokers = 0;
    int32_t next_id = 1;
    for (int32_t i = 0; i < assembly->spec->broker_entry_count; i++) {
        struct broker_spec *broker = &assembly->spec->broker_entries[i];
        brokers += broker->count;
        if (!within_limit(assembly->reading,
                          draft_entry(assembly->draft, SECTION_BROKERS, i)->source, (size_t)brokers,
                          MAX_BROKERS, "brokers in all; use fewer"))
            return;
        if (!broker->ids)
            deal_ids(assembly, broker, &next_id);
    }
}

void assemble_brokers(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    struct spec *spec = assembly->spec;
    spec->broker_entry_count = draft_count(draft, SECTION_BROKERS);
    spec->broker_entries = ARENA_NEW(assembly->arena, struct broker_spec, spec->broker_entry_count);
    spec->least_request_max_bytes = INT64_MAX;
    for (int32_t i = 0; i < spec->broker_entry_count; i++) {
        spec->broker_entries[i] = assemble_broker(assembly, draft_entry(draft, SECTION_BROKERS, i));
        spec->least_request_max_bytes =
            MIN(spec->least_request_max_bytes, spec->broker_entries[i].socket_request_max_bytes);
    }
    number_brokers(assembly);
}
