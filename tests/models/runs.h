/* Simulates scenarios written inline, and checks their summaries. */
#pragma once

#include "models/cluster.h"
#include "tests/sim/checks.h"

/* Fails the test on a mistake in the scenario. */
struct results *simulate(const char *format, ...) __attribute__((format(printf, 1, 2)));

static inline void release_results(struct results **results)
{
    results_free(*results);
}

/* Declares results that are freed at the end of the block. */
#define RESULTS __attribute__((cleanup(release_results))) struct results *

double of_cluster(const struct results *results, const char *metric);
double of_entity(const struct results *results, enum scope scope, const char *entity,
                 const char *metric);
/* Within `share` of what is expected, or exactly that if `share` is 0. */
void assert_metric(const struct results *results, const char *metric, double expected,
                   double share);
void assert_between(const char *what, double found, double from, double to);
void assert_metric_between(const struct results *results, const char *metric, double from,
                           double to);
/* The time of the `nth` event of this kind, counted from 0; NAN if there is none. */
double event_time_s(const struct results *results, const char *kind, int nth);
const char *event_detail(const struct results *results, const char *kind, int nth);
