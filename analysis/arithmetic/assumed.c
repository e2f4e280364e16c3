#include "analysis/arithmetic/assumed.h"

/* Kafka's defaults are facts. These are only stand-ins for the user's traffic and hardware. */
static const struct stand_in {
    const char *scope, *setting, *short_name;
} stand_ins[] = {
    {"producer", "rate", "rate"},
    {"producer", "record_size", "record_size"},
    {"broker", "disks.throughput", "disks"},
    {"broker", "nic", "nic"},
    {"broker", "cores", "cores"},
    {"broker", "memory", "memory"},
    {"network", "rtt", "rtt"},
    {"network", "cross_zone_rtt", "cross_zone_rtt"},
    {"group", "processing_time", "processing_time"},
    {"broker", "cpu_speed", "cpu_speed"},
    {"producer", "cpu_speed", "cpu_speed"},
    {"group", "cpu_speed", "cpu_speed"},
    {"broker", "disks.latency", "disks.latency"},
    {"broker", "disks.read_latency", "disks.latency"},
    {"producer", "nic", "clients' nic"},
    {"group", "nic", "clients' nic"},
};

/* One past the last if it is none of them. */
static size_t rank_of(const struct setting_in_effect *setting)
{
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(stand_ins) && !(g_str_equal(stand_ins[rank].scope, setting->scope) &&
                                               g_str_equal(stand_ins[rank].setting, setting->name)))
        rank++;
    return rank;
}

static bool has_sample(const struct scenario *scenario, size_t index)
{
    const char *entity = setting_at(scenario, index)->entity;
    while (index > 0 && setting_at(scenario, index - 1)->entity == entity)
        index--;
    for (; index < scenario->settings->len && setting_at(scenario, index)->entity == entity;
         index++)
        if (g_str_equal(setting_at(scenario, index)->name, "sample"))
            return true;
    return false;
}

/* A set of their names. */
static GHashTable *relays_of(const struct spec *spec)
{
    GHashTable *relays = g_hash_table_new(g_str_hash, g_str_equal);
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (spec->producers[i].is_relay)
            g_hash_table_add(relays, (char *)spec->producers[i].name);
    return relays;
}

/* Some of the stand-ins give way to what other settings say. */
static bool stands_in(const struct scenario *scenario, size_t index, GHashTable *relays)
{
    const struct setting_in_effect *setting = setting_at(scenario, index);
    const struct network_spec *network = &scenario->spec.network;
    if (!g_str_equal(setting->source, "default") || rank_of(setting) == G_N_ELEMENTS(stand_ins))
        return false;
    if (g_str_equal(setting->scope, "producer") && g_hash_table_contains(relays, setting->entity))
        return false;
    if (g_str_equal(setting->name, "disks.read_latency"))
        return false;
    if (g_str_equal(setting->name, "cross_zone_rtt"))
        return network->link_count < network->zone_count * (network->zone_count - 1) / 2;
    return !g_str_equal(setting->name, "record_size") || !has_sample(scenario, index);
}

static int weightier_first(const void *left, const void *right)
{
    return (int)rank_of(*(const void *const *)left) - (int)rank_of(*(const void *const *)right);
}

GPtrArray *assumed_settings(const struct scenario *scenario)
{
    GPtrArray *assumed = g_ptr_array_new();
    g_autoptr(GHashTable) relays = relays_of(&scenario->spec);
    for (size_t i = 0; i < scenario->settings->len; i++) {
        const struct setting_in_effect *setting = setting_at(scenario, i);
        if (setting->status == SETTING_APPLIED &&
            (stands_in(scenario, i, relays) || g_str_has_suffix(setting->source, ASSUMED_MARK)))
            g_ptr_array_add(assumed, (void *)setting);
    }
    g_ptr_array_sort(assumed, weightier_first);
    return assumed;
}

static bool has_name(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void add_name(GPtrArray *names, const char *name)
{
    if (!has_name(names, name) && !(g_str_has_prefix(name, "disks.") && has_name(names, "disks")))
        g_ptr_array_add(names, (void *)name);
}

static const char *short_name_of(const struct setting_in_effect *setting)
{
    size_t rank = rank_of(setting);
    if (rank < G_N_ELEMENTS(stand_ins))
        return stand_ins[rank].short_name;
    return g_str_has_prefix(setting->name, "storage_link.") ? "storage_link" : setting->name;
}

void add_assumed_names(const struct scenario *scenario, GPtrArray *names)
{
    for (guint i = 0; i < scenario->assumed_names->len; i++)
        add_name(names, scenario->assumed_names->pdata[i]);
    g_autoptr(GPtrArray) settings = assumed_settings(scenario);
    for (guint i = 0; i < settings->len; i++)
        add_name(names, short_name_of(settings->pdata[i]));
}
