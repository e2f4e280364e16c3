#include "analysis/experiments/requirements.h"

#include <math.h>

static bool within_bound(enum comparator comparator, double value, double bound)
{
    switch (comparator) {
    case BELOW:
        return value < bound;
    case AT_MOST:
        return value <= bound;
    case EQUAL:
        return value == bound;
    case NOT_EQUAL:
        return value != bound;
    case AT_LEAST:
        return value >= bound;
    case ABOVE:
        return value > bound;
    }
    g_assert_not_reached();
}

static struct requirement_check judge(const struct requirement *requirement,
                                      const struct outcome *outcome, struct measured measured,
                                      double bound)
{
    struct requirement_check check = {REQUIREMENT_MET, outcome, measured.value, bound};
    if (isnan(measured.value) || isnan(bound))
        check.status = REQUIREMENT_NO_SAMPLES;
    else if (!within_bound(requirement->comparator, measured.value, bound))
        check.status = REQUIREMENT_MISSED;
    else if (!measured.is_trusted)
        check.status = REQUIREMENT_UNRELIABLE;
    return check;
}

static struct requirement_check check_run(const struct requirement *requirement,
                                          const struct outcome *outcome)
{
    return judge(requirement, outcome, outcome_measure(outcome, &requirement->measure),
                 requirement->bound);
}

static struct requirement_check check_means(const struct requirement *requirement,
                                            const GPtrArray *outcomes, const GPtrArray *baseline)
{
    struct measured mean = outcomes_mean(outcomes, &requirement->measure);
    if (!baseline)
        return (struct requirement_check){REQUIREMENT_NO_BASELINE, outcomes->pdata[0], mean.value,
                                          NAN};
    return judge(requirement, outcomes->pdata[0], mean,
                 requirement->baseline_factor *
                         outcomes_mean(baseline, &requirement->measure).value +
                     requirement->bound);
}

struct requirement_check requirement_check(const struct requirement *requirement,
                                           const GPtrArray *outcomes, const GPtrArray *baseline)
{
    if (requirement->is_relative)
        return check_means(requirement, outcomes, baseline);
    for (size_t i = 0; i < outcomes->len; i++) {
        struct requirement_check check = check_run(requirement, outcomes->pdata[i]);
        if (check.status != REQUIREMENT_MET)
            return check;
    }
    return check_run(requirement, outcomes->pdata[0]);
}

const char *requirement_status_name(enum requirement_status status)
{
    static const char *const names[] = {
        [REQUIREMENT_MET] = "met",
        [REQUIREMENT_MISSED] = "missed",
        [REQUIREMENT_NO_SAMPLES] = "no samples",
        [REQUIREMENT_UNRELIABLE] = "unreliable",
        [REQUIREMENT_NO_BASELINE] = "no baseline",
    };
    return names[status];
}
