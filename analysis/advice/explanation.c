#include "analysis/advice/explanation.h"

struct explanation explanation_make(const struct variant *variant, const struct progress *progress)
{
    const struct spec *spec = &variant->scenario->spec;
    struct results *results = cluster_trace(spec, spec->seed, progress);
    /* Stored findings lack the evidence that remedies are worked out from. */
    struct outcome *outcome = outcome_assess(spec, results);
    struct arena arena = {0};
    struct evidence evidence = evidence_gather(spec_throughout(&arena, spec, end_of_run(spec)),
                                               results, outcome->loads, outcome->findings);
    struct explanation explanation = {
        .variant = variant,
        .breakdowns = g_array_ref(results->breakdowns),
        .findings = g_array_ref(outcome->findings),
        .forecasts = forecasts_make(&evidence),
        .proposals = proposals_make(variant, &evidence),
    };
    evidence_clear(&evidence);
    arena_clear(&arena);
    outcome_free(outcome);
    results_free(results);
    return explanation;
}

void explanation_clear(struct explanation *explanation)
{
    g_clear_pointer(&explanation->advice, g_array_unref);
    g_clear_pointer(&explanation->proposals, g_array_unref);
    g_clear_pointer(&explanation->forecasts, g_array_unref);
    g_clear_pointer(&explanation->findings, g_array_unref);
    g_clear_pointer(&explanation->breakdowns, g_array_unref);
}
