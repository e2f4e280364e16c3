/* The steps that sweep, capacity and tune share. */
#pragma once

#include "analysis/search/campaign.h"
#include "cli/steps.h"

/* With the goals that the options name. */
struct campaign *open_campaign(const char *command, const struct options *options, GError **error);
/* Prepares, has `search` run what it will under a progress bar, and stores the conclusions. */
bool conduct_campaign(struct campaign *campaign, const struct options *options,
                      bool (*search)(void *context, GError **error), void *context, GError **error);
