#include "analysis/experiments/outcome.h"

#include <math.h>

#include "analysis/findings/loads.h"
#include "analysis/findings/rules.h"
#include "analysis/statistics.h"

/* A mean has no tail of its own, but a few very late records move it as they do the p99. */
#define TAIL_SHARE_OF_MEAN 0.01

static void clear_measured(void *item)
{
    g_free(((struct measured *)item)->text);
}

struct outcome *outcome_new(const struct spec *spec, uint64_t seed)
{
    struct outcome *outcome = g_new0(struct outcome, 1);
    outcome->seed = seed;
    outcome->measured_s = ns_to_s(spec->duration_ns - spec->warmup_ns);
    outcome->cluster = g_new(double, metric_count);
    for (size_t i = 0; i < metric_count; i++)
        outcome->cluster[i] = NAN;
    outcome->findings = findings_new();
    outcome->measured = g_array_new(FALSE, FALSE, sizeof(struct measured));
    g_array_set_clear_func(outcome->measured, clear_measured);
    return outcome;
}

struct outcome *outcome_assess(const struct spec *spec, const struct results *results)
{
    struct outcome *outcome = outcome_new(spec, results->seed);
    for (size_t i = 0; i < metric_count; i++)
        if (metric_has_scope(&metrics[i], SCOPE_CLUSTER))
            outcome->cluster[i] = results_summary(results, SCOPE_CLUSTER, 0, metrics[i].name);
    for (enum scope scope = 0; scope < SCOPE_COUNT; scope++)
        outcome->ticks_per_row[scope] = results->scopes[scope].ticks_per_row;
    outcome->timeline = g_array_ref(results->timeline);
    outcome->loads = loads_rank(results);
    guint broker_count = results->scopes[SCOPE_BROKER].entities->len;
    outcome->led_bytes_per_s = g_new(double, broker_count);
    for (guint i = 0; i < broker_count; i++)
        outcome->led_bytes_per_s[i] = results_summary(results, SCOPE_BROKER, i, "bytes_in_per_s");
    struct arena arena = {0};
    const struct spec *at_end = spec_throughout(&arena, spec, end_of_run(spec));
    rules_apply(at_end, results, outcome->loads, outcome->findings);
    arena_clear(&arena);
    return outcome;
}

void outcome_free(struct outcome *outcome)
{
    if (!outcome)
        return;
    g_free(outcome->cluster);
    g_free(outcome->led_bytes_per_s);
    g_array_unref(outcome->findings);
    g_array_unref(outcome->measured);
    g_clear_pointer(&outcome->loads, g_array_unref);
    g_clear_pointer(&outcome->timeline, g_array_unref);
    g_free(outcome);
}

double outcome_value(const struct outcome *outcome, const char *metric_name)
{
    const struct metric *metric = metric_find(metric_name);
    g_assert(metric);
    return outcome->cluster[metric - metrics];
}

enum severity outcome_severity(const struct outcome *outcome)
{
    if (outcome->findings->len == 0)
        return SEVERITY_NOTE;
    return finding_severity(&g_array_index(outcome->findings, struct finding, 0));
}

/* Of the records still waiting at the end, those that will take longer than `latency_ms`: the
 * ones that arrivals in so short a time cannot explain, or all of them if the queue is growing. */
static double overdue_records(const struct outcome *outcome, double latency_ms,
                              const char *waiting_metric, const char *growth_metric,
                              const char *rate_metric)
{
    double waiting = outcome_value(outcome, waiting_metric);
    if (outcome_value(outcome, growth_metric) > 0)
        return waiting;
    double recent = outcome_value(outcome, rate_metric) * latency_ms / 1000;
    return fmax(0, waiting - most_by_chance(recent));
}

