/* The kinds of event that charts mark on their time axis. */
#pragma once

#include "models/observer/results.h"

enum lane { LANE_FAULT, LANE_REBALANCE, LANE_OTHER, LANE_COUNT };

enum lane lane_of(const struct timeline_event *event);
/* How long it had been going on by its time. */
double event_length_s(const struct timeline_event *event);
