#include "analysis/requirements.h"

#include <math.h>

static bool within_bound(const struct requirement *requirement, double value)
{
    switch (requirement->comparator) {
    case BELOW:
        return value < requirement->bound;
    case AT_MOST:
        return value <= requirement->bound;
    case EQUAL:
        return value == requirement->bound;
    case NOT_EQUAL:
        return value != requirement->bound;
    case AT_LEAST:
        return value >= requirement->bound;
    case ABOVE:
        return value > requirement->bound;
    }
    g_assert_not_reached();
}

static struct requirement_check check_run(const struct requirement *requirement,
                                          const struct outcome *outcome)
{
    struct requirement_check check = {REQUIREMENT_MET, outcome,
                                      outcome_value(outcome, requirement->metric->name)};
    if (isnan(check.value))
        check.status = REQUIREMENT_NO_SAMPLES;
    else if (!within_bound(requirement, check.value))
        check.status = REQUIREMENT_MISSED;
    else if (!outcome_can_trust(outcome, requirement->metric))
        check.status = REQUIREMENT_UNRELIABLE;
    return check;
}

struct requirement_check requirement_check(const struct requirement *requirement,
                                           const GPtrArray *outcomes)
{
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
    };
    return names[status];
}
