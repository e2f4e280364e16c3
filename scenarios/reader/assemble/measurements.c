#include "scenarios/reader/assemble/measurements.h"

#include <math.h>

#include "scenarios/reader/input_limits.h"
#include "scenarios/reader/settings/parameters.h"
#include "scenarios/reader/settings/tables.h"
#include "scenarios/reader/text/files.h"

#define STORED(field) offsetof(struct stored_fields, field)

/* Figures are used as they are stored, so that a stored scenario gives the same results. */
#define STEPS_IN_A_UNIT 1e6

struct measurement {
    struct compressor compressor;
    struct compression_spec spec;
    bool is_measured;
};

/* What the figures count as, in values: the group, mean_size and the list; each of that list. */
enum { SAMPLE_VALUES = 3, MEASUREMENT_VALUES = 4 + RATIO_POINTS };

struct stored_fields {
    double mean_bytes;
    struct value measured, ratios;
    enum codec codec;
    int64_t level;
};

static const struct setting sample_rows[] = {
    {.name = "mean_size", .type = &number_type, .offset = STORED(mean_bytes), .max = "1073741824"},
    {.name = "measured", .type = &items_type, .offset = STORED(measured), .derived = "nothing"},
    {0},
};

static const struct setting measurement_rows[] = {
    {.name = "codec", .type = &choice_type, .offset = STORED(codec), .words = codec_words},
    {.name = "level", .type = &count_type, .offset = STORED(level), .min = "-131072", .max = "22"},
    {.name = "ratios", .type = &items_type, .offset = STORED(ratios)},
    {0},
};

static double as_stored(double number)
{
    return fmax(round(number * STEPS_IN_A_UNIT), 1) / STEPS_IN_A_UNIT;
}

static void *key_of(struct compressor compressor)
{
    return GINT_TO_POINTER(compressor.level * (CODEC_ZSTD + 1) + (int)compressor.codec);
}

static void add_result(struct measurements *measurements, struct measurement *result)
{
    g_ptr_array_add(measurements->results, result);
    if (!g_hash_table_contains(measurements->by_compressor, key_of(result->compressor)))
        g_hash_table_insert(measurements->by_compressor, key_of(result->compressor), result);
}

static bool read_measurement(struct measurements *measurements, const struct setting *setting,
                             const struct value *group)
{
    static const struct setting ratio_row = {
        .name = "sample.ratios", .type = &number_type, .min = "0.000001", .max = "1000"};
    struct reading *reading = measurements->reading;
    struct stored_fields stored = {0};
    if (!parse_parameters(reading, setting, group, measurement_rows, &stored))
        return false;
    if (stored.ratios.count != RATIO_POINTS)
        return refuse_value(reading, &ratio_row, &stored.ratios,
                            "there must be %d; give the sample's file instead", RATIO_POINTS);
    double ratios[RATIO_POINTS];
    for (size_t i = 0; i < RATIO_POINTS; i++)
        if (!parse_quantity(reading, &ratio_row, &stored.ratios.items[i], &ratios[i]))
            return false;
    const struct compressor compressor = {stored.codec, (int)stored.level};
    const struct measurement result = {compressor, compression_from_ratios(compressor, ratios),
                                       .is_measured = true};
    add_result(measurements, ARENA_COPY(reading->arena, &result, 1));
    return true;
}

static bool read_figures(struct measurements *measurements, const struct setting *setting)
{
    struct stored_fields stored = {0};
    if (!parse_parameters(measurements->reading, setting, measurements->value, sample_rows,
                          &stored))
        return false;
    measurements->mean_value_bytes = stored.mean_bytes;
    for (size_t i = 0; i < stored.measured.count; i++)
        if (!read_measurement(measurements, setting, &stored.measured.items[i]))
            return false;
    return true;
}

/* NULL after a mistake. */
static struct sample *load_sample(struct reading *reading, struct sample_files *files,
                                  const char *path, const char *source)
{
    if (files->bytes > MAX_ALL_SAMPLES_MIB * MIB)
        return NULL;
    g_autoptr(GString) raw = g_string_new(NULL);
    if (!read_bytes_past(reading, path, source, MAX_SAMPLE_MIB, raw))
        return NULL;
    files->bytes += MIN(raw->len, MAX_SAMPLE_MIB * MIB);
    if (files->bytes > MAX_ALL_SAMPLES_MIB * MIB)
        note_mistake(reading, source,
                     "over the limit of %d MiB of samples in all; keep fewer lines of each",
                     MAX_ALL_SAMPLES_MIB);
    if (!tally(reading, TALLY_SAMPLE_BYTES, source, raw->len))
        return NULL;
    g_autofree char *mistake = NULL;
    struct sample *sample = sample_new(g_steal_pointer(&raw), path, &mistake);
    if (mistake)
        note_mistake(reading, source, "%s", mistake);
    return sample;
}

