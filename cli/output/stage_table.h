/* Where a run's latency went. */
#pragma once

#include "analysis/advice/explanation.h"

void print_stage_table(const struct explanation *explanation);
