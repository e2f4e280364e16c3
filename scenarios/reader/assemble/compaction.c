/* Which topics are compacted, and by whose keys. */
#include "scenarios/reader/assemble/assembly.h"

#include "models/protocol/compression.h"
#include "models/protocol/keys.h"
#include "scenarios/reader/compression/compression.h"
#include "scenarios/reader/offered.h"

static void inherit(const struct compaction_spec *defaults, const struct entry *entry,
                    struct compaction_spec *own)
{
    if (!entry_has(entry, "min.cleanable.dirty.ratio"))
        own->min_dirty_ratio = defaults->min_dirty_ratio;
    if (!entry_has(entry, "min.compaction.lag.ms"))
        own->min_lag_ns = defaults->min_lag_ns;
    if (!entry_has(entry, "max.compaction.lag.ms"))
        own->max_lag_ns = defaults->max_lag_ns;
    if (!entry_has(entry, "delete.retention.ms"))
        own->delete_retention_ns = defaults->delete_retention_ns;
}

void settle_compaction(struct assembly *assembly, struct entry *entry, struct topic_fields *fields)
{
    static const char *const names[] = {"min.cleanable.dirty.ratio", "min.compaction.lag.ms",
                                        "max.compaction.lag.ms", "delete.retention.ms"};
    struct compaction_spec *compaction = &fields->spec.compaction;
    inherit(&assembly->cluster->log.compaction, entry, compaction);
    compaction->is_on = fields->cleanup.compacts;
    for (size_t i = 0; !compaction->is_on && i < G_N_ELEMENTS(names); i++)
        entry_overrule(entry, names[i], "cleanup.policy lacks compact");
    if (!compaction->is_on)
        return;
    if (compaction->min_lag_ns > compaction->max_lag_ns)
        note_mistake(assembly->reading, entry_blame(entry, names[1], names[2]),
                     "Kafka refuses a min.compaction.lag.ms above max.compaction.lag.ms; lower it");
    fields->spec.log.segment_ns = MIN(fields->spec.log.segment_ns, compaction->max_lag_ns);
    fields->spec.log.segment_jitter_ns =
        MIN(fields->spec.log.segment_jitter_ns, fields->spec.log.segment_ns);
}

static void lend_keys(struct assembly *assembly, const struct entry *entry,
                      const struct producer_spec *producer, struct topic_spec *topic,
                      double key_count, bool places_by_key)
{
    if (!topic->compaction.is_on)
        return;
    if (producer->keys.kind == KEYS_NONE)
        note_mistake(assembly->reading, entry_source(entry, "keys"),
                     "%s is compacted, so Kafka rejects records without keys; give %s some, as in "
                     "keys = { distribution = \"zipf\"; count = 100000; skew = 0; };",
                     topic->name, producer->name);
    if (topic->compaction.keys)
        return;
    topic->compaction.keys = &producer->keys;
    topic->compaction.key_count = key_count;
    topic->compaction.record_bytes = mean_payload_bytes(producer);
    topic->compaction.key_bytes = (double)producer->key_bytes;
    topic->compaction.tombstone_share = producer->tombstone_share;
    bool repeat = producer->keys.kind == KEYS_ZIPF || producer->keys.kind == KEYS_LISTED;
    topic->compaction.keys_place_records = repeat && places_by_key;
    if (!repeat && producer->keys.kind != KEYS_NONE)
        note_warning(assembly->reading, entry_source(entry, "keys"),
                     "the keys of %s never repeat, so compacting %s removes nothing; give their "
                     "number, as in keys = { distribution = \"zipf\"; count = 100000; skew = 0; };",
                     producer->name, topic->name);
}

/* A cleaner compresses at the default level, whatever the producer's or the topic's is. */
static void lend_codec(struct assembly *assembly, const struct producer_spec *producer,
                       int32_t slot, struct compaction_spec *compaction)
{
    static const int levels[] = {[CODEC_GZIP] = GZIP_LEVEL_DEFAULT,
                                 [CODEC_LZ4] = LZ4_LEVEL_DEFAULT,
                                 [CODEC_ZSTD] = ZSTD_LEVEL_DEFAULT};
    enum codec codec = stored_compression(producer, slot)->codec;
    if (!compaction->is_on || compaction->codec || codec == CODEC_NONE)
        return;
    struct compression_spec typical =
        compression_of_typical_json((struct compressor){codec, levels[codec]});
    compaction->codec = ARENA_COPY(assembly->arena, &typical, 1);
}

void assemble_compaction(struct assembly *assembly)
{
    struct spec *spec = assembly->spec;
    if (!spec_compacts(spec))
        return;
    for (int32_t i = 0; i < spec->producer_count; i++) {
        const struct entry *entry = draft_entry(assembly->draft, SECTION_PRODUCERS, i);
        const struct producer_spec *producer = &spec->producers[i];
        double key_count = count_keys(&producer->keys);
        for (int32_t slot = 0; slot < producer->topic_count; slot++) {
            struct topic_spec *topic = &spec->topics[producer->topics[slot]];
            lend_keys(assembly, entry, producer, topic, key_count,
                      !producer->partitioner_ignore_keys);
            lend_codec(assembly, producer, slot, &topic->compaction);
        }
        if (producer->on_failure == ON_FAILURE_DEAD_LETTER &&
            producer->dead_letter_topic < spec->topic_count) {
            struct topic_spec *topic = &spec->topics[producer->dead_letter_topic];
            lend_keys(assembly, entry, producer, topic, key_count, false);
            lend_codec(assembly, producer, producer->topic_count, &topic->compaction);
        }
    }
}
