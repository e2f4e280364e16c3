/* The pass ahead of libconfig, which wraps large numbers without a word and calls much of what
 * people type a "syntax error". It rewrites a scenario, line for line, so that every value is a
 * string or a small number, and every array is a list with no trailing comma. */
#pragma once

#include "scenarios/reader/text/pieces.h"

struct syntax_mistake {
    int line;
    const char *message; /* never quotes the text, which may hold a secret */
};

/* Fills new `pieces`, unless it adds to `mistakes`, an empty array of the above. `values` counts
 * those of all the scenario's files. */
void rewrite_for_libconfig(const char *text, size_t *values, struct pieces *pieces,
                           GArray *mistakes);
