#include "analysis/demand.h"

#include <math.h>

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
    return (struct demand){entity, kinds[kind].resource, kinds[kind].unit, needed, available};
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

/* A rate or count of 0 is no limit. */
static double io_bytes_per_s(double bytes_per_s, double iops, int64_t operation_bytes)
{
    return fmin(bytes_per_s > 0 ? bytes_per_s : INFINITY,
                iops > 0 ? iops * (double)operation_bytes : INFINITY);
}

static double disks_bytes_per_s(const struct disk_spec *disks)
{
    return (double)disks->count *
           io_bytes_per_s(disks->bytes_per_s, disks->iops, disks->operation_bytes);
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

    struct demand demand = demand_of(kind, broker.entry->name, needed, 0);
    if (kind == DEMAND_DISK_SPACE) {
        demand.available = (double)disks->count * (double)disks->capacity_bytes;
    } else if (kind == DEMAND_DISK_WRITES) {
        double link_bytes_per_s =
            io_bytes_per_s(disks->link.bytes_per_s, disks->link.iops, disks->operation_bytes);
        if (link_bytes_per_s < disks_bytes_per_s(disks))
            demand.resource = "storage link";
        demand.available = fmin(disks_bytes_per_s(disks), link_bytes_per_s) /
                           scheduled_slowdown(spec, index, SLOW_DISK, traffic->span);
    } else {
        demand.available = broker.entry->host.nic_bytes_per_s /
                           scheduled_slowdown(spec, index, SLOW_NETWORK, traffic->span);
    }
    return demand;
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
        return demand_of(kind, producer->name, bytes_per_s / (double)producer->count,
                         producer->host.nic_bytes_per_s);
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
        return demand_of(kind, group->name, read.stored_bytes_per_s / members,
                         group->host.nic_bytes_per_s);
    if (kind == DEMAND_GROUP_QUOTA)
        return demand_on_quota(traffic, kind, group->name, &group->quota, read.stored_bytes_per_s,
                               partitions);
    return demand_of(kind, group->name, read.records_per_s * member_s_per_record(group), members);
}

struct demand demand_on(const struct traffic *traffic, enum demand_kind kind, int32_t index)
{
    if (kind == DEMAND_NONE)
        return (struct demand){0};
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

static void clear_traffic(void *item)
{
    traffic_clear(item);
}

enum { LONG_RUN_VIEWS = 2 };

static struct traffic view_of(struct arena *arena, const struct spec *spec, struct span span)
{
    return traffic_over(spec_throughout(arena, spec, span), span);
}

/* An array of struct traffic: the end, the whole run, then each span of it. */
static GArray *views_of_run(struct arena *arena, const struct spec *spec)
{
    GArray *views = g_array_new(FALSE, FALSE, sizeof(struct traffic));
    g_array_set_clear_func(views, clear_traffic);
    struct traffic long_run[LONG_RUN_VIEWS] = {
        view_of(arena, spec, end_of_run(spec)),
        view_of(arena, spec, (struct span){0, spec->duration_ns}),
    };
    g_array_append_vals(views, long_run, LONG_RUN_VIEWS);
    int64_t count = MIN(spec->duration_ns / SHORTEST_SPAN_NS, MOST_SPANS);
    for (int64_t i = 0; i < count; i++) {
        int64_t length_ns = spec->duration_ns / count;
        struct traffic part =
            view_of(arena, spec, (struct span){i * length_ns, (i + 1) * length_ns});
        g_array_append_val(views, part);
    }
    return views;
}

static struct demand higher(struct demand a, struct demand b)
{
    if (a.available == 0 || b.available == 0)
        return b.needed > a.needed ? b : a;
    return demand_load(b) > demand_load(a) ? b : a;
}

/* Space follows the long-run rate. A group's size can change, so it has no one size to set against
 * the whole run's traffic. */
static bool bears_on(enum demand_kind kind, size_t view)
{
    if (kind == DEMAND_DISK_SPACE)
        return view < LONG_RUN_VIEWS;
    return view != LONG_RUN_VIEWS - 1;
}

/* For an entry whose machines have the indexes from `first` on. */
static void add_entry(GArray *demands, const GArray *views, enum scope scope, int32_t first,
                      int64_t count)
{
    for (enum demand_kind kind = DEMAND_NONE + 1; kind < DEMAND_KIND_COUNT; kind++) {
        struct demand highest = {0};
        for (size_t view = 0; view < views->len; view++) {
            if (kinds[kind].scope != scope || !bears_on(kind, view))
                continue;
            const struct traffic *traffic = &g_array_index(views, struct traffic, view);
            for (int32_t i = 0; i < count; i++)
                highest = higher(highest, demand_on(traffic, kind, first + i));
        }
        if (highest.needed > 0)
            g_array_append_val(demands, highest);
    }
}

GArray *demands_estimate(const struct spec *spec)
{
    GArray *demands = g_array_new(FALSE, FALSE, sizeof(struct demand));
    struct arena arena = {0};
    g_autoptr(GArray) views = views_of_run(&arena, spec);
    for (int32_t i = 0, first = 0; i < spec->broker_entry_count; i++) {
        add_entry(demands, views, SCOPE_BROKER, first, spec->broker_entries[i].count);
        first += (int32_t)spec->broker_entries[i].count;
    }
    for (int32_t i = 0; i < spec->producer_count; i++)
        add_entry(demands, views, SCOPE_PRODUCER, i, 1);
    for (int32_t i = 0; i < spec->group_count; i++)
        add_entry(demands, views, SCOPE_GROUP, i, 1);
    arena_clear(&arena);
    return demands;
}
