/* The search. What a round tries does not depend on the number of jobs. */
#include "analysis/search/capacity.h"

#include <math.h>

/* It ends when what holds and what does not are this close. */
#define CLOSE_RATIO 1.025
#define LONGEST_STRIDE 8.0
#define LOWEST_FACTOR 0.002

enum { TRIALS_OF_A_LIMIT = 8 };

static const double curve_shares[] = {0.1, 0.25, 0.5, 0.65, 0.8, 0.9};

/* Where the fullest of those resources fills whose load is in proportion to the traffic. */
static double predicted_factor(const struct probe *probe)
{
    const GArray *loads = probe_outcome(probe)->loads;
    for (guint i = 0; i < loads->len; i++) {
        const struct load *load = &g_array_index(loads, struct load, i);
        if (grows_with_traffic(probe, load))
            return probe->factor / load->ratio;
    }
    return INFINITY;
}

/* Returns whether there is more to try. */
static bool choose_next(const struct limit *limit, double factors[2])
{
    double low = limit->held.factor, high = limit->broken.variant ? limit->broken.factor : INFINITY;
    /* A load that levels off just short of full would have it creep up without end. */
    double guess = limit->probes->len < TRIALS_OF_A_LIMIT
                       ? predicted_factor(limit->held.variant ? &limit->held : &limit->broken)
                       : INFINITY;
    double below = guess / sqrt(CLOSE_RATIO * 0.995), above = guess * sqrt(CLOSE_RATIO * 0.995);
    if (below > low && above < fmin(high, low > 0 ? low * LONGEST_STRIDE : INFINITY)) {
        factors[0] = below;
        factors[1] = above;
    } else if (low == 0) {
        factors[0] = high / 2;
        factors[1] = high / LONGEST_STRIDE;
    } else if (isinf(high)) {
        factors[0] = low * (guess < low * CLOSE_RATIO ? 1.02 : 3);
        factors[1] = low * (guess < low * CLOSE_RATIO ? 1.5 : LONGEST_STRIDE);
    } else {
        factors[0] = low * cbrt(high / low);
        factors[1] = high / cbrt(high / low);
    }
    return high > low * CLOSE_RATIO && high > LOWEST_FACTOR && low < limit->highest_factor;
}

static bool add_pair(struct capacity *capacity, struct limit *limit, const double factors[2],
                     GError **error)
{
    return (factors[0] >= limit->highest_factor ||
            capacity_add_probe(capacity, limit, factors[0], error)) &&
           capacity_add_probe(capacity, limit, fmin(factors[1], limit->highest_factor), error);
}

/* Every other case must hold at the rate that the worst so far does. Of those that do not, the most
 * loaded takes its place. */
static bool challenge_worst(struct capacity *capacity, GPtrArray *cases, GError **error)
{
    struct limit *worst = cases->pdata[0];
    double held = worst->held.factor;
    guint worse = 0;
    for (guint i = 1; i < cases->len; i++) {
        struct limit *other = cases->pdata[i];
        if (other->broken.variant && other->broken.factor <= held &&
            (!worse || predicted_factor(&other->broken) <
                           predicted_factor(&((struct limit *)cases->pdata[worse])->broken)))
            worse = i;
    }
    if (worse) {
        cases->pdata[0] = cases->pdata[worse];
        cases->pdata[worse] = worst;
        /* Cases that are alike differ by little. */
        return add_pair(capacity, cases->pdata[0],
                        (double[]){held * 0.8, held / (CLOSE_RATIO * 0.999)}, error);
    }
    for (guint i = 1; i < cases->len; i++) {
        struct limit *other = cases->pdata[i];
        if (other->held.factor < held && !capacity_add_probe(capacity, other, held, error))
            return false;
    }
    return true;
}

