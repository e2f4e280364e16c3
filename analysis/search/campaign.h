/* What sweeps and searches share: one scenario file, read again with each point's changes, and an
 * experiment that grows as they learn what to try next. */
#pragma once

#include "analysis/refusal.h"
#include "analysis/search/axis.h"
#include "analysis/store/store.h"

enum { MOST_GOALS = 12 };

struct campaign {
    const char *path;
    struct scenario_overrides overrides;
    struct scenario *base; /* the file with those alone */
    GArray *goals;         /* struct goal: every point measures them */
    struct experiment *experiment;
    GArray *conclusions;   /* struct conclusion */
    GStringChunk *details; /* of those */

    /* Set these before the first run. */
    struct store *store;
    int64_t jobs;
    struct progress progress;
    guint expected_trials;
};

struct campaign *campaign_new(const char *command, const char *path,
                              struct scenario_overrides overrides, int64_t replications,
                              GError **error);
void campaign_free(struct campaign *campaign);
bool campaign_add_goal(struct campaign *campaign, const char *text, const char *source,
                       enum preference prefer, GError **error);

/* The base with two lists of "KEY=VALUE", the second of which may be NULL. */
struct scenario *campaign_read(const struct campaign *campaign, char **assignments, char **more,
                               GError **error);
/* Refuses an axis that a later one overrides, as "producers.linger.ms" does "linger.ms". */
bool campaign_check_axes(const struct campaign *campaign, const GArray *axes, GError **error);
/* Takes the scenario. A point without a number gets the next, and one without replications the
 * experiment's, from the base's seed. */
const struct variant *campaign_add(struct campaign *campaign, struct scenario *scenario,
                                   struct point point, GError **error);
bool campaign_run(struct campaign *campaign, GError **error);
void campaign_conclude(struct campaign *campaign, const char *kind, const struct variant *variant,
                       const char *detail);

/* The mean over the seeds, signed so that lower is better; NAN if it has none. */
double goal_loss(const struct goal *goal, const struct variant *variant);
/* Why it cannot go on as it is: an overload, a failure or a backlog. NULL if it can. */
const struct finding *variant_first_trouble(const struct variant *variant);
/* Whether it has no trouble and meets its requirements, with every seed. */
bool variant_holds(const struct variant *variant);
/* Whether it would hold but for a requirement. */
bool variant_only_misses(const struct variant *variant);

static inline struct goal *goal_at(const struct campaign *campaign, guint index)
{
    return &g_array_index(campaign->goals, struct goal, index);
}

typedef struct campaign campaign_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(campaign_handle, campaign_free)
