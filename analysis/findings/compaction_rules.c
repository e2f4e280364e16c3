/* What the long run of a broker's logs shows. */
#include <math.h>

#include "analysis/findings/rules.h"

/* A cleaner that is this busy always has a log waiting. */
#define NEVER_RESTING 0.99

static struct subject worst_broker(const struct evidence *evidence, const char *metric_name)
{
    struct subject worst = subject_at(evidence, SCOPE_BROKER, 0);
    for (size_t i = 1; i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject broker = subject_at(evidence, SCOPE_BROKER, i);
        double load = results_summary(evidence->results, SCOPE_BROKER, i, metric_name);
        if (!isnan(load) &&
            !(load <= results_summary(evidence->results, SCOPE_BROKER, worst.index, metric_name)))
            worst = broker;
    }
    return worst;
}

void examine_compaction(const struct evidence *evidence)
{
    const struct resource_kind *disks = resource_kind_of("lasting_disk_demand"),
                               *cleaners = resource_kind_of("lasting_cleaner_busy");
    bool are_disks_full = results_summary(evidence->results, SCOPE_CLUSTER, 0, disks->metric) >= 1;
    struct subject broker = worst_broker(evidence, (are_disks_full ? disks : cleaners)->metric);
    double disk_load = load_of(evidence->results, disks, broker.index);
    double cleaner_load = load_of(evidence->results, cleaners, broker.index);
    if (!(are_disks_full || cleaner_load >= NEVER_RESTING) ||
        findings_find(evidence->findings, FINDING_DISK_SATURATED) ||
        findings_find(evidence->findings, FINDING_RATE_UNSUSTAINABLE))
        return;
    struct finding *finding =
        REPORT(&broker, FINDING_COMPACTION_LOAD,
               "%s cannot keep up with compaction: its disks will be at %s, and a cleaner at %s. "
               "That is from simulating its logs at their lasting size, at this run's rates.",
               broker.name, format_percent(disk_load).text, format_percent(cleaner_load).text);
    finding->resource = disk_load >= LOAD_HIGH ? disks : cleaners;
    finding->load = 1;
}
