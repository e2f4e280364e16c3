/* The rules that turn a run's summary into findings. */
#pragma once

#include "analysis/findings/subject.h"

/* Applies all those below. Adds to `findings` and ranks them. `loads` is from loads_rank(). */
void rules_apply(const struct spec *spec, const struct results *results, const GArray *loads,
                 GArray *findings);

/* What trouble with its membership leaves to be said of a group's pace. */
enum hindrance {
    HINDRANCE_NONE,
    HINDRANCE_HALTING, /* it explains the backlog, so only arithmetic can show an overload */
    HINDRANCE_TOTAL,   /* no number of members would get anywhere */
};

void examine_replicas(const struct subject *cluster);
void examine_operations(const struct subject *cluster);
void examine_integrity(const struct subject *topic);
void examine_topic(const struct subject *topic);
void examine_producer(const struct subject *producer);
void examine_group(const struct subject *group);
enum hindrance examine_membership(const struct subject *group);
void examine_autoscaler(const struct subject *group);
void examine_pace(const struct subject *group, enum hindrance hindrance);
/* For a group that falls behind by `slip` seconds in each second. */
void examine_expiry(const struct subject *group, double slip);
/* These look for the causes of what the rules above find. */
void examine_sizes(const struct subject *producer);
void examine_batching(const struct subject *producer);
void examine_round_trips(const struct subject *producer);
void examine_fetch_timeouts(const struct subject *group);
void examine_window(const struct subject *client_or_cluster);
void examine_durability(const struct evidence *evidence);
void examine_quota(const struct subject *client);
void examine_loads(const struct evidence *evidence);
/* These come after examine_loads(), and add to what that found. */
void examine_compaction(const struct evidence *evidence);
void examine_bursts(const struct evidence *evidence);
void examine_disk_room(const struct evidence *evidence);
void examine_brokers(const struct evidence *evidence);
