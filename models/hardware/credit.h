/* A bucket of burst credit (H1). Work may run at the burst rate until it is a full bucket ahead of
 * what the baseline would have served. */
#pragma once

#include "models/spec.h"
#include "sim/kernel.h"

struct credit {
    double speedup;    /* the burst rate over the baseline; 1 where nothing bursts */
    int64_t full_ns;   /* how long the baseline takes to serve a full bucket */
    int64_t repaid_ns; /* when the bucket will be full again, if no more work comes */
    bool is_spent;     /* the latest work had to wait for credit */
    bool has_reserve;  /* so that running out is news */
    event_fn *on_spent;
    void *owner;
};

/* A `burst_per_s` of 0 is no burst. `share` of the bucket is there at time 0. */
struct credit credit_new(double baseline_per_s, double burst_per_s, int64_t burst_ns, double share);
/* For work that would take `baseline_ns` at the baseline. Returns when it is done. */
int64_t credit_serve(struct credit *credit, int64_t start_ns, int64_t baseline_ns);

static inline bool credit_can_burst(const struct credit *credit)
{
    return credit->speedup > 1;
}

/* How many times as fast as the baseline work now goes. */
static inline double credit_pace(const struct credit *credit)
{
    return credit->is_spent ? 1 : credit->speedup;
}
