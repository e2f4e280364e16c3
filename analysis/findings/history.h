/* When things happened, which the summary does not say: the ticks and the timeline. */
#pragma once

#include "analysis/findings/subject.h"

/* The highest value in the ticks that lie wholly within the span; 0 if there are none. */
double peak_within(const struct subject *subject, const char *metric_name, struct span span);
/* Each struct timeline_event that names the group or a member. A NULL `kind` stands for all. */
GPtrArray *events_of(const struct subject *group, const char *kind);
