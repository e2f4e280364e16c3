/* Trial batches: a sample's values as Kafka's records, through the real codec. */
#pragma once

#include "scenarios/reader/compression/compressor.h"
#include "scenarios/reader/compression/sample.h"

/* Fills the ratios of a spec whose CPU figures are set, since they decide how much is tried. */
void measure_ratios(struct compression_spec *spec, struct compressor compressor,
                    const struct sample *sample);
