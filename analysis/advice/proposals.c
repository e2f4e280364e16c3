#include "analysis/advice/adviser.h"

/* Each costs a rerun. */
enum { MOST_FOR_FIRST_FINDING = 4, MOST_FOR_OTHERS = 2, MOST_PROPOSALS = 10 };

void no_remedy(G_GNUC_UNUSED struct adviser *adviser)
{
}

static remedy_fn *const remedies[FINDING_CODE_COUNT] = {
#define KIND(constant, code, severity, remedy, meaning) [constant] = (remedy),
#include "analysis/findings/kinds.inc"
#undef KIND
};

struct scenario *proposal_apply(const struct proposal *proposal, const struct scenario *scenario,
                                GError **error)
{
    return scenario_read_text(scenario->resolved_text, "advice",
                              &(struct scenario_overrides){.sets = (char **)proposal->sets->pdata},
                              error);
}

static void clear_proposal(void *item)
{
    g_ptr_array_unref(((struct proposal *)item)->sets);
}

/* The reader knows which settings a client, a version or the rest of the scenario rules out. */
static bool is_worth_trying(const struct adviser *adviser, guint index)
{
    const struct proposal *all = (struct proposal *)adviser->proposals->data;
    if (all[index].sets->len == 0)
        return false;
    for (guint i = 0; i < index; i++)
        if (g_strv_equal((const char **)all[i].sets->pdata, (const char **)all[index].sets->pdata))
            return false;
    struct scenario *changed = proposal_apply(&all[index], adviser->scenario, NULL);
    if (!changed)
        return false;
    bool differs = !g_str_equal(changed->resolved_text, adviser->scenario->resolved_text);
    scenario_free(changed);
    return differs;
}

/* Of those from `first` on. */
static void keep_the_best(struct adviser *adviser, guint first)
{
    guint most = MIN(first + (first ? MOST_FOR_OTHERS : MOST_FOR_FIRST_FINDING), MOST_PROPOSALS);
    for (guint i = first; i < adviser->proposals->len;)
        if (i < most && is_worth_trying(adviser, i))
            i++;
        else
            g_array_remove_index(adviser->proposals, i);
}

static void treat_findings(struct adviser *adviser, enum severity gravest, enum severity mildest)
{
    const GArray *findings = adviser->evidence->findings;
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        enum severity severity = finding_severity(finding);
        if (severity < gravest || severity > mildest)
            continue;
        guint first = adviser->proposals->len;
        adviser->finding = finding;
        adviser->subject = subject_at(adviser->evidence, finding->scope, finding->index);
        adviser->symptom = (struct symptom){0};
        remedies[finding->code](adviser);
        keep_the_best(adviser, first);
    }
}

static void treat_requirement(struct adviser *adviser, const struct requirement *requirement)
{
    guint first = adviser->proposals->len;
    adviser->finding = NULL;
    adviser->symptom =
        (struct symptom){requirement->measure.text, .measure = &requirement->measure};
    shorten_stages(adviser, requirement);
    keep_the_best(adviser, first);
}

GArray *proposals_make(const struct variant *variant, const struct evidence *evidence)
{
    struct adviser adviser = {variant->scenario, evidence,
                              .proposals = g_array_new(FALSE, FALSE, sizeof(struct proposal))};
    g_array_set_clear_func(adviser.proposals, clear_proposal);
    treat_findings(&adviser, SEVERITY_OVERLOAD, SEVERITY_RISK);
    if (variant_first_miss(variant))
        treat_requirement(&adviser, variant_first_miss(variant));
    /* The rest can wait until nothing graver is left to treat. */
    if (adviser.proposals->len == 0)
        treat_findings(&adviser, SEVERITY_DISRUPTION, SEVERITY_LIMIT);
    if (adviser.proposals->len == 0 &&
        outcome_severity(variant->outcomes->pdata[0]) == SEVERITY_NOTE)
        treat_findings(&adviser, SEVERITY_NOTE, SEVERITY_NOTE);
    return adviser.proposals;
}
