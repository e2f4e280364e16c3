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
enum exit_status write_file(const struct options *options, const char *path, const char *text);
/* The same in two steps, for what is too long to hold. The first complains before it gives NULL. */
FILE *create_file(const struct options *options, const char *path);
enum exit_status close_file(FILE *file, const char *path);
