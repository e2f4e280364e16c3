/* Brokers' names follow from their MBeans, by the example rules of the Prometheus JMX exporter and
 * of Strimzi. Clients' follow Confluent's rules, and offsets and lag are kafka_exporter's. */
#include "analysis/export/prometheus_names.h"

#include <string.h>

#define TOPIC ",topic=\"{topic}\""
#define PARTITION TOPIC ",partition=\"{partition}\""
#define GROUP ",consumergroup=\"{group}\""
#define YOUNG_COLLECTOR ",gc=\"G1 Young Generation\""

/* Those that no MBean in the table of metrics leads to. */
static const struct {
    const char *name, *labels;
    enum scope scope;
    const char *metric, *mean_ms;
} others[] = {
    {"up", "", SCOPE_BROKER, "serving_brokers", NULL},
    {"kafka_brokers", "", SCOPE_CLUSTER, "serving_brokers", NULL},
    {"kafka_broker_info", ",id=\"{id}\"", SCOPE_BROKER, "serving_brokers", NULL},
    {"kafka_cluster_partition_underminisr", "", SCOPE_BROKER, "under_min_isr_partitions", NULL},
    {"kafka_consumergroup_lag", GROUP PARTITION, SCOPE_GROUP_PARTITION, "lag_end_records", NULL},
    {"kafka_consumergroup_lag_sum", GROUP TOPIC, SCOPE_GROUP_PARTITION, "lag_end_records", NULL},
    {"kafka_consumergroup_current_offset", GROUP PARTITION, SCOPE_GROUP_PARTITION,
     "committed_offset", NULL},
    {"kafka_consumergroup_current_offset_sum", GROUP TOPIC, SCOPE_GROUP_PARTITION,
     "committed_offset", NULL},
    {"kafka_consumergroup_members", GROUP, SCOPE_GROUP, "live_consumers", NULL},
    {"kafka_topic_partition_current_offset", PARTITION, SCOPE_PARTITION, "high_watermark", NULL},
    {"kafka_topic_partition_oldest_offset", PARTITION, SCOPE_PARTITION, "log_start_offset", NULL},
    {"kafka_server_kafkaserver_linux_disk_write_bytes", "", SCOPE_BROKER, "disk_write_bytes_per_s",
     NULL},
    {"jvm_gc_collection_seconds_count", YOUNG_COLLECTOR, SCOPE_BROKER, "gc_pauses_per_s", NULL},
    {"jvm_gc_collection_seconds_sum", YOUNG_COLLECTOR, SCOPE_BROKER, "gc_pauses_per_s",
     "gc_pause_avg_ms"},
};

/* The rest of their metrics go under the simulator's own names. */
static const struct {
    enum scope scope;
    const char *labels;
} own_scopes[] = {{SCOPE_CLUSTER, ""},
                  {SCOPE_BROKER, ""},
                  {SCOPE_TOPIC, TOPIC},
                  {SCOPE_PRODUCER, ",client_id=\"{client-id}\""},
                  {SCOPE_GROUP, GROUP}};

/* A metric's jmx_name, in parts. */
struct bean {
    GString *stem;     /* "kafka.server_ReplicaManager_LeaderCount" */
    GString *labels;   /* the other keys */
    bool is_attribute; /* as in kafka.producer:type=producer-metrics,request-rate */
};

static struct bean bean_of(const struct metric *metric)
{
    g_auto(GStrv) parts = g_strsplit_set(metric->jmx_name, ":,", -1);
    struct bean bean = {g_string_new(parts[0]), g_string_new(NULL), false};
    for (char **part = parts + 1; *part; part++) {
        g_auto(GStrv) pair = g_strsplit(*part, "=", 2);
        bean.is_attribute |= !pair[1];
        if (!pair[1] || g_str_equal(pair[0], "type") || g_str_equal(pair[0], "name"))
            g_string_append_printf(bean.stem, "_%s", pair[pair[1] != NULL]);
        else if (!g_str_equal(pair[1], "*"))
            g_string_append_printf(bean.labels, ",%s=\"%s\"", g_strdelimit(pair[0], "-", '_'),
                                   pair[1]);
    }
    if (metric->formula == FORMULA_QUANTILE)
        g_string_append_printf(bean.labels, ",quantile=\"%g\"", metric->quantile);
    return bean;
}

static enum scope scope_of(const struct metric *metric)
{
    bool is_of_partition = strstr(metric->jmx_name, "{partition}") != NULL;
    if (g_str_has_prefix(metric->jmx_name, "kafka.producer"))
        return SCOPE_PRODUCER;
    if (g_str_has_prefix(metric->jmx_name, "kafka.consumer")) {
        if (is_of_partition)
            return SCOPE_GROUP_PARTITION;
        return metric_has_scope(metric, SCOPE_CONSUMER) ? SCOPE_CONSUMER : SCOPE_GROUP;
    }
    if (is_of_partition)
        return SCOPE_PARTITION;
    return metric_has_scope(metric, SCOPE_BROKER) ? SCOPE_BROKER : SCOPE_CLUSTER;
}

