/* How many digits of a result the screens show. The database and JSON keep them all. */
#pragma once

#include "analysis/experiments/experiment.h"

/* The value of one of the variant's metrics, in any decimal multiple of its unit, rounded to the
 * digits that the simulator's accuracy supports. */
double supported(const struct variant *variant, const struct metric *metric, double value);
