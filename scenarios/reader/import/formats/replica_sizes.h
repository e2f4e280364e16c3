/* Gives topics the sizes of their partitions. Kafka lists replicas in no order, and going to the
 * topic for each would miss the processor's cache several times, so they are gathered first. */
#pragma once

#include "scenarios/reader/import/survey.h"

struct replica_size {
    const struct part *broker;
    double bytes;
    int32_t partition;
    guint topic; /* its place among those gathered */
};

struct replica_sizes {
    struct survey *survey;
    const char *source;
    GArray *replicas, *topics;
    GHashTable *places; /* by a topic's name: 1 + its place in `topics` */
    GStringChunk *names;
};

struct replica_sizes replica_sizes_begin(struct survey *survey, const char *source);
void replica_sizes_add(struct replica_sizes *sizes, const char *topic, struct replica_size replica);
/* Adds them to the survey, and frees what was gathered. */
void replica_sizes_end(struct replica_sizes *sizes);
