#include "analysis/arithmetic/demand.h"

#include <math.h>

#include "analysis/arithmetic/cleaning.h"
#include "models/observer/metrics.h"

/* A peak is sustained if it is the mean of one of the spans into which the run is cut. */
#define SHORTEST_SPAN_NS (10 * NS_PER_S)

enum { MOST_SPANS = 100 };

static const struct {
    const char *resource;
    enum scope scope;
    enum demand_unit unit;
} kinds[DEMAND_KIND_COUNT] = {
    [DEMAND_DISK_WRITES] = {"disk writes", SCOPE_BROKER, DEMAND_BYTES_PER_S},
    [DEMAND_DISK_WITH_CLEANING] = {"disk with compaction", SCOPE_BROKER, DEMAND_BYTES_PER_S},
    [DEMAND_DISK_SPACE] = {"disk space", SCOPE_BROKER, DEMAND_BYTES},
    [DEMAND_BROKER_IN] = {"network in", SCOPE_BROKER, DEMAND_BYTES_PER_S},
    [DEMAND_BROKER_OUT] = {"network out", SCOPE_BROKER, DEMAND_BYTES_PER_S},
    [DEMAND_PRODUCER_OUT] = {"network out", SCOPE_PRODUCER, DEMAND_BYTES_PER_S},
    [DEMAND_PRODUCER_QUOTA] = {"quota", SCOPE_PRODUCER, DEMAND_BYTES_PER_S},
    [DEMAND_GROUP_IN] = {"network in", SCOPE_GROUP, DEMAND_BYTES_PER_S},
    [DEMAND_GROUP_QUOTA] = {"quota", SCOPE_GROUP, DEMAND_BYTES_PER_S},
    [DEMAND_PROCESSING] = {"processing", SCOPE_GROUP, DEMAND_CONSUMERS},
};

static struct demand demand_of(enum demand_kind kind, const char *entity, double needed,
                               double available)
{
    return (struct demand){.entity = entity,
                           .resource = kinds[kind].resource,
                           .unit = kinds[kind].unit,
                           .needed = needed,
                           .available = available};
}

static double needed_for_topic(const struct traffic *traffic, enum demand_kind kind, int32_t broker,
                               int32_t index)
{
    const struct topic_spec *topic = &traffic->spec->topics[index];
    const struct topic_traffic *flow = &traffic->topics[index];
    double held = share_held(&traffic->placement, index, broker);
    if (held == 0 || kind == DEMAND_DISK_WRITES)
        return held * flow->stored_bytes_per_s;
    if (kind == DEMAND_DISK_SPACE)
        return held * retained_bytes(topic, spec_broker_at(traffic->spec, broker).entry,
                                     flow->stored_bytes_per_s);
    double led = share_led(&traffic->placement, index, broker);
    if (kind == DEMAND_BROKER_IN)
        return flow->sent_bytes_per_s * led + flow->stored_bytes_per_s * (held - led);
    return flow->stored_bytes_per_s * led *
           (running_followers(&traffic->placement, index) + (double)flow->reading_groups);
}

static struct rate_limit limit_of(const struct host_spec *host, double baseline, double burst,
                                  int64_t burst_ns, double scale)
{
    return (struct rate_limit){baseline * scale, burst * scale,
                               ns_to_s(burst_ns) * host->credit_share};
}

static struct demand demand_on_nic(enum demand_kind kind, const char *entity, double needed,
                                   const struct host_spec *host, double slowdown)
{
    struct demand demand = demand_of(kind, entity, needed, host->nic_bytes_per_s / slowdown);
    demand.limits[0] = limit_of(host, host->nic_bytes_per_s, host->nic_burst_bytes_per_s,
                                host->nic_burst_ns, 1 / slowdown);
    return demand;
}

/* At best, every operation is as large as one can be. */
static struct demand demand_on_disks(const struct broker_spec *broker, double needed,
                                     double slowdown)
{
    const struct disk_spec *disks = &broker->disks;
    const struct host_spec *host = &broker->host;
    const struct storage_link_spec *link = &disks->link;
    double all = (double)disks->count / slowdown, operation_bytes = (double)disks->operation_bytes;
    const struct rate_limit limits[MOST_RATE_LIMITS] = {
        limit_of(host, disks->bytes_per_s, disks->burst.bytes_per_s, disks->burst.lasts_ns, all),
        limit_of(host, disks->iops, disks->burst.iops, disks->burst.lasts_ns,
                 all * operation_bytes),
        limit_of(host, link->bytes_per_s, link->burst.bytes_per_s, link->burst.lasts_ns,
                 1 / slowdown),
        limit_of(host, link->iops, link->burst.iops, link->burst.lasts_ns,
                 operation_bytes / slowdown),
    };
    struct demand demand = demand_of(DEMAND_DISK_WRITES, broker->name, needed, INFINITY);
    for (int i = 0; i < MOST_RATE_LIMITS; i++) {
        demand.limits[i] = limits[i];
        if (limits[i].baseline == 0 || limits[i].baseline >= demand.available)
            continue;
        demand.available = limits[i].baseline;
        if (i >= MOST_RATE_LIMITS / 2)
            demand.resource = "storage link";
    }
    return demand;
}

