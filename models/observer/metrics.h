/* Every metric is one row of metrics[]. Its value, its columns and its docs come from that row. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "models/observer/quantities.h"

enum scope {
    SCOPE_CLUSTER,         /* "cluster" */
    SCOPE_BROKER,          /* "broker-2", by id */
    SCOPE_DISK,            /* "broker-2/disk-1" */
    SCOPE_TOPIC,           /* "orders" */
    SCOPE_PARTITION,       /* "orders-0" */
    SCOPE_PRODUCER,        /* "web": all instances of an entry */
    SCOPE_GROUP,           /* "billing" */
    SCOPE_CONSUMER,        /* "billing-2" */
    SCOPE_GROUP_PARTITION, /* "billing/orders-0" */
    SCOPE_ROUTE,           /* "a->b": from one zone to another, or to itself */
    SCOPE_COUNT
};

extern const char *const scope_names[SCOPE_COUNT];

/* How a value follows from `source`, over a tick or over the run less its warm-up. */
enum formula {
    FORMULA_RATE,     /* a counter's growth per second */
    FORMULA_COUNT,    /* a counter's growth */
    FORMULA_TOTAL,    /* the same, but the summary includes the warm-up */
    FORMULA_RATIO,    /* a counter's growth over that of `divisor` */
    FORMULA_LEVEL,    /* a counter's value at the end */
    FORMULA_PEAK,     /* a peak */
    FORMULA_TROUGH,   /* a peak of as_trough() */
    FORMULA_MEAN,     /* of a latency */
    FORMULA_QUANTILE, /* of a latency */
    FORMULA_BUSIEST,  /* the highest load among resources of a kind */
    FORMULA_IDLE,     /* one less their mean load; for the cluster, the lowest broker's */
    FORMULA_GROWTH,   /* a backlog's lasting rise per second; in the summary only */
    FORMULA_AMOUNT,   /* a counter's value at the end, or AMOUNT_UNKNOWN; in the summary only */
};

enum { AMOUNT_UNKNOWN = -1 };

enum preference { PREFER_NEITHER, PREFER_LOWER, PREFER_HIGHER };

struct metric {
    const char *name, *unit;
    unsigned scopes; /* a bit for each enum scope */
    enum preference prefer;
    enum formula formula;
    int source; /* a counter, peak, latency, resource or backlog, as the formula needs */
    enum counter divisor;
    double quantile;
    double factor; /* into the unit; 0 for none, or for nanoseconds into "ms" */
    const char *meaning;
    const char *jmx_name; /* NULL where Kafka has no such metric */
    /* For the time that something takes: the metric that is above 0, or the code of the finding
     * that is made, if the run ends before it does. */
    const char *unfinished_if;
};

extern const struct metric metrics[];
extern const size_t metric_count;

/* NULL if there is none. */
const struct metric *metric_find(const char *name);

static inline bool metric_has_scope(const struct metric *metric, enum scope scope)
{
    return metric->scopes >> scope & 1;
}

static inline bool metric_is_per_tick(const struct metric *metric)
{
    return metric->formula != FORMULA_GROWTH && metric->formula != FORMULA_AMOUNT;
}

static inline bool metric_is_cost(const struct metric *metric)
{
    return metric->formula == FORMULA_AMOUNT && metric->source >= MACHINE_MICRODOLLARS &&
           metric->source <= TOTAL_MICRODOLLARS;
}
