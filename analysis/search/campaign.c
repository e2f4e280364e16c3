#include "analysis/search/campaign.h"

#include "analysis/trials.h"

struct campaign *campaign_new(const char *command, const char *path,
                              struct scenario_overrides overrides, int64_t replications,
                              GError **error)
{
    struct scenario *base = scenario_read_file(path, &overrides, error);
    if (!base)
        return NULL;
    struct campaign *campaign = g_new(struct campaign, 1);
    *campaign = (struct campaign){
        .path = path,
        .overrides = overrides,
        .base = base,
        .goals = g_array_new(FALSE, FALSE, sizeof(struct goal)),
        .experiment = experiment_new(command, replications),
        .conclusions = g_array_new(FALSE, FALSE, sizeof(struct conclusion)),
        .details = g_string_chunk_new(0),
    };
    return campaign;
}

void campaign_free(struct campaign *campaign)
{
    g_clear_pointer(&campaign->store, store_close);
    experiment_free(campaign->experiment);
    g_array_unref(campaign->conclusions);
    g_string_chunk_free(campaign->details);
    g_array_unref(campaign->goals);
    scenario_free(campaign->base);
    g_free(campaign);
}

bool campaign_add_goal(struct campaign *campaign, const char *text, const char *source,
                       enum preference prefer, GError **error)
{
    struct goal goal = {.prefer = prefer};
    if (campaign->goals->len == MOST_GOALS)
        return REFUSE(error, "%s: over the limit of %d metrics; query the database for more",
                      source, MOST_GOALS);
    if (!scenario_add_measure(campaign->base, text, source, &goal.measure, error))
        return false;
    g_array_append_val(campaign->goals, goal);
    return true;
}

struct scenario *campaign_read(const struct campaign *campaign, char **assignments, char **more,
                               GError **error)
{
    char **const lists[] = {campaign->overrides.sets, assignments, more};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        if (lists[i])
            g_strv_builder_addv(builder, (const char **)lists[i]);
    g_auto(GStrv) sets = g_strv_builder_end(builder);
    struct scenario_overrides overrides = campaign->overrides;
    overrides.sets = sets;
    struct scenario *scenario = scenario_read_file(campaign->path, &overrides, error);
    for (guint i = 0; scenario && i < campaign->goals->len; i++)
        if (!scenario_add_measure(scenario, goal_at(campaign, i)->measure.text, campaign->path,
                                  &(struct measure){0}, error))
            g_clear_pointer(&scenario, scenario_free);
    return scenario;
}

/* With the first value of every axis but one. NULL if that is no valid scenario. */
static char *resolve(const struct campaign *campaign, const GArray *axes, guint axis, int place)
{
    int places[MOST_AXES] = {0};
    places[axis] = place;
    g_auto(GStrv) assignments = axes_assignments(axes, places);
    struct scenario *scenario = campaign_read(campaign, assignments, NULL, NULL);
    char *text = scenario ? g_strdup(scenario->resolved_text) : NULL;
    scenario_free(scenario);
    return text;
}

bool campaign_check_axes(const struct campaign *campaign, const GArray *axes, GError **error)
{
    g_autofree char *first = resolve(campaign, axes, 0, 0);
    for (guint i = 0; first && i + 1 < axes->len; i++) {
        int count = (int)axis_at(axes, i)->values->len;
        bool is_overridden = count > 1;
        for (int place = 1; is_overridden && place < count; place++) {
            g_autofree char *other = resolve(campaign, axes, i, place);
            is_overridden = g_strcmp0(first, other) == 0;
        }
        if (is_overridden)
            return REFUSE(error,
                          "--vary %s gives the same scenario with every value; remove it, or the "
                          "later --vary that sets it too",
                          axis_at(axes, i)->key);
    }
    return true;
}

const struct variant *campaign_add(struct campaign *campaign, struct scenario *scenario,
                                   struct point point, GError **error)
{
    if (!point.number)
        point.number = campaign->experiment->variants->len + 1;
    if (!point.replications) {
        point.replications = campaign->experiment->replications;
        point.first_seed = scenario->spec.seed;
    }
    return experiment_add_point(campaign->experiment, scenario, point, error);
}

static void report_overall(void *context, double fraction)
{
    const struct campaign *campaign = context;
    double done = campaign->experiment->finished_trials, all = campaign->experiment->trials->len;
    campaign->progress.report(campaign->progress.context, (done + fraction * (all - done)) /
                                                              MAX(all, campaign->expected_trials));
}

bool campaign_run(struct campaign *campaign, GError **error)
{
    return experiment_run(campaign->experiment, campaign->store, campaign->jobs,
                          &(struct progress){report_overall, campaign}, error);
}

void campaign_conclude(struct campaign *campaign, const char *kind, const struct variant *variant,
                       const char *detail)
{
    struct conclusion conclusion = {
        kind, variant, detail ? g_string_chunk_insert(campaign->details, detail) : NULL};
    if (variant)
        g_array_append_val(campaign->conclusions, conclusion);
}

double goal_loss(const struct goal *goal, const struct variant *variant)
{
    double value = outcomes_mean(variant->outcomes, &goal->measure).value;
    return goal->prefer == PREFER_HIGHER ? -value : value;
}

const struct finding *variant_first_trouble(const struct variant *variant)
{
    const GArray *findings = variant_worst_outcome(variant)->findings;
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *finding = &g_array_index(findings, struct finding, i);
        if (finding_severity(finding) < SEVERITY_RISK ||
            finding->code == FINDING_RATE_UNSUSTAINABLE || finding->code == FINDING_COMPACTION_LOAD)
            return finding;
    }
    return NULL;
}

bool variant_holds(const struct variant *variant)
{
    return !variant_first_trouble(variant) && !variant_first_miss(variant);
}

bool variant_only_misses(const struct variant *variant)
{
    return variant_first_miss(variant) && !variant_first_trouble(variant);
}
