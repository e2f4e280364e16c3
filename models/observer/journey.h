/* The times at which a batch passed each point of its way, in a traced run. */
#pragma once

#include <glib.h>

#include "models/observer/stages.h"
#include "models/protocol/records.h"
#include "sim/arena.h"

/* Each ends a stage. One that was not passed is 0, and its stage takes no time. */
enum mark {
    MARK_RIPE,
    MARK_FIRST_SENT,
    MARK_SENT,
    MARK_REACHED, /* by its first byte, if nothing were in the way */
    MARK_UNMUTED,
    MARK_ARRIVED,
    MARK_QUEUED,
    MARK_DEQUEUED,
    MARK_VERIFIED,
    MARK_APPENDED,
    MARK_REPLICATED,
    MARK_STABLE,
    MARK_COUNT
};

struct journey {
    /* When its records were wanted by a pipeline's first producer, and by their own, and when they
     * joined the batch. */
    struct time_span origin, wanted, joined;
    int64_t marks_ns[MARK_COUNT];
    const struct mutes *mutes; /* of its connection */
};

/* How a batch got to the end of its path: in an acknowledgement, in a fetch, or by failing. */
struct last_leg {
    int64_t asked_ns, ready_ns; /* of a fetch */
    int64_t written_ns, arrived_ns;
    const struct mutes *mutes; /* of a fetch's connection */
    int64_t in_flight_ns;      /* of a batch that failed, over all its attempts */
};

/* When a quota muted one connection. All zero for never. */
struct mutes {
    GArray *spans;
};

/* It must begin after the last has ended. */
void mutes_add(struct mutes *mutes, struct arena *arena, struct time_span span);

/* One record of a batch, at the end of a path. */
struct passenger {
    const struct journey *journey;
    const struct last_leg *leg;
    enum path path;
    double rank;      /* from 0 for the batch's first record to 1 for its last */
    int64_t shift_ns; /* by how much later than the journey it travelled */
    int64_t end_ns;
};

/* They add up to its latency exactly. */
void passenger_stages(const struct passenger *passenger, int64_t stages_ns[STAGE_COUNT]);
