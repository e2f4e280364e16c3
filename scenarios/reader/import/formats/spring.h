/* What the two halves of the reader of Spring Boot share. */
#pragma once

#include "scenarios/reader/import/formats/formats.h"

struct application {
    const char *name;
    GPtrArray *settings;   /* struct value, the winner last */
    GHashTable *variables; /* the same, by name */
};

/* What follows the words of `prefix` in a key, or NULL. As in Spring, case, dashes and underscores
 * do not count. */
const char *relaxed_after(const char *key, const char *prefix);
bool relaxed_equal(const char *key, const char *name);

void read_application(struct survey *survey, const struct application *application);
