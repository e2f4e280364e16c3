/* The stages of a record's latency, and how a traced run's time was spread over them. */
#pragma once

#include <glib.h>

#include "models/observer/metrics.h"

/* In the order in which a record first meets them. docs/explain.md says what each is. */
enum stage {
    STAGE_UPSTREAM,
    STAGE_BLOCKED,
    STAGE_BATCHING,
    STAGE_UNSENT,
    STAGE_THROTTLE,
    STAGE_RETRIES,
    STAGE_NETWORK,
    STAGE_SOCKET,
    STAGE_NETWORK_THREAD,
    STAGE_REQUEST_QUEUE,
    STAGE_LOCAL,
    STAGE_REPLICATION,
    STAGE_RESPONSE,
    STAGE_TRANSACTION,
    STAGE_AWAITING_FETCH,
    STAGE_FETCH_WAIT,
    STAGE_FETCH_RESPONSE,
    STAGE_CONSUMER_BUFFER,
    STAGE_IN_FLIGHT,
    STAGE_COUNT
};

struct stage_words {
    const char *name, *label;
};

extern const struct stage_words stage_words[STAGE_COUNT];

/* All begin when the application wanted to send. */
enum path { PATH_ACKNOWLEDGEMENT, PATH_END_TO_END, PATH_FAILURE, PATH_REFUSAL, PATH_COUNT };

/* The first two are "produce" and "e2e", as the metrics of their latencies begin. */
extern const char *const path_names[PATH_COUNT];

/* The records that finished one path, at one entity: the cluster, a producer, the broker that they
 * were for, or a group. Only those that failed or were refused count in the warm-up too. */
struct breakdown {
    enum path path;
    enum scope scope;
    char *entity;
    double records;
    double average_ms[STAGE_COUNT], slowest_ms[STAGE_COUNT]; /* means: of all, of the slowest 1% */
    double buffer_share; /* a broker's part of the producers' memory in use, over time; else NAN */
};

double stages_total_ms(const double stages_ms[STAGE_COUNT]);
/* NULL if no record finished that path. */
const struct breakdown *breakdown_of_cluster(const GArray *breakdowns, enum path path);