static struct demand demand_on_broker(const struct traffic *traffic, enum demand_kind kind,
                                      int32_t index)
{
    const struct spec *spec = traffic->spec;
    struct broker_place broker = spec_broker_at(spec, index);
    const struct disk_spec *disks = &broker.entry->disks;
    double needed = 0;
    for (int32_t i = 0; i < spec->topic_count; i++)
        needed += needed_for_topic(traffic, kind, index, i);

    if (kind == DEMAND_DISK_SPACE)
        return demand_of(kind, broker.entry->name, needed,
                         (double)disks->count * (double)disks->capacity_bytes);
    if (kind == DEMAND_DISK_WRITES)
        return demand_on_disks(broker.entry, needed,
                               scheduled_slowdown(spec, index, SLOW_DISK, traffic->span));
    return demand_on_nic(kind, broker.entry->name, needed, &broker.entry->host,
                         scheduled_slowdown(spec, index, SLOW_NETWORK, traffic->span));
}

static struct demand demand_with_cleaning(const struct traffic *traffic, int32_t index)
{
    if (!spec_compacts(traffic->spec))
        return (struct demand){0};
    struct demand writes = demand_on_broker(traffic, DEMAND_DISK_WRITES, index);
    double cleaning = cleaning_bytes_per_s(traffic, index, writes.needed);
    return demand_of(DEMAND_DISK_WITH_CLEANING, writes.entity,
                     cleaning > 0 ? writes.needed + cleaning : 0, writes.available);
}

/* Each leader grants the quota anew. */
static struct demand demand_on_quota(const struct traffic *traffic, enum demand_kind kind,
                                     const char *entity, const struct quota_spec *quota,
                                     double bytes_per_s, int64_t partitions)
{
    double leaders = fmin(MAX(traffic->placement.running_count, 1), (double)partitions);
    return demand_of(kind, entity, quota->bytes_per_s > 0 ? bytes_per_s / leaders : 0,
                     quota->bytes_per_s);
}

static struct demand demand_on_producer(const struct traffic *traffic, enum demand_kind kind,
                                        int32_t index)
{
    const struct producer_spec *producer = &traffic->spec->producers[index];
    double bytes_per_s = traffic->sent_bytes_per_s[index];
    if (kind == DEMAND_PRODUCER_OUT)
        return demand_on_nic(kind, producer->name, bytes_per_s / (double)producer->count,
                             &producer->host, 1);
    int64_t partitions = 0;
    for (int32_t i = 0; i < producer->topic_count; i++)
        partitions += traffic->spec->topics[producer->topics[i]].partitions;
    return demand_on_quota(traffic, kind, producer->name, &producer->quota, bytes_per_s,
                           partitions);
}

static struct demand demand_on_group(const struct traffic *traffic, enum demand_kind kind,
                                     int32_t index)
{
    const struct spec *spec = traffic->spec;
    const struct group_spec *group = &spec->groups[index];
    int64_t partitions = group_partition_count(spec, group);
    double members =
        fmin((double)scheduled_members(spec, index, traffic->span), (double)partitions);
    if (members == 0)
        return demand_of(kind, group->name, 0, 0);
    struct topic_traffic read = traffic_to_group(traffic, group);
    if (kind == DEMAND_GROUP_IN)
        return demand_on_nic(kind, group->name, read.stored_bytes_per_s / members, &group->host, 1);
    if (kind == DEMAND_GROUP_QUOTA)
        return demand_on_quota(traffic, kind, group->name, &group->quota, read.stored_bytes_per_s,
                               partitions);
    return demand_of(kind, group->name, read.records_per_s * member_s_per_record(group), members);
}

struct demand demand_on(const struct traffic *traffic, enum demand_kind kind, int32_t index)
{
    if (kind == DEMAND_NONE)
        return (struct demand){0};
    if (kind == DEMAND_DISK_WITH_CLEANING)
        return demand_with_cleaning(traffic, index);
    if (kinds[kind].scope == SCOPE_BROKER)
        return demand_on_broker(traffic, kind, index);
    if (kinds[kind].scope == SCOPE_PRODUCER)
        return demand_on_producer(traffic, kind, index);
    return demand_on_group(traffic, kind, index);
}

