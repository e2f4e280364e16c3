/* Which of the clients' troubles a fault explains. */
#pragma once

#include "analysis/faults.h"
#include "analysis/findings/subject.h"

/* Whether a fault kept clients from their partitions while growth was being read. Their backlogs
 * then say nothing of capacity. */
bool outage_reaches_end(const struct evidence *evidence);
/* Whether the last thing done to a broker's speed was to lower it. */
bool ends_slowed(const struct evidence *evidence);
/* Whether a metric of the subject stayed at 0 until the first fault. False without one. */
bool began_with_faults(const struct subject *subject, const char *metric_name);

/* A sentence if one of a client's `count` instances is in a zone that is isolated late; else "". */
const char *explain_isolation(const struct spec *spec, const struct host_spec *host, int64_t count);

/* " after the crash of broker-2 at 30 s", or "" if there was no fault or it is not to blame. */
static inline const char *after_faults_if(const struct evidence *evidence, bool are_to_blame)
{
    return are_to_blame ? evidence->after_faults : "";
}
