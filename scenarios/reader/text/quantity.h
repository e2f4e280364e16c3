/* Numbers with units. In memory a time is in nanoseconds, and a size in bytes. */
#pragma once

#include <stdint.h>

#include "sim/arena.h"

enum dimension {
    DIMENSION_NONE,
    DIMENSION_TIME,
    DIMENSION_SIZE,
    DIMENSION_BYTE_RATE,

    /* The same, where a setting's name gives the unit: they may be bare, and are shown bare. */
    DIMENSION_MILLISECONDS,
    DIMENSION_CENTISECONDS,
    DIMENSION_SECONDS,
    DIMENSION_MINUTES,
    DIMENSION_HOURS,
    DIMENSION_BYTES,
    DIMENSION_BYTES_PER_S,
};

/* What a bare 1 stands for; 0 for a time that needs a unit. */
double quantity_bare_unit(enum dimension dimension);

/* At the start of the text. */
size_t count_digits(const char *text);
/* As g_ascii_strtod(), but several times as fast on plain decimals. */
double number_at_start(const char *text, const char **rest);
/* Returns NULL, or what is wrong: "cause; fix". */
const char *quantity_parse(const char *text, enum dimension dimension, double *quantity);
/* Equal quantities give equal text, which quantity_parse() can read. */
const char *quantity_show(struct arena *arena, double quantity, enum dimension dimension);

/* `otherwise` unless the text, which may be NULL, is a number from 0 to INT32_MAX. */
int64_t whole_number(const char *text, int64_t otherwise);
/* Joins the four. There may be millions, and printf() would take most of the time. */
const char *text_with_number(struct arena *arena, const char *before, const char *gap,
                             uint64_t number, const char *after);
/* Likewise quick. */
void append_digits(GString *out, uint64_t number);
