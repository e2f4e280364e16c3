#include "analysis/findings/rules.h"

#include <math.h>

#include "analysis/findings/backlogs.h"

static bool has_max_rate(const struct spec *spec)
{
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (isinf(spec->producers[i].records_per_s))
            return true;
    return false;
}

/* Growth on the path that a resource lies on. A producer at "max" has no rate to fall behind. */
static bool backlog_grows_behind(const struct evidence *evidence, const struct load *load)
{
    struct subject owner = subject_at(evidence, load->kind->scope, load->entity_index);
    if (owner.scope == SCOPE_GROUP)
        return backlog_growth_per_s(&owner) > 0;
    if (evidence->has_max_rate)
        return false;
    if (owner.scope == SCOPE_PRODUCER)
        return backlog_growth_per_s(&owner) > 0;
    return some_backlog_grows(evidence);
}

static void examine_load(const struct evidence *evidence, const struct load *load)
{
    const struct resource_kind *kind = load->kind;
    struct subject owner = subject_at(evidence, kind->scope, load->entity_index);
    struct formatted percent = format_percent(load->ratio);
    bool disk_overloaded = kind->when_saturated == FINDING_DISK_SATURATED && load->ratio > 1;

    if (disk_overloaded && evidence->has_max_rate)
        REPORT(&owner, FINDING_RATE_UNSUSTAINABLE,
               "The rate reached asks %s of a disk of %s. It lasts only while the page cache "
               "absorbs the excess.",
               percent.text, owner.name);
    else if (disk_overloaded)
        REPORT(&owner, FINDING_DISK_SATURATED,
               "A disk of %s is asked for %s of what it can do. The page cache hides that only "
               "until it fills.",
               owner.name, percent.text);
    else if (load->ratio >= LOAD_SATURATED && backlog_grows_behind(evidence, load))
        REPORT(&owner, kind->when_saturated, "%s is saturated: %s at %s.", owner.name, kind->name,
               percent.text);
    else if (load->ratio >= LOAD_HIGH && !evidence->has_max_rate)
        REPORT(&owner, FINDING_LITTLE_HEADROOM, "%s has little headroom: %s at %s.", owner.name,
               kind->name, percent.text);
}

static void examine_loads(const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->loads->len; i++) {
        const struct load *load = &g_array_index(evidence->loads, struct load, i);
        /* Poll loops are judged with the rest of their group. */
        if (load->kind->when_saturated != FINDING_SLOW_CONSUMERS)
            examine_load(evidence, load);
    }
}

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
    struct evidence evidence = {spec, results, loads, findings, .has_max_rate = has_max_rate(spec)};
    evidence.busiest_partitions = find_busiest_partitions(&evidence);
    examine_loads(&evidence);
    examine_brokers(&evidence);
    examine_each(&evidence, SCOPE_TOPIC, spec->topic_count, examine_topic);
    examine_each(&evidence, SCOPE_PRODUCER, spec->producer_count, examine_producer);
    examine_each(&evidence, SCOPE_GROUP, spec->group_count, examine_group);
    findings_rank(findings);
    g_free(evidence.busiest_partitions);
}
