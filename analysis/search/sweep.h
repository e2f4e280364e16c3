/* Runs every combination of some settings' values. */
#pragma once

#include "analysis/search/axis.h"
#include "analysis/search/campaign.h"

enum { MOST_SWEEP_POINTS = 10000, MOST_SWEEP_RUNS = 100000 };

/* The `number`th of `count` equal parts, from 1. */
struct shard {
    uint64_t number, count;
};

/* Adds the shard's points. A combination that is no valid scenario gets a line in `refusals`, but a
 * value that is in no valid one is an error. */
bool sweep_plan(struct campaign *campaign, const GArray *axes, struct shard shard,
                GPtrArray *refusals, GError **error);

/* Once it has run: if there is no goal to prefer, adds the metrics that tell its points apart. */
void sweep_choose_goals(struct campaign *campaign);
/* The points that hold, and than which no other that holds is better by one goal and as good by the
 * rest. */
GPtrArray *sweep_front(const struct campaign *campaign);
