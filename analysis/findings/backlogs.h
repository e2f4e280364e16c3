/* Tells a backlog that matters from one that only follows the traffic. When the rate rises, or in
 * a burst, more records wait although none waits any longer. */
#pragma once

#include "analysis/findings/subject.h"

/* Of a producer's pending, a topic's unreplicated or a group's unread records; 0 unless it is
 * a sign of overload. */
double backlog_growth_per_s(const struct subject *subject);
/* Any of those, anywhere. */
bool some_backlog_grows(const struct evidence *evidence);
/* Whether it ends with more waiting than ordinary latency explains. */
bool ends_behind(const struct subject *subject);

/* How long a record may wait in a group that is keeping up. */
double longest_ordinary_wait_s(const struct subject *group);
/* 0 if it does not write to the topic. */
double share_of_topic(const struct producer_spec *producer, size_t topic);
