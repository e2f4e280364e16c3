/* How large a producer's records get, and the limits that they meet. */
#pragma once

#include "analysis/arithmetic/size_limits.h"
#include "analysis/findings/subject.h"

/* A batch of one record, of a size that about one in a million passes. */
double largest_record_bytes(const struct producer_spec *producer);
/* Of its topics, the one with the lowest max.message.bytes. */
struct subject strictest_topic(const struct subject *producer);
