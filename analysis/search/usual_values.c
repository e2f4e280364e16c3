/* What to vary, and over what, when the user does not say. */
#include <math.h>
#include <string.h>

#include "analysis/search/axis.h"
#include "scenarios/reader/presets/machines.h"
#include "scenarios/reader/text/names.h"

static const char *const usual_lists[][2] = {
    {"linger.ms", "0,2,5,10,20,50,100,200"},
    {"batch.size", "16384,32768,65536,131072,262144,524288"},
    {"compression.type", "none,snappy,lz4,zstd,gzip"},
    {"acks", "0,1,all"},
    {"max.in.flight.requests.per.connection", "1,2,3,5"},
    {"buffer.memory", "16MiB,32MiB,64MiB,128MiB,256MiB"},
    {"num.network.threads", "1,2,3,4,6,8,12,16"},
    {"num.io.threads", "2,4,8,16,32"},
    {"num.replica.fetchers", "1,2,4,8"},
    {"replication.factor", "1,2,3"},
    {"fetch.min.bytes", "1,1024,16384,65536,262144,1048576"},
    {"fetch.max.wait.ms", "10,50,100,250,500"},
    {"max.poll.records", "10,50,100,250,500,1000,2000"},
    {"max.partition.fetch.bytes", "262144,1048576,4194304,16777216"},
    {"session.timeout.ms", "6000,10000,20000,45000"},
    {"static.membership", "false,true"},
    {"workers", "0,2,4,8,16,32"},
};

/* Whether the key is that name, with any section and entry before it. */
static bool names(const char *key, const char *name)
{
    size_t before = strlen(key) - MIN(strlen(key), strlen(name));
    return names_match(key + before, name) && (before == 0 || key[before - 1] == '.');
}

/* The value in the entry that the key names, or else in the section's first. NULL for none. */
static const char *present_value(const struct scenario *scenario, const char *key,
                                 const char *scope, const char *name)
{
    const char *after_section = strchr(key, '.'), *before_name = strrchr(key, '.');
    g_autofree char *entry =
        after_section == before_name
            ? NULL
            : g_strndup(after_section + 1, (size_t)(before_name - after_section - 1));
    const struct setting_in_effect *setting = scenario_setting(scenario, scope, entry, name);
    return setting ? setting->value : NULL;
}

/* From a quarter of it to four times, in whole `unit`s. */
static void add_counts_around(const char *present, int64_t unit, GPtrArray *values)
{
    static const double factors[] = {0.25, 0.33, 0.5, 0.67, 0.83, 1, 1.25, 1.5, 2, 3, 4};
    int64_t last = 0;
    for (size_t i = 0; present && i < G_N_ELEMENTS(factors); i++) {
        int64_t count = unit * llround(g_ascii_strtod(present, NULL) * factors[i] / (double)unit);
        if (count > last)
            g_ptr_array_add(values, g_strdup_printf("%" G_GINT64_FORMAT, last = count));
    }
}

static void add_family_of(const char *present, GPtrArray *values)
{
    const struct machine *own = present ? machine_find(present) : NULL;
    for (size_t i = 0; own && i < machine_count; i++)
        if (machines[i].family == own->family)
            g_ptr_array_add(values, g_strdup(machines[i].name));
}

void add_usual_values(const char *key, const struct scenario *scenario, GPtrArray *values)
{
    static const char *const sections[][2] = {
        {"brokers", "broker"}, {"producers", "producer"}, {"consumers", "group"}};
    for (size_t i = 0; i < G_N_ELEMENTS(usual_lists); i++) {
        g_auto(GStrv) list =
            names(key, usual_lists[i][0]) ? g_strsplit(usual_lists[i][1], ",", -1) : NULL;
        for (char **value = list; value && *value; value++)
            g_ptr_array_add(values, g_strdup(*value));
    }
    if (names(key, "partitions"))
        add_counts_around(present_value(scenario, key, "topic", "partitions"), 1, values);
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const char *rest = name_after(key, sections[i][0]), *scope = sections[i][1];
        /* Brokers come in equal numbers for each zone. */
        int64_t unit = i == 0 ? scenario->spec.broker_entries[0].host.zone_count : 1;
        if (rest && names(rest, "count") && !names(rest, "disks.count"))
            add_counts_around(present_value(scenario, key, scope, "count"), unit, values);
        if (rest && names(rest, "machine"))
            add_family_of(present_value(scenario, key, scope, "machine"), values);
    }
}

char **usual_keys(const struct scenario *scenario, const struct metric *objective)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    if (metric_is_cost(objective)) {
        g_strv_builder_add(keys, "brokers.count");
        if (present_value(scenario, "", "broker", "machine"))
            g_strv_builder_add(keys, "brokers.machine");
    }
    g_strv_builder_add_many(keys, "producers.linger.ms", "producers.batch.size",
                            "brokers.num.replica.fetchers", NULL);
    if (scenario->spec.group_count > 0)
        g_strv_builder_add(keys, "consumers.fetch.min.bytes");
    return g_strv_builder_end(keys);
}
