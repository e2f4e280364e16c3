/* How busy each kind of resource was, at the entity where it was busiest. */
#pragma once

#include "analysis/arithmetic/demand.h"
#include "analysis/findings/finding.h"
#include "models/observer/results.h"

/* Loads from which a resource has little headroom, and from which it explains a backlog. */
#define LOAD_HIGH 0.85
#define LOAD_SATURATED 0.95

struct resource_kind {
    const char *name, *metric;
    enum scope scope;
    enum finding_code when_saturated;
    enum demand_kind arithmetic;
    const char *lasting_metric; /* the same over many rounds of compaction; or NULL */
};

extern const struct resource_kind resource_kinds[];
extern const size_t resource_kind_count;

/* The metric must be one of theirs. */
const struct resource_kind *resource_kind_of(const char *metric_name);

/* Whether its load is not of the run itself, but of the long run of its logs. */
static inline bool is_lasting(const struct resource_kind *kind)
{
    return kind->when_saturated == FINDING_COMPACTION_LOAD;
}

/* Its mean after the warm-up, at one entity of the kind's scope. */
double load_of(const struct results *results, const struct resource_kind *kind, size_t entity);
/* Whether that load is not a disk's own but its storage link's, which is higher. */
bool is_load_of_storage_link(const struct results *results, const struct resource_kind *kind,
                             size_t entity);

/* The kind's, or the storage link's. */
const char *load_name(const struct results *results, const struct resource_kind *kind,
                      size_t entity);

struct load {
    const struct resource_kind *kind;
    const char *name; /* as load_name() gives it */
    char *entity;
    size_t entity_index; /* in the kind's scope */
    double ratio;        /* of its capacity; a disk's may pass 1 */
};

/* An array of struct load, the busiest first. Unused resources are left out. */
GArray *loads_rank(const struct results *results);
/* NULL if that resource is unused. */
const struct load *loads_find(const GArray *loads, const struct resource_kind *kind);
