/* The rules that turn a run's summary into findings. */
#pragma once

#include "analysis/findings/finding.h"
#include "models/observer/results.h"
#include "models/spec.h"

/* Adds to `findings` and ranks them. `loads` is from loads_rank(). */
void rules_apply(const struct spec *spec, const struct results *results, const GArray *loads,
                 GArray *findings);
