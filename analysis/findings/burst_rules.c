/* Loads above a baseline, which burst credit may hide for longer than the run, and the link that
 * can hold back disks. */
#include "analysis/faults.h"
#include "analysis/findings/rules.h"
#include "analysis/findings/standing.h"

/* An interface without credit still seems a little above its baseline, by what it has queued. */
#define LOAD_ON_CREDIT 1.01
/* Headers and uneven placement explain this much more than arithmetic gives. */
#define USUAL_OVERHEAD 1.25

struct burst {
    struct subject owner;
    const struct resource_kind *kind;
    struct demand demand; /* at the end */
    double load;          /* likewise, of the baseline */
    bool is_flat_out, is_lasting;
};

/* Readers that catch up and replicas that move take what they can, and then stop. */
static bool may_catch_up(const struct spec *spec)
{
    bool may = spec->event_count > 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        may |= spec->topics[i].backlog_records > 0;
    for (int32_t i = 0; i < spec->group_count; i++)
        may |= spec->groups[i].start_ns > 0 || spec->groups[i].new_group;
    return may;
}

static struct burst read_burst(struct subject owner, const struct resource_kind *kind)
{
    const struct evidence *evidence = owner.evidence;
    struct demand end = demand_on(&evidence->end_traffic, kind->arithmetic, (int32_t)owner.index);
    double mean =
        demand_load(demand_on(&evidence->mean_traffic, kind->arithmetic, (int32_t)owner.index));
    double measured_mean = load_of(evidence->results, kind, owner.index);
    /* Small writes load a disk with operations, which its limits in bytes do not describe. */
    if (kind->arithmetic == DEMAND_DISK_WRITES && end.available > 0)
        measured_mean = measured(&owner, "disk_appended_bytes_per_s") / end.available;
    bool is_flat_out = is_driven_flat_out(&owner, measured_span(evidence->spec));
    return (struct burst){
        .owner = owner,
        .kind = kind,
        .demand = end,
        .load = is_flat_out ? measured_mean : carried_to_end(measured_mean, mean, demand_load(end)),
        .is_flat_out = is_flat_out,
        .is_lasting = measured_mean < USUAL_OVERHEAD * mean || !may_catch_up(evidence->spec),
    };
}

/* Arithmetic alone misses an overload that comes of headers, skew or a producer at "max". */
static void judge_interface(const struct burst *burst)
{
    const struct subject *owner = &burst->owner;
    if (findings_find(owner->evidence->findings, FINDING_NETWORK_SATURATED))
        return;
    struct formatted percent = format_percent(burst->load);
    if (burst->is_flat_out && !findings_find(owner->evidence->findings, FINDING_RATE_UNSUSTAINABLE))
        REPORT(owner, FINDING_RATE_UNSUSTAINABLE,
               "The rate reached asks %s of the baseline of %s %s. It lasts only on burst credit.",
               percent.text, owner->name, burst->kind->name);
    else if (!burst->is_flat_out && burst->is_lasting)
        REPORT(owner, FINDING_NETWORK_SATURATED, "%s is saturated: %s is at %s of its baseline.",
               owner->name, burst->kind->name, percent.text)
            ->resource = burst->kind;
}

static double lasts_s(const struct burst *burst)
{
    return demand_burst_s(&burst->demand, burst->load);
}

static void examine_storage_links(const struct evidence *evidence)
{
    struct subject busiest = {0};
    double highest = LOAD_HIGH;
    for (size_t i = 0; i < entity_count(evidence, SCOPE_BROKER); i++) {
        struct subject broker = subject_at(evidence, SCOPE_BROKER, i);
        double load = measured(&broker, "storage_link_demand");
        if (load >= highest && load >= measured(&broker, "disk_demand")) {
            highest = load;
            busiest = broker;
        }
    }
    if (busiest.name)
        REPORT(&busiest, FINDING_STORAGE_LINK_LIMIT,
               "The limit on the disks of %s is its machine's storage link, so more or faster "
               "volumes would not help.",
               busiest.name);
}

void examine_bursts(const struct evidence *evidence)
{
    examine_storage_links(evidence);
    struct burst soonest = {0};
    for (const struct resource_kind *kind = resource_kinds;
         kind < resource_kinds + resource_kind_count; kind++) {
        struct burst worst = {.load = LOAD_ON_CREDIT};
        for (size_t i = 0; kind->arithmetic && i < entity_count(evidence, kind->scope); i++) {
            struct burst burst = read_burst(subject_at(evidence, kind->scope, i), kind);
            if (burst.load > worst.load && demand_can_burst(&burst.demand))
                worst = burst;
        }
        if (!worst.kind)
            continue;
        if (kind->when_saturated == FINDING_NETWORK_SATURATED)
            judge_interface(&worst);
        if ((worst.is_lasting || worst.is_flat_out) && lasts_s(&worst) > 0 &&
            (!soonest.kind || lasts_s(&worst) < lasts_s(&soonest)))
            soonest = worst;
    }
    if (soonest.kind && !has_kind(evidence->outline, "credit_spent"))
        REPORT(&soonest.owner, FINDING_ON_BURST_CREDIT,
               "%s is at %s of its baseline for %s, %s/s. Burst credit covers that for about %s; "
               "burst_credit = 0 shows what follows.",
               soonest.owner.name, format_percent(soonest.load).text, soonest.demand.resource,
               format_bytes(soonest.demand.available).text,
               format_rough_duration(lasts_s(&soonest)).text);
}
