/* Which candidates to try: a first few that are far apart, then those that promise the most. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "analysis/arithmetic/durability.h"
#include "analysis/search/surrogate.h"
#include "analysis/search/tune.h"
#include "sim/random.h"

enum { POOL_SIZE = 4000, MOST_REFUSALS = 1000, EXCLUSIONS_KEPT = 4, SMALL_BUDGET = 32 };

#define LEAST_SLACK 0.05

struct prospect {
    struct candidate candidate;
    double at[MOST_AXES];
    double promise;
};

double loss_of(const struct tuning *tuning, const struct variant *variant)
{
    return goal_loss(goal_at(tuning->campaign, 0), variant);
}

double slack_of(const struct tuning *tuning, const struct variant *variant)
{
    double slack = variant_first_trouble(variant) ? -1 : 1;
    for (guint i = 0; i < variant->scenario->requirements->len; i++) {
        struct requirement_check check = variant_check(variant, i);
        /* A bound of 0, or a missing value, gives no distance, and so counts as far. */
        double distance = fmax(fmin(fabs(log(check.value / check.bound)), 1), LEAST_SLACK);
        slack = fmin(slack, requirement_is_missed(check.status) ? -distance : distance);
    }
    return outcomes_mean(variant->outcomes, &goal_at(tuning->campaign, 0)->measure).is_trusted
               ? slack
               : -1;
}

static void exclude(struct tuning *tuning, char **assignments, const char *reason)
{
    g_autofree char *settings = g_strjoinv(" ", assignments);
    g_autofree char *ending = g_strdup_printf(": %.*s", (int)strcspn(reason, "\n"), reason);
    for (guint i = 0; i < tuning->exclusions->len; i++)
        if (assignments[1] && g_str_has_suffix(tuning->exclusions->pdata[i], ending))
            return; /* One combination shows a reason well enough. */
    if (tuning->exclusions->len < EXCLUSIONS_KEPT)
        g_ptr_array_add(tuning->exclusions, g_strconcat(settings, ending, NULL));
}

/* NULL, with the reason in `error`, if it is no valid scenario or weakens durability. */
static struct scenario *read_allowed(const struct tuning *tuning, char **assignments,
                                     GError **error)
{
    struct scenario *scenario =
        campaign_read(tuning->campaign, assignments, tuning->shortening, error);
    const char *way = scenario && !tuning->may_weaken
                          ? durability_weakened(&tuning->campaign->base->spec, &scenario->spec)
                          : NULL;
    if (!way)
        return scenario;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED,
                "it weakens %s; allow that with --weaken-durability", way);
    scenario_free(scenario);
    return NULL;
}

/* A value that is refused alone may still be valid beside others, so it stays. */
static bool sift_axis(struct tuning *tuning, struct axis *axis, GError **error)
{
    g_autoptr(GError) last = NULL;
    bool is_any_allowed = false;
    for (guint i = 0; i < axis->values->len; i++) {
        g_autofree char *assignment = g_strconcat(axis->key, "=", axis->values->pdata[i], NULL);
        g_clear_error(&last);
        struct scenario *scenario = read_allowed(tuning, (char *[]){assignment, NULL}, &last);
        is_any_allowed |= scenario != NULL;
        scenario_free(scenario);
        if (g_error_matches(last, G_OPTION_ERROR, G_OPTION_ERROR_FAILED)) {
            exclude(tuning, (char *[]){assignment, NULL}, last->message);
            g_ptr_array_remove_index(axis->values, i--);
        }
    }
    if (!is_any_allowed)
        g_propagate_prefixed_error(error, g_steal_pointer(&last),
                                   "no value of %s can be tried: ", axis->key);
    return is_any_allowed;
}

static void locate(const struct tuning *tuning, const int *places, double *at)
{
    for (guint i = 0; i < tuning->axes->len; i++)
        at[i] = (double)places[i] / MAX(axis_at(tuning->axes, i)->values->len - 1, 1);
}

static bool is_tried(const struct tuning *tuning, const struct candidate *candidate)
{
    for (guint i = 0; i < tuning->candidates->len; i++)
        if (memcmp(candidate_at(tuning, i)->places, candidate->places, sizeof candidate->places) ==
            0)
            return true;
    return false;
}

