#include "analysis/search/sweep.h"

#include <math.h>

/* Smaller differences than this share decide nothing, and tell no points apart. */
#define NEGLIGIBLE_SHARE 0.02

enum { MOST_GOALS_SHOWN = 4 };

/* It is equal for the shards of one sweep, and for a sweep that is given again. */
static GChecksum *begin_fingerprint(const struct campaign *campaign, const GArray *axes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, BROKERSIM_VERSION "\n%" G_GINT64_FORMAT,
                    campaign->experiment->replications);
    for (guint i = 0; i < campaign->base->measures->len; i++)
        g_string_append_printf(text, "\n%s",
                               g_array_index(campaign->base->measures, struct measure, i).text);
    for (guint i = 0; i < axes->len; i++)
        g_string_append_printf(text, "\n%s %u", axis_at(axes, i)->key,
                               axis_at(axes, i)->values->len);
    GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)text->str, -1);
    return checksum;
}

struct plan_so_far {
    bool is_used[MOST_AXES][MOST_AXIS_VALUES];
    const char *refusals[MOST_AXES][MOST_AXIS_VALUES]; /* the latest of a point with that value */
    GChecksum *checksum;                               /* of every valid point's scenario too */
};

static bool plan_point(struct campaign *campaign, const GArray *axes, int64_t index, bool is_own,
                       struct plan_so_far *plan, GPtrArray *refusals, GError **error)
{
    int places[MOST_AXES];
    axes_places(axes, index, places);
    g_auto(GStrv) assignments = axes_assignments(axes, places);
    g_autoptr(GError) mistake = NULL;
    struct scenario *scenario = campaign_read(campaign, assignments, NULL, &mistake);
    if (!scenario) {
        g_autofree char *settings = g_strjoinv(" ", assignments);
        g_ptr_array_add(refusals,
                        g_strdup_printf("with %s: %s", settings, g_strchomp(mistake->message)));
        for (guint i = 0; i < axes->len; i++)
            plan->refusals[i][places[i]] = refusals->pdata[refusals->len - 1];
        return true;
    }
    for (guint i = 0; i < axes->len; i++)
        plan->is_used[i][places[i]] = true;
    /* Requirements change no run. */
    g_auto(GStrv) parts =
        g_regex_split_simple("^require = .*\\n", scenario->resolved_text, G_REGEX_MULTILINE, 0);
    for (char **part = parts; *part; part++)
        g_checksum_update(plan->checksum, (const guchar *)*part, -1);
    if (is_own)
        return campaign_add(campaign, scenario,
                            (struct point){index + 1, "grid", assignments, 0, 0}, error);
    scenario_free(scenario);
    return true;
}

/* The refusal of a value that no valid point has, or NULL. */
static const char *refusal_of_unused(const GArray *axes, const struct plan_so_far *plan)
{
    for (guint i = 0; i < axes->len; i++)
        for (guint k = 0; k < axis_at(axes, i)->values->len; k++)
            if (!plan->is_used[i][k])
                return plan->refusals[i][k];
    return NULL;
}

bool sweep_plan(struct campaign *campaign, const GArray *axes, struct shard shard,
                GPtrArray *refusals, GError **error)
{
    double size = axes_size(axes);
    if (size > MOST_SWEEP_POINTS ||
        size * (double)campaign->experiment->replications > MOST_SWEEP_RUNS)
        return REFUSE(
            error,
            "--vary makes %.0f points, and the limit is %d, in %d runs; take fewer values, "
            "or use tune",
            size, MOST_SWEEP_POINTS, MOST_SWEEP_RUNS);
    if (!campaign_check_axes(campaign, axes, error))
        return false;
    g_autoptr(GChecksum) checksum = begin_fingerprint(campaign, axes);
    struct plan_so_far plan = {.checksum = checksum};
    for (int64_t index = 0; index < (int64_t)size; index++)
        if (!plan_point(campaign, axes, index, (uint64_t)index % shard.count + 1 == shard.number,
                        &plan, refusals, error))
            return false;
    const char *refusal = refusal_of_unused(axes, &plan);
    campaign->experiment->fingerprint = g_strdup(g_checksum_get_string(checksum));
    return !refusal || REFUSE(error, "%s", refusal);
}

static bool is_negligible(double a, double b)
{
    return fabs(a - b) <= NEGLIGIBLE_SHARE * fmax(fabs(a), fabs(b));
}

