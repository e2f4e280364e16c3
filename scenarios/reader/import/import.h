/* Makes a scenario of the files that people already have. formats/ reads each kind into a survey,
 * settle/ makes entries of that, and the text is then read as any scenario is. */
#pragma once

#include "scenarios/reader/scenario.h"
#include "sim/arena.h"

struct import_request {
    char **paths;         /* ends with NULL */
    const char *output;   /* the scenario's path, which those in it are relative to */
    const uint64_t *seed; /* NULL for the default */
    char **sets;          /* "KEY=VALUE"; this and the next end with NULL, and may be NULL */
    char **profiles; /* of Spring Boot or Compose, in place of those that the files make active */
};

struct imported {
    const char *text;
    struct scenario *scenario; /* what it reads as */
    GPtrArray *kinds;          /* text: what each file was taken for */
    GArray *settings;          /* struct setting_in_effect: what became of those in the files */
    GArray *assumed;     /* likewise: what the files do not tell, with the value in its place */
    GPtrArray *notes;    /* text, with its place: how files were combined, or passed over */
    GPtrArray *warnings; /* likewise: files that disagree, and settings that conflict */
    struct arena arena;
};

/* Writes nothing. Fails as scenario_read_file() does, with places in the given files. */
struct imported *import_files(const struct import_request *request, GError **error);
void imported_free(struct imported *imported);

typedef struct imported imported_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(imported_handle, imported_free)
