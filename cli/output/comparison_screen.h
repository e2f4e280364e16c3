#pragma once

#include "analysis/experiments/comparison.h"

void print_comparison_screen(const struct comparison *comparison, const char *database);
