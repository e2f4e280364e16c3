#pragma once

#include "analysis/advice/explanation.h"

void print_explanation_screen(const struct explanation *explanation, const char *database);