double demand_load(struct demand demand)
{
    return demand.available > 0 ? demand.needed / demand.available : 0;
}

bool demand_can_burst(const struct demand *demand)
{
    return demand_burst_s(demand, 1 + 1e-6) > 0;
}

double demand_burst_s(const struct demand *demand, double load)
{
    double rate = load * demand->available, shortest_s = INFINITY;
    for (const struct rate_limit *limit = demand->limits; limit < demand->limits + MOST_RATE_LIMITS;
         limit++) {
        if (limit->baseline == 0 || rate <= limit->baseline)
            continue;
        if (rate > limit->burst)
            return 0;
        double credit_bytes = (limit->burst - limit->baseline) * limit->burst_s;
        shortest_s = fmin(shortest_s, credit_bytes / (rate - limit->baseline));
    }
    return isinf(shortest_s) ? 0 : shortest_s;
}

static struct demand higher(struct demand a, struct demand b)
{
    if (a.available == 0 || b.available == 0)
        return b.needed > a.needed ? b : a;
    return demand_load(b) > demand_load(a) ? b : a;
}

enum view { VIEW_OF_END, VIEW_OF_WHOLE, VIEW_OF_PART };

/* Space and compaction follow the long-run rate. A group's size can change, so it has no one size
 * to set against the whole run's traffic. */
static bool bears_on(enum demand_kind kind, enum view view)
{
    if (kind == DEMAND_DISK_SPACE || kind == DEMAND_DISK_WITH_CLEANING)
        return view != VIEW_OF_PART;
    return view != VIEW_OF_WHOLE;
}

/* For an entry whose machines have the indexes from `first` on. It has one of `highest` for each
 * kind in its scope. Returns the next entry's. */
static struct demand *raise_entry(struct demand *highest, const struct traffic *traffic,
                                  enum view view, enum scope scope, int32_t first, int64_t count)
{
    for (enum demand_kind kind = DEMAND_NONE + 1; kind < DEMAND_KIND_COUNT; kind++) {
        if (kinds[kind].scope != scope)
            continue;
        for (int32_t i = 0; bears_on(kind, view) && i < count; i++)
            *highest = higher(*highest, demand_on(traffic, kind, first + i));
        highest++;
    }
    return highest;
}

static void raise_all(struct demand *highest, const struct spec *spec, enum view view,
                      struct span span)
{
    struct arena arena = {0};
    struct traffic traffic = traffic_over(spec_throughout(&arena, spec, span), span);
    for (int32_t i = 0, first = 0; i < spec->broker_entry_count; i++) {
        int64_t count = spec->broker_entries[i].count;
        highest = raise_entry(highest, &traffic, view, SCOPE_BROKER, first, count);
        first += (int32_t)count;
    }
    for (int32_t i = 0; i < spec->producer_count; i++)
        highest = raise_entry(highest, &traffic, view, SCOPE_PRODUCER, i, 1);
    for (int32_t i = 0; i < spec->group_count; i++)
        highest = raise_entry(highest, &traffic, view, SCOPE_GROUP, i, 1);
    traffic_clear(&traffic);
    arena_clear(&arena);
}

GArray *demands_estimate(const struct spec *spec)
{
    size_t room = DEMAND_KIND_COUNT *
                  (size_t)(spec->broker_entry_count + spec->producer_count + spec->group_count);
    struct demand *highest = g_new0(struct demand, room);
    raise_all(highest, spec, VIEW_OF_END, end_of_run(spec));
    raise_all(highest, spec, VIEW_OF_WHOLE, (struct span){0, spec->duration_ns});
    int64_t count = MIN(spec->duration_ns / SHORTEST_SPAN_NS, MOST_SPANS);
    for (int64_t i = 0; i < count; i++) {
        int64_t length_ns = spec->duration_ns / count;
        struct span part = {i * length_ns, (i + 1) * length_ns};
        if (i == 0 || !is_steady(spec, (struct span){part.from_ns - length_ns, part.to_ns}))
            raise_all(highest, spec, VIEW_OF_PART, part);
    }
    GArray *demands = g_array_new(FALSE, FALSE, sizeof(struct demand));
    for (size_t i = 0; i < room; i++)
        if (highest[i].needed > 0)
            g_array_append_val(demands, highest[i]);
    g_free(highest);
    return demands;
}
