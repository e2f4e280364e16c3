#pragma once

#include "analysis/experiments/experiment.h"
#include "cli/output/trends.h"

/* How long its sparklines can be. */
size_t run_screen_trend_columns(const struct variant *variant);
/* With several seeds it shows the run with the gravest verdict, and the spread over all. */
void print_run_screen(const struct variant *variant, const struct trends *trends,
                      const char *database);
