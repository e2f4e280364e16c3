/* A table or view of the results database, written row by row as it is read. */
#pragma once

#include <stdio.h>

#include "analysis/store/store.h"

enum row_format { ROWS_AS_CSV, ROWS_AS_JSON };

/* Tables and views, by name. */
GPtrArray *exportable_tables(struct store *store, GError **error);

/* With `runs` (struct stored_run), only their rows, or those of their experiments. It stops when a
 * write fails, which the caller learns from the file. */
bool export_rows(struct store *store, const char *table, const GArray *runs, enum row_format format,
                 FILE *file, GError **error);
