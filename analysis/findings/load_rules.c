/* Disks, networks, cores and threads: each kind is reported once, where it is worst. */
#include <math.h>

#include "analysis/findings/backlogs.h"
#include "analysis/findings/blame.h"
#include "analysis/findings/rules.h"

/* The share of all bytes that may move between topics before their placement counts as changed. */
#define MIX_TOLERANCE 0.1
/* Of its busiest thread's load, below which a pool's mean load shows that thread to stand out. */
#define HOT_POOL_SHARE 0.55

struct reading {
    struct subject owner;
    double mean;  /* as measured */
    double fixed; /* at the end, from fixed-rate producers, by arithmetic */
    double end;   /* the best estimate of all that stands at the end */
    bool flat_out;
    enum finding_code code; /* FINDING_CODE_COUNT for none */
};

static bool topic_mix_holds(const struct evidence *evidence)
{
    const struct topic_traffic *mean = evidence->mean_traffic.topics;
    const struct topic_traffic *end = evidence->end_traffic.topics;
    double mean_total = 0, end_total = 0, moved = 0;
    for (int32_t i = 0; i < evidence->spec->topic_count; i++) {
        mean_total += mean[i].stored_bytes_per_s;
        end_total += end[i].stored_bytes_per_s;
    }
    if (mean_total == 0 || end_total == 0)
        return false;
    for (int32_t i = 0; i < evidence->spec->topic_count; i++)
        moved += fmax(0, end[i].stored_bytes_per_s / end_total -
                             mean[i].stored_bytes_per_s / mean_total);
    return moved < MIX_TOLERANCE;
}

/* Arithmetic spreads bytes evenly. This is how much more a broker's busiest disk really got. */
static double placement_skew(const struct subject *broker)
{
    const struct evidence *evidence = broker->evidence;
    if (!topic_mix_holds(evidence))
        return 1;
    double appended = 0, expected = 0;
    for (int32_t i = 0; i < spec_broker_count(evidence->spec); i++) {
        struct subject other = subject_at(evidence, SCOPE_BROKER, (size_t)i);
        appended += measured(&other, "disk_appended_bytes_per_s");
        expected += demand_on(&evidence->mean_traffic, DEMAND_DISK_WRITES, i).needed;
    }
    int64_t disk_count = broker_of(broker).entry->disks.count;
    double busiest = 0;
    for (int64_t i = 0; i < disk_count; i++) {
        struct subject disk = disk_of(broker, i);
        busiest = fmax(busiest, measured(&disk, "disk_appended_bytes_per_s"));
    }
    double own =
        demand_on(&evidence->mean_traffic, DEMAND_DISK_WRITES, (int32_t)broker->index).needed;
    if (appended == 0 || own == 0)
        return 1;
    return (busiest * (double)disk_count / appended) / (own / expected);
}

/* Reads from disk end when their readers catch up, and take whatever is left until then. */
static double lasting_disk_share(const struct subject *broker)
{
    double read = measured(broker, "disk_read_bytes_per_s");
    if (read == 0 || broker->evidence->some_backlog_grows)
        return 1;
    double appended = measured(broker, "disk_appended_bytes_per_s");
    return appended / (appended + read);
}

/* So does a round of compaction. The long run, of this broker or else the busiest, tells more. What
 * it has past full is for examine_compaction() to report, unless appends alone are as much. */
static double without_passing_rounds(const struct subject *broker, const struct resource_kind *kind,
                                     double mean)
{
    const struct results *results = broker->evidence->results;
    double cleaned = kind->lasting_metric ? measured(broker, "cleaner_bytes_per_s") : 0;
    if (cleaned == 0 || broker->evidence->some_backlog_grows)
        return mean;
    double own = results_summary(results, SCOPE_BROKER, broker->index, kind->lasting_metric);
    double lasting =
        isnan(own) ? results_summary(results, SCOPE_CLUSTER, 0, kind->lasting_metric) : own;
    double appended = measured(broker, "disk_appended_bytes_per_s");
    double of_appends =
        kind->arithmetic == DEMAND_DISK_WRITES ? mean * appended / (appended + cleaned) : 0;
    return fmax(of_appends, fmin(mean, lasting > 1 ? 1 : lasting));
}

static struct reading read_load(struct subject owner, const struct resource_kind *kind)
{
    const struct evidence *evidence = owner.evidence;
    int32_t index = (int32_t)owner.index;
    struct reading reading = {
        .owner = owner,
        .mean = load_of(evidence->results, kind, owner.index),
        .fixed = demand_load(demand_on(&evidence->end_traffic, kind->arithmetic, index)),
        .flat_out = is_driven_flat_out(&owner, measured_span(evidence->spec)),
    };
    double expected = demand_load(demand_on(&evidence->mean_traffic, kind->arithmetic, index));
    double skew = 1;
    if (kind->arithmetic == DEMAND_DISK_WRITES) {
        reading.mean *= lasting_disk_share(&owner);
        if (reading.fixed > expected && !reading.flat_out)
            skew = placement_skew(&owner);
    }
    reading.mean = without_passing_rounds(&owner, kind, reading.mean);
    reading.end = carried_to_end(reading.mean, skew * expected, skew * reading.fixed);
    if (owner.scope == SCOPE_BROKER && measured(&owner, "serving_brokers") == 0)
        reading.fixed = reading.end = 0;
    return reading;
}

/* Growth on the path that a resource lies on. */
static bool backlog_grows_behind(const struct subject *owner)
{
    if (owner->scope == SCOPE_GROUP || owner->scope == SCOPE_PRODUCER)
        return backlog_growth_per_s(owner) > 0;
    return owner->evidence->some_backlog_grows;
}