static bool has_run(const struct candidate *candidate)
{
    return candidate->variant && candidate->variant->outcomes->len > 0;
}

/* The best that holds, or NULL. */
static const struct candidate *leader_of(const struct tuning *tuning)
{
    const struct candidate *leader = NULL;
    for (guint i = 0; i < tuning->candidates->len; i++) {
        const struct candidate *each = candidate_at(tuning, i);
        if (has_run(each) && slack_of(tuning, each->variant) > 0 &&
            (!leader || loss_of(tuning, each->variant) < loss_of(tuning, leader->variant)))
            leader = each;
    }
    return leader;
}

/* A grid that is too large to look through is sampled, half of it near the leader. */
static GArray *make_pool(const struct tuning *tuning)
{
    GArray *pool = g_array_new(FALSE, FALSE, sizeof(struct prospect));
    double size = axes_size(tuning->axes);
    struct stream stream = stream_at(tuning->campaign->base->spec.seed, tuning->candidates->len);
    const struct candidate *leader = leader_of(tuning);
    for (int index = 0; index < fmin(size, POOL_SIZE); index++) {
        struct prospect prospect = {0};
        int *places = prospect.candidate.places;
        axes_places(tuning->axes, index, places);
        for (guint i = 0; size > POOL_SIZE && i < tuning->axes->len; i++) {
            bool is_kept =
                leader && index % 2 && stream_below(&stream, (int32_t)tuning->axes->len) > 1;
            places[i] = is_kept
                            ? leader->places[i]
                            : stream_below(&stream, (int32_t)axis_at(tuning->axes, i)->values->len);
        }
        locate(tuning, places, prospect.at);
        if (!is_tried(tuning, &prospect.candidate))
            g_array_append_val(pool, prospect);
    }
    return pool;
}

/* Its distance from the nearest that was tried; for the very first, its nearness to the middle. */
static double remoteness(const struct tuning *tuning, const double *at)
{
    double nearest = INFINITY, from_middle = 0;
    for (guint k = 0; k < tuning->axes->len; k++)
        from_middle += fabs(at[k] - 0.5);
    for (guint i = 0; i < tuning->candidates->len; i++) {
        double other[MOST_AXES], distance = 0;
        locate(tuning, candidate_at(tuning, i)->places, other);
        for (guint k = 0; k < tuning->axes->len; k++)
            distance += sqrt(fabs(at[k] - other[k]));
        if (candidate_at(tuning, i)->variant)
            nearest = fmin(nearest, distance);
    }
    return isinf(nearest) ? -from_middle : nearest;
}

/* Shares count, and not amounts, unless the goal is 0 somewhere. An overload's latency counts only
 * as somewhat worse than the middle one, since it has no bound. */
static void reshape_losses(GArray *losses, double *best)
{
    double least_size = INFINITY;
    double *values = g_new(double, losses->len);
    for (guint i = 0; i < losses->len; i++)
        least_size = fmin(least_size, fabs(g_array_index(losses, struct sighting, i).value));
    double unit = least_size > 0 ? least_size : 1;
    for (guint i = 0; i < losses->len; i++)
        values[i] = g_array_index(losses, struct sighting, i).value =
            asinh(g_array_index(losses, struct sighting, i).value / unit);
    *best = asinh(*best / unit);
    double ceiling = gsl_stats_median(values, 1, losses->len) + 1;
    g_free(values);
    for (guint i = 0; i < losses->len; i++)
        g_array_index(losses, struct sighting, i).value =
            fmin(g_array_index(losses, struct sighting, i).value, ceiling);
}

/* Those that are yet to run are taken to turn out as guessed, which steers the next elsewhere. */
static struct surrogate *fit_with_pending(const struct tuning *tuning, GArray *sightings)
{
    g_autoptr(surrogate_handle) first = surrogate_fit(sightings, tuning->axes->len);
    guint seen = sightings->len;
    for (guint i = 0; i < tuning->candidates->len; i++) {
        struct sighting sighting = {0};
        if (!candidate_at(tuning, i)->variant || has_run(candidate_at(tuning, i)))
            continue;
        locate(tuning, candidate_at(tuning, i)->places, sighting.at);
        sighting.value = surrogate_guess(first, sighting.at).mean;
        g_array_append_val(sightings, sighting);
    }
    return sightings->len == seen ? g_steal_pointer(&first)
                                  : surrogate_fit(sightings, tuning->axes->len);
}

