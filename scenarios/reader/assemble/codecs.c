/* What compression does with a producer's records, in the producer and in its topics' leaders. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/assemble/measurements.h"
#include "scenarios/reader/settings/tables.h"

#define STATED_BATCH_BYTES (16 * KIB)

/* Where one producer's ratios come from. */
struct ratio_source {
    struct assembly *assembly;
    const struct entry *entry;
    double stated;                         /* 0 if none is */
    struct measurements *measurements;     /* NULL without a sample */
    const struct producer_spec *perf_test; /* NULL unless it is that tool */
    struct compressor first;               /* that the records meet, which `stated` is about */
    double first_ratio;
    struct compressor latest; /* of a topic, so that many topics with one share its result */
    const struct compression_spec *latest_result;
};

static struct compressor compressor_of(const struct codec_fields *fields)
{
    const int64_t levels[] = {[CODEC_GZIP] = fields->gzip_level,
                              [CODEC_LZ4] = fields->lz4_level,
                              [CODEC_ZSTD] = fields->zstd_level};
    return (struct compressor){(enum codec)fields->codec, (int)levels[fields->codec]};
}

void overrule_unused_levels(struct entry *entry, const struct codec_fields *fields)
{
    for (const struct word *codec = codec_words; codec->text; codec++) {
        g_autofree char *name = g_strconcat("compression.", codec->text, ".level", NULL);
        if (codec->value != fields->codec)
            entry_overrule(entry, name, "compression.type is not that codec");
    }
}

static double full_batch_ratio(const struct compression_spec *compression)
{
    return round(compression_ratio(compression, STATED_BATCH_BYTES) * 1000) / 1000;
}

static struct compression_spec assume(const struct ratio_source *source,
                                      struct compressor compressor)
{
    struct compression_spec assumed = compression_of_typical_json(compressor);
    g_ptr_array_add(source->assembly->reading->assumed_names, "compression_ratio");
    note_assumption(source->assembly->reading, entry_source(source->entry, "compression.type"),
                    "%s is assumed to shrink the records of %s to %.2f of their size, as it does "
                    "typical JSON; give a sample or a compression_ratio",
                    codec_words[compressor.codec].text, source->entry->name,
                    full_batch_ratio(&assumed));
    return assumed;
}

static struct compression_spec compress(struct ratio_source *source, struct compressor compressor)
{
    struct compression_spec result = {0};
    if (compressor.codec == CODEC_NONE)
        return result;
    bool is_first = source->first.codec == CODEC_NONE;
    if (source->stated > 0)
        result = compression_at_ratio(
            compressor, is_first ? source->stated
                                 : equivalent_ratio(source->first, source->stated, compressor));
    else if (source->measurements)
        result = measurements_get(source->measurements, compressor);
    else if (source->perf_test)
        result = compression_at_ratio(
            compressor, perf_test_compression_ratio(source->perf_test, compressor.codec));
    else
        result = assume(source, compressor);
    if (is_first) {
        source->first = compressor;
        source->first_ratio = full_batch_ratio(&result);
    }
    return result;
}

/* A leader keeps a batch that has the topic's codec, whatever its level. */
static const struct compression_spec *recompress(struct ratio_source *source, enum codec sent,
                                                 const struct codec_fields *topic)
{
    if (topic->codec == CODEC_OF_PRODUCER || topic->codec == (int)sent)
        return NULL;
    struct compressor compressor = compressor_of(topic);
    if (source->latest_result && source->latest.codec == compressor.codec &&
        source->latest.level == compressor.level)
        return source->latest_result;
    const struct compression_spec result = compress(source, compressor);
    source->latest = compressor;
    return source->latest_result = ARENA_COPY(source->assembly->arena, &result, 1);
}

static void fill_recompressions(struct ratio_source *source, struct producer_spec *producer)
{
    struct assembly *assembly = source->assembly;
    producer->recompressions =
        ARENA_NEW(assembly->arena, const struct compression_spec *, producer->topic_count + 1);
    bool has_dead_letters = producer->on_failure == ON_FAILURE_DEAD_LETTER &&
                            producer->dead_letter_topic < assembly->spec->topic_count;
    for (int32_t i = 0; i < producer->topic_count + has_dead_letters; i++) {
        int32_t topic =
            i < producer->topic_count ? producer->topics[i] : producer->dead_letter_topic;
        const struct topic_range *range =
            g_hash_table_lookup(assembly->topic_ranges, assembly->spec->topics[topic].name);
        const struct topic_fields *fields = range->entry->fields;
        producer->recompressions[i] =
            recompress(source, producer->compression.codec, &fields->compression);
    }
}

static void report_unused(const struct ratio_source *source, struct entry *entry)
{
    const char *remark = "neither the producer nor its topics compress";
    bool is_compressed = source->first.codec != CODEC_NONE;
    if (!is_compressed && source->stated > 0 && source->stated != 1) {
        note_warning(
            source->assembly->reading, entry_source(entry, "compression_ratio"),
            "compression_ratio does nothing, as %s does not compress; set compression.type",
            entry->name);
        entry_overrule(entry, "compression_ratio", remark);
    }
    if (entry_has(entry, "record_size") && (!is_compressed || source->stated > 0))
        entry_overrule(entry, "sample",
                       is_compressed ? "compression_ratio is given, and wins" : remark);
}

void settle_compression(struct assembly *assembly, struct entry *entry,
                        struct producer_fields *fields)
{
    struct producer_spec *producer = &fields->spec;
    struct ratio_source source = {.assembly = assembly, .entry = entry, .first_ratio = 1};
    struct given *sample = entry_given(entry, "sample");
    if (entry_has(entry, "compression_ratio"))
        source.stated = fmin(fields->compression_ratio, 1 / fields->compression_ratio);
    if (fields->application == APPLICATION_PERF_TEST)
        source.perf_test = producer;
    if (sample)
        source.measurements = measurements_open(assembly->reading, sample->row, &sample->value);
    if (source.measurements && !entry_has(entry, "record_size"))
        producer->record_bytes =
            distribution_constant(round(source.measurements->mean_value_bytes));

    producer->compression = compress(&source, compressor_of(&fields->compression));
    fill_recompressions(&source, producer);
    fields->compression_ratio = source.first_ratio;
    overrule_unused_levels(entry, &fields->compression);
    report_unused(&source, entry);
    if (!sample || !source.measurements)
        return;
    sample->inlined = measurements_close(source.measurements);
    if (sample->value.kind == VALUE_TEXT)
        add_values(assembly->reading, sample->value.source, value_weight(sample->inlined));
}
