#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

static void settle_commit(struct assembly *assembly, struct entry *entry,
                          struct group_fields *fields)
{
    struct group_spec *group = &fields->spec;
    if (!entry_has(entry, "commit"))
        group->commit = fields->auto_commit ? COMMIT_AUTO : COMMIT_SYNC;
    bool auto_commit = group->commit == COMMIT_AUTO;
    if (entry_has(entry, "enable.auto.commit") && fields->auto_commit != auto_commit) {
        note_warning(assembly->reading, entry_source(entry, "enable.auto.commit"),
                     "enable.auto.commit disagrees with commit, which wins; remove one of them");
        entry_overrule(entry, "enable.auto.commit", "commit is given, and wins");
    }
    fields->auto_commit = auto_commit;
    if (!auto_commit)
        entry_overrule(entry, "auto.commit.interval.ms", "the group does not commit automatically");
}

static void settle_membership(struct entry *entry, struct group_fields *fields)
{
    struct group_spec *group = &fields->spec;
    if (!group->group_id)
        group->group_id = entry->name;
    if (!entry_has(entry, "static_membership"))
        group->static_membership = fields->instance_id != NULL;
    else if (!group->static_membership)
        entry_overrule(entry, "group.instance.id", "static_membership is false, and wins");
}

static void check_session(struct assembly *assembly, const struct entry *entry,
                          const struct group_spec *group)
{
    const struct cluster_fields *cluster = assembly->cluster;
    if (group->session_timeout_ns < cluster->group_min_session_timeout_ns ||
        group->session_timeout_ns > cluster->group_max_session_timeout_ns)
        note_mistake(assembly->reading, entry_source(entry, "session.timeout.ms"),
                     "Kafka would answer a session.timeout.ms of %s with INVALID_SESSION_TIMEOUT; "
                     "keep it from %s to %s, or change the brokers' group.min.session.timeout.ms "
                     "and group.max.session.timeout.ms",
                     show_time(assembly, group->session_timeout_ns),
                     show_time(assembly, cluster->group_min_session_timeout_ns),
                     show_time(assembly, cluster->group_max_session_timeout_ns));
    if (group->heartbeat_interval_ns >= group->session_timeout_ns)
        note_mistake(assembly->reading,
                     entry_blame(entry, "heartbeat.interval.ms", "session.timeout.ms"),
                     "Kafka refuses a heartbeat.interval.ms that is not below session.timeout.ms; "
                     "make it a third of the session or less");
}

static void check_fetch_wait(struct assembly *assembly, const struct entry *entry,
                             const struct group_fields *fields)
{
    if (fields->spec.fetch_max_wait_ns >= fields->request_timeout_ns)
        note_warning(assembly->reading,
                     entry_blame(entry, "fetch.max.wait.ms", "request.timeout.ms"),
                     "fetch.max.wait.ms is not below request.timeout.ms, so in Kafka a fetch of %s "
                     "that waits would time out; lower the first or raise the second",
                     entry->name);
}

static void check_progress(struct assembly *assembly, const struct entry *entry,
                           const struct group_spec *group, int64_t partitions)
{
    if (group->new_group && group->auto_offset_reset == OFFSET_RESET_NONE)
        note_mistake(assembly->reading, entry_source(entry, "auto.offset.reset"),
                     "a new group has no offsets, so with auto.offset.reset=none Kafka throws "
                     "NoOffsetForPartitionException; use earliest or latest");
    if (group->count > partitions)
        note_warning(assembly->reading, entry_source(entry, "count"),
                     "%s has %" PRId64 " members for %" PRId64 " partitions, so some sit idle; "
                     "use fewer members, or more partitions",
                     entry->name, group->count, partitions);
    int64_t poll_ns =
        ns_from_double(distribution_mean(&group->processing_ns) * (double)group->max_poll_records);
    if (poll_ns > group->max_poll_interval_ns)
        note_warning(assembly->reading, entry_source(entry, "processing_time"),
                     "a full poll of %s takes %s, more than max.poll.interval.ms, so the member "
                     "leaves the group; lower max.poll.records, or raise the interval",
                     entry->name, show_time(assembly, poll_ns));
}

static struct group_spec assemble_group(struct assembly *assembly, struct entry *entry)
{
    struct group_fields *fields = bind_entry(assembly, entry);
    struct group_spec *group = &fields->spec;
    struct subscription subscription = subscribe(assembly, entry);
    settle_client(assembly, entry, &fields->client, &group->host);
    group->name = entry->name;
    group->kafka_version = entry->kafka_version;
    group->start_ns = fields->client.start_ns;
    group->stop_ns = fields->client.stop_ns;
    group->topic_count = subscription.topic_count;
    group->topics = subscription.topics;
    group->quota.bytes_per_s = fields->client.quota.consumer_bytes_per_s;
    group->quota.thread_share = fields->client.quota.request_percentage / 100;
    /* At 0, Kafka's timers spin until its clock, which counts milliseconds, moves on. */
    group->auto_commit_interval_ns = MAX(group->auto_commit_interval_ns, NS_PER_MS);
    group->reads_committed = fields->reads_committed;
    if (fields->client.library == CLIENT_LIBRDKAFKA)
        note_mistake(assembly->reading, entry_source(entry, "client"),
                     "librdkafka's consumer is not modelled yet; remove client");
    group->retry_backoff_ns = MAX(group->retry_backoff_ns, NS_PER_MS);

    count_clients(assembly, entry_source(entry, "count"), group->count);
    settle_commit(assembly, entry, fields);
    settle_membership(entry, fields);
    check_session(assembly, entry, group);
    check_fetch_wait(assembly, entry, fields);
    check_progress(assembly, entry, group, subscription.partitions);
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
