/* A run's timeline in a few lines: what happened, when, and for how long clients felt it. */
#pragma once

#include <glib.h>
#include <stdint.h>

void print_story(const GArray *timeline, int64_t warmup_ns);
