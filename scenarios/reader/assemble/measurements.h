/* What a producer's `sample` says: measured on its file, or read from the figures that a stored
 * scenario keeps in place of the file. */
#pragma once

#include "scenarios/reader/compression/compression.h"
#include "scenarios/reader/settings/setting.h"

struct measurements {
    struct reading *reading;
    const struct value *value; /* of `sample` */
    const char *path;          /* NULL without a file */
    struct sample *sample;     /* NULL until it is needed */
    double mean_value_bytes;
    GArray *results; /* struct measurement */
};

/* NULL after a mistake. */
struct measurements *measurements_open(struct reading *reading, const struct setting *setting,
                                       const struct value *value);
/* Measures it unless it is known. After a mistake, it is no compression. */
struct compression_spec measurements_get(struct measurements *measurements,
                                         struct compressor compressor);
/* Returns all that is known, as a value that measurements_open() takes. */
const struct value *measurements_close(struct measurements *measurements);
