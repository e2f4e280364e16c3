/* Tells what a draft came to, once it is assembled without mistakes. */
#pragma once

#include "scenarios/reader/draft/draft.h"

/* Adds to an array of struct setting_in_effect. */
void list_settings(const struct draft *draft, GArray *settings);
/* What was given, with the name, seed and Kafka version that were in effect. */
const char *write_resolved_text(const struct draft *draft, const struct scenario *scenario);
const char *write_set_text(const struct draft *draft);
