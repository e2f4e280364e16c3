/* The insides of the controller, shared by its files. */
#pragma once

#include "models/controller/controller.h"

struct voter {
    struct host host;
    bool is_up, holds_office;
};

/* The controller's end of one broker. */
struct session {
    struct controller *controller;
    int32_t broker;
    metadata_fn *take;
    void *owner;
    struct timer lapse;
    int32_t applied_version, shutdown_version;
    guint offline_count; /* of those that its heartbeats list */
};

enum ailment { AILMENT_UNDER_REPLICATED, AILMENT_BELOW_MIN_ISR, AILMENT_OFFLINE, AILMENT_COUNT };

struct health {
    int32_t partitions[AILMENT_COUNT];
    int64_t counted_until_ns;
    int64_t trouble_since_ns;
    int64_t last_fault_ns; /* SIM_NEVER for none since the last recovery */
};

/* What became of the partitions that one decision touched. */
struct tally {
    int32_t elected, unclean, offline;
};

struct controller {
    struct sim *sim;
    struct transport *transport;
    struct observer *observer;
    const struct controller_spec *spec;

    struct metadata draft; /* with all that it has decided */
    struct metadata_log *log;
    struct registration *brokers; /* the draft's */
    bool brokers_changed;
    const struct metadata *committing, *committed; /* the first is NULL between commits */
    struct timer commit;
    struct pool messages;

    struct voter *voters;
    int32_t active_voter;
    bool is_active;
    struct timer election;
    struct stream jitter;
    GArray *deferred; /* calls that wait for an active controller */

    struct session *sessions;
    struct timer imbalance_check, unclean_check;
    struct tally tally;
    int32_t moving_count;
    struct health health;
};

/* controller.c */
/* A copy to change, and then to record. */
static inline struct partition_state draft_of(const struct controller *controller,
                                              int32_t partition)
{
    return *controller->log->latest[partition];
}

void record_partition(struct controller *controller, struct partition_state next);
void record_broker(struct controller *controller, int32_t broker, struct registration next);
/* The draft's other fields have changed. */
void record_other(struct controller *controller);
void publish_to(struct controller *controller, int32_t broker);

/* quorum.c */
void quorum_init(struct controller *controller);
/* NULL while no controller is active. */
const struct host *quorum_active_host(const struct controller *controller);
int64_t quorum_round_trip_ns(const struct controller *controller);

/* sessions.c */
void sessions_init(struct controller *controller);
/* A newly active controller gives each broker a whole session. */
void sessions_restart(struct controller *controller);
void sessions_take_heartbeat(struct controller *controller, const struct heartbeat *heartbeat);

/* elections.c */
void elections_init(struct controller *controller);
/* Records the partition with that ISR, as far as it may, and with a leader if there can be one. */
void elections_settle(struct controller *controller, struct partition_state next, replica_set isr);
void elections_take_proposal(struct controller *controller, const struct isr_proposal *proposal);
/* Puts the tally into the timeline after `what`, and clears it. */
void elections_report(struct controller *controller, const char *kind, const char *entity,
                      const char *what);

/* reassignment.c */
/* C8: drops the leavers if the others are all in `*isr`. */
void reassignment_finish_if_done(struct partition_state *next, replica_set *isr);

/* health.c */
void health_init(struct controller *controller);
void health_note_change(struct controller *controller, const struct partition_state *before,
                        const struct partition_state *after);
void health_count_time(struct controller *controller);
