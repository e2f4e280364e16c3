#include "scenarios/reader/assemble/assembly.h"

#include <inttypes.h>

static void inherit_from_brokers(const struct cluster_fields *cluster, const struct entry *entry,
                                 struct topic_fields *fields)
{
    if (!entry_has(entry, "partitions"))
        fields->spec.partitions = cluster->num_partitions;
    if (!entry_has(entry, "replication_factor"))
        fields->spec.replication_factor = cluster->default_replication_factor;
    if (!entry_has(entry, "min.insync.replicas"))
        fields->spec.min_insync_replicas = cluster->min_insync_replicas;
    if (!entry_has(entry, "unclean.leader.election.enable"))
        fields->spec.elects_uncleanly = cluster->elects_uncleanly;
    if (!entry_has(entry, "max.message.bytes"))
        fields->spec.max_message_bytes = cluster->message_max_bytes;
    if (!entry_has(entry, "compression.type"))
        fields->compression.codec = cluster->compression.codec;
    if (!entry_has(entry, "compression.gzip.level"))
        fields->compression.gzip_level = cluster->compression.gzip_level;
    if (!entry_has(entry, "compression.lz4.level"))
        fields->compression.lz4_level = cluster->compression.lz4_level;
    if (!entry_has(entry, "compression.zstd.level"))
        fields->compression.zstd_level = cluster->compression.zstd_level;
}

static void check_replicas(struct assembly *assembly, const struct entry *entry,
                           const struct topic_spec *topic)
{
    guint brokers = g_hash_table_size(assembly->broker_ids);
    if (topic->replication_factor > brokers)
        note_mistake(assembly->reading, entry_source(entry, "replication_factor"),
                     "Kafka cannot create %s with %" PRId64 " replicas on %u brokers; lower "
                     "replication_factor, or add brokers",
                     entry->name, topic->replication_factor, brokers);
    if (topic->min_insync_replicas > topic->replication_factor)
        note_warning(assembly->reading,
                     entry_blame(entry, "min.insync.replicas", "replication_factor"),
                     "%s has min.insync.replicas of %" PRId64 " but only %" PRId64
                     " replicas, which is then all that acks=all waits for (older Kafka refuses "
                     "such writes); raise replication_factor",
                     entry->name, topic->min_insync_replicas, topic->replication_factor);
}

static void name_range(struct assembly *assembly, const struct entry *entry, const char *name,
                       int32_t count)
{
    struct topic_range *range = ARENA_NEW(assembly->arena, struct topic_range, 1);
    *range = (struct topic_range){assembly->spec->topic_count, count, entry};
    if (!g_hash_table_insert(assembly->topic_ranges, (char *)name, range) ||
        g_str_equal(name, "__consumer_offsets"))
        note_mistake(assembly->reading, entry->source, "the topic name %s is taken; use another",
                     name);
}

static void add_topics(struct assembly *assembly, const struct entry *entry)
{
    struct spec *spec = assembly->spec;
    const struct topic_fields *fields = entry->fields;
    bool is_numbered = entry_has(entry, "count");
    if (is_numbered)
        name_range(assembly, entry, entry->name, (int32_t)fields->count);
    for (int32_t i = 1; i <= fields->count; i++) {
        struct topic_spec topic = fields->spec;
        topic.name =
            is_numbered ? arena_printf(assembly->arena, "%s-%d", entry->name, i) : entry->name;
        name_range(assembly, entry, topic.name, 1);
        spec->topics[spec->topic_count++] = topic;
    }
}

void assemble_topics(struct assembly *assembly)
{
    struct draft *draft = assembly->draft;
    int64_t topics = 0;
    int64_t partitions = 0;
    for (int32_t i = 0; i < draft_count(draft, SECTION_TOPICS); i++) {
        struct entry *entry = draft_entry(draft, SECTION_TOPICS, i);
        struct topic_fields *fields = bind_entry(assembly, entry);
        inherit_from_brokers(assembly->cluster, entry, fields);
        settle_log(assembly, entry, fields);
        overrule_unused_levels(entry, &fields->compression);
        read_assignment(assembly, entry, &fields->spec);
        check_replicas(assembly, entry, &fields->spec);
        fields->spec.most_partitions = fields->spec.partitions;
        fields->count = MAX(fields->count, 1);
        if (topics + fields->count > MAX_TOPICS ||
            partitions + (fields->count * fields->spec.partitions) > MAX_PARTITIONS) {
            note_mistake(assembly->reading, entry_blame(entry, "count", "partitions"),
                         "over the limit of %d topics or %d partitions in all; use fewer",
                         MAX_TOPICS, MAX_PARTITIONS);
            fields->count = 1;
        }
        topics += fields->count;
        partitions += fields->count * fields->spec.partitions;
    }
    assembly->spec->topics = ARENA_NEW(assembly->arena, struct topic_spec, topics);
    for (int32_t i = 0; i < draft_count(draft, SECTION_TOPICS); i++)
        add_topics(assembly, draft_entry(draft, SECTION_TOPICS, i));
    if (topics == 0)
        note_mistake(assembly->reading, draft_entry(draft, SECTION_SCENARIO, 0)->source,
                     "there is no topic; add topics = { name = \"orders\"; partitions = 12; };");
}
