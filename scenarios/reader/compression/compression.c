#include "scenarios/reader/compression/compression.h"

#include <math.h>

#include "scenarios/reader/compression/trial.h"
#include "scenarios/reader/compression/typical.h"

/* The codec's typical curve, stretched between its smallest batch and a full one of this ratio. */
static void stretch_curve(struct compression_spec *spec, double full_batch_ratio)
{
    const double *typical = typical_codec(spec->codec)->ratios;
    double stretch =
        fmax(typical[0] - full_batch_ratio, 0) / (typical[0] - typical[FULL_BATCH_POINT]);
    for (int i = 0; i < RATIO_POINTS; i++)
        spec->ratios[i] = full_batch_ratio + stretch * (typical[i] - typical[FULL_BATCH_POINT]);
}

struct compression_spec compression_of_typical_json(struct compressor compressor)
{
    struct compression_spec spec = {.codec = compressor.codec};
    if (compressor.codec == CODEC_NONE)
        return spec;
    const struct typical_codec *codec = typical_codec(compressor.codec);
    struct typical_level level = typical_level(compressor);
    spec.compress_byte_ns = level.compress_byte_ns;
    spec.compress_batch_ns = level.compress_batch_ns;
    spec.decompress_byte_ns = codec->decompress_byte_ns;
    spec.decompress_batch_ns = codec->decompress_batch_ns;
    stretch_curve(&spec, level.full_batch_ratio);
    return spec;
}

struct compression_spec compression_of_sample(struct compressor compressor,
                                              const struct sample *sample)
{
    struct compression_spec spec = compression_of_typical_json(compressor);
    if (compressor.codec != CODEC_NONE)
        measure_ratios(&spec, compressor, sample);
    return spec;
}

struct compression_spec compression_at_ratio(struct compressor compressor, double ratio)
{
    struct compression_spec spec = compression_of_typical_json(compressor);
    if (compressor.codec == CODEC_NONE)
        return spec;
    stretch_curve(&spec, ratio);
    for (int i = FULL_BATCH_POINT; i < RATIO_POINTS; i++)
        spec.ratios[i] = ratio;
    return spec;
}

struct compression_spec compression_from_ratios(struct compressor compressor,
                                                const double ratios[RATIO_POINTS])
{
    struct compression_spec spec = compression_of_typical_json(compressor);
    if (compressor.codec != CODEC_NONE)
        memcpy(spec.ratios, ratios, sizeof spec.ratios);
    return spec;
}

/* In proportion to what the two do with JSON, but neither codec makes a full batch grow. */
double equivalent_ratio(struct compressor from, double ratio, struct compressor to)
{
    if (ratio >= 1)
        return ratio;
    double scale = typical_level(to).full_batch_ratio / typical_level(from).full_batch_ratio;
    return fmin(ratio * scale, 1);
}