/* A producer at "max" is meant to fill something, so only the fixed rates count beside it. */
static enum finding_code judge(const struct reading *reading, const struct resource_kind *kind)
{
    bool is_disk = kind->arithmetic == DEMAND_DISK_WRITES;
    double highest = fmax(reading->mean, reading->end);
    if (reading->fixed > 1)
        return kind->when_saturated;
    if (is_disk && highest > 1 && reading->flat_out)
        return FINDING_RATE_UNSUSTAINABLE;
    if ((is_disk && reading->end > 1) ||
        (highest >= LOAD_SATURATED && backlog_grows_behind(&reading->owner)))
        return kind->when_saturated;
    if (is_disk && reading->mean > 1)
        return FINDING_PASSING_OVERLOAD;
    if ((reading->flat_out ? reading->fixed : highest) >= LOAD_HIGH)
        return FINDING_LITTLE_HEADROOM;
    return FINDING_CODE_COUNT;
}

static double shown_load(const struct reading *reading)
{
    if (reading->flat_out && (reading->fixed > 1 || reading->code == FINDING_LITTLE_HEADROOM))
        return reading->fixed;
    return fmax(reading->fixed, fmax(reading->mean, reading->end));
}

/* B1: connections stay on the thread that they were dealt to. */
static bool is_one_hot_thread(const struct reading *reading, const struct resource_kind *kind)
{
    return g_str_equal(kind->metric, "network_thread_busy") &&
           1 - measured(&reading->owner, "network_processor_idle") < reading->mean * HOT_POOL_SHARE;
}

static void report_hot_thread(const struct reading *reading)
{
    const struct subject *broker = &reading->owner;
    finding_explains(
        REPORT(broker, FINDING_HOT_NETWORK_THREAD,
               "One network thread of %s is %s busy, and its pool only %s. A connection stays on "
               "one thread, so the busy ones must be spread.",
               broker->name, format_percent(reading->mean).text,
               format_percent(1 - measured(broker, "network_processor_idle")).text),
        reading->code);
}

static void report(const struct reading *reading, const struct resource_kind *kind)
{
    const struct subject *owner = &reading->owner;
    struct formatted percent = format_percent(shown_load(reading));
    const struct evidence *evidence = owner->evidence;
    bool has_risen = reading->end > reading->mean + 0.05;
    g_autofree char *when =
        g_strconcat(has_risen ? " by the end" : "",
                    after_faults_if(evidence, has_risen && owner->scope == SCOPE_BROKER), NULL);
    bool is_link = is_load_of_storage_link(evidence->results, kind, owner->index);
    const char *name = load_name(evidence->results, kind, owner->index);
    const char *disk = is_link ? "The storage link" : "A disk";
    if (reading->code == FINDING_RATE_UNSUSTAINABLE)
        REPORT(owner, reading->code,
               "The rate reached asks %s of %s of %s. It lasts only while the page cache "
               "absorbs the excess.",
               percent.text, is_link ? "the storage link" : "a disk", owner->name);
    else if (reading->code == FINDING_PASSING_OVERLOAD)
        REPORT(owner, reading->code,
               "%s of %s was asked for %s of what it can do, on average, and for %s at the "
               "end.",
               disk, owner->name, percent.text, format_percent(reading->end).text);
    else if (reading->code == FINDING_LITTLE_HEADROOM && shown_load(reading) > 1)
        REPORT(owner, reading->code, "%s has no headroom: %s at %s of what it can keep up%s.",
               owner->name, name, percent.text, when);
    else if (reading->code == FINDING_LITTLE_HEADROOM)
        REPORT(owner, reading->code, "%s has little headroom: %s at %s%s.", owner->name, name,
               percent.text, when);
    else if (reading->code == FINDING_DISK_SATURATED && shown_load(reading) > 1)
        REPORT(owner, reading->code,
               "%s of %s is asked for %s of what it can do%s. The page cache hides that only "
               "until it fills.",
               disk, owner->name, percent.text, when);
    else
        REPORT(owner, reading->code, "%s is saturated: %s %s %s%s.", owner->name, name,
               shown_load(reading) > 1 ? "is asked for" : "at", percent.text, when);
}

/* Among equals, the one that was measured to be busier is the one to name. */
static bool is_worse(const struct reading *a, const struct reading *b)
{
    if (a->code != b->code)
        return a->code < b->code;
    return a->end + a->fixed > b->end + b->fixed;
}

static void examine_kind(const struct evidence *evidence, const struct resource_kind *kind)
{
    struct reading worst = {.code = FINDING_CODE_COUNT};
    for (size_t i = 0; i < entity_count(evidence, kind->scope); i++) {
        struct reading reading = read_load(subject_at(evidence, kind->scope, i), kind);
        reading.code = judge(&reading, kind);
        if (is_worse(&reading, &worst))
            worst = reading;
    }
    if (worst.code == FINDING_CODE_COUNT)
        return;
    if (is_one_hot_thread(&worst, kind))
        report_hot_thread(&worst);
    else
        report(&worst, kind);
    struct finding *finding =
        &g_array_index(evidence->findings, struct finding, evidence->findings->len - 1);
    finding->resource = kind;
    finding->load = shown_load(&worst);
}

void examine_loads(const struct evidence *evidence)
{
    for (size_t i = 0; i < resource_kind_count; i++) {
        /* Poll loops and workers are judged with the rest of their group. */
        if (resource_kinds[i].when_saturated != FINDING_SLOW_CONSUMERS &&
            !is_lasting(&resource_kinds[i]))
            examine_kind(evidence, &resource_kinds[i]);
    }
}
