/* A table of time and rate, as a spreadsheet or a dashboard saves it. */
#pragma once

#include "scenarios/reader/text/value.h"

/* Gives a list of [TIME, RATE], with times counted from the first row and `unit` after each bare
 * rate. Faulty rows are noted and left out; false if none is left. */
bool read_rate_csv(struct reading *reading, const struct value *file, const char *unit,
                   struct value *points);
