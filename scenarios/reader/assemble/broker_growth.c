/* The brokers that `scale` events add and drain. The models make room for them at the start. */
#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>
#include <string.h>

static void add_brokers(struct assembly *assembly, struct broker_spec *brokers, int64_t count)
{
    int32_t *ids = ARENA_NEW(assembly->arena, int32_t, count), id = 0;
    memcpy(ids, brokers->ids, (size_t)brokers->count * sizeof(*ids));
    for (int64_t i = 0; i < brokers->count; i++)
        id = MAX(id, ids[i]);
    for (; brokers->count < count; brokers->count++) {
        while (!g_hash_table_add(assembly->broker_ids, GINT_TO_POINTER(id)))
            id = id == INT32_MAX ? 0 : id + 1;
        ids[brokers->count] = id;
    }
    brokers->ids = ids;
}

static int32_t scaled_entry(const struct assembly *assembly, const struct event_fields *fields)
{
    if (fields->spec.action != ACTION_SCALE || fields->consumer || fields->group ||
        fields->producer || fields->topic || fields->zone || fields->is_for_controller)
        return NO_ENTRY;
    if (!names_every_broker(assembly->draft, fields->broker))
        return find_entry(assembly->draft, SECTION_BROKERS, fields->broker);
    return assembly->spec->broker_entry_count == 1 ? 0 : NO_ENTRY;
}

void make_room_for_brokers(struct assembly *assembly, const struct entry *entry)
{
    const struct event_fields *fields = entry->fields;
    int32_t index = scaled_entry(assembly, fields);
    if (index == NO_ENTRY)
        return;
    struct broker_spec *brokers = &assembly->spec->broker_entries[index];
    int64_t added = fields->spec.count - brokers->count;
    if (added + g_hash_table_size(assembly->broker_ids) > MAX_BROKERS)
        note_mistake(assembly->reading, entry_source(entry, "count"),
                     "over the limit of %d brokers in all; add fewer", MAX_BROKERS);
    else if (added > 0 && brokers->ids)
        add_brokers(assembly, brokers, fields->spec.count);
}

/* Returns its replication factor. */
static int64_t find_widest_topic(const struct spec *spec, const char **name)
{
    int64_t replicas = spec->group_count ? spec->offsets_topic_replication_factor : 1;
    *name = "__consumer_offsets";
    for (int32_t i = 0; i < spec->producer_count; i++) {
        if (spec->producers[i].transactional_id &&
            spec->transactions_topic_replication_factor > replicas) {
            replicas = spec->transactions_topic_replication_factor;
            *name = "__transaction_state";
        }
    }
    for (int32_t i = 0; i < spec->topic_count; i++) {
        if (spec->topics[i].replication_factor >= replicas) {
            replicas = spec->topics[i].replication_factor;
            *name = spec->topics[i].name;
        }
    }
    return replicas;
}

void check_broker_scaling(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    const char *widest = NULL;
    int64_t replicas = find_widest_topic(spec, &widest), total = 0;
    g_autofree int64_t *sizes = g_new(int64_t, (size_t)spec->broker_entry_count);
    for (int32_t i = 0; i < spec->broker_entry_count; i++)
        total += sizes[i] = spec->broker_entries[i].initial_count;
    g_autoptr(GPtrArray) events = list_events_by_time(spec, TARGET_BROKER, ACTION_SCALE);
    for (guint i = 0; i < events->len; i++) {
        const struct event_spec *event = events->pdata[i];
        const struct entry *entry = entry_of_event(assembly, event);
        int32_t index = scaled_entry(assembly, entry->fields);
        if (index == NO_ENTRY) {
            note_mistake(assembly->reading, entry_source(entry, "broker"),
                         "scale needs one entry of brokers; name it, as in broker = \"%s\";",
                         spec->broker_entries->name);
            continue;
        }
        if (event->count >= sizes[index] && entry_has(entry, "throttle"))
            note_warning(assembly->reading, entry_source(entry, "throttle"),
                         "this scale drains no broker, so its throttle does nothing; to fill new "
                         "brokers, add a reassign event with the throttle");
        total += event->count - sizes[index];
        sizes[index] = event->count;
        if (total < replicas && entry_has(entry, "count"))
            note_mistake(assembly->reading, entry_source(entry, "count"),
                         "that leaves %" PRId64 " broker%s for the %" PRId64
                         " replicas of %s; keep more, or lower its replication factor",
                         total, total == 1 ? "" : "s", replicas, widest);
    }
}
