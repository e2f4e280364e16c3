/* The search. Each round has two probes for each open limit, whatever the number of jobs. */
#include "analysis/search/capacity.h"

#include <math.h>

#include "analysis/schedule.h"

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
        if (grows_with_traffic(load))
            return probe->factor / load->ratio;
    }
    return INFINITY;
}

/* Returns whether there is more to try. */
static bool choose_next(const struct limit *limit, double factors[2])
{
    double low = limit->held.factor, high = limit->broken.variant ? limit->broken.factor : INFINITY;
    double guess = predicted_factor(limit->held.variant ? &limit->held : &limit->broken);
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
    return high > low * CLOSE_RATIO && high > LOWEST_FACTOR;
}

static bool add_pair(struct capacity *capacity, struct limit *limit, const double factors[2],
                     GError **error)
{
    return capacity_add_probe(capacity, limit, factors[0], error) &&
           capacity_add_probe(capacity, limit, factors[1], error);
}

/* No lower rate brings back a partition that has too few replicas. */
static bool fails_at_any_rate(const struct limit *limit)
{
    return !limit->held.variant &&
           outcome_value(probe_outcome(&limit->broken), "below_min_isr_s") >
               probe_outcome(&limit->broken)->measured_s / 2 &&
           outcome_value(probe_outcome(&limit->broken), "isr_shrinks") == 0;
}

static bool narrow_down(struct capacity *capacity, GError **error)
{
    const struct experiment *experiment = capacity->campaign->experiment;
    while (experiment->finished_trials < experiment->trials->len) {
        if (!campaign_run(capacity->campaign, error))
            return false;
        for (struct limit *limit = capacity->limits; limit < capacity->limits + CONDITION_COUNT;
             limit++) {
            double factors[2];
            limit_review(limit);
            if (limit->probes->len > 0 && !fails_at_any_rate(limit) &&
                choose_next(limit, factors) && !add_pair(capacity, limit, factors, error))
                return false;
        }
    }
    return true;
}

static int32_t initial_brokers_in(const struct spec *spec, int32_t zone)
{
    int32_t count = 0;
    for (int32_t i = 0; i < spec_broker_count(spec); i++)
        count += spec_broker_at(spec, i).is_initial &&
                 (zone < 0 || spec_broker_at(spec, i).zone == zone);
    return count;
}

/* The first broker is taken down, and the zone with the most. Returns the share that is left. */
static double describe_outage(const struct spec *spec, enum condition condition,
                              struct limit *limit)
{
    int32_t zone = 0, all = initial_brokers_in(spec, -1);
    for (int32_t i = 1; i < spec->network.zone_count; i++)
        zone = initial_brokers_in(spec, i) > initial_brokers_in(spec, zone) ? i : zone;
    int32_t down = condition == CONDITION_ZONE_DOWN ? initial_brokers_in(spec, zone) : 1;
    if (down == all || (condition == CONDITION_ZONE_DOWN && down == 1))
        return 0;
    const char *name = spec->network.zone_names[zone];
    int32_t id = spec->broker_entries[0].ids[0];
    bool is_zone = condition == CONDITION_ZONE_DOWN;
    if (is_zone)
        limit->words = g_strdup_printf("zone %s down", name);
    else if (initial_brokers_in(spec, zone) == 1)
        limit->words = g_strdup_printf("broker-%d and so its zone down", id);
    else
        limit->words = g_strdup_printf("broker-%d down", id);
    g_autofree char *target =
        is_zone ? g_strdup_printf("zone = \"%s\"", name) : g_strdup_printf("broker = %d", id);
    limit->events = g_strdup_printf("events={ at = 0s; action = stop; %s; }", target);
    return 1 - (double)down / all;
}

static bool plan_the_rest(struct capacity *capacity, GError **error)
{
    struct limit *whole = &capacity->limits[CONDITION_WHOLE];
    double held = whole->held.factor;
    for (size_t i = 0; i < G_N_ELEMENTS(curve_shares); i++) {
        bool is_known = false;
        for (guint k = 0; k < whole->probes->len; k++)
            is_known |= fabs(probe_at(whole, k)->factor / held - curve_shares[i]) < 0.05;
        if (!is_known && !capacity_add_probe(capacity, whole, curve_shares[i] * held, error))
            return false;
    }
    for (enum condition condition = CONDITION_BROKER_DOWN; condition < CONDITION_COUNT;
         condition++) {
        struct limit *limit = &capacity->limits[condition];
        double share = describe_outage(&capacity->campaign->base->spec, condition, limit);
        if (share > 0 && !add_pair(capacity, limit, (double[]){share * held, held}, error))
            return false;
    }
    return true;
}

bool capacity_plan(struct capacity *capacity, struct campaign *campaign, char **producers,
                   GError **error)
{
    *capacity = (struct capacity){.campaign = campaign, .producers = producers};
    for (enum condition condition = 0; condition < CONDITION_COUNT; condition++)
        capacity->limits[condition].probes = g_array_new(FALSE, FALSE, sizeof(struct probe));
    struct limit *whole = &capacity->limits[CONDITION_WHOLE];
    whole->words = g_strdup("all up");
    whole->events = g_strdup("events=()");
    campaign->expected_trials =
        (guint)campaign->experiment->replications *
        (CONDITION_COUNT * TRIALS_OF_A_LIMIT + (int)G_N_ELEMENTS(curve_shares));
    if (!capacity_choose_producers(capacity, error))
        return false;
    double first = fmin(1, 1e6 / capacity->records_per_s);
    return add_pair(capacity, whole, (double[]){first / 2, first}, error);
}

bool capacity_find(struct capacity *capacity, GError **error)
{
    const struct limit *whole = &capacity->limits[CONDITION_WHOLE];
    if (!narrow_down(capacity, error) ||
        (whole->held.variant && !(plan_the_rest(capacity, error) && narrow_down(capacity, error))))
        return false;
    capacity_review(capacity);
    campaign_conclude(capacity->campaign, "knee", capacity->knee.variant, NULL);
    for (const struct limit *limit = capacity->limits; limit < capacity->limits + CONDITION_COUNT;
         limit++) {
        campaign_conclude(capacity->campaign, "limit", limit->held.variant, NULL);
        campaign_conclude(capacity->campaign, "gives_way", limit->broken.variant,
                          limit->first ? limit->first->name : NULL);
    }
    return true;
}

void capacity_clear(struct capacity *capacity)
{
    for (struct limit *limit = capacity->limits; limit < capacity->limits + CONDITION_COUNT;
         limit++) {
        g_free(limit->words);
        g_free(limit->events);
        g_array_unref(limit->probes);
    }
}
