/* Stored runs as OpenMetrics text, from which promtool makes blocks for Prometheus. */
#pragma once

#include <stdio.h>

#include "analysis/store/store.h"

struct backfill {
    const GArray *runs; /* struct stored_run; each begins a while after the one before has ended */
    int64_t start_s;    /* since 1970 */
    char **labels;      /* NAME=VALUE, for every series; ends with NULL, and may be NULL */
};

/* From the start of the first run to the end of the last. */
int64_t backfill_length_s(const GArray *runs);
/* NULL, or why that cannot be one of the labels. */
const char *backfill_label_problem(const char *label);

/* It stops when a write fails, which the caller learns from the file. */
bool export_openmetrics(struct store *store, const struct backfill *backfill, FILE *file,
                        GError **error);