static bool counts_events(const struct metric *metric)
{
    return metric->formula == FORMULA_RATE || metric->formula == FORMULA_COUNT;
}

/* Adds a copy, if its name has the old ending, with the new one in its place. */
static bool add_renamed(GArray *list, struct exposure exposure, const char *old, const char *new)
{
    if (!g_str_has_suffix(exposure.name, old))
        return false;
    int kept = (int)(strlen(exposure.name) - strlen(old));
    g_autofree char *name = g_strdup_printf("%.*s%s", kept, exposure.name, new);
    exposure.name = g_strdelimit(g_ascii_strdown(name, -1), ".-", '_');
    exposure.labels = g_strdup(exposure.labels);
    g_array_append_val(list, exposure);
    return true;
}

static void add(GArray *list, struct exposure exposure)
{
    add_renamed(list, exposure, "", "");
}

/* Beside each rate, Kafka's clients keep a total. */
static void add_attribute(GArray *list, struct exposure exposure)
{
    add(list, exposure);
    exposure.is_cumulative = true;
    if (strstr(exposure.labels, "{client-id}"))
        add_renamed(list, exposure, "-rate", "_total");
}

static void add_broker_bean(GArray *list, struct exposure exposure)
{
    exposure.is_cumulative = counts_events(exposure.metric);
    if (add_renamed(list, exposure, "PerSec", "_total") ||
        (exposure.is_cumulative && add_renamed(list, exposure, "TimeMs", "TimeMs_count")))
        return;
    /* The two sets of rules differ on the network threads' gauge, so both names are given. */
    if (!add_renamed(list, exposure, "Percent", "_percent") ||
        g_str_has_prefix(exposure.name, "kafka.network"))
        add(list, exposure);
}

static void add_bean(GArray *list, const struct metric *metric)
{
    struct bean bean = bean_of(metric);
    struct exposure exposure = {bean.stem->str, bean.labels->str, scope_of(metric),
                                .metric = metric};
    /* The rules export no histogram's mean. */
    bool is_mean = metric->formula == FORMULA_MEAN || metric->formula == FORMULA_RATIO;
    if (bean.is_attribute)
        add_attribute(list, exposure);
    else if (!is_mean)
        add_broker_bean(list, exposure);
    if (strstr(metric->jmx_name, "BrokerTopicMetrics") && metric_has_scope(metric, SCOPE_TOPIC)) {
        exposure.labels = g_string_append(bean.labels, TOPIC)->str;
        exposure.scope = SCOPE_TOPIC;
        add_broker_bean(list, exposure);
    }
    g_string_free(bean.stem, TRUE);
    g_string_free(bean.labels, TRUE);
}

static bool is_exposed(const GArray *list, const struct metric *metric, enum scope scope)
{
    for (guint i = 0; i < list->len; i++) {
        const struct exposure *exposure = &g_array_index(list, struct exposure, i);
        if (exposure->metric == metric && exposure->scope == scope)
            return true;
    }
    return false;
}

static void add_own_names(GArray *list, const struct metric *metric)
{
    for (size_t i = 0; i < G_N_ELEMENTS(own_scopes); i++) {
        enum scope scope = own_scopes[i].scope;
        if (!metric_has_scope(metric, scope) || is_exposed(list, metric, scope))
            continue;
        g_autofree char *name = g_strjoin("_", "brokersim", scope_names[scope], metric->name, NULL);
        add(list, (struct exposure){name, (char *)own_scopes[i].labels, scope, .metric = metric});
    }
}

static void clear_exposure(void *item)
{
    struct exposure *exposure = item;
    g_free(exposure->name);
    g_free(exposure->labels);
}

static int by_name(const void *left, const void *right)
{
    const struct exposure *a = left, *b = right;
    return strcmp(a->name, b->name);
}

GArray *exposures_list(void)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct exposure));
    g_array_set_clear_func(list, clear_exposure);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        const struct metric *metric = metric_find(others[i].metric);
        add(list, (struct exposure){(char *)others[i].name, (char *)others[i].labels,
                                    others[i].scope, metric, counts_events(metric),
                                    others[i].mean_ms ? metric_find(others[i].mean_ms) : NULL});
    }
    for (const struct metric *metric = metrics; metric < metrics + metric_count; metric++) {
        if (metric->jmx_name && g_str_has_prefix(metric->jmx_name, "kafka."))
            add_bean(list, metric);
        if (metric_is_per_tick(metric))
            add_own_names(list, metric);
    }
    g_array_sort(list, by_name);
    return list;
}
