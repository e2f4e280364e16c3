/* Puts a scenario's event into words. */
#pragma once

#include "models/timeline.h"

/* Call before it acts. An undone `slow` has a factor below 1, and an undone `set` no values. */
void timeline_report(struct observer *observer, const struct actors *actors,
                     const struct event_spec *event);
