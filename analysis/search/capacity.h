/* Finds the highest steady rate that a cluster keeps up: whole, with a part of it down, and with
 * what gave way first relieved. */
#pragma once

#include "analysis/findings/loads.h"
#include "analysis/search/campaign.h"

/* How many times the whole cluster's limit the search for the next one goes up to. */
enum { FURTHEST_NEXT_LIMIT = 10 };

struct probe {
    double factor; /* of the scaled producers' rates */
    const struct variant *variant;
};

enum condition {
    CONDITION_WHOLE,
    CONDITION_BROKER_DOWN,
    CONDITION_ZONE_DOWN,
    CONDITION_COMPACTING,
    CONDITION_RELIEVED,
    CONDITION_COUNT
};

/* The search in one case of a condition. */
struct limit {
    enum condition condition;
    char *words;     /* such as "broker-2 down" */
    GPtrArray *sets; /* assignments that bring it about */
    bool waives_requirements;
    double highest_factor; /* that may be tried */
    GArray *probes;        /* by rising factor */
    /* The highest that holds, and the lowest above it. Either's variant may be NULL. */
    struct probe held, broken;
    const struct load *first;       /* the saturated resource of `broken`, or NULL */
    struct load blamed;             /* what that points to, if compaction gave way */
    const struct finding *obstacle; /* that no lower rate would remove, or NULL */
};

struct capacity {
    struct campaign *campaign;
    char **producers;     /* the names of those that are scaled; NULL for all */
    double records_per_s; /* their peak rates, added up */
    bool is_relative;     /* to rates that the scenario states, and not to "max" */
    bool has_burst_credit;
    double dirty_bytes, dirty_bytes_per_factor; /* that await write-back in the long run */

    GPtrArray *cases[CONDITION_COUNT]; /* struct limit, the worst first; there may be none */
    guint untried_cases[CONDITION_COUNT];
    struct probe knee; /* of the whole cluster */
};

/* Clear the capacity whether or not this succeeds. It adds the first points, and runs none. */
bool capacity_plan(struct capacity *capacity, struct campaign *campaign, char **producers,
                   GError **error);
bool capacity_find(struct capacity *capacity, GError **error);
void capacity_clear(struct capacity *capacity);

/* That of its worst case, or NULL. */
static inline struct limit *limit_under(const struct capacity *capacity, enum condition condition)
{
    return capacity->cases[condition]->len ? capacity->cases[condition]->pdata[0] : NULL;
}

static inline struct probe *probe_at(const struct limit *limit, guint index)
{
    return &g_array_index(limit->probes, struct probe, index);
}

static inline const struct outcome *probe_outcome(const struct probe *probe)
{
    return variant_worst_outcome(probe->variant);
}

/* In proportion, and for good. A full thread can still take more, in larger batches; and a round of
 * compaction fills a disk only until it ends. */
static inline bool grows_with_traffic(const struct probe *probe, const struct load *load)
{
    if (load->kind->lasting_metric &&
        outcome_value(probe_outcome(probe), "cleaner_bytes_per_s") > 0)
        return false;
    return load->kind->arithmetic != DEMAND_NONE || is_lasting(load->kind) ||
           load->kind->when_saturated == FINDING_SLOW_CONSUMERS;
}

/* capacity_cases.c. The first takes the words. The others need the whole cluster's limit. */
struct limit *capacity_add_case(struct capacity *capacity, enum condition condition, char *words);
void capacity_add_outages(struct capacity *capacity);
/* Adds no case unless something is compacted. */
void capacity_add_compacting(struct capacity *capacity);
/* capacity_relief.c. Adds no case if nothing is known to relieve what gave way. */
void capacity_add_relief(struct capacity *capacity);

/* capacity_probe.c. A factor past what a scenario may offer adds nothing. */
bool capacity_choose_producers(struct capacity *capacity, GError **error);
/* Comes before the first probe, which is at about that factor. */
bool capacity_prepare_probes(struct capacity *capacity, double factor, GError **error);
bool capacity_add_probe(struct capacity *capacity, struct limit *limit, double factor,
                        GError **error);

/* capacity_reading.c: what the probes so far say. */
void limit_review(struct limit *limit);
/* Whether nothing gave way but a requirement. */
bool limit_is_a_requirement(const struct limit *limit);
struct probe limit_knee(const struct limit *limit);
