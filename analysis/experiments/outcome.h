/* What is kept of a run once it is stored: small enough to hold for every run of an experiment. */
#pragma once

#include "analysis/findings/finding.h"
#include "models/observer/results.h"
#include "scenarios/reader/scenario.h"

/* What a run gave for a measure. */
struct measured {
    char *text;
    double value;
    bool is_trusted; /* see outcome_can_trust() */
};

struct outcome {
    int64_t run_id; /* 0 until it is stored */
    uint64_t seed;
    double measured_s; /* the duration less the warm-up */
    double *cluster;   /* the cluster's summary, indexed as metrics[] is; NAN where it has none */
    GArray *findings;  /* struct finding, ranked */
    GArray *measured;  /* struct measured, for the scenario's measures */

    /* An outcome that was read back from a database lacks the rest. */
    GArray *loads;           /* struct load */
    GArray *timeline;        /* struct timeline_event */
    double *led_bytes_per_s; /* by broker */
    int64_t ticks_per_row[SCOPE_COUNT];
};

/* With no values and no findings yet. */
struct outcome *outcome_new(const struct spec *spec, uint64_t seed);
struct outcome *outcome_assess(const struct spec *spec, const struct results *results);
void outcome_take_measures(struct outcome *outcome, const struct scenario *scenario,
                           const struct results *results);
void outcome_free(struct outcome *outcome);

static inline struct measure cluster_measure(const char *metric_name)
{
    return (struct measure){metric_name, metric_find(metric_name), NO_EXCERPT};
}

/* The metric must exist. */
double outcome_value(const struct outcome *outcome, const char *metric_name);
/* The measure may be another scenario's, if this run's had the same. */
struct measured outcome_measure(const struct outcome *outcome, const struct measure *measure);
/* Trusted only if each is. */
struct measured outcomes_mean(const GPtrArray *outcomes, const struct measure *measure);
/* That of the finding that matters most. */
enum severity outcome_severity(const struct outcome *outcome);

static inline const char *outcome_verdict(const struct outcome *outcome)
{
    return severities[outcome_severity(outcome)].verdict;
}

/* Whether a latency speaks for the records that were offered. It does not if it has no samples,
 * or if failed, refused and overdue records outnumber its tail. Nor does a cost of
 * traffic that was not all carried. Other metrics need only a value. */
bool outcome_can_trust(const struct outcome *outcome, const struct metric *metric);
