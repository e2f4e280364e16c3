#include "tests/analysis/made_up_run.h"

#include <string.h>

struct scenario *small_scenario(char **sets)
{
    static const char text[] =
        "duration = \"110s\"; warmup = \"10s\";\n"
        "brokers = { count = 1; disks = { capacity = \"1TB\"; }; };\n"
        "topics = { name = \"t\"; partitions = 4; replication_factor = 1; };\n"
        "producers = { name = \"p\"; topic = \"t\"; rate = 1000; record_size = 100;\n"
        "              keys = \"uniform\"; key_size = 8; };\n"
        "consumers = { name = \"g\"; count = 2; topics = [\"t\"]; };\n";
    g_autoptr(GError) error = NULL;
    struct scenario *scenario =
        scenario_read_text(text, "small", &(struct scenario_overrides){.sets = sets}, &error);
    g_assert_no_error(error);
    return scenario;
}

void set_metric(struct results *results, enum scope scope, size_t entity, const char *name,
                double value)
{
    const struct scope_results *part = &results->scopes[scope];
    guint column = 0;
    g_assert_true(g_ptr_array_find(part->columns, metric_find(name), &column));
    metric_table_row(&part->summary, 0, entity)[column] = value;
}

static void add_entities(struct scope_results *part, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    for (char **name = list; *name; name++)
        g_ptr_array_add(part->entities, g_strdup(*name));
    metric_table_init(&part->summary, part->entities->len, part->columns->len);
    metric_table_add_time(&part->summary, 0);
    memset(part->summary.values, 0, sizeof(double) * part->entities->len * part->columns->len);
}

static void set_everywhere(struct results *results, const char *name, double value)
{
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++) {
        size_t count = results->scopes[scope].entities->len;
        for (size_t i = 0; i < count && metric_has_scope(metric_find(name), scope); i++)
            set_metric(results, scope, i, name, value / (double)count);
    }
}

struct results *healthy_results(void)
{
    static const char *const entities[SCOPE_COUNT] = {
        "cluster", "broker-1", "broker-1/disk-1",         "t",   "t-0 t-1 t-2 t-3", "p",
        "g",       "g-1 g-2",  "g/t-0 g/t-1 g/t-2 g/t-3", "a->a"};
    struct results *results = results_new(1);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        add_entities(&results->scopes[scope], entities[scope]);
    set_everywhere(results, "offered_records_per_s", 1000);
    set_everywhere(results, "produced_records_per_s", 1000);
    set_everywhere(results, "consumed_records_per_s", 1000);
    set_everywhere(results, "produce_latency_p50_ms", 5);
    set_everywhere(results, "produce_latency_p99_ms", 10);
    set_everywhere(results, "produce_latency_max_ms", 20);
    set_everywhere(results, "e2e_latency_p50_ms", 6);
    set_everywhere(results, "e2e_latency_p99_ms", 12);
    set_everywhere(results, "records_pending", 5);
    set_everywhere(results, "lag_end_records", 3000);
    set_everywhere(results, "commits_per_s", 0.4);
    set_everywhere(results, "serving_brokers", 1);
    set_everywhere(results, "active_controllers", 1);
    set_everywhere(results, "leader_count", 4);
    set_everywhere(results, "live_consumers", 2);
    set_everywhere(results, "assigned_partitions", 4);
    set_everywhere(results, "bytes_in_per_s", 108000);
    set_everywhere(results, "disk_appended_bytes_per_s", 108000);
    set_everywhere(results, "request_handler_idle", 0.9);
    return results;
}

struct outcome *healthy_outcome(const struct scenario *scenario)
{
    struct results *results = healthy_results();
    struct outcome *outcome = outcome_assess(&scenario->spec, results);
    results_free(results);
    return outcome;
}

void set_cluster_metric(struct outcome *outcome, const char *name, double value)
{
    outcome->cluster[metric_find(name) - metrics] = value;
}
