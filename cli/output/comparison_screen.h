#pragma once

#include "analysis/experiments/comparison.h"
#include "cli/output/trends.h"

void print_comparison_screen(const struct comparison *comparison, const struct trends *trends,
                             const char *database);
