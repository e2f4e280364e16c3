#include "analysis/search/tune.h"

#include <math.h>

#include "analysis/experiments/differences.h"
#include "models/observer/bill.h"

enum { FINALISTS = 3, SCREENED_AT_LEAST = 10, SCREENED_FOR_EACH_AXIS = 6, SHORTENING = 8 };

/* Of the objective. Changes that gain less than this in all are not worth making. */
#define NEGLIGIBLE_SHARE 0.01
#define LEAST_MEASURED_NS (5 * NS_PER_S)

/* Whether the run's first part speaks for all of it. */
static bool is_steady(const struct spec *spec)
{
    bool steady = spec->event_count == 0;
    for (int32_t i = 0; i < spec->excerpt_count; i++)
        steady &= spec->excerpts[i].from_ns == AS_SUMMARY;
    for (const struct producer_spec *each = spec->producers;
         each < spec->producers + spec->producer_count; each++)
        steady &= !each->rate_shape.point_count && !each->bursts.every_ns && each->start_ns == 0 &&
                  each->stop_ns >= spec->duration_ns;
    for (int32_t i = 0; i < spec->group_count; i++)
        steady &= spec->groups[i].start_ns == 0 && spec->groups[i].stop_ns >= spec->duration_ns;
    for (int32_t i = 0; i < spec->topic_count; i++)
        steady &= spec->topics[i].backlog_records == 0;
    return steady;
}

/* A part of the run would miss a floor on a count that the whole meets. */
static bool needs_whole_count(const struct requirement *requirement)
{
    enum formula formula = requirement->measure.metric->formula;
    return (formula == FORMULA_COUNT || formula == FORMULA_TOTAL || formula == FORMULA_LEVEL) &&
           requirement->comparator != BELOW && requirement->comparator != AT_MOST &&
           requirement->bound > 0;
}

static bool stays_steady(const struct campaign *campaign, const struct axis *axis)
{
    const struct spec *base = &campaign->base->spec;
    bool stays = true;
    for (guint i = 0; stays && i < axis->values->len; i++) {
        g_autofree char *assignment = g_strconcat(axis->key, "=", axis->values->pdata[i], NULL);
        struct scenario *each = campaign_read(campaign, (char *[]){assignment, NULL}, NULL, NULL);
        stays = !each || (is_steady(&each->spec) && each->spec.duration_ns == base->duration_ns &&
                          each->spec.warmup_ns == base->warmup_ns);
        scenario_free(each);
    }
    return stays;
}

static bool may_shorten(const struct tuning *tuning)
{
    const struct scenario *base = tuning->campaign->base;
    bool may = is_steady(&base->spec);
    for (guint i = 0; may && i < base->requirements->len; i++)
        may = !needs_whole_count(&g_array_index(base->requirements, struct requirement, i));
    for (guint i = 0; may && i < tuning->axes->len; i++)
        may = stays_steady(tuning->campaign, axis_at(tuning->axes, i));
    return may;
}

static char **shortening_of(const struct spec *spec)
{
    int64_t measured_ns =
        greatest((spec->duration_ns - spec->warmup_ns) / SHORTENING, LEAST_MEASURED_NS);
    if (spec->warmup_ns + measured_ns >= spec->duration_ns || spec->tick_ns > measured_ns)
        return NULL;
    char **assignments = g_new0(char *, 3);
    assignments[0] = g_strdup_printf("warmup=%" G_GINT64_FORMAT "ns", spec->warmup_ns);
    assignments[1] =
        g_strdup_printf("duration=%" G_GINT64_FORMAT "ns", spec->warmup_ns + measured_ns);
    return assignments;
}

bool tuning_plan(struct tuning *tuning, GError **error)
{
    struct campaign *campaign = tuning->campaign;
    tuning->candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    tuning->exclusions = g_ptr_array_new_with_free_func(g_free);
    tuning->shortening = may_shorten(tuning) ? shortening_of(&campaign->base->spec) : NULL;
    if (!tuning->budget)
        tuning->budget = SCREENED_AT_LEAST + SCREENED_FOR_EACH_AXIS * tuning->axes->len;
    campaign->expected_trials =
        (guint)(fmin((double)tuning->budget, axes_size(tuning->axes)) + FINALISTS +
                tuning->axes->len + 2 * (double)campaign->experiment->replications);
    if (!campaign_check_axes(campaign, tuning->axes, error) || !screening_plan(tuning, error))
        return false;
    const struct variant *first = campaign->experiment->variants->pdata[0];
    const char *missing = bill_missing_price(&first->scenario->spec);
    if (!missing || !g_str_has_prefix(goal_at(campaign, 0)->measure.metric->name, "cost_total"))
        return true;
    return REFUSE(error, "%s: a price is unknown; give the brokers %s", campaign->path, missing);
}

/* Those that hold by their loss, then the others by how nearly they do, then the refused. */
static int by_rank(const void *left, const void *right, void *context)
{
    const struct tuning *tuning = context;
    const struct variant *a = ((const struct candidate *)left)->variant,
                         *b = ((const struct candidate *)right)->variant;
    if (!a || !b)
        return !a - !b;
    double a_key = -slack_of(tuning, a), b_key = -slack_of(tuning, b);
    if (a_key < 0 && b_key < 0) {
        a_key = loss_of(tuning, a);
        b_key = loss_of(tuning, b);
    }
    return (a_key > b_key) - (a_key < b_key);
}

static const struct variant *add_in_full(struct campaign *campaign, struct point point,
                                         GError **error)
{
    struct scenario *scenario = campaign_read(campaign, point.assignments, NULL, error);
    return scenario ? campaign_add(campaign, scenario, point, error) : NULL;
}

