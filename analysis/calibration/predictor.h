/* Predicts real runs on other hardware: side by side, and no simulation twice. */
#pragma once

#include "analysis/calibration/miniature.h"

struct predictor;

struct query {
    size_t run; /* an index into the predictor's */
    struct hardware hardware;
    uint64_t seed;
    const struct prediction *prediction; /* the answer, which lasts as long as the predictor */
};

/* `progress` hears how many simulations are done, in place of a fraction. The runs must outlast
 * the predictor. */
struct predictor *predictor_new(const struct measured_run *runs, size_t run_count, size_t jobs,
                                const struct progress *progress);
void predictor_free(struct predictor *predictor);

void predictor_answer(struct predictor *predictor, struct query *queries, size_t count);
size_t predictor_simulation_count(const struct predictor *predictor);

typedef struct predictor predictor_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(predictor_handle, predictor_free)
