/* Notes on an experiment, for standard error. */
#pragma once

#include "analysis/experiments/experiment.h"

/* Settings that have no effect, and conflicts. */
void note_settings(const struct experiment *experiment);
/* Tick tables that did not keep every tick. The experiment must have run. */
void note_thinning(const struct experiment *experiment);
