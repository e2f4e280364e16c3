/* What a producer's `sample` says: measured on its file, or read from the figures that a stored
 * scenario keeps in place of the file. Measuring is slow, so it waits until all else is checked. */
#pragma once

#include "scenarios/reader/compression/compression.h"
#include "scenarios/reader/settings/setting.h"

struct sample_files {
    GHashTable *by_path; /* to struct sample, or to NULL after a mistake */
    size_t bytes;
};

struct measurements {
    struct reading *reading;
    const struct value *value;   /* of `sample` */
    const struct sample *sample; /* NULL without a file */
    double mean_value_bytes;
    GPtrArray *results;        /* struct measurement, in the order in which they were asked for */
    GHashTable *by_compressor; /* the same */
};

/* NULL after a mistake. */
struct measurements *measurements_open(struct reading *reading, struct sample_files *files,
                                       const struct setting *setting, const struct value *value);
/* A file's has the ratios of typical JSON until measurements_take(). NULL after a mistake. */
const struct compression_spec *measurements_ask(struct measurements *measurements,
                                                struct compressor compressor);
/* Measures what was asked for. Returns all that is known, as a value that measurements_open()
 * takes.
 */
const struct value *measurements_take(struct measurements *measurements);
