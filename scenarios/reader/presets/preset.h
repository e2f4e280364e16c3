/* A preset is a list of values for ordinary settings, each with its source. */
#pragma once

#include <stdbool.h>

#include "scenarios/reader/presets/sources.h"
#include "scenarios/reader/text/quantity.h"

struct preset_value {
    const char *setting, *text;
    const struct source *source; /* NULL if nothing backs it */
    const char *assumption;      /* why it is a guess; NULL if its source states it */
    const char *yields_to;       /* NULL, or another setting that cancels it if that is given */
};

enum { MOST_PRESET_VALUES = 32 };

struct preset {
    struct arena *arena;
    const char *name;
    int count;
    struct preset_value values[MOST_PRESET_VALUES];
};

/* The caller may complete the value that these return. */
struct preset_value *preset_add_text(struct preset *preset, const char *setting, const char *text,
                                     const struct source *source);
struct preset_value *preset_add(struct preset *preset, const char *setting, double number,
                                const char *unit, const struct source *source);
