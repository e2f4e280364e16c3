/* How fast a group must read and how fast it can, for the rules that judge it. */
#pragma once

#include "analysis/findings/subject.h"

struct pace {
    double arrivals_per_s; /* as they stand at the end */
    double needed, able;   /* members that processing alone keeps busy, and that can work */
    double busiest_load;   /* of the member with most partitions, from processing alone */
    double growth_per_s;
};

static inline double measured_busy(const struct subject *group)
{
    return fmax(measured(group, "poll_loop_busy"), measured(group, "workers_busy"));
}

/* first_join_rules.c */
double joining_s(const struct subject *group);
/* Returns whether the run ended too soon after the group's start to tell anything else. */
bool examine_first_join(const struct subject *group, const struct pace *pace);

/* wait_rules.c */
void examine_waits(const struct subject *group, const struct pace *pace);
void examine_commit_queue(const struct subject *group, const struct pace *pace);
