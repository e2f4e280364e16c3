/* A comparison for a pull request: what changed comes first, and the rest is folded away. */
#pragma once

#include "analysis/experiments/comparison.h"
#include "cli/output/trends.h"

void print_comparison_markdown(const struct comparison *comparison, const struct trends *trends);
