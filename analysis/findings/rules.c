#include "analysis/findings/rules.h"

static void examine_each(const struct evidence *evidence, enum scope scope, int32_t count,
                         void (*examine)(const struct subject *))
{
    for (size_t i = 0; i < (size_t)count; i++) {
        struct subject subject = subject_at(evidence, scope, i);
        examine(&subject);
    }
}

/* What holds up a broker's threads makes them look busy, and its clients slow. */
static const struct {
    enum finding_code cause, symptom;
} explanations[] = {
    {FINDING_COLD_READS, FINDING_THREADS_SATURATED},
    {FINDING_COLD_READS, FINDING_LAG_GROWING},
    {FINDING_COLD_READS, FINDING_CATCHING_UP},
    {FINDING_SWAPPING, FINDING_THREADS_SATURATED},
    {FINDING_SWAPPING, FINDING_PRODUCER_BACKLOG},
    {FINDING_GC_PAUSES, FINDING_THREADS_SATURATED},
    {FINDING_GC_PAUSES, FINDING_PRODUCER_BACKLOG},
    {FINDING_GC_PAUSES, FINDING_SLOW_FOLLOWERS},
    {FINDING_OPEN_TRANSACTION, FINDING_LAG_GROWING},
    {FINDING_OPEN_TRANSACTION, FINDING_GROUP_BEHIND},
};

/* A mean load hides the stretches in which it was full, so beside a growing backlog a nearly full
 * resource is the likeliest cause. */
static void blame_nearly_full(GArray *findings)
{
    bool is_unexplained = findings_find(findings, FINDING_PRODUCER_BACKLOG) &&
                          !findings_find(findings, FINDING_SLOW_BROKER);
    for (guint i = 0; is_unexplained && i < findings->len; i++) {
        struct finding *finding = &g_array_index(findings, struct finding, i);
        if (finding->resource && finding->scope == SCOPE_BROKER && !is_lasting(finding->resource) &&
            finding->resource->when_saturated != FINDING_DISK_SATURATED)
            finding_explains(finding, FINDING_PRODUCER_BACKLOG);
    }
}

static void put_causes_first(GArray *findings)
{
    blame_nearly_full(findings);
    for (size_t i = 0; i < G_N_ELEMENTS(explanations); i++) {
        struct finding *cause = findings_find(findings, explanations[i].cause);
        for (guint other = 0; cause && other < findings->len; other++)
            if (g_array_index(findings, struct finding, other).ranks_as == explanations[i].symptom)
                finding_explains(cause, explanations[i].symptom);
    }
}

void rules_apply(const struct spec *spec, const struct results *results, const GArray *loads,
                 GArray *findings)
{
    struct evidence evidence = evidence_gather(spec, results, loads, findings);
    examine_loads(&evidence);
    examine_compaction(&evidence);
    examine_bursts(&evidence);
    examine_brokers(&evidence);
    examine_each(&evidence, SCOPE_CLUSTER, 1, examine_replicas);
    examine_each(&evidence, SCOPE_CLUSTER, 1, examine_operations);
    examine_each(&evidence, SCOPE_TOPIC, spec->topic_count, examine_topic);
    examine_each(&evidence, SCOPE_PRODUCER, spec->producer_count, examine_producer);
    examine_each(&evidence, SCOPE_GROUP, spec->group_count, examine_group);
    examine_each(&evidence, SCOPE_CLUSTER, 1, examine_window);
    examine_durability(&evidence);
    put_causes_first(findings);
    findings_rank(findings);
    evidence_clear(&evidence);
}
