/* A number has no slope while something else holds the runs back, so each is also tried far off. */
#pragma once

#include "analysis/calibration/objective.h"

/* The shift at which the real runs would just have filled a limit. */
double binding_shift(const struct objective *objective, const struct hardware *hardware,
                     enum number_id id);
/* Takes the best leap if it gains enough, and returns whether it did. After each, the `others` may
 * move to make up for it. */
bool leap(const struct objective *objective, struct hardware *hardware, unsigned others);
