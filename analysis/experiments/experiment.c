#include "analysis/experiments/experiment.h"

static void free_variant(void *item)
{
    struct variant *variant = item;
    g_free(variant->label);
    g_free(variant->origin);
    g_strfreev(variant->point.assignments);
    scenario_free(variant->scenario);
    g_ptr_array_unref(variant->outcomes);
    g_free(variant);
}

static void clear_trial(void *item)
{
    struct trial *trial = item;
    g_free(trial->scenario_text);
    outcome_free(trial->outcome);
}

struct experiment *experiment_new(const char *command, int64_t replications)
{
    struct experiment *experiment = g_new0(struct experiment, 1);
    experiment->command = command;
    experiment->replications = replications;
    experiment->variants = g_ptr_array_new_with_free_func(free_variant);
    experiment->trials = g_array_new(FALSE, FALSE, sizeof(struct trial));
    g_array_set_clear_func(experiment->trials, clear_trial);
    return experiment;
}

void experiment_free(struct experiment *experiment)
{
    g_array_unref(experiment->trials);
    g_ptr_array_unref(experiment->variants);
    g_free(experiment->fingerprint);
    g_free(experiment);
}

char *variant_label_for(guint index)
{
    GString *label = g_string_new(NULL);
    for (guint rest = index + 1; rest > 0; rest = (rest - 1) / 26)
        g_string_prepend_c(label, (char)('A' + (rest - 1) % 26));
    return g_string_free(label, FALSE);
}

static char *text_with_seed(const struct variant *variant, uint64_t seed, GError **error)
{
    struct scenario *reseeded =
        scenario_read_text(variant->scenario->resolved_text, variant->origin,
                           &(struct scenario_overrides){.seed = &seed}, error);
    if (!reseeded)
        return NULL;
    char *text = g_strdup(reseeded->resolved_text);
    scenario_free(reseeded);
    return text;
}

static bool add_variant(struct experiment *experiment, struct variant draft, GError **error)
{
    struct variant *variant = g_memdup2(&draft, sizeof draft);
    variant->outcomes = g_ptr_array_new();
    g_ptr_array_add(experiment->variants, variant);
    for (int64_t i = 0; i < variant->point.replications; i++) {
        uint64_t seed = variant->point.first_seed + (uint64_t)i;
        char *text = text_with_seed(variant, seed, error);
        if (!text)
            return false;
        struct trial trial = {experiment, variant, i + 1, seed, .scenario_text = text};
        g_array_append_val(experiment->trials, trial);
    }
    return true;
}

static bool ask_of_baseline(const struct variant *baseline, const struct scenario *scenario,
                            GError **error)
{
    for (guint i = 0; i < scenario->requirements->len; i++) {
        const struct requirement *each =
            &g_array_index(scenario->requirements, struct requirement, i);
        if (each->is_relative &&
            !scenario_add_measure(baseline->scenario, each->measure.text, baseline->origin,
                                  &(struct measure){0}, error))
            return false;
    }
    return true;
}

bool experiment_add(struct experiment *experiment, struct scenario *scenario, const char *origin,
                    int64_t stored_run_id, GError **error)
{
    const struct variant *first = experiment->variants->len ? experiment->variants->pdata[0] : NULL;
    struct variant variant = {
        .label = variant_label_for(experiment->variants->len),
        .origin = g_strdup(origin),
        .scenario = scenario,
        .stored_run_id = stored_run_id,
        .point = {.first_seed = (first ? first->scenario : scenario)->spec.seed,
                  .replications = experiment->replications},
        .baseline = experiment->has_baseline ? first : NULL,
    };
    return add_variant(experiment, variant, error) &&
           (!variant.baseline || ask_of_baseline(variant.baseline, scenario, error));
}

const struct variant *experiment_add_point(struct experiment *experiment, struct scenario *scenario,
                                           struct point point, GError **error)
{
    point.assignments = g_strdupv(point.assignments);
    struct variant variant = {
        .label = g_strdup_printf("%" G_GINT64_FORMAT, point.number),
        .origin = g_strjoinv(" ", point.assignments),
        .scenario = scenario,
        .point = point,
    };
    return add_variant(experiment, variant, error)
               ? experiment->variants->pdata[experiment->variants->len - 1]
               : NULL;
}

struct requirement_check variant_check(const struct variant *variant, guint requirement)
{
    return requirement_check(
        &g_array_index(variant->scenario->requirements, struct requirement, requirement),
        variant->outcomes, variant->baseline ? variant->baseline->outcomes : NULL);
}

const struct requirement *variant_first_miss(const struct variant *variant)
{
    for (guint i = 0; i < variant->scenario->requirements->len; i++)
        if (requirement_is_missed(variant_check(variant, i).status))
            return &g_array_index(variant->scenario->requirements, struct requirement, i);
    return NULL;
}

const struct outcome *variant_worst_outcome(const struct variant *variant)
{
    const struct outcome *worst = variant->outcomes->pdata[0];
    for (size_t i = 1; i < variant->outcomes->len; i++)
        if (outcome_severity(variant->outcomes->pdata[i]) < outcome_severity(worst))
            worst = variant->outcomes->pdata[i];
    return worst;
}

bool variant_can_trust(const struct variant *variant, const struct metric *metric)
{
    for (size_t i = 0; i < variant->outcomes->len; i++)
        if (!outcome_can_trust(variant->outcomes->pdata[i], metric))
            return false;
    return true;
}

double variant_mean(const struct variant *variant, const char *metric_name)
{
    struct measure measure = cluster_measure(metric_name);
    return outcomes_mean(variant->outcomes, &measure).value;
}

struct estimate variant_estimate(const struct variant *variant, const char *metric_name,
                                 size_t interval_count)
{
    double *values = g_new(double, variant->outcomes->len);
    for (size_t i = 0; i < variant->outcomes->len; i++)
        values[i] = outcome_value(variant->outcomes->pdata[i], metric_name);
    struct estimate estimate = estimate_mean(values, variant->outcomes->len, interval_count);
    g_free(values);
    return estimate;
}

struct estimate variant_change(const struct variant *baseline, const struct variant *variant,
                               const struct measure *measure, size_t interval_count)
{
    double *changes = g_new(double, variant->outcomes->len);
    for (size_t i = 0; i < variant->outcomes->len; i++)
        changes[i] = outcome_measure(variant->outcomes->pdata[i], measure).value -
                     outcome_measure(baseline->outcomes->pdata[i], measure).value;
    struct estimate estimate = estimate_mean(changes, variant->outcomes->len, interval_count);
    g_free(changes);
    return estimate;
}
