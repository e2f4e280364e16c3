#include "analysis/store/views.h"

enum { VIEWED_VALUES = 6 };

#define HEADLINE_METRICS                                                                        \
    "offered_records_per_s produced_records_per_s produced_bytes_per_s consumed_records_per_s " \
    "produce_latency_p50_ms produce_latency_p99_ms e2e_latency_p50_ms e2e_latency_p99_ms "      \
    "produce_requests_per_s batch_size_avg_bytes cpu_busy disk_demand lag_max_records "         \
    "records_failed records_lost cost_total_usd_per_month"

/* The summary of one scope, with a row for each entity and a column for each of some metrics. */
static const struct {
    const char *name, *scope, *first_columns, *metrics;
} wide_views[] = {
    {"run_summary", "cluster", "name, experiment_id, variant, seed, verdict", HEADLINE_METRICS},
    {"record_ledger", "cluster", "name",
     "records_offered records_acked records_failed records_refused records_pending records_lost "
     "records_duplicated records_reordered records_reprocessed records_skipped "
     "records_expired_unread"},
    {"broker_summary", "broker", "entity",
     "leader_count bytes_in_per_s bytes_out_per_s cpu_busy network_processor_idle "
     "request_handler_idle nic_in_busy nic_out_busy disk_demand page_cache_hit_ratio "
     "produce_total_time_p99_ms isr_shrinks"},
    {"producer_summary", "producer", "entity",
     "offered_records_per_s produced_records_per_s produce_latency_p50_ms produce_latency_p99_ms "
     "batch_size_avg_bytes record_queue_time_avg_ms request_latency_avg_ms buffer_wait_ratio "
     "records_failed records_refused"},
    {"group_summary", "group", "entity",
     "consumed_records_per_s e2e_latency_p50_ms e2e_latency_p99_ms lag_max_records "
     "lag_end_records consume_stall_max_ms rebalances paused_partition_s records_reprocessed "
     "idle_consumers catch_up_s"},
};

static void append_metric_columns(GString *text, const char *metrics)
{
    g_auto(GStrv) names = g_strsplit(metrics, " ", -1);
    for (char **name = names; *name; name++)
        g_string_append_printf(text, ",\n    avg(value) FILTER (WHERE metric = '%s') AS %s", *name,
                               *name);
}

static void create_wide_views(struct sql *sql)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(wide_views); i++) {
        g_string_printf(text, "CREATE VIEW IF NOT EXISTS %s AS\n  SELECT run_id, %s",
                        wide_views[i].name, wide_views[i].first_columns);
        append_metric_columns(text, wide_views[i].metrics);
        g_string_append_printf(text,
                               "\n  FROM runs CROSS JOIN summary USING (run_id) WHERE scope = '%s' "
                               "GROUP BY run_id, entity",
                               wide_views[i].scope);
        sql_script(sql, text->str);
    }
}

static void create_sweep_view(struct sql *sql)
{
    g_autoptr(GString) text = g_string_new("CREATE VIEW IF NOT EXISTS sweep_points AS\n"
                                           "  SELECT p.experiment_id, point, stage, settings");
    for (int place = 1; place <= VIEWED_VALUES; place++)
        g_string_append_printf(
            text,
            ",\n    (SELECT value FROM point_values v WHERE v.experiment_id = p.experiment_id\n"
            "      AND v.point = p.point AND place = %d) AS value_%d",
            place, place);
    append_metric_columns(text, HEADLINE_METRICS);
    g_string_append(
        text,
        ",\n    count(DISTINCT run_id) AS seeds\n"
        "  FROM points p JOIN experiment_runs r\n"
        "    ON r.experiment_id = p.experiment_id AND r.variant = CAST(point AS TEXT)\n"
        "  JOIN summary USING (run_id) WHERE scope = 'cluster' GROUP BY p.experiment_id, point");
    sql_script(sql, text->str);
}

/* An entity there is GROUP/TOPIC-NUMBER, and no name has a slash. */
static const char consumer_groups[] =
    "CREATE VIEW IF NOT EXISTS consumer_groups AS\n"
    "  SELECT run_id, time_s, group_name,\n"
    "    substr(stem, length(group_name) + 2, length(stem) - length(group_name) - 2) AS topic,\n"
    "    CAST(substr(entity, length(stem) + 1) AS INTEGER) AS partition,\n"
    "    CAST(committed_offset AS INTEGER) AS current_offset,\n"
    "    CAST(high_watermark AS INTEGER) AS log_end_offset,\n"
    "    CAST(lag_end_records AS INTEGER) AS lag,\n"
    "    group_name || '-' || nullif(CAST(owner_number AS INTEGER), 0) AS consumer_id\n"
    "  FROM (SELECT *, substr(entity, 1, instr(entity, '/') - 1) AS group_name,\n"
    "    rtrim(entity, '0123456789') AS stem FROM group_partition_ticks)";

/* Each change of owner starts a new spell, so a running count of changes numbers the spells. */
static const char partition_owners[] =
    "CREATE VIEW IF NOT EXISTS partition_owners AS\n"
    "  SELECT run_id, group_name, topic, partition, consumer_id,\n"
    "    min(time_s) AS first_s, max(time_s) AS last_s\n"
    "  FROM (SELECT *, sum(is_change) OVER (\n"
    "      PARTITION BY run_id, group_name, topic, partition ORDER BY time_s) AS spell\n"
    "    FROM (SELECT run_id, time_s, group_name, topic, partition, consumer_id,\n"
    "        consumer_id IS NOT lag(consumer_id) OVER (\n"
    "          PARTITION BY run_id, group_name, topic, partition ORDER BY time_s) AS is_change\n"
    "      FROM consumer_groups))\n"
    "  GROUP BY run_id, group_name, topic, partition, spell";

static const char given_settings[] =
    "CREATE VIEW IF NOT EXISTS given_settings AS\n"
    "  SELECT * FROM settings WHERE source NOT IN ('default', 'replication')";

void create_views(struct sql *sql)
{
    sql_script(sql, consumer_groups);
    sql_script(sql, partition_owners);
    sql_script(sql, given_settings);
    create_wide_views(sql);
    create_sweep_view(sql);
}
