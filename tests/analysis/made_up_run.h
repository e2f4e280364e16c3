/* Results that a test fills in by hand, to put the analysis in states that are hard to simulate. */
#pragma once

#include "analysis/experiments/outcome.h"
#include "scenarios/reader/scenario.h"

/* One broker, and a topic of four partitions with a producer of 1,000 keyed records a second and a
 * group of two. 100 s are measured. `sets` are as for --set, end with NULL, and may be NULL. */
struct scenario *small_scenario(char **sets);

/* That scenario, keeping up with ease. Every metric that this does not need is 0. */
struct results *healthy_results(void);
void set_metric(struct results *results, enum scope scope, size_t entity, const char *name,
                double value);

/* Of the healthy results. */
struct outcome *healthy_outcome(const struct scenario *scenario);
void set_cluster_metric(struct outcome *outcome, const char *name, double value);
