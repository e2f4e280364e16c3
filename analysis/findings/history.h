/* When things happened, which the summary does not say: the ticks and the timeline. */
#pragma once

#include "analysis/findings/subject.h"

/* The highest value in the ticks that lie wholly within the span; 0 if there are none. */
double peak_within(const struct subject *subject, const char *metric_name, struct span span);
/* Over the same ticks, each with the same weight; NAN if none has a value. */
double mean_within(const struct subject *subject, const char *metric_name, struct span span);
/* When the first tick in which the metric is above 0 ends, in seconds; NAN if there is none. */
double first_tick_with(const struct subject *subject, const char *metric_name);
/* The median of a metric over the ticks in which another is above 0, or is not; NAN for none. */
double median_tick(const struct subject *subject, const char *metric_name, const char *other_name,
                   bool is_above);
/* Each struct timeline_event that names the group or a member. A NULL `kind` stands for all. */
GPtrArray *events_of(const struct subject *group, const char *kind);
