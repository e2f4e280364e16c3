#include "analysis/experiments/comparison.h"

#include <math.h>

/* Below this a change is finer than the latency histograms, and than any model of Kafka. */
#define NEGLIGIBLE_SHARE 0.01

struct compared_metric {
    const char *name;
    /* Whatever the metric prefers. Repeats raise a rate and a stall lowers one, and a level at the
     * end depends on where in its cycle a timer happens to be. */
    bool is_neutral;
};

static const struct compared_metric compared_metrics[] = {
    {"produced_records_per_s", false},
    {"consumed_records_per_s", true},
    {"produce_latency_p50_ms", false},
    {"produce_latency_p99_ms", false},
    {"e2e_latency_p50_ms", false},
    {"e2e_latency_p99_ms", false},
    {"e2e_latency_max_ms", false},
    {"produce_requests_per_s", true},
    {"fetch_requests_per_s", true},
    {"batch_size_avg_bytes", true},
    {"cpu_busy", true},
    {"disk_demand", true},
    {"cross_zone_bytes_per_s", true},
    {"consume_stall_max_ms", false},
    {"paused_partition_s", false},
    {"rebalances", false},
    {"lag_max_records", false},
    {"lag_end_records", true},
    {"records_failed", false},
    {"records_refused", false},
    {"records_pending", true},
    {"records_lost", false},
    {"records_duplicated", false},
    {"records_reordered", false},
    {"records_reprocessed", false},
    {"records_skipped", false},
    {"records_expired_unread", false},
};

/* These are compared only if they are above 0 in some run. */
static const struct compared_metric failure_metrics[] = {
    {"under_replicated_s", false},
    {"below_min_isr_s", false},
    {"offline_s", false},
    {"no_controller_s", false},
    {"recovery_max_s", false},
    {"leader_elections", true},
    {"unclean_elections", false},
    {"isr_shrinks", true},
    {"rolling_restart_s", true},
    {"reassignment_s", true},
    {"reassignment_left_bytes", false},
};

/* What clients feel of those, and so is shown with them. */
static const struct compared_metric write_stall = {"produce_stall_max_ms", false};

/* These too are compared only if above 0, which takes prices. */
static const struct compared_metric cost_metrics[] = {
    {"cost_machines_usd_per_month", true},
    {"cost_storage_usd_per_month", true},
    {"cost_transfer_usd_per_month", true},
    {"cost_total_usd_per_month", false},
};

const char *reading_name(enum reading reading)
{
    static const char *const names[] = {
        [READING_SAME] = "same",           [READING_NO_SAMPLES] = "no samples",
        [READING_ONE_SEED] = "one seed",   [READING_WITHIN_NOISE] = "within noise",
        [READING_NEGLIGIBLE] = "under 1%", [READING_UNRELIABLE] = "unreliable",
        [READING_BETTER] = "better",       [READING_WORSE] = "worse",
        [READING_HIGHER] = "higher",       [READING_LOWER] = "lower",
    };
    return names[reading];
}

static bool any_run_exceeds(const struct experiment *experiment, const char *metric_name,
                            double floor)
{
    for (size_t i = 0; i < experiment->trials->len; i++)
        if (outcome_value(g_array_index(experiment->trials, struct trial, i).outcome, metric_name) >
            floor)
            return true;
    return false;
}

static struct side side_of(const struct variant *variant, const struct metric *metric)
{
    return (struct side){variant_estimate(variant, metric->name, 1).mean,
                         variant_can_trust(variant, metric)};
}

static enum reading read_change(const struct change *change, enum preference prefer)
{
    double mean = change->difference.mean, margin = change->difference.margin;
    if (isnan(mean))
        return READING_NO_SAMPLES;
    if (mean == 0 && !(margin > 0))
        return READING_SAME;
    if (isnan(margin))
        return READING_ONE_SEED;
    if (fabs(mean) <= margin)
        return READING_WITHIN_NOISE;
    if (fabs(mean) < NEGLIGIBLE_SHARE * fabs(change->baseline.mean))
        return READING_NEGLIGIBLE;
    if (prefer == PREFER_NEITHER)
        return mean > 0 ? READING_HIGHER : READING_LOWER;

    bool improved = (mean > 0) == (prefer == PREFER_HIGHER);
    const struct side *winner = improved ? &change->changed : &change->baseline;
    if (!winner->trusted)
        return READING_UNRELIABLE;
    return improved ? READING_BETTER : READING_WORSE;
}

static struct change change_in(const struct compared_metric *compared,
                               const struct variant *baseline, const struct variant *variant,
                               size_t interval_count)
{
    const struct measure measure = cluster_measure(compared->name);
    const struct metric *metric = measure.metric;
    struct change change = {
        .variant = variant,
        .metric = metric,
        .baseline = side_of(baseline, metric),
        .changed = side_of(variant, metric),
        .difference = variant_change(baseline, variant, &measure, interval_count),
    };
    change.reading = read_change(&change, compared->is_neutral ? PREFER_NEITHER : metric->prefer);
    return change;
}

struct comparison comparison_make(const struct experiment *experiment)
{
    const struct compared_metric
        *shown[G_N_ELEMENTS(compared_metrics) + G_N_ELEMENTS(failure_metrics) + 1 +
               G_N_ELEMENTS(cost_metrics)];
    size_t shown_count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(compared_metrics); i++)
        if (any_run_exceeds(experiment, compared_metrics[i].name, -INFINITY))
            shown[shown_count++] = &compared_metrics[i];
    size_t ordinary_count = shown_count;
    for (size_t i = 0; i < G_N_ELEMENTS(failure_metrics); i++)
        if (any_run_exceeds(experiment, failure_metrics[i].name, 0))
            shown[shown_count++] = &failure_metrics[i];
    if (shown_count > ordinary_count)
        shown[shown_count++] = &write_stall;
    for (size_t i = 0; i < G_N_ELEMENTS(cost_metrics); i++)
        if (any_run_exceeds(experiment, cost_metrics[i].name, 0))
            shown[shown_count++] = &cost_metrics[i];

    const GPtrArray *variants = experiment->variants;
    size_t interval_count = shown_count * (variants->len - 1);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(struct change));
    for (size_t v = 1; v < variants->len; v++) {
        for (size_t i = 0; i < shown_count; i++) {
            struct change change =
                change_in(shown[i], variants->pdata[0], variants->pdata[v], interval_count);
            g_array_append_val(changes, change);
        }
    }
    return (struct comparison){experiment, changes};
}

void comparison_clear(struct comparison *comparison)
{
    g_array_unref(comparison->changes);
}
