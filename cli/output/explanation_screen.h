#pragma once

#include "analysis/advice/explanation.h"

/* What matters most, within one screen, unless `shows_all`. */
void print_explanation_screen(const struct explanation *explanation, const char *database,
                              bool shows_all);
