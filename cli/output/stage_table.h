/* Where a run's latency went. */
#pragma once

#include "analysis/advice/explanation.h"

/* It folds small stages together to stay within `most_lines`, but keeps the largest few. */
int stage_table_lines(const struct explanation *explanation, int most_lines);
void print_stage_table(const struct explanation *explanation, int most_lines);
