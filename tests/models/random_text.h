/* For tests that write random scenarios. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "sim/random.h"

/* Appends the text, with one of the alternatives in each <a|b|c>. */
void append_choices(GString *text, struct stream *stream, const char *pattern);

typedef char *scenario_fn(uint64_t seed);
/* Simulates the scenario. Returns NULL, or what is wrong with its results. */
typedef const char *property_fn(const char *scenario);

/* Fails the test at the first scenario that breaks a property, crashes or hangs, and prints it.
 * BROKERSIM_TRIALS and BROKERSIM_FIRST_SEED choose other seeds. */
void check_random_scenarios(uint64_t trials, scenario_fn *random_scenario,
                            property_fn *broken_property);
