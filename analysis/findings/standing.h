/* Demand as it stands at the end of a run. The summary averages over the whole run, which hides
 * a load that came late and keeps one that has gone. The spec says how the two differ. */
#pragma once

#include "analysis/findings/subject.h"

/* Whether a producer at "max" was sending through the subject in that span. Every such producer
 * counts for a broker or the cluster. */
bool is_driven_flat_out(const struct subject *subject, struct span span);
/* The part of a producer's records that passes through the subject. */
double share_through(const struct subject *subject, int32_t producer_index);

/* Of a topic, or of all a group's topics: as measured, and as it stands. */
double mean_arrivals_per_s(const struct subject *subject);
double standing_arrivals_per_s(const struct subject *subject);
/* A topic's standing rate over its measured one; 1 if nothing was measured. */
double standing_factor(const struct subject *topic);

/* Moves a measured mean as its arithmetic moves from `mean` to `end`. Overheads shrink as batches
 * fill, so a rise is added and not multiplied. */
double carried_to_end(double measured_mean, double mean, double end);
