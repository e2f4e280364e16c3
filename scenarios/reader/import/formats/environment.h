/* A container's variables, from a Compose file and from files like .env. An environment is an array
 * of struct value, in order. */
#pragma once

#include "scenarios/reader/import/survey.h"

struct env_file {
    GPtrArray *variables;
    GHashTable *by_name; /* the last of each name */
    size_t bytes;
};

/* A group, or a list of "NAME=VALUE". */
void environment_add(struct arena *arena, GPtrArray *environment, const struct value *variables);
/* It is read once, however many ask for it. NULL if there is no such file. */
const struct env_file *env_file_at(struct survey *survey, const char *path, const char *source);
