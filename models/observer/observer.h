/* Measures a run. Actors report to it, and nothing that they do depends on it. */
#pragma once

#include "models/hardware/network.h"
#include "models/observer/meter.h"
#include "models/observer/results.h"
#include "models/spec.h"

/* Brings counters that are not kept up as things happen up to date. It must change nothing else,
 * or results would depend on the tick. */
struct refresher {
    event_fn *refresh;
    void *owner;
};

struct observer {
    struct sim *sim;
    const struct spec *spec;
    struct results *results;
    struct meter *cluster;
    GPtrArray *meters[SCOPE_COUNT];
    GArray *refreshers, *finishers;
    struct refresher prober; /* is told of each probe of backlogs; may be empty */
    struct excerpt *excerpts;
    int64_t ticks_taken;
    int probes_taken;
};

struct observer *observer_new(struct sim *sim, const struct spec *spec);
/* Entities are all added before observer_start(). */
struct meter *observer_add_entity(struct observer *observer, enum scope scope, const char *name);
/* Refreshers run in the order of adding. */
void observer_add_refresher(struct observer *observer, event_fn *refresh, void *owner);
/* For what is worked out once, at the run's end, after the last refresh. */
void observer_add_finisher(struct observer *observer, event_fn *finish, void *owner);
/* Has the resource count towards `meter`, unless that is NULL, and towards the cluster. */
void observer_watch(struct observer *observer, struct meter *meter, enum resource resource,
                    const struct usage *usage, int64_t units);
void observer_watch_nics(struct observer *observer, struct meter *meter, const struct host *host);
void observer_start(struct observer *observer);
/* Brings every meter up to date, so that it can be read. */
void observer_collect(struct observer *observer);
/* Called at the run's end. The caller then owns the results. */
struct results *observer_finish(struct observer *observer);

void observer_event(struct observer *observer, const char *kind, const char *entity,
                    const char *detail_format, ...) __attribute__((format(printf, 4, 5)));

static inline struct meter *observer_meter(const struct observer *observer, enum scope scope,
                                           int32_t entity)
{
    return observer->meters[scope]->pdata[entity];
}

/* Counts towards `meter` and the cluster. */
static inline void observer_count(struct observer *observer, struct meter *meter, int counter,
                                  int64_t amount)
{
    meter->counts[counter] += amount;
    observer->cluster->counts[counter] += amount;
}
