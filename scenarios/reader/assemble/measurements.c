#include "scenarios/reader/assemble/measurements.h"

#include <math.h>

#include "scenarios/reader/settings/parameters.h"
#include "scenarios/reader/settings/tables.h"
#include "scenarios/reader/text/files.h"

#define STORED(field) offsetof(struct stored_fields, field)

/* Figures are used as they are stored, so that a stored scenario gives the same results. */
#define STEPS_IN_A_UNIT 1e6

struct measurement {
    struct compressor compressor;
    double ratios[RATIO_POINTS];
};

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
    struct measurement result = {.compressor = {stored.codec, (int)stored.level}};
    for (size_t i = 0; i < RATIO_POINTS; i++)
        if (!parse_quantity(reading, &ratio_row, &stored.ratios.items[i], &result.ratios[i]))
            return false;
    g_array_append_val(measurements->results, result);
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

static bool load_sample(struct measurements *measurements)
{
    struct reading *reading = measurements->reading;
    const char *path = measurements->path, *source = measurements->value->source;
    if (measurements->sample)
        return true;
    GString *raw = read_bytes_past(reading, path, source, MAX_SAMPLE_MIB);
    g_autofree char *mistake = NULL;
    measurements->sample = raw ? sample_new(raw, path, &mistake) : NULL;
    if (mistake)
        note_mistake(reading, source, "%s", mistake);
    return measurements->sample != NULL;
}

/* A file is loaded only for a figure that no earlier entry has taken from it. */
static bool read_file(struct measurements *measurements, const struct setting *setting)
{
    struct reading *reading = measurements->reading;
    if (!*measurements->value->text)
        return refuse_value(reading, setting, measurements->value,
                            "it takes one path; write it in quotes");
    measurements->path = path_named_by(reading->arena, measurements->value);
    struct {
        bool was_opened;
        double mean_value_bytes;
    } *known = reading_memo(reading, sizeof *known, "sample %s", measurements->path);
    if (!known->was_opened && load_sample(measurements))
        known->mean_value_bytes = as_stored(measurements->sample->mean_value_bytes);
    known->was_opened = true;
    measurements->mean_value_bytes = known->mean_value_bytes;
    return known->mean_value_bytes > 0;
}

/* NULL after a mistake. */
static const struct measurement *measure(struct measurements *measurements,
                                         struct compressor compressor)
{
    struct measurement *known =
        reading_memo(measurements->reading, sizeof *known, "ratios %d %d %s", compressor.codec,
                     compressor.level, measurements->path);
    if (known->compressor.codec != CODEC_NONE)
        return known;
    if (!load_sample(measurements))
        return NULL;
    struct compression_spec measured = compression_of_sample(compressor, measurements->sample);
    known->compressor = compressor;
    for (size_t i = 0; i < RATIO_POINTS; i++)
        known->ratios[i] = as_stored(measured.ratios[i]);
    return known;
}

static void release(struct measurements *measurements)
{
    g_clear_pointer(&measurements->sample, sample_free);
    g_array_unref(measurements->results);
    g_free(measurements);
}

struct measurements *measurements_open(struct reading *reading, const struct setting *setting,
                                       const struct value *value)
{
    struct measurements *measurements = g_new0(struct measurements, 1);
    measurements->reading = reading;
    measurements->value = value;
    measurements->results = g_array_new(FALSE, FALSE, sizeof(struct measurement));
    if (value->kind == VALUE_GROUP ? read_figures(measurements, setting)
                                   : read_file(measurements, setting))
        return measurements;
    release(measurements);
    return NULL;
}

struct compression_spec measurements_get(struct measurements *measurements,
                                         struct compressor compressor)
{
    for (guint i = 0; i < measurements->results->len; i++) {
        const struct measurement *known =
            &g_array_index(measurements->results, struct measurement, i);
        if (known->compressor.codec == compressor.codec &&
            known->compressor.level == compressor.level)
            return compression_from_ratios(compressor, known->ratios);
    }
    if (!measurements->path) {
        note_mistake(measurements->reading, measurements->value->source,
                     "the sample was not measured with %s at this level; set sample to its file",
                     codec_words[compressor.codec].text);
        return (struct compression_spec){0};
    }
    const struct measurement *result = measure(measurements, compressor);
    if (!result)
        return (struct compression_spec){0};
    g_array_append_vals(measurements->results, result, 1);
    return compression_from_ratios(compressor, result->ratios);
}

static struct value number_value(struct arena *arena, const char *name, double number)
{
    return (struct value){.name = name, .text = quantity_show(arena, number, DIMENSION_NONE)};
}

static struct value measurement_value(struct arena *arena, const struct measurement *result)
{
    struct value ratios[RATIO_POINTS];
    for (size_t i = 0; i < RATIO_POINTS; i++)
        ratios[i] = number_value(arena, NULL, result->ratios[i]);
    const struct value members[] = {
        {.name = "codec", .text = codec_words[result->compressor.codec].text},
        number_value(arena, "level", result->compressor.level),
        value_of_items(arena, VALUE_LIST, "ratios", ratios, RATIO_POINTS),
    };
    return value_of_items(arena, VALUE_GROUP, NULL, members, G_N_ELEMENTS(members));
}

const struct value *measurements_close(struct measurements *measurements)
{
    struct arena *arena = measurements->reading->arena;
    guint count = measurements->results->len;
    struct value *results = ARENA_NEW(arena, struct value, count);
    for (guint i = 0; i < count; i++)
        results[i] =
            measurement_value(arena, &g_array_index(measurements->results, struct measurement, i));
    const struct value members[] = {
        number_value(arena, "mean_size", measurements->mean_value_bytes),
        {.kind = VALUE_LIST, .name = "measured", .text = "", .count = count, .items = results},
    };
    struct value *figures = ARENA_NEW(arena, struct value, 1);
    *figures = value_of_items(arena, VALUE_GROUP, NULL, members, count > 0 ? 2 : 1);
    release(measurements);
    return figures;
}
