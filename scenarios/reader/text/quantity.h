/* Numbers with units. In memory a time is in nanoseconds, and a size in bytes. */
#pragma once

#include "sim/arena.h"

enum dimension {
    DIMENSION_NONE,
    DIMENSION_TIME,
    DIMENSION_MILLISECONDS, /* a time that may be bare, and is shown bare, as in Kafka */
    DIMENSION_SIZE,
    DIMENSION_BYTES, /* a size that is shown bare, as in Kafka */
    DIMENSION_BYTE_RATE,
};

/* Returns NULL, or what is wrong: "cause; fix". */
const char *quantity_parse(const char *text, enum dimension dimension, double *quantity);
/* Equal quantities give equal text, which quantity_parse() can read. */
const char *quantity_show(struct arena *arena, double quantity, enum dimension dimension);
