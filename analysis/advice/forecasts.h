/* What the traffic at a run's end means for days to come, by arithmetic. */
#pragma once

#include "analysis/findings/subject.h"

struct forecast {
    const char *kind; /* "downtime_s" or "disk_peak_share": what the value is */
    char *entity, *message;
    double value;
};

/* An array of struct forecast: for the group that may be down least long, and for the fullest disk
 * if it has a capacity and no finding says that it fills. */
GArray *forecasts_make(const struct evidence *evidence);