/* Runs a few in full, from the `first`, and ranks them again. */
static bool hold_final(struct tuning *tuning, guint first, guint count, GError **error)
{
    if (!tuning->shortening)
        return true;
    for (struct candidate *each = candidate_at(tuning, first);
         each < candidate_at(tuning, first) + count; each++) {
        struct point point = {0, "final", each->variant->point.assignments,
                              tuning->campaign->base->spec.seed, 1};
        each->variant = add_in_full(tuning->campaign, point, error);
        if (!each->variant)
            return false;
    }
    if (!campaign_run(tuning->campaign, error))
        return false;
    g_qsort_with_data(candidate_at(tuning, first), (int)count, sizeof(struct candidate), by_rank,
                      tuning);
    return true;
}

static const struct variant *add_on_fresh_seeds(struct tuning *tuning, const char *stage,
                                                char **assignments, GError **error)
{
    struct campaign *campaign = tuning->campaign;
    return add_in_full(campaign,
                       (struct point){0, stage, assignments, campaign->base->spec.seed + 1,
                                      campaign->experiment->replications},
                       error);
}

static bool differs_in_effect(const struct scenario *a, const struct scenario *b)
{
    g_autoptr(GArray) differences = differences_between(a, b);
    return differences->len > 0;
}

/* A search leaves settings that do not matter wherever it last tried them, and they may cost what
 * the objective does not measure. So each is put back in turn, and stays so if that loses nothing.
 */
static const struct variant *trim(struct tuning *tuning, const struct variant *finalist,
                                  GError **error)
{
    struct campaign *campaign = tuning->campaign;
    double loss = loss_of(tuning, finalist), most_loss = loss + NEGLIGIBLE_SHARE * fabs(loss);
    const struct variant *kept = finalist;
    for (char **idle = finalist->point.assignments; *idle && kept->point.assignments[1]; idle++) {
        g_autoptr(GPtrArray) others = g_ptr_array_new_null_terminated(1, NULL, TRUE);
        for (char **each = kept->point.assignments; *each; each++)
            if (!g_str_equal(*each, *idle))
                g_ptr_array_add(others, *each);
        struct point point = {0, "trimming", (char **)others->pdata, campaign->base->spec.seed, 1};
        struct scenario *scenario = campaign_read(campaign, point.assignments, NULL, NULL);
        if (!scenario || !differs_in_effect(scenario, kept->scenario)) {
            scenario_free(scenario);
            continue;
        }
        const struct variant *trial = campaign_add(campaign, scenario, point, error);
        if (!trial || !campaign_run(campaign, error))
            return NULL;
        if (slack_of(tuning, trial) > 0 && loss_of(tuning, trial) <= most_loss)
            kept = trial;
    }
    return kept;
}

static bool try_fresh_seeds(struct tuning *tuning, const struct variant *variant, GError **error)
{
    const struct variant *confirmation =
        add_on_fresh_seeds(tuning, "confirmation", variant->point.assignments, error);
    if (!confirmation || !campaign_run(tuning->campaign, error))
        return false;
    *(slack_of(tuning, confirmation) > 0 ? &tuning->winner : &tuning->closest) = confirmation;
    return true;
}

static bool confirm(struct tuning *tuning, const struct variant *finalist, GError **error)
{
    if (slack_of(tuning, finalist) <= 0)
        return true;
    const struct variant *trimmed = trim(tuning, finalist, error);
    return trimmed && try_fresh_seeds(tuning, trimmed, error) &&
           (tuning->winner || trimmed == finalist || try_fresh_seeds(tuning, finalist, error));
}

static void judge_winner(struct tuning *tuning)
{
    const struct goal *goal = goal_at(tuning->campaign, 0);
    tuning->change = variant_change(tuning->baseline, tuning->winner, &goal->measure, 1);
    double gain = goal->prefer == PREFER_HIGHER ? tuning->change.mean : -tuning->change.mean;
    tuning->is_improvement =
        slack_of(tuning, tuning->baseline) <= 0 || gain > tuning->change.margin;
}

const struct variant *tuning_choice(const struct tuning *tuning)
{
    if (tuning->is_improvement)
        return tuning->winner;
    return slack_of(tuning, tuning->baseline) > 0 ? tuning->baseline : NULL;
}

bool tuning_find(struct tuning *tuning, GError **error)
{
    if (!screening_run(tuning, error))
        return false;
    g_array_sort_with_data(tuning->candidates, by_rank, tuning);
    guint holding = 0;
    while (holding < tuning->screened &&
           slack_of(tuning, candidate_at(tuning, holding)->variant) > 0)
        holding++;
    tuning->baseline = add_on_fresh_seeds(tuning, "baseline", (char *[]){NULL}, error);
    if (!tuning->baseline)
        return false;
    for (guint first = 0; first < holding && !tuning->winner; first += FINALISTS) {
        guint count = MIN(FINALISTS, holding - first);
        if (!hold_final(tuning, first, count, error))
            return false;
        for (guint i = first; i < first + count && !tuning->winner; i++)
            if (!confirm(tuning, candidate_at(tuning, i)->variant, error))
                return false;
    }
    if (!campaign_run(tuning->campaign, error))
        return false;
    if (tuning->winner)
        judge_winner(tuning);
    else if (!tuning->closest)
        tuning->closest = candidate_at(tuning, 0)->variant;
    campaign_conclude(tuning->campaign, "winner", tuning_choice(tuning),
                      goal_at(tuning->campaign, 0)->measure.text);
    return true;
}

void tuning_clear(struct tuning *tuning)
{
    g_array_unref(tuning->candidates);
    g_ptr_array_unref(tuning->exclusions);
    g_strfreev(tuning->shortening);
}
