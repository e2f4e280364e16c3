/* Files that a command writes besides its database. None is replaced unasked. */
#pragma once

#include <stdio.h>

#include "cli/command.h"
#include "scenarios/reader/scenario.h"

bool is_same_file(const char *one, const char *other);
/* To be asked before the work is done. The database and an argument of the command are never
 * written over. */
bool may_write(const struct options *options, const char *path, GError **error);
/* The same, and even --force spares a file that the scenario takes settings from. */
bool may_replace(const struct scenario *scenario, const struct options *options, const char *path,
                 GError **error);
/* If this fails, it complains, and what was at `path` stays as it was. */
enum exit_status write_file(const struct options *options, const char *path, const char *text);

/* The same in two steps, for what is too long to hold. */
struct output_file {
    FILE *stream;
    const char *path;
    char *created;  /* the file behind the stream; NULL for a pipe or a device */
    char *replaced; /* which that is renamed to, or NULL */
};

bool output_file_open(struct output_file *file, const struct options *options, const char *path);
/* Unless it `is_whole`, what was written is thrown away, as it is after Ctrl-C. */
enum exit_status output_file_close(struct output_file *file, bool is_whole);