static GArray *sightings_of(const struct tuning *tuning,
                            double (*value_of)(const struct tuning *, const struct variant *))
{
    GArray *sightings = g_array_new(FALSE, FALSE, sizeof(struct sighting));
    for (guint i = 0; i < tuning->candidates->len; i++) {
        const struct candidate *each = candidate_at(tuning, i);
        struct sighting sighting = {.value = has_run(each) ? value_of(tuning, each->variant) : NAN};
        locate(tuning, each->places, sighting.at);
        if (!isnan(sighting.value))
            g_array_append_val(sightings, sighting);
    }
    return sightings;
}

/* The expected improvement, times the chance that it holds. */
static void weigh(const struct tuning *tuning, GArray *pool)
{
    const struct candidate *leader = leader_of(tuning);
    g_autoptr(GArray) slacks = sightings_of(tuning, slack_of);
    g_autoptr(GArray) losses = sightings_of(tuning, loss_of);
    double best = leader ? loss_of(tuning, leader->variant) : NAN;
    if (leader)
        reshape_losses(losses, &best);
    g_autoptr(surrogate_handle) slack = slacks->len ? fit_with_pending(tuning, slacks) : NULL;
    g_autoptr(surrogate_handle) loss = leader ? fit_with_pending(tuning, losses) : NULL;
    for (guint i = 0; i < pool->len; i++) {
        struct prospect *each = &g_array_index(pool, struct prospect, i);
        each->promise = slack ? chance_above_zero(surrogate_guess(slack, each->at))
                              : remoteness(tuning, each->at);
        if (loss)
            each->promise *= expected_improvement(surrogate_guess(loss, each->at), best);
    }
}

static int by_promise(const void *left, const void *right)
{
    const struct prospect *a = left, *b = right;
    return (a->promise < b->promise) - (a->promise > b->promise);
}

/* Adds the most promising that is allowed, if one is left. */
static bool add_next(struct tuning *tuning, GError **error)
{
    g_autoptr(GArray) pool = make_pool(tuning);
    weigh(tuning, pool);
    g_array_sort(pool, by_promise);
    for (guint i = 0; i < pool->len && tuning->candidates->len < tuning->screened + MOST_REFUSALS;
         i++) {
        struct candidate candidate = g_array_index(pool, struct prospect, i).candidate;
        g_auto(GStrv) assignments = axes_assignments(tuning->axes, candidate.places);
        g_autoptr(GError) refusal = NULL;
        struct scenario *scenario = read_allowed(tuning, assignments, &refusal);
        if (scenario)
            candidate.variant = campaign_add(
                tuning->campaign, scenario,
                (struct point){0, "screening", assignments, scenario->spec.seed, 1}, error);
        else
            exclude(tuning, assignments, refusal->message);
        g_array_append_val(tuning->candidates, candidate);
        tuning->screened += scenario != NULL;
        if (scenario)
            return candidate.variant;
    }
    return true;
}

static bool add_round(struct tuning *tuning, guint count, GError **error)
{
    for (guint i = 0; i < count && tuning->screened < tuning->budget; i++)
        if (!add_next(tuning, error))
            return false;
    return true;
}

bool screening_plan(struct tuning *tuning, GError **error)
{
    for (guint i = 0; i < tuning->axes->len; i++)
        if (!sift_axis(tuning, axis_at(tuning->axes, i), error))
            return false;
    if (!add_round(tuning, 2 * (tuning->axes->len + 1), error))
        return false;
    return tuning->screened > 0 || REFUSE(error, "no combination can be tried, as with %s",
                                          (const char *)tuning->exclusions->pdata[0]);
}

/* The size of a round does not follow the number of jobs, or the winner would. */
bool screening_run(struct tuning *tuning, GError **error)
{
    const struct experiment *experiment = tuning->campaign->experiment;
    while (experiment->finished_trials < experiment->trials->len)
        if (!campaign_run(tuning->campaign, error) ||
            !add_round(tuning, tuning->budget > SMALL_BUDGET ? 4 : 2, error))
            return false;
    return true;
}
