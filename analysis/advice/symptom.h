/* The number that shows a finding, and whether reruns moved it by more than chance. */
#pragma once

#include "analysis/experiments/experiment.h"

enum { MOST_SYMPTOM_METRICS = 4 };

/* All zero for a finding that no metric shows. It must then go with every seed. */
struct symptom {
    const char *name;
    const char *metrics[MOST_SYMPTOM_METRICS]; /* of the cluster, which are summed */
    const struct measure *measure;             /* in their place, for a requirement */
    bool higher_is_better;
};

/* Each counts whatever a change could turn the trouble into, so that a delay is not a cure. */
extern const struct symptom unwritten_records, unread_records;

struct symptom symptom_of_metric(const char *metric_name);

enum shift { SHIFT_NONE, SHIFT_UNSURE, SHIFT_BETTER, SHIFT_WORSE };

struct effect {
    double before, after; /* means over the seeds */
    /* Unsure: better by a worthwhile share, but there are too few seeds to rule out chance. */
    enum shift shift;
};

struct sensitivity {
    double worthwhile_share;
    size_t claim_count; /* that share one level of confidence */
};

/* Both variants have run with the same seeds. */
struct effect effect_on(const struct symptom *symptom, const struct variant *baseline,
                        const struct variant *changed, struct sensitivity sensitivity);
