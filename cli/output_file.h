/* Files that a command writes besides its database. None is replaced unasked. */
#pragma once

#include "cli/command.h"

bool is_same_file(const char *one, const char *other);
/* To be asked before the work is done. An argument of the command is never written over. */
bool may_write(const struct options *options, const char *path, GError **error);
enum exit_status write_file(const struct options *options, const char *path, const char *text);
