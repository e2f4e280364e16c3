/* All that `explain` says of one stored run. */
#pragma once

#include "analysis/advice/advice.h"
#include "analysis/advice/forecasts.h"

struct explanation {
    const struct variant *variant; /* with one outcome, which is stored */
    GArray *breakdowns;            /* struct breakdown */
    GArray *findings;              /* struct finding, which the proposals point to */
    GArray *forecasts;             /* struct forecast */
    GArray *proposals;             /* struct proposal */
    GArray *advice;                /* struct advice; NULL until the proposals have been tried */
};

/* Simulates the variant's run again, with tracing. */
struct explanation explanation_make(const struct variant *variant, const struct progress *progress);
void explanation_clear(struct explanation *explanation);

static inline const struct outcome *explained_run(const struct explanation *explanation)
{
    return explanation->variant->outcomes->pdata[0];
}

/* Of the finding that it treats, from 1; 0 for a missed requirement. */
static inline int64_t finding_rank_of(const struct explanation *explanation,
                                      const struct advice *advice)
{
    const struct finding *finding = advice->proposal->finding;
    return finding ? 1 + (finding - (const struct finding *)explanation->findings->data) : 0;
}

typedef struct explanation explanation_value;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(explanation_value, explanation_clear)
