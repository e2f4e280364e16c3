#pragma once

#include "analysis/advice/explanation.h"
#include "cli/output/json.h"

json_t *explanation_json(const struct explanation *explanation);
