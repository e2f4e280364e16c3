/* Takes away what gave way first, and as little else as can be, so that the next limit shows. */
#include <string.h>

#include "analysis/search/capacity.h"

/* Threads and cores cannot be unlimited, since each is simulated. */
enum { POOL_SIZE_FACTOR = 8, LARGEST_POOL = 256 };

struct relief {
    const char *cause; /* a load's name, or a pattern for the code of a finding */
    const char *words;
    const char *sets; /* parted by spaces. A name alone is a pool of the brokers, which grows. */
    enum scope scope; /* of the cause, if that matters */
    bool is_of_network;
};

#define UNLIMITED_NIC "unlimited network interfaces", .sets = "nic=100TB/s nic_burst=none"
#define FAST_PRODUCER "100 times the CPU speed", .sets = "cpu_speed=100"
#define FAST_GROUP        \
    "instant processing", \
        .sets =           \
            "processing_time=0 slow_record_every=0 slow_record_time=0 poll_time=0 cpu_speed=100"

static const struct relief reliefs[] = {
    {"disk*", "unlimited disks",
     .sets = "disks.throughput=100TB/s disks.iops=unlimited disks.burst_throughput=none "
             "disks.burst_iops=none disks.latency=0 disks.price_per_month=0"},
    {"storage link*", "unlimited storage links",
     .sets = "storage_link.throughput=unlimited storage_link.iops=unlimited "
             "storage_link.burst_throughput=none storage_link.burst_iops=none"},
    {"network in", UNLIMITED_NIC},
    {"network out", UNLIMITED_NIC},
    {"CPU", "cores", .sets = "cores"},
    {"network thread", "network threads", .sets = "num.network.threads"},
    {"I/O threads", "I/O threads", .sets = "num.io.threads"},
    {"replica fetcher", "replica fetchers", .sets = "num.replica.fetchers"},
    {"log cleaner in the long run", "log cleaners", .sets = "log.cleaner.threads"},
    {"sending thread", FAST_PRODUCER},
    {"I/O thread", FAST_PRODUCER},
    {"poll loop", FAST_GROUP},
    {"workers", FAST_GROUP},
    {"link between zones", "unlimited links", "links.bandwidth=unlimited", .is_of_network = true},
    {"socket_window", "unlimited socket windows", "window=unlimited", .is_of_network = true},
    {"quota_*", "no quota", "producer_byte_rate=unlimited request_percentage=unlimited",
     .scope = SCOPE_PRODUCER},
    {"quota_*", "no quota", "consumer_byte_rate=unlimited request_percentage=unlimited",
     .scope = SCOPE_GROUP},
};

struct cause {
    const char *name;
    enum scope scope;
    const char *entity;
    size_t index;
};

static const struct relief *relief_for(struct cause cause)
{
    for (const struct relief *each = reliefs; each < reliefs + G_N_ELEMENTS(reliefs); each++)
        if (g_pattern_match_simple(each->cause, cause.name) &&
            (!each->scope || each->scope == cause.scope))
            return each;
    return NULL;
}

static void grow_pool(struct capacity *capacity, const struct relief *relief, struct cause cause)
{
    const struct scenario *base = capacity->campaign->base;
    const char *entry = spec_broker_at(&base->spec, (int32_t)cause.index).entry->name;
    int64_t size =
        g_ascii_strtoll(scenario_setting(base, "broker", entry, relief->sets)->value, NULL, 10);
    size = CLAMP(size * POOL_SIZE_FACTOR, size, MAX(size, LARGEST_POOL));
    char *words = g_strdup_printf("%" G_GINT64_FORMAT " %s", size, relief->words);
    g_ptr_array_add(capacity_add_case(capacity, CONDITION_RELIEVED, words)->sets,
                    g_strdup_printf("brokers.%s=%" G_GINT64_FORMAT, relief->sets, size));
}

/* All brokers are relieved, but only the one client. */
static void lift_limit(struct capacity *capacity, const struct relief *relief, struct cause cause)
{
    bool is_client = !relief->is_of_network && cause.scope != SCOPE_BROKER;
    const char *section = relief->is_of_network ? "network" : "brokers";
    if (is_client)
        section = cause.scope == SCOPE_GROUP ? "consumers" : "producers";
    g_autofree char *owner = g_strjoin(".", section, is_client ? cause.entity : NULL, NULL);
    char *words = g_strjoin(" for ", relief->words, is_client ? cause.entity : NULL, NULL);
    struct limit *limit = capacity_add_case(capacity, CONDITION_RELIEVED, words);
    g_auto(GStrv) sets = g_strsplit(relief->sets, " ", -1);
    for (char **set = sets; *set; set++)
        g_ptr_array_add(limit->sets, g_strconcat(owner, ".", *set, NULL));
}

static bool relieve(struct capacity *capacity, struct cause cause)
{
    const struct relief *relief = relief_for(cause);
    if (relief)
        (strchr(relief->sets, '=') ? lift_limit : grow_pool)(capacity, relief, cause);
    return relief != NULL;
}

void capacity_add_relief(struct capacity *capacity)
{
    const struct limit *whole = limit_under(capacity, CONDITION_WHOLE);
    if (!whole->broken.variant)
        return;
    if (limit_is_a_requirement(whole)) {
        capacity_add_case(capacity, CONDITION_RELIEVED, g_strdup("no requirement"))
            ->waives_requirements = true;
        return;
    }
    const struct load *load = whole->first;
    bool is_relieved = load && relieve(capacity, (struct cause){load->name, load->kind->scope,
                                                                load->entity, load->entity_index});
    const GArray *findings = probe_outcome(&whole->broken)->findings;
    for (guint i = 0; !is_relieved && i < findings->len; i++) {
        const struct finding *each = &g_array_index(findings, struct finding, i);
        is_relieved = relieve(capacity, (struct cause){finding_kinds[each->code].code, each->scope,
                                                       each->entity, each->index});
    }
}
