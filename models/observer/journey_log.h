/* The journeys of the batches in one partition. Like the log's runs they merge as they age, and one
 * of them then stands for the others. */
#pragma once

#include "models/observer/journey.h"
#include "models/protocol/offset_ranges.h"
#include "sim/kernel.h"
#include "sim/random.h"

struct logged_journey {
    struct offset_range offsets;
    struct time_span shift; /* of the first and last record, from the journey; 0 for one batch */
    struct journey journey;
};

/* All zero at first. */
struct journey_log {
    GArray *entries;
    guint replicated, stable; /* how many of them have that mark */
    guint merge_at;           /* the length at which to merge next */
};

/* Forgets what a former leader had at these offsets or beyond. */
void journey_log_append(struct journey_log *log, struct sim *sim, struct stream *sampling,
                        struct offset_range offsets, const struct journey *journey);
/* Gives MARK_REPLICATED or MARK_STABLE to all below the offset. */
void journey_log_mark(struct journey_log *log, enum mark mark, int64_t offset, int64_t now_ns);
/* The first that ends after the offset, or NULL. */
const struct logged_journey *journey_log_find(const struct journey_log *log, int64_t offset);
