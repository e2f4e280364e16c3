/* A container's variables, from a Compose file and from files like .env. */
#pragma once

#include "scenarios/reader/import/survey.h"

struct environment {
    GPtrArray *variables; /* struct value, in order */
    GHashTable *by_name;  /* the last of each name */
};

struct environment environment_new(struct arena *arena);
/* A group, or a list of "NAME=VALUE". */
void environment_add(struct survey *survey, struct environment *environment,
                     const struct value *variables);
void environment_add_file(struct survey *survey, struct environment *environment, const char *path,
                          const char *source);
