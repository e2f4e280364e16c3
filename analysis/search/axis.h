/* A setting that a sweep or a search varies, and the values that it takes. */
#pragma once

#include "scenarios/reader/scenario.h"

enum { MOST_AXES = 12, MOST_AXIS_VALUES = 1000 };

struct axis {
    char *key;
    GPtrArray *values; /* text, as for --set */
};

/* An array of struct axis. Each text is "KEY=a,b,c", where any value may be a range, or a KEY
 * alone for its usual values in that scenario. */
GArray *axes_read(char **texts, const struct scenario *scenario, GError **error);

/* How many combinations of values there are. */
double axes_size(const GArray *axes);
/* "KEY=VALUE" for the value at `places[i]` of each axis. Free the result with g_strfreev(). */
char **axes_assignments(const GArray *axes, const int *places);
/* The places of the `index`th combination, the last axis changing fastest. */
void axes_places(const GArray *axes, int64_t index, int *places);

static inline struct axis *axis_at(const GArray *axes, guint index)
{
    return &g_array_index(axes, struct axis, index);
}

/* usual_values.c. Adds none if the key has no usual values. */
void add_usual_values(const char *key, const struct scenario *scenario, GPtrArray *values);
/* The keys that are worth varying for an objective. Free the result with g_strfreev(). */
char **usual_keys(const struct scenario *scenario, const struct metric *objective);
