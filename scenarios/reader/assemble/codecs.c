/* What compression does with a producer's records, in the producer and in its topics' leaders. */
#include "scenarios/reader/assemble/assembly.h"

#include <math.h>

#include "models/protocol/compression.h"
#include "scenarios/reader/settings/tables.h"

#define STATED_BATCH_BYTES (16 * KIB)

/* Where one producer's ratios come from. */
struct ratio_source {
    struct assembly *assembly;
    struct entry *entry;
    double stated;                         /* 0 if none is */
    struct measurements *measurements;     /* NULL without a sample */
    const struct producer_spec *perf_test; /* NULL unless it is that tool */
    struct compressor first;               /* that the records meet, which `stated` is about */
    const struct compression_spec *first_result; /* NULL if they meet none */
    const struct compression_spec *own_result;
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

static struct compression_spec estimate(const struct ratio_source *source,
                                        struct compressor compressor)
{
    if (source->stated > 0)
        return compression_at_ratio(
            compressor, source->first_result
                            ? equivalent_ratio(source->first, source->stated, compressor)
                            : source->stated);
    if (source->perf_test)
        return compression_at_ratio(
            compressor, perf_test_compression_ratio(source->perf_test, compressor.codec));
    return assume(source, compressor);
}

static const struct compression_spec *compress(struct ratio_source *source,
                                               struct compressor compressor)
{
    static const struct compression_spec none;
    const struct compression_spec *result = NULL;
    if (compressor.codec == CODEC_NONE)
        return &none;
    if (source->measurements && source->stated == 0) {
        result = measurements_ask(source->measurements, compressor);
    } else {
        const struct compression_spec estimated = estimate(source, compressor);
        result = ARENA_COPY(source->assembly->arena, &estimated, 1);
    }
    result = result ? result : &none;
    if (!source->first_result) {
        source->first = compressor;
        source->first_result = result;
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
    source->latest = compressor;
    return source->latest_result = compress(source, compressor);
}

static void fill_recompressions(struct ratio_source *source, struct producer_spec *producer)
{
    struct assembly *assembly = source->assembly;
    producer->recompressions =
        ARENA_NEW(assembly->arena, const struct compression_spec *, producer->topic_count + 1);
    bool has_dead_letters = producer->on_failure == ON_FAILURE_DEAD_LETTER &&
                            producer->dead_letter_topic < assembly->spec->topic_count;
    /* There may be millions, which a scenario that is refused has no use for. */
    for (int32_t i = 0;
         i < producer->topic_count + has_dead_letters && assembly->reading->mistakes->len == 0;
         i++) {
        int32_t topic =
            i < producer->topic_count ? producer->topics[i] : producer->dead_letter_topic;
        const struct topic_range *range =
            g_hash_table_lookup(assembly->topic_ranges, assembly->spec->topics[topic].name);
        const struct topic_fields *fields = range->entry->fields;
        producer->recompressions[i] =
            recompress(source, producer->compression.codec, &fields->compression);
    }
}

static void report_unused(const struct ratio_source *source)
{
    struct entry *entry = source->entry;
    const char *remark = "neither the producer nor its topics compress";
    bool is_compressed = source->first_result != NULL;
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

void open_sample(struct assembly *assembly, const struct entry *entry,
                 struct producer_fields *fields)
{
    const struct given *sample = entry_given(entry, "sample");
    if (!sample)
        return;
    fields->measurements =
        measurements_open(assembly->reading, &assembly->samples, sample->row, &sample->value);
    if (fields->measurements && !entry_has(entry, "record_size"))
        fields->spec.record_bytes =
            distribution_constant(round(fields->measurements->mean_value_bytes));
}

static struct ratio_source choose_codecs(struct assembly *assembly, struct entry *entry)
{
    const struct producer_fields *fields = entry->fields;
    struct producer_spec *producer = &assembly->spec->producers[entry->index];
    struct ratio_source source = {assembly, entry, .measurements = fields->measurements};
    if (entry_has(entry, "compression_ratio"))
        source.stated = fmin(fields->compression_ratio, 1 / fields->compression_ratio);
    if (fields->application == APPLICATION_PERF_TEST)
        source.perf_test = producer;
    source.own_result = compress(&source, compressor_of(&fields->compression));
    producer->compression = *source.own_result;
    fill_recompressions(&source, producer);
    overrule_unused_levels(entry, &fields->compression);
    return source;
}

static void settle_ratios(const struct ratio_source *source)
{
    struct entry *entry = source->entry;
    struct producer_fields *fields = entry->fields;
    struct producer_spec *producer = &source->assembly->spec->producers[entry->index];
    if (source->measurements)
        entry_given(entry, "sample")->inlined = measurements_take(source->measurements);
    producer->compression = *source->own_result;
    fields->compression_ratio = source->first_result ? full_batch_ratio(source->first_result) : 1;
    report_unused(source);
    warn_of_sizes(source->assembly, entry, producer);
}

void assemble_compression(struct assembly *assembly)
{
    const struct spec *spec = assembly->spec;
    struct ratio_source *sources =
        ARENA_NEW(assembly->arena, struct ratio_source, spec->producer_count);
    for (int32_t i = 0; i < spec->producer_count; i++)
        sources[i] = choose_codecs(assembly, draft_entry(assembly->draft, SECTION_PRODUCERS,
                                                         spec->producers_upstream_first[i]));
    for (int32_t i = 0; i < spec->producer_count && assembly->reading->mistakes->len == 0; i++)
        settle_ratios(&sources[i]);
    arena_free(sources);
}
