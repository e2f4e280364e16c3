/* Runs some scenarios with the same series of seeds, side by side, and stores every run. */
#pragma once

#include "analysis/experiments/requirements.h"
#include "analysis/statistics.h"
#include "models/cluster.h"
#include "scenarios/reader/scenario.h"

/* Where a variant stands in a sweep or a search. */
struct point {
    int64_t number;     /* from 1; 0 for a variant that is no point */
    const char *stage;  /* static text: what it was run for */
    char **assignments; /* "KEY=VALUE" of what was varied; ends with NULL */
    uint64_t first_seed;
    int64_t replications;
};

struct variant {
    char *label;  /* "A", "B", ..., or a point's number */
    char *origin; /* how the user named it */
    struct scenario *scenario;
    int64_t stored_run_id; /* if it came from a stored run, runs already made are reused; else 0 */
    GPtrArray *outcomes;   /* one for each seed, once the experiment has run */
    struct point point;
    const struct variant *baseline; /* of relative requirements; may be NULL */
};

/* What a sweep or search measures at every point. */
struct goal {
    struct measure measure;
    enum preference prefer; /* PREFER_NEITHER for one that is only shown */
};

/* A point that a sweep or search singles out. */
struct conclusion {
    const char *kind; /* such as "pareto" or "knee" */
    const struct variant *variant;
    const char *detail;
};

/* One variant with one seed. */
struct trial {
    const struct experiment *experiment;
    const struct variant *variant;
    int64_t replication; /* from 1 */
    uint64_t seed;
    char *scenario_text; /* with this seed in it */
    struct outcome *outcome;
};

struct experiment {
    int64_t id; /* 0 until it is stored */
    const char *command;
    int64_t replications;
    GPtrArray *variants; /* the first is the baseline; seeds count up from its seed */
    GArray *trials;      /* by variant, then by seed: the order in which runs are stored */
    guint finished_trials, reused_trials;
    bool has_baseline; /* for relative requirements: the first variant */
    bool is_traced;    /* so its runs are stored with their stages */
    char *fingerprint; /* if not NULL, it carries on from a stored one that has the same */
};

struct experiment *experiment_new(const char *command, int64_t replications);
void experiment_free(struct experiment *experiment);

/* Takes the scenario. Fails, as the reader does, if it cannot have one of the seeds. */
bool experiment_add(struct experiment *experiment, struct scenario *scenario, const char *origin,
                    int64_t stored_run_id, GError **error);

/* Likewise. It copies the assignments. Returns the variant, or NULL. */
const struct variant *experiment_add_point(struct experiment *experiment, struct scenario *scenario,
                                           struct point point, GError **error);

static inline const struct variant *variant_at(const struct experiment *experiment, guint index)
{
    return experiment->variants->pdata[index];
}

/* As a spreadsheet names its columns: A to Z, then AA. The caller frees it. */
char *variant_label_for(guint index);
/* The first of the runs with the gravest verdict. */
const struct outcome *variant_worst_outcome(const struct variant *variant);
/* Whether outcome_can_trust() holds with every seed. */
bool variant_can_trust(const struct variant *variant, const struct metric *metric);
struct requirement_check variant_check(const struct variant *variant, guint requirement);
/* The first of its requirements that it misses, or NULL. */
const struct requirement *variant_first_miss(const struct variant *variant);
/* Of a cluster metric, over the seeds. */
double variant_mean(const struct variant *variant, const char *metric_name);
/* The same with its interval, as estimate_mean() gives it. */
struct estimate variant_estimate(const struct variant *variant, const char *metric_name,
                                 size_t interval_count);
/* The variant less the baseline, seed by seed. Both saw the same traffic, so its noise cancels. */
struct estimate variant_change(const struct variant *baseline, const struct variant *variant,
                               const struct measure *measure, size_t interval_count);

typedef struct experiment experiment_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(experiment_handle, experiment_free)
