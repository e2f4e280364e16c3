#pragma once

#include "analysis/experiments/experiment.h"
#include "cli/output/trends.h"

/* With several seeds it shows the run with the gravest verdict, and the spread over all. */
void print_run_screen(const struct variant *variant, const struct trends *trends,
                      const char *database);
