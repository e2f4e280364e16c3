/* What each stored metric is called in Prometheus, if Kafka is monitored in the usual way. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "models/observer/metrics.h"

/* One metric at one scope, under one name. */
struct exposure {
    char *name;
    /* Each as `,key="value"`. Values may hold {instance}, {id}, {client-id}, {group}, {topic} and
     * {partition}. Entities that get the same labels are summed. */
    char *labels;
    enum scope scope;
    const struct metric *metric;
    bool is_cumulative;
    const struct metric *mean_ms; /* if set, it counts the seconds that the metric's events took */
};

/* An array of struct exposure, by name. */
GArray *exposures_list(void);
