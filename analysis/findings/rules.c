#include "analysis/findings/rules.h"

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"

static void examine_each(const struct evidence *evidence, enum scope scope, int32_t count,
                         void (*examine)(const struct subject *))
{
    for (size_t i = 0; i < (size_t)count; i++) {
        struct subject subject = subject_at(evidence, scope, i);
        examine(&subject);
    }
}

void rules_apply(const struct spec *spec, const struct results *results, const GArray *loads,
                 GArray *findings)
{
    struct evidence evidence = {spec,
                                results,
                                loads,
                                findings,
                                .mean_traffic = traffic_over(spec, measured_span(spec)),
                                .end_traffic = traffic_over(spec, end_of_run(spec))};
    evidence.faults = faults_in(results->timeline);
    g_autofree char *faults = describe_faults(evidence.faults);
    evidence.after_faults = g_strconcat(faults ? " after " : "", faults, NULL);
    evidence.outage_reaches_end = outage_reaches_end(&evidence);
    evidence.some_backlog_grows = some_backlog_grows(&evidence);
    evidence.busiest_partitions = find_busiest_partitions(&evidence);
    examine_loads(&evidence);
    examine_bursts(&evidence);
    examine_brokers(&evidence);
    examine_each(&evidence, SCOPE_CLUSTER, 1, examine_replicas);
    examine_each(&evidence, SCOPE_CLUSTER, 1, examine_operations);
    examine_each(&evidence, SCOPE_TOPIC, spec->topic_count, examine_topic);
    examine_each(&evidence, SCOPE_PRODUCER, spec->producer_count, examine_producer);
    examine_each(&evidence, SCOPE_GROUP, spec->group_count, examine_group);
    findings_rank(findings);
    traffic_clear(&evidence.mean_traffic);
    traffic_clear(&evidence.end_traffic);
    g_ptr_array_unref(evidence.faults);
    g_free(evidence.after_faults);
    g_free(evidence.busiest_partitions);
}
