/* One metric of one stored run over time, from the tick tables. */
#pragma once

#include "analysis/charting/thin.h"
#include "analysis/store/store.h"
#include "models/observer/metrics.h"

struct series_query {
    int64_t run_id;
    enum scope scope;
    const struct metric *metric;
    const char *entity; /* NULL for all of the scope's */
};

/* The entities of a scope share their times. */
struct series_set {
    GArray *times_s;     /* of double: the end of each row's ticks */
    GPtrArray *entities; /* names, in the order that people count: broker-9 before broker-10 */
    GPtrArray *values;   /* for each entity, a double for each time; NAN for NULL */
};

/* Has no entities if the run lacks the one asked for. A metric that the run lacks is all gaps. */
struct series_set *store_read_series(struct store *store, struct series_query query,
                                     GError **error);
void series_set_free(struct series_set *set);
/* The names of a run's entities of one scope, in the same order. */
GPtrArray *store_read_entities(struct store *store, int64_t run_id, enum scope scope,
                               GError **error);
/* Adds the run's events to a timeline. */
bool store_read_timeline(struct store *store, int64_t run_id, GArray *timeline, GError **error);

/* Empty past the last entity. */
static inline struct series series_at(const struct series_set *set, size_t entity)
{
    if (entity >= set->values->len)
        return (struct series){0};
    return (struct series){set->times_s->len, (const void *)set->times_s->data,
                           set->values->pdata[entity]};
}

typedef struct series_set series_set_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(series_set_handle, series_set_free)
