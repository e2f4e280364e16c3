#include "analysis/advice/price.h"

#include <math.h>

/* A warning needs less proof than a win, so each metric has the whole level of confidence. */
static const struct sensitivity noticeable = {.worthwhile_share = 0.1, .claim_count = 1};
/* Of the monthly cost. */
#define COST_NOTICEABLE 0.01
/* Times as many requests, or as much load. */
#define WORK_NOTICEABLE 2

static const char *const watched[] = {
    "records_lost",           "records_failed",         "records_refused",
    "records_skipped",        "records_expired_unread", "records_duplicated",
    "records_reordered",      "produced_records_per_s", "produce_latency_p99_ms",
    "e2e_latency_p99_ms",     "produce_latency_p50_ms", "e2e_latency_p50_ms",
    "under_replicated_s",     "records_reprocessed",    "cpu_busy",
    "produce_requests_per_s", "commits_per_s",          "cross_zone_bytes_per_s",
};

static void add_price(GArray *prices, const char *metric_name, struct effect effect)
{
    struct price price = {metric_find(metric_name), effect.before, effect.after};
    g_array_append_val(prices, price);
}

static struct effect effect_on_metric(const char *metric_name, const struct variant *baseline,
                                      const struct variant *changed)
{
    struct symptom symptom = symptom_of_metric(metric_name);
    symptom.higher_is_better = g_str_equal(metric_name, "produced_records_per_s");
    return effect_on(&symptom, baseline, changed, noticeable);
}

/* The total, or where that is unknown each part that is known. */
static void add_costs(GArray *prices, const struct variant *baseline, const struct variant *changed)
{
    static const char *const costs[] = {"cost_total_usd_per_month", "cost_machines_usd_per_month",
                                        "cost_storage_usd_per_month",
                                        "cost_transfer_usd_per_month"};
    for (size_t i = 0; i < G_N_ELEMENTS(costs); i++) {
        struct effect effect = effect_on_metric(costs[i], baseline, changed);
        if (effect.after > (1 + COST_NOTICEABLE) * effect.before)
            add_price(prices, costs[i], effect);
        if (i == 0 && !isnan(effect.after))
            return;
    }
}

/* More records need more of these, which is then no price. */
static bool follows_traffic(const struct metric *metric)
{
    return metric->formula == FORMULA_RATE || metric->formula == FORMULA_BUSIEST ||
           g_str_equal(metric->name, "records_reprocessed");
}

GArray *prices_of(const struct variant *baseline, const struct variant *changed)
{
    GArray *prices = g_array_new(FALSE, FALSE, sizeof(struct price));
    add_costs(prices, baseline, changed);
    bool does_more = false;
    static const char *const rates[] = {"produced_records_per_s", "consumed_records_per_s"};
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        struct effect rate = effect_on_metric(rates[i], baseline, changed);
        does_more |= rate.after > (1 + noticeable.worthwhile_share / 2) * rate.before;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++) {
        struct effect effect = effect_on_metric(watched[i], baseline, changed);
        bool is_excused = effect.after > effect.before &&
                          follows_traffic(metric_find(watched[i])) &&
                          (does_more || effect.after < WORK_NOTICEABLE * effect.before);
        if (effect.shift == SHIFT_WORSE && !is_excused)
            add_price(prices, watched[i], effect);
    }
    return prices;
}
