#include "analysis/advice/symptom.h"

#include <math.h>

#include "analysis/statistics.h"

const struct symptom unwritten_records = {
    "records not written", .metrics = {"records_failed", "records_refused", "records_pending",
                                       "unreplicated_end_records"}};
const struct symptom unread_records = {"records not read",
                                       .metrics = {"unread_end_records", "records_expired_unread"}};

struct symptom symptom_of_metric(const char *metric_name)
{
    const struct metric *metric = metric_find(metric_name);
    if (metric->formula == FORMULA_IDLE)
        return (struct symptom){"load of the thread pool", .metrics = {metric->name}};
    return (struct symptom){metric->name, .metrics = {metric->name},
                            .higher_is_better = metric->prefer == PREFER_HIGHER};
}

static struct measured read_symptom(const struct symptom *symptom, const struct outcome *outcome)
{
    if (symptom->measure)
        return outcome_measure(outcome, symptom->measure);
    struct measured sum = {.is_trusted = true};
    for (size_t i = 0; i < MOST_SYMPTOM_METRICS && symptom->metrics[i]; i++) {
        const struct metric *metric = metric_find(symptom->metrics[i]);
        double value = outcome_value(outcome, metric->name);
        sum.value += metric->formula == FORMULA_IDLE ? 1 - value : value;
        sum.is_trusted &= outcome_can_trust(outcome, metric);
    }
    return sum;
}

/* From -1 to 1. A backlog that goes has gone, however much its size varied from seed to seed. */
static double relative_change(double before, double after)
{
    return before == after ? 0 : (after - before) / (fabs(after) + fabs(before));
}

struct effect effect_on(const struct symptom *symptom, const struct variant *baseline,
                        const struct variant *changed, struct sensitivity sensitivity)
{
    guint seeds = changed->outcomes->len;
    double *gains = g_new(double, seeds);
    double sign = symptom->higher_is_better ? 1 : -1;
    struct effect effect = {0};
    bool trusts_before = true, trusts_after = true;
    for (guint i = 0; i < seeds; i++) {
        struct measured before = read_symptom(symptom, baseline->outcomes->pdata[i]);
        struct measured after = read_symptom(symptom, changed->outcomes->pdata[i]);
        gains[i] = sign * relative_change(before.value, after.value);
        effect.before += before.value / seeds;
        effect.after += after.value / seeds;
        trusts_before &= before.is_trusted;
        trusts_after &= after.is_trusted;
    }
    struct estimate estimate = estimate_mean(gains, seeds, sensitivity.claim_count);
    g_free(gains);
    double gain = sign * (effect.after - effect.before);
    if (!(fabs(gain) > sensitivity.worthwhile_share * fabs(effect.before)))
        return effect;
    if (gain > 0 && trusts_after)
        effect.shift = estimate.mean > estimate.margin ? SHIFT_BETTER : SHIFT_UNSURE;
    else if (gain < 0 && trusts_before && -estimate.mean > estimate.margin)
        effect.shift = SHIFT_WORSE;
    return effect;
}
