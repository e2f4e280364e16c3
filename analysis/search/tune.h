/* Searches settings for the best value of the campaign's one goal. Short runs screen candidates,
 * the best few run in full, and the winner, less its idle changes, must then hold on seeds that had
 * no say in choosing it.
 */
#pragma once

#include "analysis/search/axis.h"
#include "analysis/search/campaign.h"

struct candidate {
    int places[MOST_AXES];
    const struct variant *variant; /* its latest; NULL if it was refused */
};

struct tuning {
    struct campaign *campaign;
    GArray *axes;
    bool may_weaken;
    int64_t budget; /* of candidates to screen */

    GArray *candidates;
    GPtrArray *exclusions; /* text: the first reasons for not trying something */
    char **shortening;     /* assignments for a screening run */
    guint screened;

    /* On the fresh seeds. `winner` is NULL if no candidate held. */
    const struct variant *baseline, *winner;
    const struct variant *closest; /* then the one that came nearest */
    struct estimate change;        /* in the goal, from the baseline to the winner */
    bool is_improvement;           /* beyond noise, or on a baseline that does not hold */
};

/* Set the first four members, the budget to 0 for the usual. Clear the tuning whether or not this
 * succeeds. It adds the first points, and runs none. */
bool tuning_plan(struct tuning *tuning, GError **error);
bool tuning_find(struct tuning *tuning, GError **error);
void tuning_clear(struct tuning *tuning);
/* The winner if it is an improvement, or else the baseline if that holds, or else NULL. */
const struct variant *tuning_choice(const struct tuning *tuning);

/* screening.c */
bool screening_plan(struct tuning *tuning, GError **error);
bool screening_run(struct tuning *tuning, GError **error);
/* The goal's value, signed so that lower is better; NAN if it has none. */
double loss_of(const struct tuning *tuning, const struct variant *variant);
/* Above 0 if it holds, and further from 0 the clearer that is. */
double slack_of(const struct tuning *tuning, const struct variant *variant);

static inline struct candidate *candidate_at(const struct tuning *tuning, guint index)
{
    return &g_array_index(tuning->candidates, struct candidate, index);
}