static double records_left_out(const struct outcome *outcome, enum latency latency, double value_ms)
{
    double records = outcome_value(outcome, "records_failed") +
                     outcome_value(outcome, "records_refused") +
                     overdue_records(outcome, value_ms, "records_pending",
                                     "unacked_growth_records_per_s", "offered_records_per_s");
    if (latency != LATENCY_E2E)
        return records;
    records += overdue_records(outcome, value_ms, "unreplicated_end_records",
                               "unreplicated_growth_records_per_s", "offered_records_per_s");
    if (outcome_value(outcome, "unread_age_end_ms") > value_ms)
        records += overdue_records(outcome, value_ms, "unread_end_records",
                                   "unread_growth_records_per_s", "consumed_records_per_s");
    return records;
}

/* A cluster that falls behind carries less between zones, and so only seems cheaper. */
static bool cost_covers_the_traffic(const struct outcome *outcome, const struct metric *metric)
{
    if (metric->source < TRANSFER_MICRODOLLARS ||
        outcome_value(outcome, "cost_transfer_usd_per_month") == 0)
        return true;
    return records_left_out(outcome, LATENCY_PRODUCE, outcome->measured_s * 1000) <=
               outcome_value(outcome, "records_offered") * TAIL_SHARE_OF_MEAN &&
           !(outcome_value(outcome, "unread_growth_records_per_s") > 0);
}

/* Its time is then only how long it has taken so far. */
static bool is_unfinished(const struct outcome *outcome, const struct metric *metric)
{
    const char *sign = metric->unfinished_if;
    if (!sign)
        return false;
    return metric_find(sign) ? outcome_value(outcome, sign) > 0
                             : findings_find(outcome->findings, finding_code_find(sign)) != NULL;
}

bool outcome_can_trust(const struct outcome *outcome, const struct metric *metric)
{
    double value = outcome->cluster[metric - metrics];
    if (isnan(value) || is_unfinished(outcome, metric))
        return false;
    if (metric_is_cost(metric))
        return cost_covers_the_traffic(outcome, metric);
    if (metric->formula != FORMULA_QUANTILE && metric->formula != FORMULA_MEAN)
        return true;

    enum latency latency = (enum latency)metric->source;
    const char *rate = latency == LATENCY_E2E ? "consumed_records_per_s" : "produced_records_per_s";
    double samples = outcome_value(outcome, rate) * outcome->measured_s;
    double tail_share = metric->formula == FORMULA_MEAN ? TAIL_SHARE_OF_MEAN : 1 - metric->quantile;
    return records_left_out(outcome, latency, value) <= samples * tail_share;
}

void outcome_take_measures(struct outcome *outcome, const struct scenario *scenario,
                           const struct results *results)
{
    for (guint i = 0; i < scenario->measures->len; i++) {
        const struct measure *measure = &g_array_index(scenario->measures, struct measure, i);
        const struct excerpt_spec *excerpt = &scenario->spec.excerpts[i];
        const struct outcome part = {.cluster = results->excerpts->pdata[i],
                                     .findings = outcome->findings,
                                     .measured_s =
                                         excerpt->from_ns == AS_SUMMARY
                                             ? outcome->measured_s
                                             : ns_to_s(excerpt->to_ns - excerpt->from_ns)};
        struct measured measured = {g_strdup(measure->text),
                                    part.cluster[measure->metric - metrics],
                                    outcome_can_trust(&part, measure->metric)};
        g_array_append_val(outcome->measured, measured);
    }
}

struct measured outcome_measure(const struct outcome *outcome, const struct measure *measure)
{
    if (measure->excerpt == NO_EXCERPT)
        return (struct measured){.value = outcome->cluster[measure->metric - metrics],
                                 .is_trusted = outcome_can_trust(outcome, measure->metric)};
    for (guint i = 0; i < outcome->measured->len; i++)
        if (g_str_equal(g_array_index(outcome->measured, struct measured, i).text, measure->text))
            return g_array_index(outcome->measured, struct measured, i);
    return (struct measured){.value = NAN};
}

struct measured outcomes_mean(const GPtrArray *outcomes, const struct measure *measure)
{
    struct measured mean = {.is_trusted = true};
    for (guint i = 0; i < outcomes->len; i++) {
        struct measured each = outcome_measure(outcomes->pdata[i], measure);
        mean.value += each.value;
        mean.is_trusted &= each.is_trusted;
    }
    mean.value /= outcomes->len;
    return mean;
}
