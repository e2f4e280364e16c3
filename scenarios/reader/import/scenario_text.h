/* Writes a settled survey as a scenario, with a comment on where each value is from. */
#pragma once

#include "scenarios/reader/import/survey.h"

/* Adds to `origins` the source of each line. `kinds` has what each file was taken for. */
const char *write_scenario_text(struct survey *survey, const GPtrArray *kinds, GPtrArray *origins);
/* The path from the scenario's folder. NULL if a scenario could not name it. */
const char *path_from_output(struct survey *survey, const char *path);
