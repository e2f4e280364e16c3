/* The inputs that results lean on, and that neither the user nor a source gave. */
#pragma once

#include "scenarios/reader/scenario.h"

/* An array of const struct setting_in_effect *, the weightiest first. */
GPtrArray *assumed_settings(const struct scenario *scenario);
/* Adds a short name for each, and for each of the reader's assumptions, unless `names` has it. The
 * names belong to the scenario. */
void add_assumed_names(const struct scenario *scenario, GPtrArray *names);
