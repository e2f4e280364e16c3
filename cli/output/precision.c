#include "cli/output/precision.h"

#include <math.h>

#include "analysis/format.h"

/* A rate this close to the offered one is the scenario's own, and no prediction. */
#define KEEPING_UP_SHARE 0.01

static bool passes_on_a_given_rate(const struct variant *variant)
{
    const struct spec *spec = &variant->scenario->spec;
    for (int32_t i = 0; i < spec->producer_count; i++)
        if (isinf(spec->producers[i].records_per_s))
            return false;
    const struct outcome *outcome = variant_worst_outcome(variant);
    double offered = outcome_value(outcome, "offered_records_per_s");
    return fabs(outcome_value(outcome, "produced_records_per_s") - offered) <=
               KEEPING_UP_SHARE * offered &&
           !(outcome_value(outcome, "unread_growth_records_per_s") > 0);
}

static bool is_throughput(const struct metric *metric)
{
    return g_regex_match_simple("^(offered|produced|consumed)_", metric->name, 0, 0);
}

/* Machines and disks are priced by arithmetic, and traffic as it was simulated. */
static bool is_list_price(const struct variant *variant, const struct metric *metric)
{
    return metric_is_cost(metric) &&
           (metric->source == MACHINE_MICRODOLLARS || metric->source == STORAGE_MICRODOLLARS ||
            outcome_value(variant_worst_outcome(variant), "cost_transfer_usd_per_month") == 0);
}

double supported(const struct variant *variant, const struct metric *metric, double value)
{
    /* Counts make up an account, which must add up. */
    if (metric->formula == FORMULA_TOTAL || g_str_has_prefix(metric->name, "records_"))
        return value;
    bool is_given = is_list_price(variant, metric) ||
                    (is_throughput(metric) && passes_on_a_given_rate(variant));
    return to_digits(value, is_given ? PLAIN_DIGITS : PREDICTED_DIGITS);
}
