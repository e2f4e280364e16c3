/* The tables of a results database, and what tells it from other files. */
#pragma once

#include "analysis/store/sql.h"
#include "models/observer/metrics.h"

/* Fails the connection unless the file is empty or in a format that this release knows.
 * Returns whether it has tables. Writes nothing. */
bool schema_recognise(struct sql *sql);
/* Adds whichever tables, columns and descriptions of metrics are missing. */
void schema_complete(struct sql *sql);
/* For a file that is only read: gives this connection the views that the file lacks, and an empty
 * table for each table that it lacks. */
void schema_stand_in(struct sql *sql);

static inline char *tick_table_name(enum scope scope)
{
    return g_strconcat(scope_names[scope], "_ticks", NULL);
}

static inline bool is_tick_column(const struct metric *metric, enum scope scope)
{
    return metric_has_scope(metric, scope) && metric_is_per_tick(metric);
}
