#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"

struct evidence evidence_gather(const struct spec *spec, const struct results *results,
                                const GArray *loads, GArray *findings)
{
    struct evidence evidence = {spec,
                                results,
                                loads,
                                findings,
                                .mean_traffic = traffic_over(spec, measured_span(spec)),
                                .end_traffic = traffic_over(spec, end_of_run(spec))};
    evidence.outline = timeline_outline(results->timeline);
    evidence.faults = faults_in(evidence.outline);
    g_autofree char *faults = describe_faults(evidence.faults);
    evidence.after_faults = g_strconcat(faults ? " after " : "", faults, NULL);
    evidence.outage_reaches_end = outage_reaches_end(&evidence);
    evidence.some_backlog_grows = some_backlog_grows(&evidence);
    evidence.busiest_partitions = find_busiest_partitions(&evidence);
    return evidence;
}

void evidence_clear(struct evidence *evidence)
{
    traffic_clear(&evidence->mean_traffic);
    traffic_clear(&evidence->end_traffic);
    g_ptr_array_unref(evidence->faults);
    g_array_unref(evidence->outline);
    g_free(evidence->after_faults);
    g_free(evidence->busiest_partitions);
}
