/* Tells a backlog that matters from one that only follows the traffic. When the rate rises, or in
 * a burst, more records wait although none waits any longer. */
#pragma once

#include "analysis/findings/standing.h"

/* Of a producer's pending, a topic's unreplicated or a group's unread records; 0 unless it is
 * a sign of overload. */
double backlog_growth_per_s(const struct subject *subject);
/* Any of those, wherever no producer at "max" feeds it. */
bool some_backlog_grows(const struct evidence *evidence);
/* Whether it ends with more waiting than ordinary latency explains. */
bool ends_behind(const struct subject *subject);

/* How long a record may wait in a group that is keeping up. */
double longest_ordinary_wait_s(const struct subject *group);
/* Whether a shape, bursts or a late start can raise a backlog that is no sign of overload. */
bool traffic_varies(const struct subject *subject);
/* The most records that the run's last `wait_s` brought. A burst has until the next to drain. */
double most_offered_lately(const struct subject *subject, double wait_s);
