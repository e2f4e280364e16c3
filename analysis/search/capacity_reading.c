#include <math.h>

#include "analysis/search/capacity.h"

#define SATURATED_LOAD 0.9
#define FULL_LOAD 0.999

static const struct load *load_at(const struct probe *probe, guint index)
{
    return &g_array_index(probe_outcome(probe)->loads, struct load, index);
}

/* Beyond the limit several may be full, so it is the one that was fullest just below. A
 * cleaner works flat out in any round, so only its long run counts. */
static const struct load *first_saturated(const struct limit *limit)
{
    const GArray *loads = probe_outcome(&limit->broken)->loads;
    const struct probe *below = limit->held.variant ? &limit->held : &limit->broken;
    for (guint i = 0; i < probe_outcome(below)->loads->len; i++)
        for (guint k = 0; k < loads->len; k++)
            if (load_at(&limit->broken, k)->kind == load_at(below, i)->kind &&
                load_at(&limit->broken, k)->ratio >= SATURATED_LOAD &&
                load_at(below, i)->kind != resource_kind_of("cleaner_busy"))
                return load_at(&limit->broken, k);
    return NULL;
}

/* Disks and cleaners fill together, and the finding has told which is the cause, and where. */
static const struct load *load_blamed_by(struct limit *limit, const struct finding *finding)
{
    const struct load *load = loads_find(probe_outcome(&limit->broken)->loads, finding->resource);
    if (!load)
        return NULL;
    limit->blamed = *load;
    limit->blamed.entity = finding->entity;
    limit->blamed.entity_index = finding->index;
    return &limit->blamed;
}

/* A short run may end before a slight excess shows as a backlog. */
static bool holds(const struct limit *limit, const struct probe *probe)
{
    for (guint i = 0; i < probe_outcome(probe)->loads->len; i++)
        if (load_at(probe, i)->ratio >= FULL_LOAD && grows_with_traffic(probe, load_at(probe, i)))
            return false;
    return limit->waives_requirements ? !variant_first_trouble(probe->variant)
                                      : variant_holds(probe->variant);
}

/* Partitions that lack replicas although none fell behind, or a cluster without a controller. */
static const struct finding *obstacle_at_any_rate(const struct outcome *outcome)
{
    static const enum finding_code codes[] = {FINDING_NO_CONTROLLER, FINDING_PARTITIONS_OFFLINE,
                                              FINDING_BELOW_MIN_ISR};
    const struct finding *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(codes); i++)
        found = findings_find(outcome->findings, codes[i]);
    bool is_from_load = outcome_value(outcome, "isr_shrinks") > 0 ||
                        findings_find(outcome->findings, FINDING_DISK_FULL);
    return is_from_load ? NULL : found;
}

void limit_review(struct limit *limit)
{
    limit->held = limit->broken = (struct probe){0};
    for (guint i = limit->probes->len; i-- > 0 && !limit->held.variant;)
        *(holds(limit, probe_at(limit, i)) ? &limit->held : &limit->broken) = *probe_at(limit, i);
    limit->obstacle = limit->broken.variant && !limit->held.variant
                          ? obstacle_at_any_rate(probe_outcome(&limit->broken))
                          : NULL;
    limit->first = NULL;
    if (!limit->broken.variant || limit->obstacle)
        return;
    const struct finding *trouble = variant_first_trouble(limit->broken.variant);
    limit->first = trouble && trouble->code == FINDING_COMPACTION_LOAD
                       ? load_blamed_by(limit, trouble)
                       : first_saturated(limit);
}

bool limit_is_a_requirement(const struct limit *limit)
{
    return !limit->waives_requirements && !variant_first_trouble(limit->broken.variant) &&
           variant_first_miss(limit->broken.variant);
}

/* Kleinrock's: past it, latency rises by a larger share than the rate does. */
struct probe limit_knee(const struct limit *limit)
{
    struct probe knee = {0};
    double most_power = 0;
    for (guint i = 0; i < limit->probes->len && probe_at(limit, i)->factor <= limit->held.factor;
         i++) {
        const struct outcome *outcome = probe_outcome(probe_at(limit, i));
        double latency_ms = fmax(outcome_value(outcome, "produce_latency_p99_ms"),
                                 outcome_value(outcome, "e2e_latency_p99_ms"));
        if (probe_at(limit, i)->factor / latency_ms > most_power) {
            knee = *probe_at(limit, i);
            most_power = knee.factor / latency_ms;
        }
    }
    return knee;
}
