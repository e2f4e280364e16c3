/* Grafana's exports as series of the whole cluster, to be drawn over a run. */
#pragma once

#include <glib.h>

#include "models/observer/metrics.h"
#include "sim/arena.h"

struct dashboard_series {
    const struct metric *metric;
    GArray *times_s, *values; /* of double; the earliest row of any file is at 0 */
};

struct dashboard {
    GArray *series;   /* struct dashboard_series; at least one, and none is empty */
    GPtrArray *notes; /* text, with its place: what was passed over */
    struct arena arena;
};

/* `paths` ends with NULL. Fails as scenario_read_file() does. */
struct dashboard *dashboard_read(char **paths, GError **error);
void dashboard_free(struct dashboard *dashboard);

typedef struct dashboard dashboard_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dashboard_handle, dashboard_free)
