/* What the options of Kafka's tools mean for the scenario that repeats their run. */
#pragma once

#include "scenarios/reader/measured/command_line.h"
#include "scenarios/reader/measured/measured_parts.h"

/* A terminal log, as far as it has been read. */
struct session {
    struct command_line producer, consumer; /* the latest of each */
    GHashTable *created;                    /* by topic: the command that made it */
};

/* What a tool printed of its run. */
struct printed {
    const char *source;
    double records, record_bytes, duration_s;
    double median_latency_ms; /* a producer's */
};

struct replay replay_producer_test(struct intake *intake, const struct session *session,
                                   const struct printed *printed);
struct replay replay_consumer_test(struct intake *intake, const struct session *session,
                                   const struct printed *printed);