static bool read_file(struct measurements *measurements, struct sample_files *files,
                      const struct setting *setting)
{
    struct reading *reading = measurements->reading;
    const struct value *value = measurements->value;
    if (!*value->text)
        return refuse_value(reading, setting, value, "it takes one path; write it in quotes");
    const char *path = path_named_by(reading->arena, value);
    if (!g_hash_table_contains(files->by_path, path))
        g_hash_table_insert(files->by_path, (char *)path,
                            load_sample(reading, files, path, value->source));
    measurements->sample = g_hash_table_lookup(files->by_path, path);
    if (!measurements->sample)
        return false;
    measurements->mean_value_bytes = as_stored(measurements->sample->mean_value_bytes);
    return add_values(reading, value->source, SAMPLE_VALUES);
}

struct measurements *measurements_open(struct reading *reading, struct sample_files *files,
                                       const struct setting *setting, const struct value *value)
{
    struct arena *arena = reading->arena;
    struct measurements *measurements = ARENA_NEW(arena, struct measurements, 1);
    *measurements = (struct measurements){reading, value, .results = arena_pointers(arena),
                                          .by_compressor = arena_pointer_table(arena)};
    bool is_read = value->kind == VALUE_GROUP ? read_figures(measurements, setting)
                                              : read_file(measurements, files, setting);
    return is_read ? measurements : NULL;
}

const struct compression_spec *measurements_ask(struct measurements *measurements,
                                                struct compressor compressor)
{
    struct reading *reading = measurements->reading;
    const char *source = measurements->value->source;
    struct measurement *result =
        g_hash_table_lookup(measurements->by_compressor, key_of(compressor));
    if (result)
        return &result->spec;
    if (!measurements->sample)
        note_mistake(reading, source,
                     "the sample was not measured with %s at this level; set sample to its file",
                     codec_words[compressor.codec].text);
    if (!measurements->sample || !add_values(reading, source, MEASUREMENT_VALUES))
        return NULL;
    result = reading_memo(reading, sizeof *result, "ratios %p %p", (void *)measurements->sample,
                          key_of(compressor));
    *result = (struct measurement){compressor, .spec = compression_of_typical_json(compressor)};
    add_result(measurements, result);
    return &result->spec;
}

static void measure(struct measurement *result, const struct sample *sample)
{
    result->spec = compression_of_sample(result->compressor, sample);
    for (size_t i = 0; i < RATIO_POINTS; i++)
        result->spec.ratios[i] = as_stored(result->spec.ratios[i]);
    result->is_measured = true;
}

static struct value number_value(struct arena *arena, const char *name, double number)
{
    return (struct value){.name = name, .text = quantity_show(arena, number, DIMENSION_NONE)};
}

static struct value measurement_value(struct arena *arena, const struct measurement *result)
{
    struct value ratios[RATIO_POINTS];
    for (size_t i = 0; i < RATIO_POINTS; i++)
        ratios[i] = number_value(arena, NULL, result->spec.ratios[i]);
    const struct value members[] = {
        {.name = "codec", .text = codec_words[result->compressor.codec].text},
        number_value(arena, "level", result->compressor.level),
        value_of_items(arena, VALUE_LIST, "ratios", ratios, RATIO_POINTS),
    };
    return value_of_items(arena, VALUE_GROUP, NULL, members, G_N_ELEMENTS(members));
}

const struct value *measurements_take(struct measurements *measurements)
{
    struct arena *arena = measurements->reading->arena;
    guint count = measurements->results->len;
    struct value *results = ARENA_NEW(arena, struct value, count);
    for (guint i = 0; i < count; i++) {
        struct measurement *result = measurements->results->pdata[i];
        if (!result->is_measured)
            measure(result, measurements->sample);
        results[i] = measurement_value(arena, result);
    }
    const struct value members[] = {
        number_value(arena, "mean_size", measurements->mean_value_bytes),
        {.kind = VALUE_LIST, .name = "measured", .text = "", .count = count, .items = results},
    };
    struct value *figures = ARENA_NEW(arena, struct value, 1);
    *figures = value_of_items(arena, VALUE_GROUP, NULL, members, count > 0 ? 2 : 1);
    return figures;
}
