/* Builds the actors of a scenario, plays its timeline and returns what was measured. */
#pragma once

#include "models/observer/results.h"
#include "models/spec.h"

/* Called a few hundred times in a run, on the run's thread. `fraction` rises to 1. */
struct progress {
    void (*report)(void *context, double fraction);
    void *context;
};

/* Runs share nothing but the spec, so they can go side by side on threads. `seed` replaces the
 * spec's. `progress` may be NULL. Free the results with results_free(). */
struct results *cluster_simulate(const struct spec *base, uint64_t seed,
                                 const struct progress *progress);
/* The same results, with the breakdowns of latency besides. It takes longer. */
struct results *cluster_trace(const struct spec *base, uint64_t seed,
                              const struct progress *progress);
