/* GSL's trust-region least squares, with slopes from simulations that run side by side. */
#pragma once

#include "analysis/calibration/objective.h"

/* Moves only `numbers`, towards the nearest minimum of the cost. */
struct hardware descend(const struct objective *objective, struct hardware start, unsigned numbers,
                        int most_steps);
