#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

/* L5, L6. */
static void settle_librdkafka(struct assembly *assembly, struct entry *entry,
                              struct group_fields *fields)
{
    struct group_spec *group = &fields->spec;
    group->is_librdkafka = true;
    group->max_poll_records = 1;
    group->request_timeout_ns += group->fetch_max_wait_ns;
    group->queue_bytes = fields->queue_kib * KIB;
    if (!entry_has(entry, "fetch.max.bytes"))
        group->fetch_max_bytes =
            MAX(MIN(group->fetch_max_bytes, group->queue_bytes), fields->message_max_bytes);
    else if (group->fetch_max_bytes < fields->message_max_bytes)
        note_mistake(
            assembly->reading, entry_source(entry, "fetch.max.bytes"),
            "librdkafka refuses a fetch.max.bytes below message.max.bytes, which is %" PRId64
            "; raise the first or lower the second",
            fields->message_max_bytes);
    entry_overrule(entry, "kafka_version",
                   "it is the Java client's, and the newest librdkafka is simulated");
    note_assumption(assembly->reading, entry_source(entry, "client"),
                    "the threads of %s are assumed to cost what the Java client's do", entry->name);
}

static void check_fetch_wait(struct assembly *assembly, const struct entry *entry,
                             const struct group_fields *fields)
{
    if (!fields->spec.is_librdkafka &&
        fields->spec.fetch_max_wait_ns >= fields->spec.request_timeout_ns)
        note_warning(assembly->reading,
                     entry_blame(entry, "fetch.max.wait.ms", "request.timeout.ms"),
                     "fetch.max.wait.ms is not below request.timeout.ms, so a fetch of %s "
                     "that waits times out; lower the first or raise the second",
                     entry->name);
}

static void check_progress(struct assembly *assembly, const struct entry *entry,
                           const struct group_spec *group)
{
    if (group->new_group && group->auto_offset_reset == OFFSET_RESET_NONE)
        note_mistake(assembly->reading, entry_source(entry, "auto.offset.reset"),
                     "a new group has no offsets, so with auto.offset.reset=none Kafka throws "
                     "NoOffsetForPartitionException; use earliest or latest");
    if (group->auto_offset_reset == OFFSET_RESET_BY_TIME &&
        entry->kafka_version < KAFKA_VERSION(4, 0))
        note_mistake(assembly->reading, entry_source(entry, "auto.offset.reset"),
                     "Kafka has by_duration only from 4.0 on; use earliest or latest");
}

static struct group_spec assemble_group(struct assembly *assembly, struct entry *entry)
{
    struct group_fields *fields = bind_entry(assembly, entry);
    struct group_spec *group = &fields->spec;
    struct subscription subscription = subscribe(assembly, entry, "topics");
    settle_client(assembly, entry, &fields->client, &group->host);
    group->name = entry->name;
    group->kafka_version = entry->kafka_version;
    group->start_ns = fields->client.start_ns;
    group->stop_ns = fields->client.stop_ns;
    group->topic_count = subscription.topic_count;
    group->topics = subscription.topics;
    group->quota.bytes_per_s = fields->client.quota.consumer_bytes_per_s;
    group->quota.thread_share = fields->client.quota.request_percentage / 100;
    group->most_members = group->count;
    group->auto_offset_reset = fields->reset.kind;
    group->reset_by_ns = fields->reset.by_ns;
    if (fields->client.library == CLIENT_LIBRDKAFKA)
        settle_librdkafka(assembly, entry, fields);
    /* At 0, Kafka's timers spin until its clock, which counts milliseconds, moves on. */
    group->auto_commit_interval_ns = MAX(group->auto_commit_interval_ns, NS_PER_MS);
    group->retry_backoff_ns = MAX(group->retry_backoff_ns, NS_PER_MS);
    group->reads_committed = fields->reads_committed;

    add_to_total(assembly, &assembly->clients, entry_source(entry, "count"), group->count);
    settle_application(assembly, entry, fields);
    settle_group_protocol(assembly, entry, fields);
    check_fetch_wait(assembly, entry, fields);
    check_progress(assembly, entry, group);
    return *group;
}

void assemble_groups(struct assembly *assembly)
{
    struct spec *spec = assembly->spec;
    g_autoptr(GHashTable) group_ids = g_hash_table_new(g_str_hash, g_str_equal);
    spec->group_count = draft_count(assembly->draft, SECTION_CONSUMERS);
    spec->groups = ARENA_NEW(assembly->arena, struct group_spec, spec->group_count);
    for (int32_t i = 0; i < spec->group_count; i++) {
        struct entry *entry = draft_entry(assembly->draft, SECTION_CONSUMERS, i);
        spec->groups[i] = assemble_group(assembly, entry);
        if (!g_hash_table_add(group_ids, (char *)spec->groups[i].group_id))
            note_mistake(assembly->reading, entry_source(entry, "group.id"),
                         "two entries in the one group \"%s\" are not modelled yet; merge them, or "
                         "give %s a group.id of its own",
                         spec->groups[i].group_id, entry->name);
    }
}
