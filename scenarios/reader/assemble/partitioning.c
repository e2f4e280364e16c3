/* How a producer's records find their partitions: its keys and its partitioner. */
#include "scenarios/reader/assemble/assembly.h"

#include "scenarios/reader/text/patterns.h"

#include <inttypes.h>
#include <math.h>

enum { DEFAULT_KEY_BYTES = 16 };

struct partitioner_class {
    const char *package, *name;
    enum partitioner partitioner;
    bool ignores_keys;
    int64_t removed; /* the Kafka version; 0 if not yet */
};

static const struct partitioner_class classes[] = {
    {"", "RoundRobinPartitioner", PARTITIONER_ROUND_ROBIN, true, 0},
    {"", "UniformStickyPartitioner", PARTITIONER_STICKY_BY_BATCH, true, KAFKA_VERSION(4, 0)},
    {"internals.", "DefaultPartitioner", PARTITIONER_STICKY_BY_BATCH, false, KAFKA_VERSION(4, 0)},
};

/* NULL for a custom one. Kafka's logs put "class " before a name, and people paste it back. */
static const struct partitioner_class *find_class(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        g_autofree char *pattern =
            g_strdup_printf("(?i)^(class )?(\\Qorg.apache.kafka.clients.producer.%s\\E)?%s$",
                            classes[i].package, classes[i].name);
        if (regex_matches(pattern, name))
            return &classes[i];
    }
    return NULL;
}

static void replace_built_in(struct entry *entry, struct producer_spec *producer,
                             const char *remark)
{
    entry_overrule(entry, "partitioner.ignore.keys", remark);
    entry_overrule(entry, "partitioner.adaptive.partitioning.enable", remark);
    entry_overrule(entry, "partitioner.availability.timeout.ms", remark);
    producer->partitioner_ignore_keys = false;
    producer->adaptive_partitioning = false;
    producer->partitioner_availability_timeout_ns = 0;
}

static void use_class(struct assembly *assembly, struct entry *entry,
                      struct producer_fields *fields)
{
    const struct partitioner_class *class = find_class(fields->partitioner_class);
    struct given *given = entry_given(entry, "partitioner.class");
    if (!class) {
        given->standing = excuses[NO_CUSTOM_PARTITIONERS];
        return;
    }
    if (class->removed && entry->kafka_version >= class->removed)
        note_mistake(assembly->reading, given->value.source,
                     "Kafka %s and later have no %s, so the producer would not start; remove "
                     "partitioner.class%s",
                     show_version(assembly->arena, class->removed), class->name,
                     class->ignores_keys ? ", and set partitioner.ignore.keys to true" : "");
    replace_built_in(entry, &fields->spec, "partitioner.class replaces the built-in partitioner");
    fields->spec.partitioner = class->partitioner;
    fields->spec.partitioner_ignore_keys = class->ignores_keys;
}

static void use_shares(struct assembly *assembly, struct entry *entry,
                       struct producer_spec *producer)
{
    const char *remark = "keys gives each partition's share, and wins";
    replace_built_in(entry, producer, remark);
    entry_overrule(entry, "partitioner.class", remark);
    for (int32_t i = 0; i < producer->topic_count; i++) {
        const struct topic_spec *topic = &assembly->spec->topics[producer->topics[i]];
        if (topic->partitions != producer->keys.count)
            note_mistake(assembly->reading, entry_source(entry, "keys"),
                         "there are %" PRId64 " shares for the %" PRId64
                         " partitions of %s; give one for each",
                         producer->keys.count, topic->partitions, topic->name);
    }
}

static void settle_partitioner(struct assembly *assembly, struct entry *entry,
                               struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    if (entry->kafka_version < KAFKA_VERSION(3, 3))
        producer->partitioner = PARTITIONER_STICKY_BY_BATCH;
    if (!producer->adaptive_partitioning) {
        entry_overrule(entry, "partitioner.availability.timeout.ms",
                       "adaptive partitioning is off");
        producer->partitioner_availability_timeout_ns = 0;
    }
    if (producer->keys.kind == KEYS_PARTITION_SHARES)
        use_shares(assembly, entry, producer);
    else if (fields->partitioner_class)
        use_class(assembly, entry, fields);
}

/* The names of hot keys only stand in for real ones. */
static int64_t default_key_bytes(const struct entry *entry, const struct keys_spec *keys)
{
    if (!value_member(&entry_given(entry, "keys")->value, "list"))
        return DEFAULT_KEY_BYTES;
    double bytes = 0;
    for (int64_t i = 0; i < keys->count; i++)
        bytes += keys->shares[i] * (double)strlen(keys->names[i]);
    return llround(bytes);
}

void settle_keys(struct assembly *assembly, struct entry *entry, struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    if (producer->keys.kind != KEYS_NONE) {
        if (!entry_has(entry, "key_size") && entry_has(entry, "keys"))
            producer->key_bytes = default_key_bytes(entry, &producer->keys);
    } else if (producer->key_bytes > 0) {
        note_warning(assembly->reading, entry_source(entry, "key_size"),
                     "key_size does nothing, as %s has no keys; add keys = \"uniform\";",
                     entry->name);
        entry_overrule(entry, "key_size", "the records have no keys");
        producer->key_bytes = 0;
    }
    settle_partitioner(assembly, entry, fields);
}
