/* One seed weeds out what plainly does nothing. The best of the rest get more seeds, and if none
 * is then proved, those in doubt get twice as many. */
#include "analysis/advice/advice.h"

#include <math.h>

#include "analysis/arithmetic/durability.h"

#define WORTHWHILE_SHARE 0.05
/* A backlog that is only a little smaller is still growing. */
#define WORTHWHILE_SHARE_OF_BACKLOG 0.25

enum { MOST_CONFIRMED = 3, TESTS_OF_EACH = 2, MOST_TESTS = 3 * MOST_CONFIRMED };

const char *advice_status_name(enum advice_status status)
{
    static const char *const names[] = {
        [ADVICE_HELPS] = "helps",
        [ADVICE_UNCONFIRMED] = "unconfirmed",
        [ADVICE_ONLY_DELAYS] = "only delays the errors",
        [ADVICE_WITHIN_NOISE] = "within noise",
        [ADVICE_NO_HELP] = "no help",
    };
    return names[status];
}

static void clear_advice(void *item)
{
    g_clear_pointer(&((struct advice *)item)->prices, g_array_unref);
}

static bool is_cleared(const struct finding *finding, const struct variant *changed)
{
    for (guint i = 0; finding && i < changed->outcomes->len; i++) {
        const GArray *findings = ((const struct outcome *)changed->outcomes->pdata[i])->findings;
        for (guint rank = 0; rank < findings->len; rank++) {
            const struct finding *left = &g_array_index(findings, struct finding, rank);
            /* Brokers and disks are reported once, wherever they are worst. */
            bool is_named = finding->scope == SCOPE_PRODUCER || finding->scope == SCOPE_TOPIC;
            if (left->code == finding->code &&
                (!is_named || g_str_equal(left->entity, finding->entity)))
                return false;
        }
    }
    return finding != NULL;
}

static bool delays_errors(const struct advice *advice, const struct variant *baseline,
                          const struct variant *changed)
{
    static const struct symptom errors = {"errors",
                                          .metrics = {"records_failed", "records_refused"}};
    enum shift shift =
        effect_on(&errors, baseline, changed, (struct sensitivity){WORTHWHILE_SHARE, 1}).shift;
    return advice->proposal->symptom.name == unwritten_records.name &&
           (shift == SHIFT_BETTER || shift == SHIFT_UNSURE);
}

static enum advice_status judge(struct advice *advice, const struct variant *baseline,
                                const struct variant *changed, size_t claim_count)
{
    const struct symptom *symptom = &advice->proposal->symptom;
    bool is_first_look = changed->outcomes->len == 1;
    if (!symptom->name) {
        advice->effect = (struct effect){NAN, NAN, SHIFT_NONE};
        if (!advice->clears_finding)
            return ADVICE_NO_HELP;
        return is_first_look ? ADVICE_UNCONFIRMED : ADVICE_HELPS;
    }
    bool is_backlog =
        symptom->name == unwritten_records.name || symptom->name == unread_records.name;
    struct sensitivity sensitivity = {is_backlog ? WORTHWHILE_SHARE_OF_BACKLOG : WORTHWHILE_SHARE,
                                      claim_count};
    advice->effect = effect_on(symptom, baseline, changed, sensitivity);
    if (advice->effect.shift == SHIFT_BETTER)
        return ADVICE_HELPS;
    if (advice->effect.shift == SHIFT_UNSURE)
        return is_first_look ? ADVICE_UNCONFIRMED : ADVICE_WITHIN_NOISE;
    return delays_errors(advice, baseline, changed) ? ADVICE_ONLY_DELAYS : ADVICE_NO_HELP;
}

static void read_reruns(struct advice *advice, const struct variant *baseline,
                        const struct variant *changed, size_t claim_count)
{
    const struct outcome *worst = variant_worst_outcome(changed);
    clear_advice(advice);
    advice->clears_finding = is_cleared(advice->proposal->finding, changed);
    advice->weakens_durability =
        durability_weakened(&baseline->scenario->spec, &changed->scenario->spec) != NULL;
    advice->prices = prices_of(baseline, changed);
    advice->seeds = changed->outcomes->len;
    advice->run_id = ((const struct outcome *)changed->outcomes->pdata[0])->run_id;
    advice->severity = outcome_severity(worst);
    advice->worst_finding = advice->severity == SEVERITY_NOTE
                                ? FINDING_CODE_COUNT
                                : g_array_index(worst->findings, struct finding, 0).code;
    advice->status = judge(advice, baseline, changed, claim_count);
}

