/* What compaction will ask of disks and cleaners once logs have reached their lasting size. */
#include <math.h>

#include "analysis/findings/rules.h"

/* A cleaner that is this busy always has a log waiting. */
#define NEVER_RESTING 0.99
/* Of a broker's writes, from their mean to the run's end. */
#define STEADY_TOLERANCE 0.1

static bool writes_are_steady(const struct evidence *evidence)
{
    for (int32_t i = 0; i < spec_broker_count(evidence->spec); i++) {
        double mean = demand_on(&evidence->mean_traffic, DEMAND_DISK_WRITES, i).needed;
        double end = demand_on(&evidence->end_traffic, DEMAND_DISK_WRITES, i).needed;
        if (fabs(end - mean) > STEADY_TOLERANCE * fmax(end, mean))
            return false;
    }
    return true;
}

/* The long run was at mean rates, which no longer hold. */
static void judge_by_arithmetic(const struct evidence *evidence, const struct resource_kind *disks)
{
    struct subject worst = {0};
    double highest = 1;
    for (int32_t i = 0; i < spec_broker_count(evidence->spec); i++) {
        double load = demand_load(demand_on(&evidence->end_traffic, DEMAND_DISK_WITH_CLEANING, i));
        worst = load > highest ? subject_at(evidence, SCOPE_BROKER, (size_t)i) : worst;
        highest = fmax(highest, load);
    }
    if (worst.evidence)
        REPORT(&worst, FINDING_COMPACTION_LOAD,
               "At the rates that the run ends with, compaction will take the disks of %s to %s. "
               "That is by arithmetic; a steady run simulates it.",
               worst.name, format_percent(highest).text)
            ->resource = disks;
}

static struct subject busiest_broker(const struct evidence *evidence,
                                     const struct resource_kind *kind)
{
    const struct load *load = loads_find(evidence->loads, kind);
    return subject_at(evidence, SCOPE_BROKER, load ? load->entity_index : 0);
}

static bool lacks_headroom_already(const struct evidence *evidence)
{
    for (guint i = 0; i < evidence->findings->len; i++) {
        const struct finding *finding = &g_array_index(evidence->findings, struct finding, i);
        if (finding->resource && finding->resource->lasting_metric)
            return true;
    }
    return false;
}

static void judge_long_run(const struct evidence *evidence, const struct resource_kind *disks)
{
    const struct results *results = evidence->results;
    const struct resource_kind *cleaners = resource_kind_of("lasting_cleaner_busy");
    struct subject by_disks = busiest_broker(evidence, disks),
                   broker = busiest_broker(evidence, cleaners);
    double cleaner_load = load_of(results, cleaners, broker.index);
    if (cleaner_load < NEVER_RESTING && load_of(results, disks, by_disks.index) > cleaner_load)
        broker = by_disks;
    double disk_load = load_of(results, disks, broker.index);
    cleaner_load = load_of(results, cleaners, broker.index);
    bool is_behind = disk_load >= 1 || cleaner_load >= NEVER_RESTING;
    if (!is_behind &&
        (!(fmax(disk_load, cleaner_load) >= LOAD_HIGH) || lacks_headroom_already(evidence)))
        return;
    REPORT(&broker, is_behind ? FINDING_COMPACTION_LOAD : FINDING_LITTLE_HEADROOM,
           "%s %s compaction: its %s will be at %s, and a cleaner at %s. That is from simulating "
           "its logs at their lasting size.",
           broker.name, is_behind ? "cannot keep up with" : "has little headroom for",
           is_load_of_storage_link(results, disks, broker.index) ? "storage link" : "disks",
           format_percent(disk_load).text, format_percent(cleaner_load).text)
        ->resource = disk_load >= LOAD_HIGH ? disks : cleaners;
}

void examine_compaction(const struct evidence *evidence)
{
    if (spec_compacts(evidence->spec) &&
        !findings_find(evidence->findings, FINDING_DISK_SATURATED) &&
        !findings_find(evidence->findings, FINDING_RATE_UNSUSTAINABLE))
        (writes_are_steady(evidence) ? judge_long_run : judge_by_arithmetic)(
            evidence, resource_kind_of("lasting_disk_demand"));
}
