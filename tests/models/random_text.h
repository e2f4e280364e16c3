/* For tests that write random scenarios. */
#pragma once

#include <glib.h>

#include "sim/random.h"

/* Appends the text, with one of the alternatives in each <a|b|c>. */
void append_choices(GString *text, struct stream *stream, const char *pattern);
/* BROKERSIM_TRIALS, if it is set. */
uint64_t count_trials(uint64_t usual);
