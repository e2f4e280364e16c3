/* Taking runs out of a results database. */
#pragma once

#include "analysis/store/store.h"

struct deletion {
    const GArray *runs; /* struct stored_run; NULL to delete an experiment */
    int64_t experiment_id;
    /* Comparisons and searches that would be left with a part of their runs. Without this, they
     * are a reason to refuse. */
    bool may_take_experiments;
};

struct deleted {
    GArray *run_ids, *experiment_ids; /* int64_t, rising */
    int64_t kept_runs;                /* of those experiments, since others have them too */
};

/* All or nothing. Ids are never used again. Clear `deleted` whether or not this succeeds. */
bool store_delete(struct store *store, const struct deletion *deletion, struct deleted *deleted,
                  GError **error);
void deleted_clear(struct deleted *deleted);
/* Gives the file's unused space back, if there is much. That takes room for a copy of the rest. */
bool store_shrink(struct store *store, int64_t *freed_bytes, GError **error);

typedef struct deleted deleted_handle;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(deleted_handle, deleted_clear)
