/* The stored runs that a command which only reads is about. */
#pragma once

#include "analysis/store/store.h"
#include "cli/options.h"

/* Opens the database to read. One that does not exist is bad input. */
struct store *open_results(const struct options *options, GError **error);
/* An array of struct stored_run, each once. Each word is a run's number or a range such as 3-7;
 * with no words, it is the last run that the user asked for. `words` may be NULL. */
GArray *pick_runs(struct store *store, char **words, GError **error);
