#pragma once

#include "analysis/experiments/experiment.h"

/* With several seeds it shows the run with the gravest verdict, and the spread over all. */
void print_run_screen(const struct variant *variant, const char *database);
