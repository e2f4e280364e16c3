/* What a codec does with a producer's records: the ways to fill a `struct compression_spec`.
 * A ratio is compressed over plain size, as Kafka's compression-rate-avg is. CODEC_NONE always
 * gives the spec that is all zero. docs/compression.md has the method. */
#pragma once

#include "scenarios/reader/compression/compressor.h"
#include "scenarios/reader/compression/sample.h"

/* Measured with the real codec, which takes up to about a second. */
struct compression_spec compression_of_sample(struct compressor compressor,
                                              const struct sample *sample);
/* `ratio`, above 0, holds for batches of 16 KiB and more. Smaller ones do worse, as JSON does. */
struct compression_spec compression_at_ratio(struct compressor compressor, double ratio);
/* Assumes typical JSON events. */
struct compression_spec compression_of_typical_json(struct compressor compressor);
/* From the ratios of an earlier result, which it gives again. */
struct compression_spec compression_from_ratios(struct compressor compressor,
                                                const double ratios[RATIO_POINTS]);

/* For a topic that re-encodes: the ratio to state for `to`, given the one stated for `from`.
 * Neither is CODEC_NONE. */
double equivalent_ratio(struct compressor from, double ratio, struct compressor to);
