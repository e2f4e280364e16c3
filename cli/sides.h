/* What a command's argument names: a scenario file or a stored run. */
#pragma once

#include "analysis/experiments/experiment.h"
#include "cli/options.h"

/* An argument of digits alone is a stored run, and any other a file. `sets` may be NULL. */
bool add_side(struct experiment *experiment, const struct options *options, const char *argument,
              char **sets, GError **error);
