/* The perf-test commands whose results would identify a scenario's hardware. */
#pragma once

#include "scenarios/reader/scenario.h"

/* A shell script, with runs sized by simulating them. Free it with g_free(). */
char *test_plan_for(const struct scenario *cluster, size_t jobs);