/* NAN if no point has a value. */
static double spread_of(const struct experiment *experiment, const struct measure *measure)
{
    double lowest = NAN, highest = NAN;
    for (guint i = 0; i < experiment->variants->len; i++) {
        const struct variant *variant = experiment->variants->pdata[i];
        double value = outcomes_mean(variant->outcomes, measure).value;
        lowest = fmin(lowest, value);
        highest = fmax(highest, value);
    }
    return highest == 0 ? 0 : 1 - lowest / highest;
}

void sweep_choose_goals(struct campaign *campaign)
{
    /* Each is shown only if it spreads by at least that share. */
    static const struct {
        const char *name;
        enum preference prefer;
        double least_spread;
    } usual[] = {
        {"records_lost", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"records_failed", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"reassignment_s", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"rolling_restart_s", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"below_min_isr_s", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"catch_up_left_s", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"produced_records_per_s", PREFER_HIGHER, NEGLIGIBLE_SHARE},
        {"cost_total_usd_per_month", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"produce_latency_p99_ms", PREFER_LOWER, 0},
        {"e2e_latency_p99_ms", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"paused_partition_s", PREFER_LOWER, NEGLIGIBLE_SHARE},
        {"consumed_records_per_s", PREFER_NEITHER, 5 * NEGLIGIBLE_SHARE},
        {"cpu_busy", PREFER_LOWER, 0},
    };
    for (guint i = 0; i < campaign->goals->len; i++)
        if (goal_at(campaign, i)->prefer != PREFER_NEITHER)
            return;
    for (size_t i = 0; i < G_N_ELEMENTS(usual) && campaign->goals->len < MOST_GOALS_SHOWN; i++) {
        struct goal goal = {cluster_measure(usual[i].name), usual[i].prefer};
        bool is_shown = false;
        for (guint k = 0; k < campaign->goals->len; k++)
            is_shown |= g_str_equal(goal_at(campaign, k)->measure.text, goal.measure.text);
        if (!is_shown && spread_of(campaign->experiment, &goal.measure) >= usual[i].least_spread)
            g_array_append_val(campaign->goals, goal);
    }
}

static bool can_compete(const struct campaign *campaign, const struct variant *variant)
{
    for (guint i = 0; i < campaign->goals->len; i++)
        if (goal_at(campaign, i)->prefer != PREFER_NEITHER &&
            !outcomes_mean(variant->outcomes, &goal_at(campaign, i)->measure).is_trusted)
            return false;
    return variant_holds(variant);
}

/* A point that can compete, with its goals signed so that lower is better. */
struct rival {
    struct variant *variant;
    double losses[MOST_GOALS]; /* 0 for a goal that is only shown */
};

static GArray *rivals_of(const struct campaign *campaign)
{
    GArray *rivals = g_array_new(FALSE, FALSE, sizeof(struct rival));
    for (guint i = 0; i < campaign->experiment->variants->len; i++) {
        struct rival rival = {.variant = campaign->experiment->variants->pdata[i]};
        if (!can_compete(campaign, rival.variant))
            continue;
        for (guint k = 0; k < campaign->goals->len; k++)
            if (goal_at(campaign, k)->prefer != PREFER_NEITHER)
                rival.losses[k] = goal_loss(goal_at(campaign, k), rival.variant);
        g_array_append_val(rivals, rival);
    }
    return rivals;
}

static bool beats(const struct rival *rival, const struct rival *other, guint goal_count)
{
    bool is_better = false;
    for (guint i = 0; i < goal_count; i++) {
        if (is_negligible(rival->losses[i], other->losses[i]))
            continue;
        if (rival->losses[i] > other->losses[i])
            return false;
        is_better = true;
    }
    return is_better;
}

GPtrArray *sweep_front(const struct campaign *campaign)
{
    g_autoptr(GArray) rivals = rivals_of(campaign);
    const struct rival *all = (const struct rival *)rivals->data;
    GPtrArray *front = g_ptr_array_new();
    for (guint i = 0; i < rivals->len; i++) {
        bool is_beaten = false;
        for (guint k = 0; !is_beaten && k < rivals->len; k++)
            is_beaten = beats(&all[k], &all[i], campaign->goals->len);
        if (!is_beaten)
            g_ptr_array_add(front, all[i].variant);
    }
    return front;
}
