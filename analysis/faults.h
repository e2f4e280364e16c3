/* What a run's timeline says of faults: the things that happened to brokers, disks, zones and
 * controllers. Those of clients are not faults here. */
#pragma once

#include <stdbool.h>

#include "models/observer/results.h"

static inline const struct timeline_event *event_at(const GArray *timeline, size_t index)
{
    return &g_array_index(timeline, struct timeline_event, index);
}

static inline bool is_kind(const struct timeline_event *event, const char *kind)
{
    return g_str_equal(event->kind, kind);
}

/* Whether it names brokers, a disk, a zone or a controller. */
bool is_about_cluster(const struct timeline_event *event);
/* The start of a rolling restart of brokers is one. */
bool is_fault(const struct timeline_event *event);

/* Pass it each event in turn, with `*rollout` NULL at first. Returns whether the event is a routine
 * step of a rolling restart of brokers, whose start `*rollout` then is. */
bool follow_rollout(const struct timeline_event **rollout, const struct timeline_event *event);

/* A timeline with every event about the cluster, and of the rest, which may be very many, only the
 * first of each kind. The functions below say the same of it, sooner. It shares the texts. */
GArray *timeline_outline(const GArray *timeline);

/* Each struct timeline_event that is a fault. A rolling restart counts once. */
GPtrArray *faults_in(const GArray *timeline);
bool has_kind(const GArray *timeline, const char *kind);
/* The latest event of that kind about the cluster, or NULL. */
const struct timeline_event *last_of_kind(const GArray *timeline, const char *kind);
/* Whether the cluster was, at some time in the span, yet to recover from a fault. */
bool is_troubled_within(const GArray *timeline, int64_t from_ns, int64_t to_ns);

/* "the crash of broker-2 at 30 s", with a word on any others; NULL for none. Free it with g_free().
 */
char *describe_faults(const GPtrArray *faults);
