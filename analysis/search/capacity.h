/* Finds the highest steady rate that a cluster keeps up, whole and with a part of it down. */
#pragma once

#include "analysis/loads.h"
#include "analysis/search/campaign.h"

struct probe {
    double factor; /* of the scaled producers' rates */
    const struct variant *variant;
};

enum condition { CONDITION_WHOLE, CONDITION_BROKER_DOWN, CONDITION_ZONE_DOWN, CONDITION_COUNT };

struct limit {
    char *words;    /* such as "broker-2 down"; NULL if the cluster has no such condition */
    char *events;   /* an assignment that brings it about */
    GArray *probes; /* by rising factor */
    /* The highest that holds, and the lowest above it. Either's variant may be NULL. */
    struct probe held, broken;
    const struct load *first; /* the saturated resource of `broken`, or NULL */
};

struct capacity {
    struct campaign *campaign;
    char **producers;     /* the names of those that are scaled; NULL for all */
    double records_per_s; /* their peak rates, added up */
    bool is_relative;     /* to rates that the scenario states, and not to "max" */
    struct limit limits[CONDITION_COUNT];

    /* Of the whole cluster. */
    struct probe knee;
    const struct load *second; /* of `held`: the resource to fill next, or NULL */
    double second_factor;      /* at which it would, by extrapolation */
};

/* Clear the capacity whether or not this succeeds. It adds the first points, and runs none. */
bool capacity_plan(struct capacity *capacity, struct campaign *campaign, char **producers,
                   GError **error);
bool capacity_find(struct capacity *capacity, GError **error);
void capacity_clear(struct capacity *capacity);

static inline struct probe *probe_at(const struct limit *limit, guint index)
{
    return &g_array_index(limit->probes, struct probe, index);
}

static inline const struct outcome *probe_outcome(const struct probe *probe)
{
    return variant_worst_outcome(probe->variant);
}

/* In proportion. A full thread can still take more, in larger batches. */
static inline bool grows_with_traffic(const struct load *load)
{
    return load->kind->arithmetic != DEMAND_NONE ||
           load->kind->when_saturated == FINDING_SLOW_CONSUMERS;
}

/* capacity_probe.c. A factor past what a scenario may offer adds nothing. */
bool capacity_choose_producers(struct capacity *capacity, GError **error);
bool capacity_add_probe(struct capacity *capacity, struct limit *limit, double factor,
                        GError **error);
/* capacity_reading.c: what the probes so far say. */
void limit_review(struct limit *limit);
void capacity_review(struct capacity *capacity);