static bool plan_round(struct capacity *capacity, GPtrArray *cases, GError **error)
{
    for (guint i = 0; i < cases->len; i++)
        limit_review(cases->pdata[i]);
    struct limit *worst = cases->len ? cases->pdata[0] : NULL;
    if (!worst || worst->probes->len == 0 || worst->obstacle)
        return true;
    double factors[2];
    if (choose_next(worst, factors))
        return add_pair(capacity, worst, factors, error);
    return !worst->held.variant || challenge_worst(capacity, cases, error);
}

static bool narrow_down(struct capacity *capacity, GError **error)
{
    const struct experiment *experiment = capacity->campaign->experiment;
    while (experiment->finished_trials < experiment->trials->len) {
        if (!campaign_run(capacity->campaign, error))
            return false;
        for (enum condition condition = 0; condition < CONDITION_COUNT; condition++)
            if (!plan_round(capacity, capacity->cases[condition], error))
                return false;
    }
    return true;
}

static bool plan_the_rest(struct capacity *capacity, GError **error)
{
    struct limit *whole = limit_under(capacity, CONDITION_WHOLE);
    double held = whole->held.factor;
    for (size_t i = 0; i < G_N_ELEMENTS(curve_shares); i++) {
        bool is_known = false;
        for (guint k = 0; k < whole->probes->len; k++)
            is_known |= fabs(probe_at(whole, k)->factor / held - curve_shares[i]) < 0.05;
        if (!is_known && !capacity_add_probe(capacity, whole, curve_shares[i] * held, error))
            return false;
    }
    capacity_add_outages(capacity);
    for (enum condition condition = CONDITION_BROKER_DOWN; condition <= CONDITION_ZONE_DOWN;
         condition++) {
        struct limit *limit = limit_under(capacity, condition);
        double parts = capacity->cases[condition]->len + capacity->untried_cases[condition];
        if (limit && !add_pair(capacity, limit, (double[]){(1 - 1 / parts) * held, held}, error))
            return false;
    }
    capacity_add_compacting(capacity);
    struct limit *compacting = limit_under(capacity, CONDITION_COMPACTING);
    if (compacting && !capacity_add_probe(capacity, compacting, held, error))
        return false;
    capacity_add_relief(capacity);
    struct limit *relieved = limit_under(capacity, CONDITION_RELIEVED);
    if (!relieved)
        return true;
    relieved->highest_factor = FURTHEST_NEXT_LIMIT * held;
    return capacity_add_probe(capacity, relieved, held * 1.25, error);
}

static void free_limit(void *item)
{
    struct limit *limit = item;
    g_free(limit->words);
    g_ptr_array_unref(limit->sets);
    g_array_unref(limit->probes);
    g_free(limit);
}

bool capacity_plan(struct capacity *capacity, struct campaign *campaign, char **producers,
                   GError **error)
{
    *capacity = (struct capacity){.campaign = campaign, .producers = producers};
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++)
        capacity->cases[condition] = g_ptr_array_new_with_free_func(free_limit);
    struct limit *whole = capacity_add_case(capacity, CONDITION_WHOLE, g_strdup("all up"));
    campaign->expected_trials =
        (guint)campaign->experiment->replications *
        (CONDITION_COUNT * TRIALS_OF_A_LIMIT + (int)G_N_ELEMENTS(curve_shares));
    if (!capacity_choose_producers(capacity, error))
        return false;
    double first = fmin(1, 1e6 / capacity->records_per_s);
    return capacity_prepare_probes(capacity, first, error) &&
           add_pair(capacity, whole, (double[]){first / 2, first}, error);
}

bool capacity_find(struct capacity *capacity, GError **error)
{
    const struct limit *whole = limit_under(capacity, CONDITION_WHOLE);
    if (!narrow_down(capacity, error) ||
        (whole->held.variant && !(plan_the_rest(capacity, error) && narrow_down(capacity, error))))
        return false;
    capacity->knee = limit_knee(whole);
    return true;
}

void capacity_clear(struct capacity *capacity)
{
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++)
        g_clear_pointer(&capacity->cases[condition], g_ptr_array_unref);
}