struct round {
    int64_t seeds;
    enum advice_status entrants; /* the first so many that have this status */
    guint most;
};

static bool rerun(const struct variant *variant, GArray *all, struct round round,
                  const struct rerun_plan *plan, GError **error)
{
    g_autoptr(GPtrArray) entrants = g_ptr_array_new();
    for (guint i = 0; i < all->len && entrants->len < round.most; i++)
        if (g_array_index(all, struct advice, i).status == round.entrants)
            g_ptr_array_add(entrants, &g_array_index(all, struct advice, i));
    if (entrants->len == 0)
        return true;

    /* Naming a stored run has every run reused that an earlier round made. */
    int64_t run_id = ((const struct outcome *)variant->outcomes->pdata[0])->run_id;
    g_autoptr(experiment_handle) experiment = experiment_new("advice", round.seeds);
    struct scenario *scenario =
        scenario_read_text(variant->scenario->resolved_text, variant->origin, NULL, error);
    if (!scenario || !experiment_add(experiment, scenario, variant->origin, run_id, error))
        return false;
    for (guint i = 0; i < entrants->len; i++) {
        const struct proposal *proposal = ((struct advice *)entrants->pdata[i])->proposal;
        scenario = proposal_apply(proposal, variant->scenario, error);
        if (!scenario || !experiment_add(experiment, scenario, proposal->action, run_id, error))
            return false;
    }
    if (!plan->run(plan->context, experiment, error))
        return false;
    for (guint i = 0; i < entrants->len; i++)
        read_reruns(entrants->pdata[i], experiment->variants->pdata[0],
                    experiment->variants->pdata[i + 1],
                    MIN((size_t)TESTS_OF_EACH * all->len, MOST_TESTS));
    return true;
}

/* 0 if it at least halves or doubles the symptom, or clears the finding. */
static int weakness(const struct advice *advice)
{
    struct effect effect = advice->effect;
    return !advice->clears_finding &&
           fmax(effect.before, effect.after) < 2 * fmin(effect.before, effect.after);
}

static int compare_numbers(double a, double b)
{
    return (a > b) - (a < b);
}

/* Whatever is safe comes first, and then whatever leaves least wrong. Proposals are in the order of
 * their findings, and the sort is stable. */
static int better_first(const void *left, const void *right)
{
    const struct advice *a = left, *b = right;
    const double keys[][2] = {
        {a->status, b->status},
        {a->weakens_durability, b->weakens_durability},
        {b->severity, a->severity},
        {weakness(a), weakness(b)},
        {!a->clears_finding, !b->clears_finding},
        {compare_numbers((double)(a->proposal - b->proposal), 0), 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return compare_numbers(keys[i][0], keys[i][1]);
    return 0;
}

static bool has_safe_cure(const GArray *sorted)
{
    const struct advice *best = (const struct advice *)sorted->data;
    return sorted->len > 0 && best->status == ADVICE_HELPS && !best->weakens_durability;
}

GArray *advice_try(const struct variant *variant, const GArray *proposals,
                   const struct rerun_plan *plan, GError **error)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct advice));
    g_array_set_clear_func(all, clear_advice);
    for (guint i = 0; i < proposals->len; i++) {
        struct advice advice = {&g_array_index(proposals, struct proposal, i),
                                .status = ADVICE_UNCONFIRMED};
        g_array_append_val(all, advice);
    }
    const struct round rounds[] = {
        {1, ADVICE_UNCONFIRMED, all->len},
        {plan->seeds, ADVICE_UNCONFIRMED, MOST_CONFIRMED},
        {2 * plan->seeds, ADVICE_WITHIN_NOISE, MOST_CONFIRMED},
        {2 * plan->seeds, ADVICE_UNCONFIRMED, MOST_CONFIRMED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rounds) && !has_safe_cure(all); i++) {
        if (!rerun(variant, all, rounds[i], plan, error))
            return NULL;
        g_array_sort(all, better_first);
    }
    return g_steal_pointer(&all);
}
