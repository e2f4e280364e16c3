/* The settings in which two scenarios differ. */
#pragma once

#include "scenarios/reader/scenario.h"

struct difference {
    const struct setting_in_effect *setting; /* the changed scenario's, if it has one */
    const char *before, *after;              /* NULL on a side that lacks it */
};

/* An array of struct difference, which points into the scenarios. Left out are the name,
 * description and seed, and the defaults of an entry that only one side has. */
GArray *differences_between(const struct scenario *baseline, const struct scenario *changed);
