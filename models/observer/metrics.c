#include "models/observer/metrics.h"

#include <glib.h>

#include "models/observer/metrics/shorthands.h"

const char *const scope_names[SCOPE_COUNT] = {"cluster",         "broker",   "disk",  "topic",
                                              "partition",       "producer", "group", "consumer",
                                              "group_partition", "route"};

/* One array, so that a metric's place in it can index its values. */
const struct metric metrics[] = {
#include "models/observer/metrics/records.inc"

#include "models/observer/metrics/producers.inc"

#include "models/observer/metrics/consumers.inc"

#include "models/observer/metrics/brokers.inc"

#include "models/observer/metrics/failures.inc"

#include "models/observer/metrics/hardware.inc"
};

const size_t metric_count = G_N_ELEMENTS(metrics);

const struct metric *metric_find(const char *name)
{
    static GHashTable *by_name;
    if (g_once_init_enter(&by_name)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < metric_count; i++)
            g_hash_table_insert(table, (char *)metrics[i].name, (void *)&metrics[i]);
        g_once_init_leave(&by_name, table);
    }
    return g_hash_table_lookup(by_name, name);
}
